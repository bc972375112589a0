/** @file
 *  YUV to RGB, from three planes of u8. See plan.h for the forms.
 *
 *  Each plane is a view with its own strides, so NV12 has U and V with a stride of 2, and YUYV
 *  has Y with 2 and the others with 4. U and V have one shape. On each axis, their extent is that
 *  of Y, or half of it rounded up, and then each sample serves two pixels. The result has the shape
 *  of Y and one more axis, for R, G and B: [480,640] with [240,320] gives [480,640,3].
 *
 *  Only the result is clamped, and it is within 0.6 of the exact one. All backends give the same
 *  bits. No byte is read beyond the first and the last sample of a plane. */
#ifndef AC_YUV_H
#define AC_YUV_H

#include <arm_compute/plan.h>

/** The standard that gives the weights of R, G and B in Y. */
typedef enum ac_yuv_matrix {
    AC_YUV_BT601 = 0,  /**< JPEG, standard-definition video, and most cameras' frames. */
    AC_YUV_BT709 = 1,  /**< High-definition video. */
    AC_YUV_BT2020 = 2, /**< Ultra-high-definition video. */
} ac_yuv_matrix;

/** How YUV is coded. All zeros are BT.601 with a limited range, as OpenCV and libyuv assume. */
typedef struct ac_yuv_desc {
    ac_yuv_matrix matrix; /**< The standard. */
    /** Whether black and white are 0 and 255, as in JPEG, and not 16 and 235. */
    bool full_range;
} ac_yuv_desc;

/** Describes the output of a conversion to RGB. No plane may be quantized. */
AC_API ac_status ac_yuv_to_rgb_infer(const ac_tensor_info *y_info, const ac_tensor_info *u_info,
                                     const ac_tensor_info *v_info, const ac_yuv_desc *desc,
                                     ac_tensor_info *output_info, ac_error *error);

/** Plans a conversion to RGB. Give ac_plan_run_inputs() Y, U and V. */
AC_API ac_status ac_yuv_to_rgb_plan(const ac_tensor_info *y_info, const ac_tensor_info *u_info,
                                    const ac_tensor_info *v_info, const ac_tensor_info *output_info,
                                    const ac_yuv_desc *desc, const ac_plan_options *options,
                                    ac_plan *plan, ac_error *error);

/** Converts in one call. */
AC_API ac_status ac_yuv_to_rgb(const ac_tensor_info *y_info, const void *y,
                               const ac_tensor_info *u_info, const void *u,
                               const ac_tensor_info *v_info, const void *v,
                               const ac_tensor_info *output_info, void *output,
                               const ac_yuv_desc *desc, const ac_scheduler *scheduler,
                               ac_error *error);

#endif
