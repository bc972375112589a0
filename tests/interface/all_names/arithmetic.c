#include "all_names.h"

static void use_unary(void)
{
    const ac_unary_function functions[] = {
        AC_UNARY_NEG,        AC_UNARY_ABS,        AC_UNARY_SQUARE,     AC_UNARY_SQRT,
        AC_UNARY_RECIPROCAL, AC_UNARY_RELU,       AC_UNARY_LEAKY_RELU, AC_UNARY_CLIP,
        AC_UNARY_FLOOR,      AC_UNARY_CEIL,       AC_UNARY_ROUND,      AC_UNARY_EXP,
        AC_UNARY_LOG,        AC_UNARY_TANH,       AC_UNARY_SIGMOID,    AC_UNARY_ERF,
        AC_UNARY_RSQRT,      AC_UNARY_SILU,       AC_UNARY_GELU,       AC_UNARY_GELU_TANH,
        AC_UNARY_HARDSWISH,  AC_UNARY_HARDSIGMOID};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        EXPECT((size_t)functions[i] == i + 1);

    const ac_tensor_info input = matrix_info();
    const ac_unary_desc clip = {.function = AC_UNARY_CLIP, .min = 1, .max = 4};
    ac_tensor_info output;
    float result[6];
    ac_plan plan;
    EXPECT_OK(ac_unary_infer(&input, &clip, &output, NULL));
    EXPECT_OK(ac_unary_plan(&input, &output, &clip, NULL, &plan, NULL));
    EXPECT_OK(ac_unary(&input, matrix, &output, result, &clip, NULL, NULL));
    EXPECT(HOLDS(float, result, 1, 1, 2, 3, 4, 4));
}

static void use_binary_and_select(void)
{
    const ac_binary_function functions[] = {
        AC_BINARY_ADD,     AC_BINARY_SUB,        AC_BINARY_MUL,     AC_BINARY_DIV,
        AC_BINARY_MAXIMUM, AC_BINARY_MINIMUM,    AC_BINARY_EQUAL,   AC_BINARY_NOT_EQUAL,
        AC_BINARY_LESS,    AC_BINARY_LESS_EQUAL, AC_BINARY_GREATER, AC_BINARY_GREATER_EQUAL};
    EXPECT(HOLDS(ac_binary_function, functions, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));

    const ac_tensor_info input = matrix_info();
    const ac_tensor_info number = {.type = AC_TYPE_F32};
    const ac_binary_desc less = {.function = AC_BINARY_LESS};
    ac_tensor_info mask_info;
    ac_tensor_info output;
    bool mask[6];
    float result[6];
    ac_plan plan;
    EXPECT_OK(ac_binary_infer(&input, &number, &less, &mask_info, NULL));
    EXPECT_OK(ac_binary_plan(&input, &number, &mask_info, &less, NULL, &plan, NULL));
    EXPECT_OK(ac_binary(&input, matrix, &number, &matrix[2], &mask_info, mask, &less, NULL, NULL));
    EXPECT_OK(ac_select_infer(&mask_info, &input, &number, &output, NULL));
    EXPECT_OK(ac_select_plan(&mask_info, &input, &number, &output, NULL, &plan, NULL));
    EXPECT_OK(ac_select(&mask_info, mask, &input, matrix, &number, &matrix[5], &output, result,
                        NULL, NULL));
    EXPECT_OK(ac_add(&input, matrix, &output, result, &output, result, NULL, NULL));
    EXPECT(HOLDS(float, result, 0, 2, 7, 8, 9, 10));
}

void use_arithmetic(void)
{
    use_unary();
    use_binary_and_select();
}
