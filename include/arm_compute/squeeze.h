/** @file
 *  Squeeze: removes axes of extent 1. See plan.h for the forms. */
#ifndef AC_SQUEEZE_H
#define AC_SQUEEZE_H

#include <arm_compute/plan.h>

/** What a squeeze does. */
typedef struct ac_squeeze_desc {
    /** The axes to remove, each once and of extent 1. An empty list removes all such axes. */
    ac_axes axes;
} ac_squeeze_desc;

/** Describes the output of a squeeze. */
AC_API ac_status ac_squeeze_infer(const ac_tensor_info *input_info, const ac_squeeze_desc *desc,
                                  ac_tensor_info *output_info, ac_error *error);

/** Removes axes from a view. */
AC_API ac_status ac_squeeze_view(ac_view *view, const ac_squeeze_desc *desc, ac_error *error);

/** Plans a squeeze. */
AC_API ac_status ac_squeeze_plan(const ac_tensor_info *input_info,
                                 const ac_tensor_info *output_info, const ac_squeeze_desc *desc,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Squeezes in one call. */
AC_API ac_status ac_squeeze(const ac_tensor_info *input_info, const void *input,
                            const ac_tensor_info *output_info, void *output,
                            const ac_squeeze_desc *desc, const ac_scheduler *scheduler,
                            ac_error *error);

#endif
