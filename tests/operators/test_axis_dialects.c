#include "operators/expectations.h"
#include "operators/groups.h"

#include <math.h>

static void expect_squeezed(ac_axes axes, test_tensor input, test_tensor expected)
{
    operator_call call = {.kind = CALL_RESHAPE};
    assert_ok(ac_reshape_from_squeeze(&input.info.shape, &axes, &call.reshape, &error));
    expect_result(&call, input, expected);
}

TEST(a_lenient_squeeze_passes_over_long_and_repeated_axes)
{
    expect_squeezed(AXES(1), IOTA(16, 80), IOTA(16, 80));
    expect_squeezed(AXES(1), IOTA(1, 3, 1), IOTA(1, 3, 1));
    expect_squeezed(AXES(0, -3, 0, 1), IOTA(1, 0, 1), IOTA(0, 1));
    expect_squeezed((ac_axes){0}, IOTA(1, 3, 1), IOTA(3));
    expect_squeezed(AXES(-1, 0), I32(SCALAR, 5), I32(SCALAR, 5));
}

TEST(a_lenient_squeeze_still_refuses_an_axis_that_is_not_there)
{
    ac_reshape_desc desc = {.shape.rank = 7};
    assert_fails(ac_reshape_from_squeeze(&SHAPE(1, 3), &AXES(2), &desc, &error), AC_ERROR_INVALID,
                 "axis 2|rank 2");
    assert_fails(ac_reshape_from_squeeze(&SCALAR, &AXES(1), &desc, &error), AC_ERROR_INVALID,
                 "axis 1");
    assert_fails(ac_reshape_from_squeeze(&SCALAR, NULL, &desc, &error), AC_ERROR_INVALID,
                 "axes is NULL");
    assert_int_equal(desc.shape.rank, 7);
}

typedef ac_status dialect(const ac_shape *, const ac_reduce_desc *, ac_reduce_desc *, ac_error *);

/* Frees both tensors. */
static void expect_reduced(dialect *translate, ac_reduction reduction, ac_axes axes,
                           test_tensor input, test_tensor expected)
{
    ac_reduce_desc desc = {.reduction = reduction, .axes = axes};
    assert_ok(translate(&input.info.shape, &desc, &desc, &error));
    test_tensor output = tensor_create(&expected.info);
    assert_ok(ac_reduce(&input.info, input.data, &output.info, output.data, &desc, NULL, &error));
    assert_true(tensors_match(&output, &expected));
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

#define F32(shape, ...) TENSOR(AC_TYPE_F32, shape, __VA_ARGS__)

TEST(onnx_runtimes_mean_of_no_elements_is_zero)
{
    dialect *const translate = ac_reduce_from_onnxruntime;
    expect_reduced(translate, AC_REDUCE_MEAN, AXES(1), F32(SHAPE(2, 0), 7), F32(SHAPE(2), 0));
    expect_reduced(translate, AC_REDUCE_MEAN, AXES(1), F32(SHAPE(2, 2), 1, 2), F32(SHAPE(2), 1.5));
    expect_reduced(translate, AC_REDUCE_MAX, AXES(1), F32(SHAPE(2, 0), 7),
                   F32(SHAPE(2), -INFINITY));
}

TEST(tflite_reduces_a_scalar_over_any_axis_and_an_empty_list_over_none)
{
    dialect *const translate = ac_reduce_from_tflite;
    expect_reduced(translate, AC_REDUCE_MEAN, AXES(0), F32(SCALAR, 3.25), F32(SCALAR, 3.25));
    expect_reduced(translate, AC_REDUCE_SUM, (ac_axes){0}, F32(SHAPE(2), 1, 2),
                   F32(SHAPE(2), 1, 2));
    expect_reduced(translate, AC_REDUCE_SUM, AXES(0), F32(SHAPE(2), 1, 2), F32(SCALAR, 3));
    ac_reduce_desc desc;
    assert_fails(translate(&SCALAR, NULL, &desc, &error), AC_ERROR_INVALID, "params is NULL");
}

/* The cast would turn a whole mean that came out a last place short into the integer below. */
TEST(a_mean_to_f32_and_a_cast_give_the_integer_mean_of_keras)
{
    enum { VALUES = 256, MOST_TERMS = 100 };
    static int8_t terms[VALUES][MOST_TERMS];
    for (int row = 0; row < VALUES; row++)
        memset(terms[row], row, MOST_TERMS);
    memcpy(terms[0], (int8_t[]){1, 1, 0}, 3);
    const ac_tensor_info means_info = dense_info(AC_TYPE_F32, SHAPE(VALUES));
    const ac_tensor_info output_info = dense_info(AC_TYPE_I8, SHAPE(VALUES));
    const ac_reduce_desc mean = {.reduction = AC_REDUCE_MEAN, .axes = AXES(1)};
    const ac_convert_desc cast = {.toward_zero = true};
    for (ptrdiff_t count = 3; count <= MOST_TERMS; count++) {
        const ac_tensor_info info = STRIDED(AC_TYPE_I8, SHAPE(VALUES, count), MOST_TERMS, 1);
        float means[VALUES];
        int8_t output[VALUES];
        assert_ok(ac_reduce(&info, terms, &means_info, means, &mean, NULL, &error));
        assert_ok(ac_convert(&means_info, means, &output_info, output, &cast, NULL, &error));
        for (int row = 0; row < VALUES; row++)
            assert_int_equal(output[row], (int8_t)row);
    }
}

int run_axis_dialects_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lenient_squeeze_passes_over_long_and_repeated_axes),
        cmocka_unit_test(a_lenient_squeeze_still_refuses_an_axis_that_is_not_there),
        cmocka_unit_test(onnx_runtimes_mean_of_no_elements_is_zero),
        cmocka_unit_test(tflite_reduces_a_scalar_over_any_axis_and_an_empty_list_over_none),
        cmocka_unit_test(a_mean_to_f32_and_a_cast_give_the_integer_mean_of_keras),
    };
    return cmocka_run_group_tests_name("axis_dialects", tests, NULL, NULL);
}
