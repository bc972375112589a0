/* Worked examples of arithmetic. A row of one value has it in a vector's body and in its tail. */
#include "operators/groups.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/operations.h"

#include <float.h>
#include <math.h>

/* Groups of vectors, single vectors and a last that slides back, for any width. */
enum { LENGTH = 64 + 16 + 7 };

static test_tensor row_of(ac_type type, double value)
{
    return tensor_of(type, SHAPE(LENGTH), &value, 1);
}

static test_tensor number(double value)
{
    return tensor_of(AC_TYPE_F32, (ac_shape){0}, &value, 1);
}

/* Every result is within `tolerance`, or if that is 0 has the very value and sign. It frees the
 * inputs. */
static void expect(test_operation operation, double expected, double tolerance)
{
    ac_tensor_info info;
    assert_ok(operation_infer(&operation, &info, &error));
    FOR_EACH_BACKEND (backend) {
        test_tensor result = tensor_create(&info);
        assert_ok(operation_run(&operation, &result, &backend->options, NULL, &error));
        FOR_EACH_ELEMENT (at, &result) {
            const double y = element_load(info.type, at.element);
            const bool is_same =
                isnan(expected) ? isnan(y) : y == expected && !signbit(y) == !signbit(expected);
            if (!is_same && !(tolerance > 0 && fabs(y - expected) <= tolerance))
                fail_msg("function %d%d of %g in %s gave %.9g on %s, not %.9g",
                         operation.unary.function, operation.binary.function,
                         tensor_value(operation.inputs, 0), ac_type_name(info.type), y,
                         backend->name, expected);
        }
        tensor_free(&result);
    }
    operation_free(&operation);
}

