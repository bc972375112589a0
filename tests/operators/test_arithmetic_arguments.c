/* What the arithmetic operators refuse, and what their outputs are like. */
#include "operators/groups.h"
#include "support/assertions.h"
#include "support/operations.h"

#include <math.h>
#include <stdio.h>

#define OF(type, ...)       ((test_tensor){.info = dense_info(AC_TYPE_##type, SHAPE(__VA_ARGS__))})
#define NUMBER              ((test_tensor){.info.type = AC_TYPE_F32})
#define UNARY(x, ...)       ((test_operation){1, {x}, .unary = {.function = __VA_ARGS__}})
#define BINARY(a, b, ...)   ((test_operation){2, {a, b}, .binary = {.function = __VA_ARGS__}})
#define SELECT(which, a, b) ((test_operation){.count = 3, .inputs = {which, a, b}})

/* The forms that take an output refuse it, and write nothing. */
static void assert_output_refused(test_operation operation, ac_tensor_info info, ac_status status,
                                  const char *words)
{
    static const ac_plan before;
    ac_plan plan = before;
    test_tensor output = tensor_create(&info);
    assert_fails(operation_plan(&operation, &info, NULL, &plan, &error), status, words);
    assert_fails(operation_call(&operation, &output, NULL, &error), status, words);
    assert_memory_equal(&plan, &before, sizeof plan);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
}

static void assert_refused(test_operation operation, ac_status status, const char *words)
{
    ac_tensor_info info = OF(F32, 2).info;
    assert_fails(operation_infer(&operation, &info, &error), status, words);
    assert_output_refused(operation, info, status, words);
}

static void other_types_are_refused_by_name(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_BOOL; type <= AC_TYPE_F64; type++) {
        const test_tensor x = {.info = dense_info(type, SHAPE(2))};
        const bool is_float = element_is_float(type) && type != AC_TYPE_F64;
        const bool is_integer = type == AC_TYPE_I32 || type == AC_TYPE_I64;
        const struct {
            test_operation operation;
            const char *name;
            bool is_taken;
        } cases[] = {
            {UNARY(x, AC_UNARY_EXP), "input_info: exp", is_float || element_is_quantizable(type)},
            {BINARY(x, x, AC_BINARY_MUL), "a_info: mul",
             is_float || is_integer || element_is_quantizable(type)},
            {BINARY(x, x, AC_BINARY_GREATER), "a_info: greater", is_float || is_integer},
            {SELECT(OF(BOOL, 2), x, x), "", true},
        };
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            char words[64];
            (void)snprintf(words, sizeof words, "%s|not %s", cases[i].name, ac_type_name(type));
            if (cases[i].is_taken)
                assert_ok(operation_infer(&cases[i].operation, &(ac_tensor_info){0}, &error));
            else
                assert_refused(cases[i].operation, AC_ERROR_UNSUPPORTED, words);
        }
    }
    assert_refused(BINARY(NUMBER, OF(F64, 2), AC_BINARY_ADD), AC_ERROR_UNSUPPORTED,
                   "b_info|not f64");
}

static test_tensor scaled(test_tensor tensor, float scale)
{
    tensor.info.quantization.scale = scale;
    return tensor;
}

static void operands_must_agree(void **state)
{
    (void)state;
    const ac_status unsupported = AC_ERROR_UNSUPPORTED;
    assert_refused(BINARY(OF(F16, 2), OF(F32, 1), AC_BINARY_ADD), unsupported,
                   "b_info|f32|f16|convert");
    assert_refused(BINARY(OF(I32, 2), NUMBER, AC_BINARY_ADD), unsupported, "b_info|f32|i32");
    assert_refused(BINARY(OF(F32, 0), OF(F32, 2), AC_BINARY_ADD), AC_ERROR_INVALID, "[0] and [2]");
    assert_refused(SELECT(OF(U8, 2), OF(F32, 2), NUMBER), unsupported, "condition_info|u8|bool");
    assert_refused(SELECT(OF(BOOL, 3), OF(F32, 2), NUMBER), AC_ERROR_INVALID, "[2] and [3]");
    assert_refused(SELECT(OF(BOOL, 2), OF(I8, 2), OF(U8, 2)), unsupported, "b_info|u8|i8");
    assert_refused(SELECT(OF(BOOL, 2), OF(I8, 2), scaled(OF(I8, 2), 2)), unsupported,
                   "b_info|quantization");

    const ptrdiff_t huge = (ptrdiff_t)1 << 4 * sizeof(ptrdiff_t);
    const test_tensor column = {.info = STRIDED(AC_TYPE_F32, SHAPE(huge, 1), 0, 0)};
    const test_tensor row = {.info = STRIDED(AC_TYPE_F32, SHAPE(huge), 0)};
    assert_refused(BINARY(column, row, AC_BINARY_ADD), AC_ERROR_OVERFLOW, "the result");
}

