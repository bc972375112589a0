#include <arm_compute/gather.h>

#include "core/type_traits.h"
#include "cpu/kernels/engines.h"
#include "operators/axes.h"
#include "operators/movement.h"

static ac_status resolve(const ac_tensor_info *input_info, const ac_tensor_info *indices_info,
                         const ac_gather_desc *desc, int *axis, ac_shape *shape, ac_error *error)
{
    AC_TRY(ac_check_info(input_info, "input_info", error));
    AC_TRY(ac_check_info(indices_info, "indices_info", error));
    AC_REQUIRE(desc, error);
    if (!ac_is_integer(indices_info->type))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "the indices have type %s, not an integer type",
                       ac_type_name(indices_info->type));
    const ac_shape *input = &input_info->shape;
    const ac_shape *indices = &indices_info->shape;
    AC_TRY(ac_resolve_axis(desc->axis, input->rank, "desc", axis, error));
    AC_TRY(ac_check_result_rank(input->rank - 1 + indices->rank, error));
    *shape = (ac_shape){0};
    for (int a = 0; a < input->rank; a++) {
        if (a != *axis)
            shape->extents[shape->rank++] = input->extents[a];
        for (int i = 0; a == *axis && i < indices->rank; i++)
            shape->extents[shape->rank++] = indices->extents[i];
    }
    return ac_check_shape(shape, "the result", error);
}

ac_status ac_gather_infer(const ac_tensor_info *input_info, const ac_tensor_info *indices_info,
                          const ac_gather_desc *desc, ac_tensor_info *output_info, ac_error *error)
{
    int axis;
    ac_shape shape;
    AC_TRY(resolve(input_info, indices_info, desc, &axis, &shape, error));
    return ac_describe_output(input_info, &shape, output_info, error);
}

ac_status ac_gather_plan(const ac_tensor_info *input_info, const ac_tensor_info *indices_info,
                         const ac_tensor_info *output_info, const ac_gather_desc *desc,
                         const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_REQUIRE(plan, error);
    int axis;
    ac_shape shape;
    AC_TRY(resolve(input_info, indices_info, desc, &axis, &shape, error));
    AC_TRY(ac_check_movement_output(input_info, output_info, &shape, error));
    AC_TRY(ac_shape_elements(&shape) == 0
               ? ac_plan_empty_output(options, plan, error)
               : ac_plan_gather_engine(input_info, indices_info, axis, output_info, options, plan,
                                       error));
    ac_add_further_input(plan, "indices", indices_info);
    return AC_OK;
}

ac_status ac_gather(const ac_tensor_info *input_info, const void *input,
                    const ac_tensor_info *indices_info, const void *indices,
                    const ac_tensor_info *output_info, void *output, const ac_gather_desc *desc,
                    const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    AC_TRY(ac_gather_plan(input_info, indices_info, output_info, desc, NULL, &plan, error));
    return ac_plan_run_inputs(&plan, (const void *[]){input, indices}, 2, output, scheduler, error);
}
