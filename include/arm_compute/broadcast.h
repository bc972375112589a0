/** @file
 *  Broadcast: stretches a tensor to a shape, as NumPy's `broadcast_to`. See plan.h for the forms.
 *  The view is ac_broadcast_view(), which states the rule. */
#ifndef AC_BROADCAST_H
#define AC_BROADCAST_H

#include <arm_compute/plan.h>

/** What a broadcast does. */
typedef struct ac_broadcast_desc {
    ac_shape shape; /**< The output's shape. */
} ac_broadcast_desc;

/** Describes the output of a broadcast. */
AC_API ac_status ac_broadcast_infer(const ac_tensor_info *input_info, const ac_broadcast_desc *desc,
                                    ac_tensor_info *output_info, ac_error *error);

/** Plans a broadcast. */
AC_API ac_status ac_broadcast_plan(const ac_tensor_info *input_info,
                                   const ac_tensor_info *output_info, const ac_broadcast_desc *desc,
                                   const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Broadcasts in one call. */
AC_API ac_status ac_broadcast(const ac_tensor_info *input_info, const void *input,
                              const ac_tensor_info *output_info, void *output,
                              const ac_broadcast_desc *desc, const ac_scheduler *scheduler,
                              ac_error *error);

#endif
