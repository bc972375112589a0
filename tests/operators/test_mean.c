#include "operators/expectations.h"
#include "operators/groups.h"
#include "support/random_tensors.h"

#include <float.h>
#include <math.h>

#define ALL MEAN(.axes.count = 0)

/* Checks the promised bound, where the bits are not fixed. Frees the input. */
static void expect_within_bounds(const operator_call *call, test_tensor input, ac_shape shape)
{
    test_tensor output = tensor_dense(input.info.type, shape);
    FOR_EACH_BACKEND (backend) {
        run_on(backend, call, &input, &output);
        assert_true(call_answered(call, &input, &output));
    }
    tensor_free(&output);
    tensor_free(&input);
}

TEST(any_set_of_axes_is_reduced)
{
    expect_result(MEAN(.axes = AXES(0, -1)), IOTA(3, 2, 3), I32(SHAPE(2), 7, 10));
    expect_result(MEAN(.axes = AXES(0, -1), .keep_dims = true), IOTA(3, 2, 3),
                  I32(SHAPE(1, 2, 1), 7, 10));
}

TEST(a_repeated_axis_counts_once)
{
    expect_result(MEAN(.axes = AXES(1, -1, 1)), IOTA(2, 3), I32(SHAPE(2), 1, 4));
}

TEST(an_empty_list_means_all_axes_unless_the_flag_says_none)
{
    expect_result(ALL, IOTA(3, 3), I32(SCALAR, 4));
    expect_result(MEAN(.keep_dims = true), IOTA(3, 3), I32(SHAPE(1, 1), 4));
    expect_result(MEAN(.empty_means_none = true), IOTA(3, 3), IOTA(3, 3));
    expect_result(ALL, TENSOR(AC_TYPE_F32, SCALAR, 1.5), TENSOR(AC_TYPE_F32, SCALAR, 1.5));
}

TEST(short_floats_are_summed_in_a_wider_type)
{
    expect_result(MEAN(.axes = AXES(2, 3)), TENSOR(AC_TYPE_F16, SHAPE(1, 1, 256, 256), 2),
                  TENSOR(AC_TYPE_F16, SHAPE(1, 1), 2));
    expect_result(ALL, TENSOR(AC_TYPE_F16, SHAPE(2), 60000), TENSOR(AC_TYPE_F16, SCALAR, 60000));
    expect_result(ALL, TENSOR(AC_TYPE_BF16, SHAPE(512), 1), TENSOR(AC_TYPE_BF16, SCALAR, 1));
}

TEST(short_floats_round_to_nearest_even)
{
    const operator_call *pairs = MEAN(.axes = AXES(1));
    expect_result(
        pairs,
        TENSOR(AC_TYPE_F16, SHAPE(40, 2), 1024, 1025, 1025, 1026, 0, 0x1p-24, 0x1p-24, 0x2p-24),
        TENSOR(AC_TYPE_F16, SHAPE(40), 1024, 1026, 0, 0x2p-24));
    expect_result(pairs, TENSOR(AC_TYPE_BF16, SHAPE(40, 2), 128, 129, -129, -130),
                  TENSOR(AC_TYPE_BF16, SHAPE(40), 128, -130));
}

/* A long constant tensor needs no oracle: each mean down its first axis is the constant. */
static void expect_constant(ac_type type, ac_shape shape, double value, double tolerance)
{
    test_tensor input = TENSOR(type, shape, value);
    test_tensor output = tensor_dense(type, SHAPE(shape.extents[1]));
    FOR_EACH_BACKEND (backend) {
        run_on(backend, MEAN(.axes = AXES(0)), &input, &output);
        FOR_EACH_ELEMENT (cursor, &output)
            assert_true(fabs(element_load(type, cursor.element) - value) <= tolerance);
    }
    tensor_free(&output);
    tensor_free(&input);
}

TEST(a_long_column_does_not_drift)
{
    expect_constant(AC_TYPE_F32, SHAPE(1048576, 4), 100.1F, 100.1e-5);
}

static const ac_type float_types[] = {AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};

TEST(nan_and_infinities_propagate_as_in_a_plain_sum)
{
    static const double specials[][2] = {
        {NAN, 1}, {INFINITY, 1}, {-INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    FOR_EACH_ROUND (random, 160) {
        const ac_type type = RANDOM_PICK(random, float_types);
        const double *pair = RANDOM_PICK(random, specials);
        const ac_shape shape = random_shape(random, 3000);
        const test_tensor input = TENSOR(type, shape, 1, -2, 3);
        for (int i = 0; i < 2 && shape_count(&shape) > 0; i++)
            element_store(
                type, tensor_element(&input, random_between(random, 0, shape_count(&shape) - 1)),
                pair[i]);
        const operator_call call = random_call(random, CALL_MEAN, &shape);
        ac_tensor_info output;
        assert_ok(call_infer(&call, &input.info, &output, &error));
        expect_within_bounds(&call, input, output.shape);
    }
}

TEST(the_bound_holds_at_both_ends_of_each_range)
{
    static const double smallest[] = {0x1p-24, 0x1p-133, 0x1p-149, 0x1p-1074};
    static const double largest[] = {65504, 0x1p120, 0x1p120, 0x1p1016};
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const operator_call *call = MEAN(.axes = AXES(axis));
            const ac_shape shape = SHAPE(37, 37);
            expect_within_bounds(
                call, TENSOR(float_types[i], shape, 3 * smallest[i], 100 * smallest[i]), SHAPE(37));
            expect_within_bounds(call, TENSOR(float_types[i], shape, largest[i]), SHAPE(37));
        }
    }
}