static void descriptors_must_be_sound(void **state)
{
    (void)state;
    const test_tensor x = OF(F32, 2);
    const ac_status invalid = AC_ERROR_INVALID;
    assert_refused(UNARY(x, 0), invalid, "desc: function is 0");
    assert_refused(UNARY(x, UNARY_FUNCTIONS + 1), invalid, "desc: function is 23");
    assert_refused(BINARY(x, x, 0), invalid, "desc: function is 0");
    assert_refused(BINARY(x, x, BINARY_FUNCTIONS + 1), invalid, "desc: function is 13");
    assert_refused(UNARY(x, AC_UNARY_RELU, .max = 6), invalid, "max is 6|relu takes none");
    assert_refused(UNARY(x, AC_UNARY_LEAKY_RELU, .beta = 1), invalid, "beta is 1");
    assert_refused(UNARY(x, AC_UNARY_CLIP, .min = NAN), invalid, "min is|clip cannot");
    assert_refused(UNARY(x, AC_UNARY_HARDSIGMOID, .alpha = INFINITY), invalid, "alpha is inf");
    assert_refused(UNARY(OF(I8, 2), AC_UNARY_NEG, .quantization = {-1, 0}), invalid, "desc|scale");
    assert_refused(BINARY(OF(U8, 2), NUMBER, AC_BINARY_ADD, .quantization = {1, -1}), invalid,
                   "desc|zero");
    assert_refused(BINARY(x, x, AC_BINARY_LESS, .quantization = {2, 0}), AC_ERROR_UNSUPPORTED,
                   "desc|bool");
}

static void outputs_must_fit_the_result(void **state)
{
    (void)state;
    const test_tensor x = OF(I8, 2);
    const ac_tensor_info other = scaled(x, 3).info;
    assert_output_refused(UNARY(x, AC_UNARY_NEG), OF(I8, 1, 2).info, AC_ERROR_INVALID,
                          "output_info|[1,2]");
    assert_output_refused(BINARY(OF(F32, 2), NUMBER, AC_BINARY_LESS), OF(F32, 2).info,
                          AC_ERROR_UNSUPPORTED, "output_info|f32|bool");
    assert_output_refused(UNARY(x, AC_UNARY_NEG, .quantization = {2, 0}), other, AC_ERROR_INVALID,
                          "output_info: scale 3");
    assert_output_refused(BINARY(x, x, AC_BINARY_ADD, .quantization = {2, 0}), other,
                          AC_ERROR_INVALID, "output_info: scale 3");
    assert_output_refused(SELECT(OF(BOOL, 2), x, x), other, AC_ERROR_INVALID,
                          "output_info: scale 3");
    assert_output_refused(BINARY(x, x, AC_BINARY_ADD), STRIDED(AC_TYPE_I8, SHAPE(2), 0),
                          AC_ERROR_OVERLAP, "output elements");
}

