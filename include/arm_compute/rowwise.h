/** @file
 *  Functions of whole rows: softmax and the normalisations. See plan.h for the forms.
 *
 *  A row is the n elements that differ only along the listed axes, which may be any axes. The
 *  tensors are f32, f16 or bf16, all of one type, with any strides. The output has the input's
 *  shape, and may be the input itself.
 *
 *  Everything is computed in f32, and these bounds hold before the rounding to the output's type:
 *
 *  | Function | Bound |
 *  |---|---|
 *  | Softmax | 1e-5, relative, plus what rounding x - max costs. A result below 2^-126 may be 0 |
 *  | Log-softmax | The same, or 1e-5 absolute |
 *  | LayerNorm | 1e-5 x (1 + abs(result)), while the deviation is at least 1e-5 of abs(mean) |
 *  | RMSNorm, L2 norm | 1e-5, relative |
 *
 *  No finite input overflows where the exact result fits. A result's bits depend only on its row's
 *  values in their order, NaN payloads aside: not on strides, threads or the backend.
 *
 *  The weight and the bias are optional: leave one out with a NULL info. They broadcast to the
 *  input's shape, and the result equals an ac_binary() multiplication and addition afterwards. */
#ifndef AC_ROWWISE_H
#define AC_ROWWISE_H

#include <arm_compute/plan.h>

/** What each element x of a row becomes. */
typedef enum ac_rowwise_function {
    /** e^x / sum(e^x). An x of -inf gives exactly 0. NaN or +inf gives a row of NaN, and so does a
     *  row of only -inf unless `safe` is set. */
    AC_ROWWISE_SOFTMAX = 1,
    AC_ROWWISE_LOG_SOFTMAX = 2, /**< The natural logarithm of the softmax. */
    /** (x - mean) / sqrt(variance + `eps`), with the variance over n. A constant row gives 0. */
    AC_ROWWISE_LAYER_NORM = 3,
    AC_ROWWISE_RMS_NORM = 4, /**< x / sqrt(sum(x^2) / n + `eps`). */
    AC_ROWWISE_L2_NORM = 5,  /**< x / max(sqrt(sum(x^2)), `eps`). */
} ac_rowwise_function;

/** What a row-wise operator does. A member that its function does not take must be 0. */
typedef struct ac_rowwise_desc {
    ac_rowwise_function function; /**< What is computed. */
    ac_axes axes; /**< The axes of a row: at least one. One that is repeated counts once. */
    /** For the norms: finite and not negative. It has no default: 0 is 0. PyTorch's are 1e-5 for
     *  LayerNorm and 1e-12 for the L2 norm. */
    float eps;
    /** For softmax and log-softmax: a row of only -inf gives 0, or -inf as a log, and not NaN. */
    bool safe;
} ac_rowwise_desc;

/** Describes the output of a row-wise operator. */
AC_API ac_status ac_rowwise_infer(const ac_tensor_info *input_info, const ac_rowwise_desc *desc,
                                  ac_tensor_info *output_info, ac_error *error);

/** Plans a row-wise operator. ac_plan_run_inputs() takes the input, then the weight if there is
 *  one, then the bias if there is one. */
AC_API ac_status ac_rowwise_plan(const ac_tensor_info *input_info,
                                 const ac_tensor_info *weight_info, const ac_tensor_info *bias_info,
                                 const ac_tensor_info *output_info, const ac_rowwise_desc *desc,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Runs a row-wise operator in one call. */
AC_API ac_status ac_rowwise(const ac_tensor_info *input_info, const void *input,
                            const ac_tensor_info *weight_info, const void *weight,
                            const ac_tensor_info *bias_info, const void *bias,
                            const ac_tensor_info *output_info, void *output,
                            const ac_rowwise_desc *desc, const ac_scheduler *scheduler,
                            ac_error *error);

#endif