#define UNARY(name, x, ...)                                                                        \
    ((test_operation){.count = 1,                                                                  \
                      .inputs = {row_of(AC_TYPE_F32, x)},                                          \
                      .unary = {.function = AC_UNARY_##name, __VA_ARGS__}})
#define PAIR(name, a, b, ...)                                                                      \
    ((test_operation){                                                                             \
        .count = 2, .inputs = {a, b}, .binary = {.function = AC_BINARY_##name, __VA_ARGS__}})
#define BINARY(name, type, a, b) PAIR(name, row_of(AC_TYPE_##type, a), row_of(AC_TYPE_##type, b), )

static void near(test_operation operation, double expected)
{
    expect(operation, expected, 5e-7 * fabs(expected));
}

static void functions_hold_where_other_libraries_have_failed(void **state)
{
    (void)state;
    near(UNARY(SIGMOID, -18, ), 1.522998e-8);
    near(UNARY(EXP, 88.5, ), 2.723088e38);
    expect(UNARY(EXP, 89, ), INFINITY, 0);
    expect(UNARY(EXP, -INFINITY, ), 0, 0);
    expect(UNARY(EXP, NAN, ), NAN, 0);
    near(UNARY(LOG, 1 + 0x1p-23, ), 1.1920928e-7);
    near(UNARY(LOG, 0x1p-149, ), -103.27893);
    expect(UNARY(LOG, 0, ), -INFINITY, 0);
    expect(UNARY(LOG, -1, ), NAN, 0);
    expect(UNARY(GELU, -3, ), -0.00404969, 3 * 4e-7);
    expect(UNARY(GELU_TANH, -3, ), -0.00363739, 3 * 4e-7);
    expect(BINARY(DIV, F32, 41, 41), 1, 0);
    expect(BINARY(DIV, I32, -7, 2), -3, 0);
}

static void exact_points_are_exact(void **state)
{
    (void)state;
    expect(UNARY(EXP, 0, ), 1, 0);
    expect(UNARY(LOG, 1, ), 0, 0);
    expect(UNARY(SIGMOID, 0, ), 0.5, 0);
    expect(UNARY(TANH, -0.0, ), -0.0, 0);
    expect(UNARY(ERF, -0.0, ), -0.0, 0);
    expect(UNARY(RSQRT, 4, ), 0.5, 0);
    expect(UNARY(HARDSWISH, 3, ), 3, 0);
    expect(UNARY(ROUND, 2.5, ), 2, 0);
    expect(UNARY(ROUND, -0.5, ), -0.0, 0);
    expect(UNARY(CEIL, -0.7, ), -0.0, 0);
    expect(UNARY(LEAKY_RELU, -8, .alpha = 0.25F), -2, 0);
    expect(UNARY(HARDSIGMOID, 1, .alpha = 0.25F, .beta = 0.5F), 0.75, 0);
    expect(UNARY(CLIP, 5, .min = 2, .max = 1), 1, 0);
}

static const double edges[] = {0,        -0.0,    INFINITY, -INFINITY,    NAN,     FLT_MAX,
                               -FLT_MAX, FLT_MIN, 0x1p-149, -0x1p-149,    0x1p-24, 65504,
                               1,        -1,      0.5,      -1.5,         3,       -3,
                               88.7,     -87.3,   -103,     0x1p23 - 0.5, 9.1};

static void check_edges(test_operation *operation)
{
    ac_tensor_info info;
    assert_ok(operation_infer(operation, &info, &error));
    test_tensor result = tensor_create(&info);
    FOR_EACH_BACKEND (backend) {
        assert_ok(operation_run(operation, &result, &backend->options, NULL, &error));
        assert_true(oracle_accepts_operation(operation, &result));
    }
    tensor_free(&result);
}

/* A row for each edge value. Its gap keeps it from being joined with the next. */
static test_tensor rows_of_edges(ac_type type)
{
    const ptrdiff_t size = (ptrdiff_t)element_size(type);
    const ptrdiff_t count = COUNT_OF(edges);
    test_tensor rows = tensor_create(&STRIDED(type, SHAPE(count, count), (count + 1) * size, size));
    FOR_EACH_ELEMENT (at, &rows)
        element_store(type, at.element, edges[at.at[0]]);
    return rows;
}

static void every_function_takes_every_edge_value(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_F16; type <= AC_TYPE_F32; type++) {
        test_operation operation = {
            .count = 1,
            .inputs = {rows_of_edges(type),
                       tensor_of(type, SHAPE(COUNT_OF(edges)), edges, COUNT_OF(edges))}};
        for (int function = 1; function <= UNARY_FUNCTIONS; function++) {
            operation.unary = random_unary(&(test_random){1}, (ac_unary_function)function);
            check_edges(&operation);
        }
        operation.count = 2;
        for (int function = 1; function <= BINARY_FUNCTIONS; function++) {
            operation.binary.function = (ac_binary_function)function;
            check_edges(&operation);
        }
        operation_free(&operation);
    }
}

static void activations_take_infinities_to_their_limits(void **state)
{
    (void)state;
    for (ac_unary_function f = AC_UNARY_SILU; f <= AC_UNARY_HARDSIGMOID; f++) {
        expect((test_operation){.count = 1,
                                .inputs = {row_of(AC_TYPE_F32, INFINITY)},
                                .unary.function = f},
               f == AC_UNARY_HARDSIGMOID ? 1 : INFINITY, 0);
        expect((test_operation){.count = 1,
                                .inputs = {row_of(AC_TYPE_F32, -INFINITY)},
                                .unary.function = f},
               0, DBL_MIN);
    }
}

static void nan_passes_and_minus_zero_is_below_zero(void **state)
{
    (void)state;
    expect(UNARY(RELU, NAN, ), NAN, 0);
    expect(UNARY(RELU, -0.0, ), 0, 0);
    expect(UNARY(CLIP, NAN, .max = 6), NAN, 0);
    expect(BINARY(MAXIMUM, F32, 1, NAN), NAN, 0);
    expect(BINARY(MINIMUM, F16, NAN, 1), NAN, 0);
    expect(BINARY(MAXIMUM, F32, -0.0, 0), 0, 0);
    expect(BINARY(MINIMUM, BF16, 0, -0.0), -0.0, 0);
    expect(BINARY(EQUAL, F32, 0, -0.0), 1, 0);
    expect(BINARY(NOT_EQUAL, F32, NAN, NAN), 1, 0);
    expect(BINARY(GREATER_EQUAL, F32, NAN, 1), 0, 0);
}

static void integers_wrap_and_divide_toward_zero(void **state)
{
    (void)state;
    expect(BINARY(ADD, I32, INT32_MAX, 1), INT32_MIN, 0);
    expect(BINARY(MUL, I64, 0x1p62, 2), -0x1p63, 0);
    expect(BINARY(DIV, I64, -7, 2), -3, 0);
    expect(BINARY(DIV, I32, 5, 0), 0, 0);
    expect(BINARY(DIV, I64, 5, 0), 0, 0);
    expect(BINARY(DIV, I32, INT32_MIN, -1), INT32_MIN, 0);
    expect(BINARY(DIV, I64, -0x1p63, -1), -0x1p63, 0);
    expect(BINARY(LESS, I32, 0x1p24, 0x1p24 + 1), 1, 0);
}

/* As f16, the number would be 2^-11, and the sum a tie that rounds down. */
static void a_number_keeps_its_f32_beside_f16(void **state)
{
    (void)state;
    expect(PAIR(ADD, row_of(AC_TYPE_F16, 1), number(0x1p-11 + 0x1p-23), ), 1 + 0x1p-10, 0);
    expect(PAIR(DIV, number(1e5), row_of(AC_TYPE_F16, 1000), ), 100, 0);
    expect((test_operation){.count = 3,
                            .inputs = {row_of(AC_TYPE_BOOL, 0), row_of(AC_TYPE_F16, 1),
                                       number(-INFINITY)}},
           -INFINITY, 0);
}

static test_tensor quantized(ac_type type, double element, float scale, int32_t zero_point)
{
    test_tensor row = row_of(type, element);
    row.info.quantization = (ac_quantization){scale, zero_point};
    return row;
}

static void quantized_operands_may_have_any_three_scales(void **state)
{
    (void)state;
    const ac_type i8 = AC_TYPE_I8;
    expect(PAIR(ADD, quantized(i8, 43, 0.05F, 3), quantized(i8, 48, 0.04F, -2),
                .quantization = {0.08F, 1}),
           51, 0);
    expect(PAIR(MUL, quantized(i8, 43, 0.05F, 3), quantized(i8, 48, 0.04F, -2),
                .quantization = {0.08F, 1}),
           51, 0);
    expect(BINARY(ADD, U8, 200, 100), 255, 0);
    expect(BINARY(DIV, I8, -3, 0), -128, 0);
    expect(PAIR(DIV, quantized(i8, 3, 1, 3), quantized(i8, 0, 1, 0), ), 3,
           0); /* NaN is the zero point. */
    /* In f32, 3 x (1 + 2^-23) would be 3 + 4 x 2^-23, and the next two would overflow. */
    expect(PAIR(SUB, quantized(i8, 3, 1 + 0x1p-23F, 0), quantized(i8, 3, 1, 0),
                .quantization = {0x1p-23F, 0}),
           3, 0);
    expect(PAIR(MUL, quantized(i8, 100, 0x1p127F, 0), quantized(i8, 1, 0x1p-20F, 0),
                .quantization = {0x1p106F, 0}),
           127, 0);
    expect(PAIR(DIV, quantized(i8, 100, 0x1p127F, 0), quantized(i8, 4, 0x1p127F, 0),
                .quantization = {1, 0}),
           25, 0);
}

static void assert_broadcast(ac_shape a, ac_shape b, ac_shape expected)
{
    const test_operation operation = {
        .count = 2,
        .inputs = {{.info = dense_info(AC_TYPE_F32, a)}, {.info = dense_info(AC_TYPE_F32, b)}},
        .binary.function = AC_BINARY_ADD};
    test_tensor result = {.data = NULL};
    assert_ok(operation_infer(&operation, &result.info, &error));
    assert_true(shapes_match(&result.info.shape, &expected));
    if (shape_count(&expected) == 0)
        assert_ok(operation_call(&operation, &result, NULL, &error));
}

static void shapes_broadcast_as_in_numpy(void **state)
{
    (void)state;
    assert_broadcast(SHAPE(2, 0), SHAPE(2, 1), SHAPE(2, 0));
    assert_broadcast((ac_shape){0}, SHAPE(0), SHAPE(0));
    assert_broadcast(SHAPE(4, 1, 3), SHAPE(5, 1), SHAPE(4, 5, 3));
}

static void a_sum_may_replace_both_of_its_operands(void **state)
{
    (void)state;
    test_tensor x = tensor_iota(AC_TYPE_I32, SHAPE(LENGTH));
    assert_ok(ac_add(&x.info, x.data, &x.info, x.data, &x.info, x.data, NULL, &error));
    for (ptrdiff_t i = 0; i < LENGTH; i++)
        assert_int_equal(tensor_value(&x, i), 2 * i);
    tensor_free(&x);
}

static void f16_arithmetic_is_used_where_the_cpu_has_it(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_F16, SHAPE(LENGTH));
    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        char text[512];
        assert_ok(ac_binary_plan(&info, &info, &info, &(ac_binary_desc){.function = AC_BINARY_ADD},
                                 &backend->options, &plan, &error));
        ac_plan_describe(&plan, text, sizeof text);
        const bool has_it = backend->options.allowed_features & ac_cpu_features() & AC_CPU_FP16;
        assert_true(mentions_all(text, has_it ? "add_f16 (fp16)" : "from_f16|add_f32|to_f16"));
    }
}

int run_arithmetic_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_hold_where_other_libraries_have_failed),
        cmocka_unit_test(exact_points_are_exact),
        cmocka_unit_test(every_function_takes_every_edge_value),
        cmocka_unit_test(activations_take_infinities_to_their_limits),
        cmocka_unit_test(nan_passes_and_minus_zero_is_below_zero),
        cmocka_unit_test(integers_wrap_and_divide_toward_zero),
        cmocka_unit_test(a_number_keeps_its_f32_beside_f16),
        cmocka_unit_test(quantized_operands_may_have_any_three_scales),
        cmocka_unit_test(shapes_broadcast_as_in_numpy),
        cmocka_unit_test(a_sum_may_replace_both_of_its_operands),
        cmocka_unit_test(f16_arithmetic_is_used_where_the_cpu_has_it),
    };
    return cmocka_run_group_tests_name("arithmetic", tests, NULL, NULL);
}
