/* Planning the step from a sum to a mean. */
#ifndef AC_CPU_KERNELS_REDUCE_FINISH_ARGS_H
#define AC_CPU_KERNELS_REDUCE_FINISH_ARGS_H

#include "cpu/reduce_kernels.h"

/* Fills `args` for means of `count` elements, at least 1. Fails if their sum could overflow.
 */
ac_status ac_plan_finish(const ac_tensor_info *input, const ac_tensor_info *output, int64_t count,
                         ac_finish_args *args, ac_error *error);

#endif
