/* What each way to reduce costs: about its instructions for a vector's worth of input, in
 * GCC's NEON code. The figures only decide between ways, so they need be no more than roughly
 * right. */
#ifndef AC_CPU_KERNELS_REDUCE_COSTS_H
#define AC_CPU_KERNELS_REDUCE_COSTS_H

#include "cpu/kernels/reduce/choose.h"

/* To take each vector once and to finish each output, which no way avoids. */
float ac_least_cost(const ac_reduce_problem *problem);

/* Of contiguous rows of `bytes`, `rows` of them to an output. */
float ac_rows_cost(const ac_reduce_problem *problem, ptrdiff_t bytes, ptrdiff_t rows);

/* Of packed channels, with `outputs` in a run. */
float ac_channels_cost(const ac_reduce_problem *problem, ptrdiff_t outputs);

/* Of dense columns that are `bytes` wide. */
float ac_columns_cost(const ac_reduce_problem *problem, ptrdiff_t bytes);

/* Of a wide row that ends with a part of the axis `last`. */
float ac_wide_row_cost(const ac_reduce_problem *problem, const ac_wide_row *row,
                       const ac_axis *last);

float ac_elements_cost(const ac_reduce_problem *problem);

/* To load a block in which the axes of `inner` lie inside those of `outer`. */
float ac_load_cost(const ac_reduce_problem *problem, const ac_space *inner, const ac_space *outer);

#endif
