/** @file
 *  Arithmetic on each element: functions of one operand and of two, and a choice between two. See
 *  plan.h for the forms.
 *
 *  Operands broadcast as in NumPy, and may have any strides. They have one type, except that an f32
 *  of rank 0 may stand beside any float or quantized type, as a number does. The output may be an
 *  operand itself, if each element keeps its address and its size.
 *
 *  | Types | Rule |
 *  |---|---|
 *  | f32 | IEEE's, or the bound that the function states. A result below 2^-126 may then be 0 |
 *  | f16, bf16 | Computed as f32, and rounded once |
 *  | u8, i8, i16 | Quantized: the real values' result, rounded to within 0.52 and saturated |
 *  | i32, i64 | They wrap. A division goes toward zero, and by zero gives 0 |
 *
 *  NaN passes through every function, and -0 is below +0. All backends give the same bits, NaN
 *  payloads aside, in the default floating-point mode. */
#ifndef AC_ARITHMETIC_H
#define AC_ARITHMETIC_H

#include <arm_compute/plan.h>

/** A function of one float or quantized operand x. */
typedef enum ac_unary_function {
    AC_UNARY_NEG = 1,        /**< -x. */
    AC_UNARY_ABS = 2,        /**< abs(x). */
    AC_UNARY_SQUARE = 3,     /**< x * x. */
    AC_UNARY_SQRT = 4,       /**< The square root. */
    AC_UNARY_RECIPROCAL = 5, /**< 1 / x. */
    AC_UNARY_RELU = 6,       /**< max(x, 0). */
    AC_UNARY_LEAKY_RELU = 7, /**< x * `alpha` if x < 0, and else x. */
    AC_UNARY_CLIP = 8,       /**< min(max(x, `min`), `max`). */
    AC_UNARY_FLOOR = 9,      /**< Rounds down. */
    AC_UNARY_CEIL = 10,      /**< Rounds up. */
    AC_UNARY_ROUND = 11,     /**< Rounds to nearest, ties to even. */

    AC_UNARY_EXP = 12,     /**< e^x. This and the next five are within 4 ULP. */
    AC_UNARY_LOG = 13,     /**< The natural logarithm. */
    AC_UNARY_TANH = 14,    /**< It stays in [-1, 1]. */
    AC_UNARY_SIGMOID = 15, /**< 1 / (1 + e^-x). It stays in [0, 1]. */
    AC_UNARY_ERF = 16,     /**< It stays in [-1, 1]. */
    AC_UNARY_RSQRT = 17,   /**< 1 / sqrt(x). */

    /** x * sigmoid(x). This and the rest are within 4 ULP or 4e-7 x min(abs(x), 10). */
    AC_UNARY_SILU = 18,
    AC_UNARY_GELU = 19,        /**< x * (1 + erf(x / sqrt(2))) / 2. */
    AC_UNARY_GELU_TANH = 20,   /**< GELU as it is approximated with tanh. */
    AC_UNARY_HARDSWISH = 21,   /**< x * clip(x / 6 + 0.5, 0, 1). */
    AC_UNARY_HARDSIGMOID = 22, /**< clip(x * `alpha` + `beta`, 0, 1). */
} ac_unary_function;

/** What a unary operator does. A parameter that its function does not take must be 0. */
typedef struct ac_unary_desc {
    ac_unary_function function; /**< What is computed. */
    /** For leaky ReLU and hardsigmoid. PyTorch's are 0.01 and 1/6. */
    float alpha;
    /** For hardsigmoid. If this and `alpha` are both 0, it takes PyTorch's 1/6 and 0.5. */
    float beta;
    float min; /**< For clip. -INFINITY is no bound. */
    float max; /**< For clip. INFINITY is no bound. */
    /** The output's. If it is not set, ac_unary_infer() and a layer give the input's, and planning
     *  takes any. */
    ac_quantization quantization;
} ac_unary_desc;

