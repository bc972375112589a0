#include "operators/map.h"

#include "cpu/kernels/engines.h"
#include "operators/arithmetic.h"
#include "operators/operator.h"

static ac_status check_desc(const ac_map_desc *desc, ac_error *error)
{
    AC_REQUIRE(desc, error);
    AC_REQUIRE(desc->function, error);
    const int count = ac_count_map_inputs(desc);
    for (int k = count; k < AC_MAX_MAP_INPUTS; k++)
        if (count == 0 || desc->input_types[k] != AC_TYPE_UNKNOWN)
            return AC_FAIL(error, AC_ERROR_INVALID, "desc->input_types[%d] is not set", count);
    if (desc->cost < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc->cost is %d, which is negative", desc->cost);
    return desc->type ? ac_check_type(desc->type, "desc", error) : AC_OK;
}

ac_status ac_map_infer(const ac_tensor_info *input_infos, const ac_map_desc *desc,
                       ac_tensor_info *output_info, ac_error *error)
{
    static const char *const names[AC_MAX_MAP_INPUTS] = {"input 0", "input 1", "input 2"};
    AC_TRY(check_desc(desc, error));
    AC_REQUIRE(input_infos, error);
    ac_shape shape = {0};
    for (int k = 0; k < ac_count_map_inputs(desc); k++) {
        AC_TRY(ac_check_info(&input_infos[k], names[k], error));
        if (input_infos[k].type != desc->input_types[k])
            return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s has type %s, but the function takes %s",
                           names[k], ac_type_name(input_infos[k].type),
                           ac_type_name(desc->input_types[k]));
        AC_TRY(ac_broadcast_together(&shape, &input_infos[k].shape, error));
    }
    const ac_tensor_info element = {.type = desc->type ? desc->type : input_infos->type};
    return ac_describe_result(&element, &shape, desc->quantization, output_info, error);
}

ac_status ac_map_plan(const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                      const ac_map_desc *desc, const ac_plan_options *options, ac_plan *plan,
                      ac_error *error)
{
    AC_REQUIRE(plan, error);
    ac_tensor_info result;
    AC_TRY(ac_map_infer(input_infos, desc, &result, error));
    AC_TRY(ac_check_result(output_info, &result, result.quantization.scale != 0, error));
    const ac_op_desc op = ac_describe_callback(desc, ac_count_map_inputs(desc));
    const ac_tensor_info *inputs[AC_MAX_MAP_INPUTS] = {0};
    for (int k = 0; k < op.input_count; k++)
        inputs[k] = &input_infos[k];
    return ac_plan_elementwise(inputs, output_info, &op, -1, options, plan, error);
}

ac_status ac_map(const ac_tensor_info *input_infos, const void *const *inputs,
                 const ac_tensor_info *output_info, void *output, const ac_map_desc *desc,
                 const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_map_plan(input_infos, output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, inputs, (size_t)ac_count_map_inputs(desc), output, scheduler,
                              error);
}