TEST(integers_are_rounded_once)
{
    expect_result(ALL, TENSOR(AC_TYPE_I8, SHAPE(2, 2), 0, 1, 1, 2), TENSOR(AC_TYPE_I8, SCALAR, 1));
    expect_result(ALL, TENSOR(AC_TYPE_I8, SHAPE(4), 1, 0, 0, 0), TENSOR(AC_TYPE_I8, SCALAR, 0));
}

TEST(halves_round_away_from_zero_on_either_axis)
{
    static const ac_type types[] = {AC_TYPE_I8, AC_TYPE_I16};
    for (int i = 0; i < 2; i++) {
        expect_result(MEAN(.axes = AXES(1)),
                      TENSOR(types[i], SHAPE(4, 2), 0, 1, 2, 3, 0, -1, -2, -3),
                      TENSOR(types[i], SHAPE(4), 1, 3, -1, -3));
        expect_result(MEAN(.axes = AXES(0)),
                      TENSOR(types[i], SHAPE(2, 4), 0, 2, 0, -2, 1, 3, -1, -3),
                      TENSOR(types[i], SHAPE(4), 1, 3, -1, -3));
    }
}

/* A reciprocal of the count that is a little short turns a tie into the lower neighbour. */
TEST(ties_are_exact_for_every_count)
{
    for (ptrdiff_t count = 2; count <= 200; count += 2) {
        expect_result(ALL, TENSOR(AC_TYPE_I16, SHAPE(count), 32766, 32767),
                      TENSOR(AC_TYPE_I16, SCALAR, 32767));
        expect_result(MEAN(.axes = AXES(0)),
                      quantized(TENSOR(AC_TYPE_I8, SHAPE(count, 17), -100, -101), 0.3F, 5),
                      quantized(TENSOR(AC_TYPE_I8, SHAPE(17), -101), 0.3F, 5));
    }
}

TEST(rounding_comes_before_the_zero_point_is_added)
{
    expect_result(ALL, quantized(TENSOR(AC_TYPE_U8, SHAPE(2), 0, 1), 0.1F, 128),
                  quantized(TENSOR(AC_TYPE_U8, SCALAR, 0), 0.1F, 128));
}

TEST(the_output_may_have_its_own_quantization)
{
    expect_result(ALL, quantized(TENSOR(AC_TYPE_U8, SHAPE(2), 20, 40), 0.5F, 10),
                  quantized(TENSOR(AC_TYPE_U8, SCALAR, 43), 0.25F, 3));
}

TEST(requantizing_saturates)
{
    expect_result(ALL, TENSOR(AC_TYPE_I8, SHAPE(4), 100),
                  quantized(TENSOR(AC_TYPE_I8, SCALAR, 127), 0.5F, 0));
    expect_result(MEAN(.axes = AXES(0)),
                  quantized(TENSOR(AC_TYPE_I16, SHAPE(2, 30), -1, 0, 1), FLT_MAX, 0),
                  quantized(TENSOR(AC_TYPE_I16, SHAPE(30), -32768, 7, 32767), FLT_TRUE_MIN, 7));
}

TEST(integer_sums_do_not_overflow)
{
    expect_constant(AC_TYPE_U8, SHAPE(9000000, 1), 255, 0);
    expect_result(ALL, I32(SHAPE(2), INT32_MAX), I32(SCALAR, INT32_MAX));
    expect_result(ALL, I32(SHAPE(99), INT32_MIN), I32(SCALAR, INT32_MIN));
}

TEST(i32_is_divided_toward_zero)
{
    expect_result(MEAN(.axes = AXES(1)), I32(SHAPE(2, 3), 1, 2, 2, -1, -2, -2),
                  I32(SHAPE(2), 1, -1));
}

TEST(more_than_2_to_the_32_elements_of_i32_are_unsupported)
{
#if PTRDIFF_MAX > INT32_MAX
    ac_tensor_info input = {.shape = SHAPE(0x100000000), .strides = {4}, .type = AC_TYPE_I32};
    const ac_tensor_info output = dense_info(AC_TYPE_I32, SCALAR);
    ac_plan plan;
    assert_ok(call_plan(ALL, &input, &output, NULL, &plan, &error));
    input.shape.extents[0]++;
    expect_plan_refused(ALL, &input, &output, AC_ERROR_UNSUPPORTED, "4294967297");
#else
    skip();
#endif
}

