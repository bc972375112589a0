/* What the arithmetic operators share, and what the graph needs of them. */
#ifndef AC_OPERATORS_ARITHMETIC_H
#define AC_OPERATORS_ARITHMETIC_H

#include "core/checks.h"
#include "cpu/kernels/ops/arithmetic.h"

/* Grows a shape to that which it and `other`, which are both sound, broadcast to. */
ac_status ac_broadcast_together(ac_shape *shape, const ac_shape *other, ac_error *error);

/* The ops of operators whose arguments have been checked. */
void ac_describe_unary(const ac_tensor_info *input, const ac_tensor_info *output,
                       const ac_unary_desc *desc, ac_op_desc *op);
void ac_describe_binary(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        const ac_binary_desc *desc, ac_op_desc *op);
void ac_describe_select(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        ac_op_desc *op);

/* The rest is in arithmetic.c. A `result` is a dense tensor that an operator would give. */

static inline ac_encoding ac_encoding_of(const ac_tensor_info *info)
{
    return (ac_encoding){info->type, ac_effective_quantization(info)};
}

/* Checks the two operands of a binary operator or a select, and finds the shape that they broadcast
 * to. `*typical` is the operand that decides the type: for 2.0f * x, with the number as an f32 of
 * rank 0, that is x. */
ac_status ac_check_operands(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                            const ac_tensor_info **typical, ac_shape *shape, ac_error *error);

/* Describes a result of `shape` with the input's type. It has the quantization that a descriptor
 * has `said`, or if that is all zeros the input's. `output_info` may be `input`, and is written
 * only if all is well. */
ac_status ac_describe_result(const ac_tensor_info *input, const ac_shape *shape,
                             ac_quantization said, ac_tensor_info *output_info, ac_error *error);

/* Checks that the output has the result's shape and type, and if `is_fixed` its quantization. */
ac_status ac_check_result(const ac_tensor_info *output_info, const ac_tensor_info *result,
                          bool is_fixed, ac_error *error);

#endif
