#include <arm_compute/squeeze.h>

#include "operators/axes.h"
#include "operators/movement.h"

ac_status ac_squeeze_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                          ac_error *error)
{
    const ac_squeeze_desc *desc = descriptor;
    AC_REQUIRE(desc, error);
    uint32_t listed;
    AC_TRY(ac_axis_set(&desc->axes, input->shape.rank, AC_REFUSE_REPEATS, "axes", &listed, error));

    for (int axis = 0; axis < input->shape.rank; axis++) {
        const ptrdiff_t extent = input->shape.extents[axis];
        const bool removed = listed ? ac_has_bit(listed, axis) : extent == 1;
        if (!removed)
            ac_append_axis(&view->info, extent, input->strides[axis]);
        else if (extent != 1)
            return AC_FAIL(error, AC_ERROR_INVALID, "axes: axis %d has extent %td, not 1", axis,
                           extent);
    }
    return AC_OK;
}

ac_status ac_squeeze_infer(const ac_tensor_info *input_info, const ac_squeeze_desc *desc,
                           ac_tensor_info *output_info, ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_squeeze_rule, output_info, error);
}

ac_status ac_squeeze_view(ac_view *view, const ac_squeeze_desc *desc, ac_error *error)
{
    return ac_movement_view(view, desc, ac_squeeze_rule, error);
}

ac_status ac_squeeze_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                          const ac_squeeze_desc *desc, const ac_plan_options *options,
                          ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_squeeze_rule, options, plan, error);
}

ac_status ac_squeeze(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *output_info, void *output, const ac_squeeze_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_squeeze_rule, scheduler,
                           error);
}
