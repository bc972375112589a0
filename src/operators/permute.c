#include <arm_compute/permute.h>

#include "operators/axes.h"
#include "operators/movement.h"

ac_status ac_permute_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                          ac_error *error)
{
    const ac_permute_desc *desc = descriptor;
    AC_REQUIRE(desc, error);
    const ac_axes *order = &desc->order;
    const int rank = input->shape.rank;
    if (order->count == 0)
        AC_TRY(AC_CHECK_UNCOUNTED(order, at, count, "order", error));
    else if (order->count != rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "order: count %d is not the input's rank, %d",
                       order->count, rank);

    uint32_t seen = 0;
    for (int i = 0; i < rank; i++) {
        int axis = rank - 1 - i;
        if (order->count != 0)
            AC_TRY(
                ac_take_axis(order->at[i], rank, AC_REFUSE_REPEATS, "order", &seen, &axis, error));
        ac_append_axis(&view->info, input->shape.extents[axis], input->strides[axis]);
    }
    return AC_OK;
}

ac_status ac_permute_infer(const ac_tensor_info *input_info, const ac_permute_desc *desc,
                           ac_tensor_info *output_info, ac_error *error)
{
    return ac_movement_infer(input_info, desc, ac_permute_rule, output_info, error);
}

ac_status ac_permute_view(ac_view *view, const ac_permute_desc *desc, ac_error *error)
{
    return ac_movement_view(view, desc, ac_permute_rule, error);
}

ac_status ac_permute_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                          const ac_permute_desc *desc, const ac_plan_options *options,
                          ac_plan *plan, ac_error *error)
{
    return ac_movement_plan(input_info, output_info, desc, ac_permute_rule, options, plan, error);
}

ac_status ac_permute(const ac_tensor_info *input_info, const void *input,
                     const ac_tensor_info *output_info, void *output, const ac_permute_desc *desc,
                     const ac_scheduler *scheduler, ac_error *error)
{
    return ac_movement_run(input_info, input, output_info, output, desc, ac_permute_rule, scheduler,
                           error);
}
