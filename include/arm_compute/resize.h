/** @file
 *  Resize along one or two axes, wherever they lie. Nearest takes every type, and the others take
 *  u8, i8, u16, f16 and f32. See plan.h for the forms.
 *
 *  Index `i` of an output's axis of extent `m` reads the input's axis of extent `n` around
 *  the place `p` that the grid gives.
 *
 *  | Interpolation | Takes | As in |
 *  |---|---|---|
 *  | Nearest | The element at `p`, which it finds exactly and rounds | |
 *  | Linear | The 2 elements around `p`, with the edges repeated | OpenCV, PyTorch, ONNX |
 *  | Cubic | 4, by Keys' kernel, with the edges repeated | The same |
 *  | Either, antialiased | n / m times as many, if that is more. None beyond the edges | Pillow |
 *  | Area | The mean from i n / m to (i + 1) n / m | OpenCV, where it shrinks |
 *
 *  A plain linear result is within 0.52 of the exact one in 8 bits, and in f32 within 1e-6 of the
 *  largest magnitude that it blends. Any other is within 0.8, or 1e-5. f16 is blended in f32, and
 *  rounded once. Antialiased integers are clamped after the later axis too, as Pillow's are. All
 *  backends give the same bits, NaN payloads aside. Equal sizes copy, and a constant image stays
 *  constant. But cubic, which has weights of both signs, makes NaN of infinities, and its overshoot
 *  may overflow above `FLT_MAX` / 2. Below 2^-108, an f32 may lose its last bits to underflow.
 *
 *  The output has the input's type and quantization. */
#ifndef AC_RESIZE_H
#define AC_RESIZE_H

#include <arm_compute/plan.h>
#include <arm_compute/scale.h>

#define AC_MAX_RESIZED_AXES 2 /**< The most axes that one resize changes. */

/** Where an output's samples lie in the input: ONNX's `coordinate_transformation_mode`. */
typedef enum ac_resize_grid {
    /** p = (i + 0.5) n / m - 0.5, as in OpenCV and PyTorch. It is #AC_SAMPLING_CENTER. */
    AC_GRID_HALF_PIXEL = 0,
    /** p = i n / m, as in TensorFlow 1. It is #AC_SAMPLING_TOP_LEFT. */
    AC_GRID_ASYMMETRIC = 1,
    /** p = i (n - 1) / (m - 1), and 0 if m is 1. */
    AC_GRID_ALIGN_CORNERS = 2,
} ac_resize_grid;

/** Which element is the nearest to a place: ONNX's `nearest_mode`. */
typedef enum ac_nearest_rounding {
    /** #AC_NEAREST_FLOOR on the asymmetric grid, and #AC_NEAREST_HALF_UP on the others. */
    AC_NEAREST_DEFAULT = 0,
    AC_NEAREST_HALF_DOWN = 1, /**< ceil(p - 0.5): `round_prefer_floor`, which is ONNX's default. */
    AC_NEAREST_HALF_UP = 2,   /**< floor(p + 0.5): `round_prefer_ceil`. */
    AC_NEAREST_FLOOR = 3,     /**< floor(p). */
    AC_NEAREST_CEIL = 4,      /**< ceil(p). */
} ac_nearest_rounding;

/** What a resize does: `{.axes = {2, {0, 1}}, .sizes = {224, 224}}` takes the nearest pixels. */
typedef struct ac_resize_desc {
    ac_axes axes; /**< One axis, or two that differ. */
    /** The output's extent on each of them. An empty axis can only stay empty. */
    int64_t sizes[AC_MAX_RESIZED_AXES];
    /** #AC_INTERPOLATION_BILINEAR is linear, on one axis as on two. */
    ac_interpolation interpolation;
    ac_resize_grid grid;          /**< Where the samples lie. Area takes only the default. */
    ac_nearest_rounding rounding; /**< For nearest only. */
    bool antialias;               /**< For linear and cubic only. */
    /** For cubic only: Keys' `a`, from -2 up to 0. Zero is the usual -0.75, or -0.5 if it is
     *  antialiased, so give `-FLT_MIN` for an `a` of 0. */
    float cubic_a;
    /** In place of `sizes`, as in ONNX: the extent is n x scale rounded down, and the grid takes
     *  that product for `m` before it is rounded. Each is from 2^-30 to 2^30. */
    float scales[AC_MAX_RESIZED_AXES];
} ac_resize_desc;

/** Describes the output of a resize. */
AC_API ac_status ac_resize_infer(const ac_tensor_info *input_info, const ac_resize_desc *desc,
                                 ac_tensor_info *output_info, ac_error *error);

/** Plans a resize. */
AC_API ac_status ac_resize_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_resize_desc *desc, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error);

/** Resizes in one call. */
AC_API ac_status ac_resize(const ac_tensor_info *input_info, const void *input,
                           const ac_tensor_info *output_info, void *output,
                           const ac_resize_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error);

#endif
