/* Planning the step from a sum to a result. */
#ifndef AC_CPU_KERNELS_REDUCE_METHODS_FINISH_ARGS_H
#define AC_CPU_KERNELS_REDUCE_METHODS_FINISH_ARGS_H

#include "cpu/reduce_kernels.h"

#include <arm_compute/reduce.h>

/* Fills `args` for a reduction that sums `count` elements, or their squares. Fails if that sum
 * could overflow. */
ac_status ac_plan_finish(const ac_tensor_info *input, const ac_tensor_info *output,
                         const ac_reduce_desc *desc, int64_t count, ac_finish_args *args,
                         ac_error *error);

#endif
