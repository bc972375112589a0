/* The first half of ac_warp_plan(), after which the graph folds views and ops in. */
#ifndef AC_OPERATORS_WARP_H
#define AC_OPERATORS_WARP_H

#include "cpu/kernels/engines.h"

/* Checks the arguments, and gives the result's shape. `warping` points to the descriptor. */
ac_status ac_resolve_warp(const ac_tensor_info *input_info, const ac_tensor_info *matrices_info,
                          const ac_warp_desc *desc, ac_warping *warping, ac_shape *shape,
                          ac_error *error);

#endif
