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

/* Checks the two operands of a binary operator or a select. Finds the one that gives both their
 * type, which is the other if an f32 of rank 0 stands beside it, and the shape of both. */
ac_status ac_check_operands(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                            const ac_tensor_info **typical, ac_shape *shape, ac_error *error);

/* Describes a result that is like its input, but for a quantization that is `said` in `desc`. */
ac_status ac_describe_result(const ac_tensor_info *input, const ac_shape *shape,
                             ac_quantization said, ac_tensor_info *result, ac_error *error);

/* The output can take the result. If `is_fixed`, it must have its quantization too. */
ac_status ac_check_result(const ac_tensor_info *output_info, const ac_tensor_info *result,
                          bool is_fixed, ac_error *error);

#endif
