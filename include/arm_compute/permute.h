/** @file
 *  Permute: reorders axes, as NumPy's and ONNX's transpose. See plan.h for the forms. */
#ifndef AC_PERMUTE_H
#define AC_PERMUTE_H

#include <arm_compute/plan.h>

/** What a permute does. */
typedef struct ac_permute_desc {
    /** Output axis `i` is input axis `order.at[i]`. Each axis appears once; an empty order reverses
     *  them. */
    ac_axes order;
} ac_permute_desc;

/** Describes the output of a permute. */
AC_API ac_status ac_permute_infer(const ac_tensor_info *input_info, const ac_permute_desc *desc,
                                  ac_tensor_info *output_info, ac_error *error);

/** Reorders the axes of a view. */
AC_API ac_status ac_permute_view(ac_view *view, const ac_permute_desc *desc, ac_error *error);

/** Plans a permute. */
AC_API ac_status ac_permute_plan(const ac_tensor_info *input_info,
                                 const ac_tensor_info *output_info, const ac_permute_desc *desc,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Permutes in one call. */
AC_API ac_status ac_permute(const ac_tensor_info *input_info, const void *input,
                            const ac_tensor_info *output_info, void *output,
                            const ac_permute_desc *desc, const ac_scheduler *scheduler,
                            ac_error *error);

#endif
