/** @file
 *  Unsqueeze: inserts axes of extent 1. See plan.h for the forms. */
#ifndef AC_UNSQUEEZE_H
#define AC_UNSQUEEZE_H

#include <arm_compute/plan.h>

/** What an unsqueeze does. */
typedef struct ac_unsqueeze_desc {
    /** The new axes, counted in the output's rank, in any order and each once. An empty
     *  list changes nothing. ac_axes_from_tensor() reads them from a tensor. */
    ac_axes axes;
} ac_unsqueeze_desc;

/** Describes the output of an unsqueeze. */
AC_API ac_status ac_unsqueeze_infer(const ac_tensor_info *input_info, const ac_unsqueeze_desc *desc,
                                    ac_tensor_info *output_info, ac_error *error);

/** Inserts axes into a view. */
AC_API ac_status ac_unsqueeze_view(ac_view *view, const ac_unsqueeze_desc *desc, ac_error *error);

/** Plans an unsqueeze. */
AC_API ac_status ac_unsqueeze_plan(const ac_tensor_info *input_info,
                                   const ac_tensor_info *output_info, const ac_unsqueeze_desc *desc,
                                   const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Unsqueezes in one call. */
AC_API ac_status ac_unsqueeze(const ac_tensor_info *input_info, const void *input,
                              const ac_tensor_info *output_info, void *output,
                              const ac_unsqueeze_desc *desc, const ac_scheduler *scheduler,
                              ac_error *error);

#endif
