/** @file
 *  The affine warp of u8, i8, f16 or f32: a crop with fractional corners, a rotation or a shear.
 *  See plan.h for the forms.
 *
 *  A matrix takes each pixel of the output to the *place* in the input that it samples. Pixel
 *  centres lie at whole numbers, and places are right to 1/256 of a pixel. Bilinear blends the four
 *  pixels around a place, and rounds once. Nearest rounds a half up. Any matrix is safe: a place
 *  that is NaN lies before the first row or column. All backends give the same bits, NaN payloads
 *  aside.
 *
 *  The output has the input's type and quantization. */
#ifndef AC_WARP_H
#define AC_WARP_H

#include <arm_compute/plan.h>
#include <arm_compute/scale.h>

/** The most rows, or columns, of a warp's input or output. */
#define AC_MAX_WARPED_EXTENT (1 << 22)

/** An affine map from the point (x, y), where x is a column and y a row, to the point
 *
 *      (at[0][0] x + at[0][1] y + at[0][2],  at[1][0] x + at[1][1] y + at[1][2])
 *
 *  An array of them is a dense f32 tensor [N,2,3]. */
typedef struct ac_affine {
    float at[2][3]; /**< Row by row. */
} ac_affine;

/** A box in an image, by its edges: all of an image is {0, 0, width, height}. */
typedef struct ac_box {
    float left;   /**< The x of its left edge. */
    float top;    /**< The y of its top edge. */
    float right;  /**< The x of its right edge. Below `left`, it mirrors the box. */
    float bottom; /**< The y of its bottom edge. */
    /** It is then turned about its centre by so many degrees: clockwise, as y runs down. */
    float degrees;
} ac_box;

/** The matrix that warps a box to `rows` by `columns` pixels, on the half pixel grid. */
AC_API ac_affine ac_affine_from_box(ac_box box, ptrdiff_t rows, ptrdiff_t columns);

/** The upright box around where `matrix` takes `box`. With the matrix of ac_image_compile(), it
 *  takes a detector's box back to the frame. */
AC_API ac_box ac_affine_map_box(ac_affine matrix, ac_box box);

/** Finds the map that undoes `matrix`, unless that is singular or the result is not finite.
 *  `inverse` may be `matrix`. */
AC_API ac_status ac_affine_invert(const ac_affine *matrix, ac_affine *inverse, ac_error *error);

/** What a warp does. */
typedef struct ac_warp_desc {
    ac_axes axes;     /**< The input's rows and then its columns. An empty list is {0, 1}. */
    int64_t sizes[2]; /**< The output's rows and columns. An empty image can only stay empty. */
    ac_interpolation interpolation; /**< #AC_INTERPOLATION_NEAREST or #AC_INTERPOLATION_BILINEAR. */
    ac_affine matrix; /**< From the output to the input, as for OpenCV's `WARP_INVERSE_MAP`. */
    /** In place of `matrix`, each run takes an f32 tensor of matrices as a second input. It is
     *  [2,3], or [N,2,3] for N images: [480,640,3] then gives [N,rows,columns,3]. */
    bool takes_matrices;
    bool repeats_edge; /**< Whether the edge is repeated beyond the image. */
    /** Otherwise, the stored value beyond the image. For u8 or i8, a whole number in its range. */
    float value;
} ac_warp_desc;

/** Describes the output of a warp. `matrices_info` is NULL unless it `takes_matrices`. */
AC_API ac_status ac_warp_infer(const ac_tensor_info *input_info,
                               const ac_tensor_info *matrices_info, const ac_warp_desc *desc,
                               ac_tensor_info *output_info, ac_error *error);

/** Plans a warp. If it takes matrices, give ac_plan_run_inputs() the input and then those. */
AC_API ac_status ac_warp_plan(const ac_tensor_info *input_info, const ac_tensor_info *matrices_info,
                              const ac_tensor_info *output_info, const ac_warp_desc *desc,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Warps in one call. */
AC_API ac_status ac_warp(const ac_tensor_info *input_info, const void *input,
                         const ac_tensor_info *matrices_info, const void *matrices,
                         const ac_tensor_info *output_info, void *output, const ac_warp_desc *desc,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
