/** @file
 *  Depth to space and space to depth: square blocks of pixels trade places with channels.
 *
 *  Strides of rank 4 cannot express either. So each function edits a view into one of rank 6, whose
 *  elements are the result's in row-major order, and gives the result's own shape beside it.
 *  ac_reshape() from that view to that shape then makes the result in one pass. */
#ifndef AC_DEPTH_SPACE_H
#define AC_DEPTH_SPACE_H

#include <arm_compute/tensor.h>

/** The order of the deeper tensor's channels, by the names of ONNX. */
typedef enum ac_depth_order {
    /** By the place in the block, then by channel: TensorFlow's, and ONNX's default. */
    AC_DEPTH_DCR = 0,
    /** By channel, then by the place in the block: PyTorch's `pixel_shuffle`. */
    AC_DEPTH_CRD = 1,
} ac_depth_order;

/** What either direction does. */
typedef struct ac_depth_space_desc {
    int64_t block;        /**< The side of a block: 1 or more. */
    ac_layout layout;     /**< #AC_LAYOUT_NCHW or #AC_LAYOUT_NHWC, for both tensors. */
    ac_depth_order order; /**< The order of the deeper tensor's channels. */
} ac_depth_space_desc;

/** Spreads each pixel over a block, and sets `*shape` to the result's shape of rank 4. `block` x
 *  `block` must divide the channels. */
AC_API ac_status ac_depth_to_space_view(ac_view *view, const ac_depth_space_desc *desc,
                                        ac_shape *shape, ac_error *error);

/** Packs each block into one pixel, and sets `*shape` to the result's shape of rank 4. `block` must
 *  divide the height and the width. */
AC_API ac_status ac_space_to_depth_view(ac_view *view, const ac_depth_space_desc *desc,
                                        ac_shape *shape, ac_error *error);

#endif
