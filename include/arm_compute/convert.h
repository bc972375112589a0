/** @file
 *  Conversion between any two types, on any strides: cast, quantize, dequantize, requantize and
 *  normalise. See plan.h for the forms. Each element becomes
 *
 *      y = encode((decode(x) - offset) * scale)
 *
 *      decode(x) = (x - input_zero_point) * input_scale
 *      encode(r) = round(r / output_scale) + output_zero_point
 *
 *  | To | Rule |
 *  |---|---|
 *  | An integer | Rounds to nearest, ties to even; then adds the zero point; then saturates |
 *  | A float | Rounds once, to nearest even. Subnormals are kept, and overflow gives infinity |
 *  | bool | Only zero is false |
 *
 *  NaN gives an integer's zero point, and stays a NaN as a float. With no arithmetic, the value is
 *  exact before that rounding, also at 64 bits. Otherwise the constants are combined into
 *  `(x - b) * m`, which is computed to within 2^-21 x (abs(x) + abs(b)) x abs(m), and in f64 for
 *  types that f32 cannot hold. A plain dequantize to f32 is exactly ONNX's. All backends give the
 *  same bits, NaN payloads aside, in the default floating-point mode.
 *
 *  A conversion may run in place if each element keeps its address and its size. */
#ifndef AC_CONVERT_H
#define AC_CONVERT_H

#include <arm_compute/plan.h>

#define AC_MAX_LISTED_CHANNELS 4 /**< The most values of one constant that a descriptor holds. */

/** One constant of a conversion. All zeros leave it at its default, and values with no count are an
 *  error.
 *
 *  - For all elements: `{.count = 1, .at = {0.5f}}`.
 *  - For each of a few channels: `{.count = 3, .at = {104, 117, 123}}`.
 *  - For each of any number: `{.count = 256, .table = AC_TYPE_F32}`. */
typedef struct ac_channel_values {
    ptrdiff_t count;                   /**< 1, or the extent of the descriptor's `axis`. */
    double at[AC_MAX_LISTED_CHANNELS]; /**< The values, unless they come from a table. */
    /** If it is set, the values are instead a dense array of this type, which is one more input of
     *  each run: see ac_plan_run_inputs(). Tables follow the tensor, in the order of the
     *  descriptor's members. Each run checks their values before it writes. */
    ac_type table;
} ac_channel_values;

/** What a conversion does. All zeros keep each element's real value, by the two infos. */
typedef struct ac_convert_desc {
    /** The output's type. If it is not set, ac_convert_infer() and a layer give the input's, and
     *  planning takes an output of any type. */
    ac_type type;
    /** The output's quantization. If it is not set, they give none, and planning takes any. */
    ac_quantization quantization;
    int axis; /**< The axis of the channels, if any constant has a value for each. */

    /** These two replace the input's quantization. Any integer type may have them. */
    ac_channel_values input_scale;
    ac_channel_values input_zero_point; /**< Whole numbers, within the range of the type. */
    ac_channel_values offset;           /**< Finite; 0 by default. */
    ac_channel_values scale;            /**< Finite; 1 by default. */
    /** These two replace the output's quantization, in the same way. */
    ac_channel_values output_scale;
    ac_channel_values output_zero_point; /**< Whole numbers, within the range of the type. */

    bool toward_zero; /**< Rounds to an integer toward zero, as a cast does. */
    /** From an integer to an integer with no arithmetic, keeps the low bits and does not saturate,
     *  as a cast does. */
    bool wrap;
} ac_convert_desc;

/** Sets `offset` and `scale`, and nothing else, to normalise 8-bit pixels as torchvision does:
 *  `(x / 255 - mean[c]) / deviation[c]`. For ImageNet the means are 0.485, 0.456 and 0.406.
 *  `count` is 1 to #AC_MAX_LISTED_CHANNELS. Set the descriptor's `axis` to the channels' too. */
AC_API ac_status ac_convert_from_mean_std(const float *mean, const float *deviation, size_t count,
                                          ac_convert_desc *desc, ac_error *error);

/** Describes the output of a conversion, with the descriptor's type and quantization. */
AC_API ac_status ac_convert_infer(const ac_tensor_info *input_info, const ac_convert_desc *desc,
                                  ac_tensor_info *output_info, ac_error *error);

/** Plans a conversion between two tensors of one shape. */
AC_API ac_status ac_convert_plan(const ac_tensor_info *input_info,
                                 const ac_tensor_info *output_info, const ac_convert_desc *desc,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Converts in one call. It takes no tables: for those, plan and use ac_plan_run_inputs(). */
AC_API ac_status ac_convert(const ac_tensor_info *input_info, const void *input,
                            const ac_tensor_info *output_info, void *output,
                            const ac_convert_desc *desc, const ac_scheduler *scheduler,
                            ac_error *error);

#endif