/** A function of two operands a and b. */
typedef enum ac_binary_function {
    AC_BINARY_ADD = 1,     /**< a + b. */
    AC_BINARY_SUB = 2,     /**< a - b. */
    AC_BINARY_MUL = 3,     /**< a * b. */
    AC_BINARY_DIV = 4,     /**< a / b. */
    AC_BINARY_MAXIMUM = 5, /**< The higher. */
    AC_BINARY_MINIMUM = 6, /**< The lower. */

    /** a == b. This and the rest take no quantized type, and give bool. */
    AC_BINARY_EQUAL = 7,
    AC_BINARY_NOT_EQUAL = 8,      /**< a != b. */
    AC_BINARY_LESS = 9,           /**< a < b. */
    AC_BINARY_LESS_EQUAL = 10,    /**< a <= b. */
    AC_BINARY_GREATER = 11,       /**< a > b. */
    AC_BINARY_GREATER_EQUAL = 12, /**< a >= b. */
} ac_binary_function;

/** What a binary operator does. */
typedef struct ac_binary_desc {
    ac_binary_function function; /**< What is computed. */
    /** The output's. If it is not set, ac_binary_infer() and a layer give that of the first
     *  quantized operand, and planning takes any. */
    ac_quantization quantization;
} ac_binary_desc;

/** Describes the output of a unary operator. */
AC_API ac_status ac_unary_infer(const ac_tensor_info *input_info, const ac_unary_desc *desc,
                                ac_tensor_info *output_info, ac_error *error);

/** Plans a unary operator. */
AC_API ac_status ac_unary_plan(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                               const ac_unary_desc *desc, const ac_plan_options *options,
                               ac_plan *plan, ac_error *error);

/** Runs a unary operator in one call. */
AC_API ac_status ac_unary(const ac_tensor_info *input_info, const void *input,
                          const ac_tensor_info *output_info, void *output,
                          const ac_unary_desc *desc, const ac_scheduler *scheduler,
                          ac_error *error);

/** Describes the output of a binary operator. */
AC_API ac_status ac_binary_infer(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                                 const ac_binary_desc *desc, ac_tensor_info *output_info,
                                 ac_error *error);

/** Plans a binary operator. ac_plan_run_inputs() takes a and b. */
AC_API ac_status ac_binary_plan(const ac_tensor_info *a_info, const ac_tensor_info *b_info,
                                const ac_tensor_info *output_info, const ac_binary_desc *desc,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Runs a binary operator in one call. */
AC_API ac_status ac_binary(const ac_tensor_info *a_info, const void *a,
                           const ac_tensor_info *b_info, const void *b,
                           const ac_tensor_info *output_info, void *output,
                           const ac_binary_desc *desc, const ac_scheduler *scheduler,
                           ac_error *error);

/** ac_binary() with #AC_BINARY_ADD. A static link then takes no other function's kernels. */
AC_API ac_status ac_add(const ac_tensor_info *a_info, const void *a, const ac_tensor_info *b_info,
                        const void *b, const ac_tensor_info *output_info, void *output,
                        const ac_scheduler *scheduler, ac_error *error);

/** Describes the output of a select: a where the bool `condition` holds, and else b. This is
 *  NumPy's and ONNX's `where`. The two may have any type, and have one quantization. */
AC_API ac_status ac_select_infer(const ac_tensor_info *condition_info, const ac_tensor_info *a_info,
                                 const ac_tensor_info *b_info, ac_tensor_info *output_info,
                                 ac_error *error);

/** Plans a select. ac_plan_run_inputs() takes the condition, a and b. */
AC_API ac_status ac_select_plan(const ac_tensor_info *condition_info, const ac_tensor_info *a_info,
                                const ac_tensor_info *b_info, const ac_tensor_info *output_info,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Selects in one call. */
AC_API ac_status ac_select(const ac_tensor_info *condition_info, const void *condition,
                           const ac_tensor_info *a_info, const void *a,
                           const ac_tensor_info *b_info, const void *b,
                           const ac_tensor_info *output_info, void *output,
                           const ac_scheduler *scheduler, ac_error *error);

#endif
