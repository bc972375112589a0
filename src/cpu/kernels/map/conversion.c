/* A pass of one conversion. It has its own file, so that a program that uses the map driver only
 * through a core links no convert kernel. */
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/ops/plan.h"

ac_status ac_plan_conversion(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_conversion *conversion, int axis,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_op_desc op = ac_describe_conversion(conversion);
    const ac_op_chain chain = {&(const ac_op_desc *){&op}, !ac_is_copy(conversion), 1};
    ac_op_list ops;
    ac_plan_ops(chain, input->type, ac_shape_elements(&input->shape), features, &ops);
    AC_TRY(ac_plan_map_engine(input, output, &ops, (ac_channel_axis){axis, 0, 1}, options, plan,
                              error));
    ac_add_table_checks((ac_plan_head *)plan, chain);
    return AC_OK;
}
