/** @file
 *  Reductions: sum, mean, min, max, squares and variance over any axes, and argmax and argmin over
 *  one. See plan.h for the forms.
 *
 *  The squares and the variance are for floats, i8 and u8, and the rest for every integer and float
 *  type. They work on the values that quantized elements stand for. The output has the input's
 *  type, with any quantization, or f32. A sum or a mean of integers, or of their squares, may also
 *  go to i32 or i64. Indices are i64, or any other integer type that holds the axis's last index,
 *  with no quantization.
 *
 *  | Reduction | Result |
 *  |---|---|
 *  | Sums and means of floats | As in mean.h, relative to the magnitudes of the terms |
 *  | Those of integers | Exact, then rounded and saturated; to f32, within 1 ulp |
 *  | Variance | Never negative, and within 1e-4 of itself |
 *  | Min, max | Exact. Any NaN gives a NaN, and -0 is below +0 |
 *  | Argmin, argmax | The first of equals, or the last. -0 equals +0, and any NaN wins |
 *
 *  The bounds hold for all finite inputs whose result fits its type, give or take a few of the
 *  smallest subnormals. An integer result that has been multiplied by a scale other than 1 may be
 *  off by 2^-10, plus 2^-50 of itself, before it is rounded.
 *
 *  From i8, u8 and i16, an integer result rounds half away from zero, as in mean.h. From the other
 *  integers it goes toward zero. A min or a max is requantized as by ac_convert(). A sum takes at
 *  most 2^46 integers of 8 or 16 bits, and 2^32 wider ones.
 *
 *  With no elements, a sum is 0, and a min or a max is the input type's highest or lowest value,
 *  which for floats is infinite. A mean or a variance is NaN, or for integers the value that stands
 *  for zero; so is the unbiased variance of one element. An argmax or an argmin is an error. */
#ifndef AC_REDUCE_H
#define AC_REDUCE_H

#include <arm_compute/plan.h>

/** What is computed of the n elements x that each output takes. */
typedef enum ac_reduction {
    AC_REDUCE_SUM = 0,             /**< sum(x). */
    AC_REDUCE_MEAN = 1,            /**< sum(x) / n. To the input's type it is ac_mean(). */
    AC_REDUCE_MIN = 2,             /**< The lowest x. */
    AC_REDUCE_MAX = 3,             /**< The highest x. */
    AC_REDUCE_SUM_OF_SQUARES = 4,  /**< sum(x^2). */
    AC_REDUCE_MEAN_OF_SQUARES = 5, /**< sum(x^2) / n, as RMSNorm takes it. */
    AC_REDUCE_VARIANCE = 6,        /**< sum((x - mean)^2) / n, as LayerNorm takes it. */
    AC_REDUCE_ARGMIN = 7,          /**< The index of the lowest x along one axis. */
    AC_REDUCE_ARGMAX = 8,          /**< The index of the highest x along one axis. */
} ac_reduction;

/** What a reduction does. All zeros sum everything, to rank 0. */
typedef struct ac_reduce_desc {
    ac_reduction reduction; /**< What is computed. */
    /** The axes to reduce. One that is repeated counts once. An argmax or an argmin lists one. */
    ac_axes axes;
    /** The output's type. If it is not set, ac_reduce_infer() and a layer give the input's, or i64
     *  for indices, and planning takes an output of any type that is allowed. */
    ac_type type;
    bool keep_dims;        /**< Whether the reduced axes stay, with extent 1. */
    bool empty_means_none; /**< Whether an empty list reduces no axis (TensorFlow), not all. */
    bool unbiased;         /**< For a variance: divides by n - 1, as PyTorch does by default. */
    bool last_index;       /**< For an argmax or an argmin: takes the last of equals. */
} ac_reduce_desc;

/** Fills `desc` from a reduction of ONNX Runtime on a tensor of `shape`. There the mean of no
 *  elements is 0. `params` holds the node's attributes, and may be `desc` itself. */
AC_API ac_status ac_reduce_from_onnxruntime(const ac_shape *shape, const ac_reduce_desc *params,
                                            ac_reduce_desc *desc, ac_error *error);

/** Fills `desc` from a reduction of TensorFlow Lite on a tensor of `shape`. There an empty list
 *  reduces no axis, and a scalar takes any list. `params` may be `desc` itself. */
AC_API ac_status ac_reduce_from_tflite(const ac_shape *shape, const ac_reduce_desc *params,
                                       ac_reduce_desc *desc, ac_error *error);

/** Describes the output of a reduction. It has the input's quantization if it has its type, unless
 *  it holds indices. */
AC_API ac_status ac_reduce_infer(const ac_tensor_info *input_info, const ac_reduce_desc *desc,
                                 ac_tensor_info *output_info, ac_error *error);

/** Plans a reduction. */
AC_API ac_status ac_reduce_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_reduce_desc *desc, const ac_plan_options *options,
                                ac_plan *plan, ac_error *error);

/** Reduces in one call. */
AC_API ac_status ac_reduce(const ac_tensor_info *input_info, const void *input,
                           const ac_tensor_info *output_info, void *output,
                           const ac_reduce_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error);

#endif
