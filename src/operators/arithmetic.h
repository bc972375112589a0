/* What the graph needs of the arithmetic operators. */
#ifndef AC_OPERATORS_ARITHMETIC_H
#define AC_OPERATORS_ARITHMETIC_H

#include "cpu/kernels/ops/plan.h"

#include <arm_compute/arithmetic.h>

/* Grows a shape to that which it and `other`, which are both sound, broadcast to. */
ac_status ac_broadcast_together(ac_shape *shape, const ac_shape *other, ac_error *error);

/* The ops of operators whose arguments have been checked. */
void ac_describe_unary(const ac_tensor_info *input, const ac_tensor_info *output,
                       const ac_unary_desc *desc, ac_op_desc *op);
void ac_describe_binary(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        const ac_binary_desc *desc, ac_op_desc *op);
void ac_describe_select(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        ac_op_desc *op);

#endif
