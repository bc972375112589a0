/* A pass of one conversion. It has its own file, so that no other operator links a convert kernel.
 */
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/ops/plan.h"

ac_status ac_plan_conversion(const ac_tensor_info *input, const ac_tensor_info *output,
                             const ac_conversion *conversion, int axis,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    if (ac_is_copy(conversion))
        return ac_plan_copy_engine(input, 0, output, options, plan, error);
    const ac_op_desc op = ac_describe_conversion(conversion);
    AC_TRY(ac_plan_elementwise(&input, output, &op, axis, options, plan, error));
    const ac_op_step step = ac_only_step(&op, &input->type);
    ac_add_table_checks((ac_plan_head *)plan, (ac_op_chain){&step, 1, 0});
    return AC_OK;
}
