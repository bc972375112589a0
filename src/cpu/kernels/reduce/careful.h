/* The slow way to one result, for floats on which the kernels' arithmetic is not enough.
 *
 * The kernels add in f32, or in f64 for f64. The mean of 3e38 and 3e38 fits in f32, but their sum
 * does not. So before a tile is finished, its method says whether the partials are sound: see
 * method.h. An output whose partial is not is worked out again here, from the input. */
#ifndef AC_CPU_KERNELS_REDUCE_CAREFUL_H
#define AC_CPU_KERNELS_REDUCE_CAREFUL_H

#include "cpu/kernels/reduce/plan.h"

/* Stores the sum, the mean, the squares or the variance of a tile's `lane` at `result`. The tile's
 * input starts at `src` and `index`, and `load` has any ops before the reduction. If the lane is
 * a gap between outputs, it stores nothing. */
void ac_reduce_carefully(const ac_reduce_plan_body *plan, ac_map_worker *load, const uint8_t *src,
                         ptrdiff_t index, ptrdiff_t lane, uint8_t *result);

#endif
