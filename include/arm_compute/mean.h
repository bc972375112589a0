/** @file
 *  Mean over any set of axes, in one pass. See plan.h for the forms.
 *
 *  | Type | Result |
 *  |---|---|
 *  | f32 | Within 1e-5 x mean(abs(x)) of the exact mean |
 *  | f16, bf16 | Summed in f32 or wider to the same bound, then rounded once, to nearest even |
 *  | f64 | Within 1e-13 x mean(abs(x)) |
 *  | i8, u8, i16 | Summed exactly, requantized with one rounding (half away from zero), saturated |
 *  | i32 | Summed exactly and divided toward zero; at most 2^32 elements in each mean |
 *
 *  Other types are unsupported. The output has the input's type, and may have a quantization of its
 *  own. The mean of no elements is NaN, or for integers the value that stands for zero.
 *
 *  The float bounds hold for all finite inputs, give or take the smallest subnormal, in the default
 *  floating-point mode. A quantized mean takes at most 2^46 elements, and planning refuses more. If
 *  its scales differ, a value within 2^-10 of a tie may round either way. */
#ifndef AC_MEAN_H
#define AC_MEAN_H

#include <arm_compute/plan.h>

/** What a mean does. All zeros take the mean of everything, to rank 0. */
typedef struct ac_mean_desc {
    ac_axes axes;          /**< The axes to reduce. One that is repeated counts once. */
    bool keep_dims;        /**< Whether the reduced axes stay, with extent 1. */
    bool empty_means_none; /**< Whether an empty list reduces no axis (TensorFlow), not all. */
} ac_mean_desc;

/** Describes the output of a mean. */
AC_API ac_status ac_mean_infer(const ac_tensor_info *input_info, const ac_mean_desc *desc,
                               ac_tensor_info *output_info, ac_error *error);

/** Plans a mean. */
AC_API ac_status ac_mean_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                              const ac_mean_desc *desc, const ac_plan_options *options,
                              ac_plan *plan, ac_error *error);

/** Takes a mean in one call. */
AC_API ac_status ac_mean(const ac_tensor_info *input_info, const void *input,
                         const ac_tensor_info *output_info, void *output, const ac_mean_desc *desc,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
