#include "cpu/kernels/engines.h"
#include "operators/arithmetic.h"
#include "operators/operator.h"

ac_status ac_select_infer(const ac_tensor_info *condition_info, const ac_tensor_info *a_info,
                          const ac_tensor_info *b_info, ac_tensor_info *output_info,
                          ac_error *error)
{
    AC_TRY(ac_check_info(condition_info, "condition_info", error));
    if (condition_info->type != AC_TYPE_BOOL)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "condition_info: type %s is not bool",
                       ac_type_name(condition_info->type));
    const ac_tensor_info *typical;
    ac_shape shape;
    AC_TRY(ac_check_operands(a_info, b_info, &typical, &shape, error));
    if (a_info->type == b_info->type && !ac_same_quantization(a_info, b_info))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                       "b_info: its quantization is not that of a_info; convert one of them first");
    AC_TRY(ac_broadcast_together(&shape, &condition_info->shape, error));
    return ac_describe_output(typical, &shape, output_info, error);
}

void ac_describe_select(const ac_tensor_info *const *inputs, const ac_tensor_info *output,
                        ac_op_desc *op)
{
    ac_arithmetic arithmetic = {.out = ac_encoding_of(output)};
    for (int k = 0; k < 3; k++)
        arithmetic.in[k] = ac_encoding_of(inputs[k]);
    ac_describe_select_op(&arithmetic, op);
}

ac_status ac_select_plan(const ac_tensor_info *condition_info, const ac_tensor_info *a_info,
                         const ac_tensor_info *b_info, const ac_tensor_info *output_info,
                         const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_tensor_info result;
    AC_TRY(ac_select_infer(condition_info, a_info, b_info, &result, error));
    AC_TRY(ac_check_result(output_info, &result, true, error));
    const ac_tensor_info *const inputs[] = {condition_info, a_info, b_info};
    ac_op_desc op;
    ac_describe_select(inputs, output_info, &op);
    return ac_plan_elementwise(inputs, output_info, &op, -1, options, plan, error);
}

ac_status ac_select(const ac_tensor_info *condition_info, const void *condition,
                    const ac_tensor_info *a_info, const void *a, const ac_tensor_info *b_info,
                    const void *b, const ac_tensor_info *output_info, void *output,
                    const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_select_plan(condition_info, a_info, b_info, output_info, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){condition, a, b}, 3, output, scheduler,
                              error);
}
