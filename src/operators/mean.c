#include <arm_compute/mean.h>

#include "cpu/kernels/engines.h"
#include "operators/reduced_axes.h"

/* Checks the input and the descriptor, and finds the reduced axes and the result's shape. */
static ac_status resolve(const ac_tensor_info *input_info, const ac_mean_desc *desc,
                         uint32_t *reduced, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_REQUIRE(desc, error);
    AC_TRY(
        ac_reduced_axes(&input_info->shape, &desc->axes, desc->empty_means_none, reduced, error));
    *shape = ac_reduced_shape(&input_info->shape, *reduced, desc->keep_dims);
    return AC_OK;
}

ac_status ac_mean_infer(const ac_tensor_info *input_info, const ac_mean_desc *desc,
                        ac_tensor_info *output_info, ac_error *error)
{
    uint32_t reduced;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &reduced, &shape, error));
    AC_TRY(ac_check_mean_type(input_info->type, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_mean_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                       const ac_mean_desc *desc, const ac_plan_options *options, ac_plan *plan,
                       ac_error *error)
{
    AC_REQUIRE(plan, error);
    uint32_t reduced;
    ac_shape shape;
    AC_TRY(resolve(input_info, desc, &reduced, &shape, error));
    AC_TRY(ac_check_output(output_info, &shape, input_info->type, error));
    AC_TRY(ac_check_mean_type(input_info->type, error));
    AC_TRY(ac_check_disjoint(output_info, error));
    ac_tensor_info room;
    return ac_plan_mean_engine(input_info,
                               ac_with_reduced_axes(input_info, output_info, reduced, &room),
                               options, plan, error);
}

ac_status ac_mean(const ac_tensor_info *input_info, const void *input,
                  const ac_tensor_info *output_info, void *output, const ac_mean_desc *desc,
                  const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_mean_plan(input_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run(&plan, input, output, scheduler, error);
}
