/* The checks of a concat, one input at a time, since a layer's inputs do not lie in an array. */
#ifndef AC_OPERATORS_CONCAT_H
#define AC_OPERATORS_CONCAT_H

#include <arm_compute/concat.h>

/* The descriptor is there and asks for some inputs. */
ac_status ac_check_concat_desc(const ac_concat_desc *desc, ac_error *error);

/* Lengthens `joined`, the shape of the inputs before `index`, by that input's sound shape. */
ac_status ac_join_shape(const ac_concat_desc *desc, size_t index, const ac_shape *shape,
                        ac_shape *joined, ac_error *error);

/* The input at `index` has the type of the first. */
ac_status ac_check_joined_type(size_t index, ac_type type, ac_type first, ac_error *error);

/* Gives `output`, which has the first input's type and quantization, any that the descriptor asks
 * for. */
ac_status ac_take_concat_quantization(const ac_concat_desc *desc, ac_tensor_info *output,
                                      ac_error *error);

#endif
