/** @file
 *  Reshape: the same elements in row-major order under another shape. See plan.h for the forms. */
#ifndef AC_RESHAPE_H
#define AC_RESHAPE_H

#include <arm_compute/plan.h>

/** What a reshape does. */
typedef struct ac_reshape_desc {
    /** The new shape. One extent may be -1, to be inferred, if no other is 0. */
    ac_shape shape;
    /** Whether a 0 stands for the input's extent at that place (ONNX's default) and not for 0. */
    bool zero_copies_extent;
} ac_reshape_desc;

/** Fills `desc` from a lenient squeeze of a tensor of `shape`, such as those of PyTorch, OpenVINO
 *  and TensorFlow Lite. It takes what ac_squeeze() refuses: a listed axis whose extent is not 1
 *  stays, a repeated one counts once, and a scalar has the axes 0 and -1. An empty list removes
 *  every axis of extent 1. It gives a reshape, as a squeeze cannot be told to remove no axis. */
AC_API ac_status ac_reshape_from_squeeze(const ac_shape *shape, const ac_axes *axes,
                                         ac_reshape_desc *desc, ac_error *error);

/** Describes the output of a reshape. */
AC_API ac_status ac_reshape_infer(const ac_tensor_info *input_info, const ac_reshape_desc *desc,
                                  ac_tensor_info *output_info, ac_error *error);

/** Reshapes a view. Gives #AC_ERROR_UNSUPPORTED if strides cannot express the result, in which
 *  case ac_reshape() can still copy it. */
AC_API ac_status ac_reshape_view(ac_view *view, const ac_reshape_desc *desc, ac_error *error);

/** Plans a reshape. */
AC_API ac_status ac_reshape_plan(const ac_tensor_info *input_info,
                                 const ac_tensor_info *output_info, const ac_reshape_desc *desc,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Reshapes in one call. */
AC_API ac_status ac_reshape(const ac_tensor_info *input_info, const void *input,
                            const ac_tensor_info *output_info, void *output,
                            const ac_reshape_desc *desc, const ac_scheduler *scheduler,
                            ac_error *error);

#endif
