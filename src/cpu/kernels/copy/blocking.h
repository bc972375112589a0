/* Cache blocking for a copy whose input is dense down the rows and whose output is dense along the
 * columns.
 *
 * A kernel sweeps along one of the two axes. On one side a sweep streams through a few cache lines;
 * on the other it takes a small bite of many, which should stay in the cache until the next sweeps
 * have finished them. That bounds the length of a sweep. */
#ifndef AC_CPU_KERNELS_COPY_BLOCKING_H
#define AC_CPU_KERNELS_COPY_BLOCKING_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/space.h"

typedef struct ac_blocking {
    ptrdiff_t rows, columns;
    bool sweep_rows;
} ac_blocking;

/* The block for elements of less than a cache line. The sweep of a `tiled` kernel is one tile wide,
 * and that of any other one element. */
ac_blocking ac_block_crossing(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                              bool tiled);

/* The panels of a large transpose. Returns false if they would not help: if the matrix is small or
 * narrow, or one side has short lines with gaps between them. */
bool ac_plan_panels(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                    ac_panels *panels);

#endif
