/* The first half of ac_pad_plan(), which the graph shares. */
#ifndef AC_OPERATORS_PAD_H
#define AC_OPERATORS_PAD_H

#include "core/borders.h"

/* Checks all of the descriptor that does not depend on a type, and finds the borders of each axis
 * and the result's shape. */
ac_status ac_resolve_borders(const ac_shape *input, const ac_pad_desc *desc, ac_padded_axis *axes,
                             ac_shape *shape, ac_error *error);

/* Checks that the constant is a value of the tensor's type, and finds its bits. */
ac_status ac_resolve_pad_constant(const ac_tensor_info *info, const ac_pad_desc *desc,
                                  ac_element_bits *bits, ac_error *error);

/* Checks the input, and then does both of those. */
ac_status ac_resolve_padding(const ac_tensor_info *input_info, const ac_pad_desc *desc,
                             ac_padding *padding, ac_shape *shape, ac_error *error);

#endif
