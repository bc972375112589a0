/** @file
 *  The valid region of an image after scaling, for resize kernels of your own. */
#ifndef AC_SCALE_H
#define AC_SCALE_H

#include <arm_compute/tensor.h>

/** How an output pixel is made from input pixels. */
typedef enum ac_interpolation {
    AC_INTERPOLATION_NEAREST = 0,  /**< The nearest one. */
    AC_INTERPOLATION_BILINEAR = 1, /**< The four around it, weighted by distance. */
    AC_INTERPOLATION_AREA = 2,     /**< The mean of those that it covers. */
    AC_INTERPOLATION_CUBIC = 3,    /**< The sixteen around it, by Keys' kernel. */
} ac_interpolation;

/** Where in a pixel its sample lies. */
typedef enum ac_sampling {
    AC_SAMPLING_CENTER = 0,   /**< Half a pixel in. */
    AC_SAMPLING_TOP_LEFT = 1, /**< At its corner. */
} ac_sampling;

/** How an image is scaled. */
typedef struct ac_scale_desc {
    ac_interpolation interpolation; /**< How pixels are mixed. */
    ac_sampling sampling;           /**< Where they are sampled. */
    bool border_undefined; /**< Whether what lies outside the input's valid region is unusable. */
} ac_scale_desc;

/** Finds the valid region of the image that `input_info` describes, once scaled to `output_shape`.
 *
 *  The input's layout, which the output shares, tells the width and the height. Any other axis that
 *  is partly valid keeps its range, and so must keep its extent. With `f` the ratio of the output's
 *  extent to the input's, and `p` 1/2 for centre sampling or else 0, the valid range from `a` up to
 *  `b` becomes, exactly:
 *
 *  | Case | Start | End |
 *  |---|---|---|
 *  | Border defined, or area | floor(a f) | ceil(b f) |
 *  | Border undefined, nearest | ceil(a f - p) | ceil(b f - p) |
 *  | Border undefined, bilinear | ceil((a + p) f - p) | floor((b - 1 + p) f - p + 1) |
 *
 *  It is then clamped to the output. An empty range stays empty. Cubic is unsupported. */
AC_API ac_status ac_scale_valid_region(const ac_tensor_info *input_info,
                                       const ac_shape *output_shape, const ac_scale_desc *desc,
                                       ac_region *region, ac_error *error);

#endif