TEST(the_mean_of_no_elements_is_nan_or_stands_for_zero)
{
    const ac_shape shape = SHAPE(3, 0, 4);
    const operator_call *call = MEAN(.axes = AXES(1));
    for (int i = 0; i < 4; i++)
        expect_within_bounds(call, tensor_dense(float_types[i], shape), SHAPE(3, 4));
    expect_result(MEAN(.axes = AXES(0)), tensor_dense(AC_TYPE_F32, shape),
                  tensor_dense(AC_TYPE_F32, SHAPE(0, 4)));
    expect_result(call, tensor_dense(AC_TYPE_I32, shape), I32(SHAPE(3, 4), 0));
    expect_result(call, quantized(tensor_dense(AC_TYPE_U8, shape), 1, 9),
                  quantized(TENSOR(AC_TYPE_U8, SHAPE(3, 4), 77), 2, 77));
}

TEST(an_axis_out_of_range_is_refused)
{
    expect_refused(MEAN(.axes = AXES(0, 5)), SHAPE(1, 2, 3, 4), AC_ERROR_INVALID,
                   "axes|axis 5 is out of range for rank 4");
    expect_refused(MEAN(.axes = AXES(-3)), SHAPE(2, 3), AC_ERROR_INVALID, "axes|axis -3|rank 2");
    expect_refused(MEAN(.axes = AXES(0)), SCALAR, AC_ERROR_INVALID, "axes|axis 0|rank 0");
    expect_refused(MEAN(.axes.count = 17), SHAPE(2), AC_ERROR_INVALID, "axes|count 17");
}

TEST(other_types_are_unsupported)
{
    static const ac_type types[] = {AC_TYPE_BOOL, AC_TYPE_U16, AC_TYPE_U32, AC_TYPE_I64,
                                    AC_TYPE_U64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const ac_tensor_info input = dense_info(types[i], SHAPE(2));
        ac_tensor_info output = dense_info(types[i], SCALAR);
        expect_plan_refused(ALL, &input, &output, AC_ERROR_UNSUPPORTED, ac_type_name(types[i]));
        assert_fails(call_infer(ALL, &input, &output, &error), AC_ERROR_UNSUPPORTED,
                     ac_type_name(types[i]));
    }
}

TEST(a_bad_scale_or_zero_point_is_refused_on_either_side)
{
    static const struct {
        ac_quantization quantization;
        const char *words;
    } cases[] = {{{-1, 0}, "scale -1"},        {{INFINITY, 0}, "scale inf"},
                 {{NAN, 0}, "scale nan"},      {{0, 3}, "scale 0"},
                 {{1, 128}, "zero point 128"}, {{1, -129}, "zero point -129"}};
    const ac_tensor_info sound = dense_info(AC_TYPE_I8, SCALAR);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ac_tensor_info bad = sound;
        bad.quantization = cases[i].quantization;
        expect_input_refused(ALL, &bad, AC_ERROR_INVALID, cases[i].words);
        expect_plan_refused(ALL, &sound, &bad, AC_ERROR_INVALID, cases[i].words);
    }
}

int run_mean_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_set_of_axes_is_reduced),
        cmocka_unit_test(a_repeated_axis_counts_once),
        cmocka_unit_test(an_empty_list_means_all_axes_unless_the_flag_says_none),
        cmocka_unit_test(short_floats_are_summed_in_a_wider_type),
        cmocka_unit_test(short_floats_round_to_nearest_even),
        cmocka_unit_test(a_long_column_does_not_drift),
        cmocka_unit_test(nan_and_infinities_propagate_as_in_a_plain_sum),
        cmocka_unit_test(the_bound_holds_at_both_ends_of_each_range),
        cmocka_unit_test(integers_are_rounded_once),
        cmocka_unit_test(halves_round_away_from_zero_on_either_axis),
        cmocka_unit_test(ties_are_exact_for_every_count),
        cmocka_unit_test(rounding_comes_before_the_zero_point_is_added),
        cmocka_unit_test(the_output_may_have_its_own_quantization),
        cmocka_unit_test(requantizing_saturates),
        cmocka_unit_test(integer_sums_do_not_overflow),
        cmocka_unit_test(i32_is_divided_toward_zero),
        cmocka_unit_test(more_than_2_to_the_32_elements_of_i32_are_unsupported),
        cmocka_unit_test(the_mean_of_no_elements_is_nan_or_stands_for_zero),
        cmocka_unit_test(an_axis_out_of_range_is_refused),
        cmocka_unit_test(other_types_are_unsupported),
        cmocka_unit_test(a_bad_scale_or_zero_point_is_refused_on_either_side),
    };
    return cmocka_run_group_tests_name("mean", tests, NULL, NULL);
}
