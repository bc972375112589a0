/* A gather along an axis so short that a few vectors hold all of it, as a swap of channels is.
 *
 * If a row of the output is shorter than a vector, one TBL makes a group of rows. Its store then
 * reaches into the next group, as its loads do. So the last rows are left to another kernel. */
#ifndef AC_CPU_KERNELS_PLACE_TABLE_H
#define AC_CPU_KERNELS_PLACE_TABLE_H

#include "cpu/kernels/place/indices.h"
#include "cpu/place_kernels.h"

enum { AC_MAX_TABLE_WIDTH = 4 }; /* Wider elements fill a vector with few scalar moves. */

typedef struct ac_table {
    ac_table_kernel *kernel; /* NULL if the gather has none. */
    int vectors;
    ptrdiff_t group;  /* The rows of one turn of the kernel. */
    ptrdiff_t margin; /* The rows that must follow the last group. */
    ptrdiff_t low;    /* The least offset that an index can give. */
} ac_table;

/* `rows` is the innermost axis of the slices, whose elements have `width` bytes. */
ac_table ac_plan_table(const ac_indices *indices, ac_axis rows, ptrdiff_t width, uint32_t features);

/* Does the start of what an ac_take_kernel would, and returns how many rows that was. */
ptrdiff_t ac_run_table(const ac_table *table, const ac_take_args *args, const uint8_t *src,
                       const ptrdiff_t *offsets, uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns);

#endif
