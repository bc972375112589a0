/** @file
 *  Sliding windows: NumPy's `sliding_window_view`, with a step and a dilation. See plan.h for the
 *  forms. A reduction of the view is pooling, and a copy of it is im2col.
 *
 *  The extent of each listed axis becomes the number of windows that fit along it, and the windows'
 *  own axes are added last. So windows of 3x3, 2 apart, on axes 1 and 2 of [1,7,7,16] give
 *  [1,3,3,16,3,3]. */
#ifndef AC_SLIDING_WINDOWS_H
#define AC_SLIDING_WINDOWS_H

#include <arm_compute/plan.h>

/** Where the windows lie. Entry `i` of each array belongs to `axes.at[i]`. All zeros copy. */
typedef struct ac_sliding_windows_desc {
    ac_axes axes;               /**< The axes that the windows slide along. None is repeated. */
    int64_t sizes[AC_MAX_RANK]; /**< The elements in a window: 1 or more. One window must fit. */
    int64_t steps[AC_MAX_RANK]; /**< From one window to the next; 0 stands for 1. */
    int64_t dilations[AC_MAX_RANK]; /**< From one element of a window to the next; likewise. */
} ac_sliding_windows_desc;

/** Describes the output of a copy of the windows. */
AC_API ac_status ac_sliding_windows_infer(const ac_tensor_info *input_info,
                                          const ac_sliding_windows_desc *desc,
                                          ac_tensor_info *output_info, ac_error *error);

/** Plans a copy of the windows. */
AC_API ac_status ac_sliding_windows_plan(const ac_tensor_info *input_info,
                                         const ac_tensor_info *output_info,
                                         const ac_sliding_windows_desc *desc,
                                         const ac_plan_options *options, ac_plan *plan,
                                         ac_error *error);

/** Copies the windows in one call. */
AC_API ac_status ac_sliding_windows(const ac_tensor_info *input_info, const void *input,
                                    const ac_tensor_info *output_info, void *output,
                                    const ac_sliding_windows_desc *desc,
                                    const ac_scheduler *scheduler, ac_error *error);

/** Edits a view into its windows. They may share elements, so it is for reading. */
AC_API ac_status ac_sliding_windows_view(ac_view *view, const ac_sliding_windows_desc *desc,
                                         ac_error *error);

#endif
