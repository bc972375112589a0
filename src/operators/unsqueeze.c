#include <arm_compute/unsqueeze.h>

#include "operators/axes.h"
#include "operators/movement.h"

ac_status ac_unsqueeze_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                            ac_error *error)
{
    const ac_unsqueeze_desc *desc = descriptor;
    AC_REQUIRE(desc, error);
    AC_TRY(ac_check_axis_count(&desc->axes, "axes", error));
    const int rank = input->shape.rank + desc->axes.count;
    uint32_t inserted;
    AC_TRY(ac_axis_set(&desc->axes, rank, AC_REFUSE_REPEATS, "axes", &inserted, error));
    AC_TRY(ac_check_result_rank(rank, error));
    ac_insert_unit_axes(input, inserted, rank, &view->info);
    return AC_OK;
}

ac_status ac_unsqueeze_infer(const ac_tensor_info *input_info, const ac_unsqueeze_desc *desc,
                             ac_tensor_info *output_info, ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_unsqueeze_rule, output_info, error);
}

ac_status ac_unsqueeze_view(ac_view *view, const ac_unsqueeze_desc *desc, ac_error *error)
{
    return ac_movement_view(view, desc, ac_unsqueeze_rule, error);
}

ac_status ac_unsqueeze_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                            const ac_unsqueeze_desc *desc, const ac_plan_options *options,
                            ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_unsqueeze_rule, options, plan, error);
}

ac_status ac_unsqueeze(const ac_tensor_info *input_info, const void *input,
                       const ac_tensor_info *output_info, void *output,
                       const ac_unsqueeze_desc *desc, const ac_scheduler *scheduler,
                       ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_unsqueeze_rule,
                           scheduler, error);
}
