/* Planning the step from a sum to a mean. */
#ifndef AC_CPU_KERNELS_SCALING_H
#define AC_CPU_KERNELS_SCALING_H

#include "cpu/reduce_kernels.h"

/* Fills `scaling` for means of `count` elements, at least 1. Fails if their sum could overflow. */
ac_status ac_plan_scaling(const ac_tensor_info *input, const ac_tensor_info *output, int64_t count,
                          ac_scaling *scaling, ac_error *error);

#endif
