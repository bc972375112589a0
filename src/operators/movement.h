/* The forms of a data-movement operator, built from the one thing that sets it apart: its rule for
 * turning a tensor into a view. */
#ifndef AC_OPERATORS_MOVEMENT_H
#define AC_OPERATORS_MOVEMENT_H

#include "operators/operator.h"

#include <arm_compute/plan.h>

/* Checks `descriptor` and gives `view` its axes and its offset. The input is sound, and `view`
 * starts as its first element: rank 0, offset 0. */
typedef ac_status ac_view_rule(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                               ac_error *error);

/* Starts a view of `input` as a rule takes it. */
static inline void ac_begin_view(const ac_tensor_info *input, ac_view *view)
{
    ac_begin_info(input->type, &view->info);
    view->info.quantization = input->quantization;
    view->offset = 0;
}

/* Each is also the `view` of the operator's layer. */
ac_view_rule ac_permute_rule, ac_strided_slice_rule, ac_squeeze_rule, ac_unsqueeze_rule,
    ac_broadcast_rule, ac_sliding_windows_rule;

ac_status ac_movement_infer(const ac_tensor_info *input_info, const void *desc, ac_view_rule *rule,
                            ac_tensor_info *output_info, ac_error *error);

ac_status ac_movement_view(ac_view *view, const void *desc, ac_view_rule *rule, ac_error *error);

ac_status ac_movement_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                           const void *desc, ac_view_rule *rule, const ac_plan_options *options,
                           ac_plan *plan, ac_error *error);

ac_status ac_movement_run(const ac_tensor_info *input_info, const void *input,
                          const ac_tensor_info *output_info, void *output, const void *desc,
                          ac_view_rule *rule, const ac_scheduler *scheduler, ac_error *error);

/* ac_check_output() and ac_check_disjoint(), and the output's values mean what the input's do. */
ac_status ac_check_movement_output(const ac_tensor_info *input_info,
                                   const ac_tensor_info *output_info, const ac_shape *shape,
                                   ac_error *error);

#endif