static void a_result_has_the_quantization_of_the_first_quantized_operand(void **state)
{
    (void)state;
    const test_tensor x = scaled(OF(I8, 2), 2);
    const test_operation operations[] = {
        UNARY(x, AC_UNARY_NEG), BINARY(x, OF(I8, 2), AC_BINARY_ADD),
        BINARY(NUMBER, x, AC_BINARY_SUB),
        BINARY(OF(I8, 2), NUMBER, AC_BINARY_MUL, .quantization = {2, 0}),
        SELECT(OF(BOOL, 2), NUMBER, x)};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        ac_tensor_info result;
        assert_ok(operation_infer(&operations[i], &result, &error));
        assert_true(result.type == AC_TYPE_I8 && result.quantization.scale == 2);
    }
}

static void an_operand_may_not_meet_the_output_elsewhere(void **state)
{
    (void)state;
    float x[5] = {0};
    const float y[4] = {0};
    const ac_tensor_info row = OF(F32, 4).info;
    const ac_tensor_info number = NUMBER.info;
    assert_fails(ac_add(&row, x + 1, &row, y, &row, x, NULL, &error), AC_ERROR_OVERLAP, "");
    assert_fails(ac_add(&row, y, &row, x + 1, &row, x, NULL, &error), AC_ERROR_OVERLAP, "");
    assert_fails(ac_add(&row, y, &number, x, &row, x, NULL, &error), AC_ERROR_OVERLAP, "");
    assert_fails(ac_add(&number, x, &row, y, &row, x, NULL, &error), AC_ERROR_OVERLAP, "");
    assert_fails(ac_add(&row, y, &row, NULL, &row, x, NULL, &error), AC_ERROR_INVALID, "b is NULL");
    const ac_tensor_info flags = OF(BOOL, 4).info;
    assert_fails(ac_select(&flags, y, &row, NULL, &row, y, &row, x, NULL, &error), AC_ERROR_INVALID,
                 "a is NULL");
    assert_fails(ac_select(&flags, y, &row, y, &row, NULL, &row, x, NULL, &error), AC_ERROR_INVALID,
                 "b is NULL");
}

static void missing_arguments_are_named(void **state)
{
    (void)state;
    const ac_tensor_info x = OF(F32, 2).info;
    const ac_tensor_info which = OF(BOOL, 2).info;
    const ac_unary_desc unary = {.function = AC_UNARY_NEG};
    const ac_binary_desc binary = {.function = AC_BINARY_ADD};
    const ac_status invalid = AC_ERROR_INVALID;
    ac_tensor_info out;
    assert_fails(ac_unary_infer(NULL, &unary, &out, &error), invalid, "input_info");
    assert_fails(ac_unary_infer(&x, NULL, &out, &error), invalid, "desc");
    assert_fails(ac_unary_infer(&x, &unary, NULL, &error), invalid, "output_info");
    assert_fails(ac_unary_plan(&x, &x, &unary, NULL, NULL, &error), invalid, "plan");
    assert_fails(ac_binary_infer(NULL, &x, &binary, &out, &error), invalid, "a_info");
    assert_fails(ac_binary_infer(&x, NULL, &binary, &out, &error), invalid, "b_info");
    assert_fails(ac_binary_infer(&x, &x, NULL, &out, &error), invalid, "desc");
    assert_fails(ac_binary_infer(&x, &x, &binary, NULL, &error), invalid, "output_info");
    assert_fails(ac_binary_plan(&x, &x, &x, &binary, NULL, NULL, &error), invalid, "plan");
    assert_fails(ac_select_infer(NULL, &x, &x, &out, &error), invalid, "condition_info");
    assert_fails(ac_select_infer(&which, &x, &x, NULL, &error), invalid, "output_info");
    assert_fails(ac_select_plan(&which, &x, &x, &x, NULL, NULL, &error), invalid, "plan");
}

int run_arithmetic_arguments_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_types_are_refused_by_name),
        cmocka_unit_test(operands_must_agree),
        cmocka_unit_test(descriptors_must_be_sound),
        cmocka_unit_test(outputs_must_fit_the_result),
        cmocka_unit_test(a_result_has_the_quantization_of_the_first_quantized_operand),
        cmocka_unit_test(an_operand_may_not_meet_the_output_elsewhere),
        cmocka_unit_test(missing_arguments_are_named),
    };
    return cmocka_run_group_tests_name("arithmetic arguments", tests, NULL, NULL);
}
