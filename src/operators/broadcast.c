#include <arm_compute/broadcast.h>

#include "operators/movement.h"

ac_status ac_broadcast_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                            ac_error *error)
{
    const ac_broadcast_desc *desc = descriptor;
    AC_REQUIRE(desc, error);
    view->info = *input;
    return ac_broadcast_view(view, &desc->shape, error);
}

ac_status ac_broadcast_infer(const ac_tensor_info *input_info, const ac_broadcast_desc *desc,
                             ac_tensor_info *output_info, ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_broadcast_rule, output_info, error);
}

ac_status ac_broadcast_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                            const ac_broadcast_desc *desc, const ac_plan_options *options,
                            ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_broadcast_rule, options, plan, error);
}

ac_status ac_broadcast(const ac_tensor_info *input_info, const void *input,
                       const ac_tensor_info *output_info, void *output,
                       const ac_broadcast_desc *desc, const ac_scheduler *scheduler,
                       ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_broadcast_rule,
                           scheduler, error);
}
