/* The first half of ac_pad_plan(), which the graph shares. */
#ifndef AC_OPERATORS_PAD_H
#define AC_OPERATORS_PAD_H

#include "core/borders.h"

/* Checks the input and the descriptor, fills in the default constant, and finds the result's shape.
 */
ac_status ac_resolve_padding(const ac_tensor_info *input_info, const ac_pad_desc *desc,
                             ac_padding *padding, ac_shape *shape, ac_error *error);

#endif
