/* Planning a transpose whose rows and columns each run through several axes: see ac_nested_axes. */
#ifndef AC_CPU_KERNELS_COPY_NESTED_H
#define AC_CPU_KERNELS_COPY_NESTED_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/space.h"

typedef struct ac_nested_transpose {
    ac_space left; /* The axes that it leaves. */
    ac_axis rows, columns;
    ptrdiff_t least_rows, least_columns; /* That fill a vector. */
    ptrdiff_t elements;                  /* In one matrix. */
    ptrdiff_t tiles;                     /* That cover it. */
} ac_nested_transpose;

/* Fills `found` and the nested axes of `args`, if the space has two separate groups of axes of
 * which one fills a vector of input and the other a vector of output. */
bool ac_plan_nested_transpose(const ac_space *space, ac_nested_transpose *found,
                              ac_copy_args *args);

#endif
