#include <arm_compute/copy.h>

#include "cpu/kernels/engines.h"
#include "operators/movement.h"

ac_status ac_copy_infer(const ac_tensor_info *input_info, ac_tensor_info *output_info,
                        ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    const ac_shape shape = input_info->shape;
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_copy_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &input_info->shape, error));
    return ac_plan_copy_engine(input_info, 0, output_info, options, plan, error);
}

ac_status ac_copy(const ac_tensor_info *input_info, const void *input,
                  const ac_tensor_info *output_info, void *output, const ac_scheduler *scheduler,
                  ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_copy_plan(input_info, output_info, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
