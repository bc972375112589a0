#include "operators/expectations.h"
#include "operators/groups.h"

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

TEST(onnx_clamps_a_backward_start_into_the_axis)
{
    operator_call call = {.kind = CALL_SLICE};
    assert_ok(ac_strided_slice_from_onnx(&SHAPE(5), 1, LIST(-10), LIST(-20), NULL, LIST(-1),
                                         &call.slice, &error));
    expect_result(&call, IOTA(5), I32(SHAPE(1), 0));
    assert_ok(ac_strided_slice_from_onnx(&SHAPE(0), 1, LIST(-10), LIST(-20), NULL, LIST(-1),
                                         &call.slice, &error));
    expect_result(&call, IOTA(0), IOTA(0));
}

TEST(onnx_keeps_whole_the_axes_that_are_not_listed)
{
    operator_call call = {.kind = CALL_SLICE};
    const ac_shape shape = SHAPE(2, 4);
    assert_ok(ac_strided_slice_from_onnx(&shape, 1, LIST(1), LIST(INT64_MAX), LIST(-1), LIST(2),
                                         &call.slice, &error));
    expect_result(&call, IOTA(2, 4), I32(SHAPE(2, 2), 1, 3, 5, 7));
    assert_ok(
        ac_strided_slice_from_onnx(&shape, 1, LIST(1), LIST(2), NULL, NULL, &call.slice, &error));
    expect_result(&call, IOTA(2, 4), I32(SHAPE(1, 4), 4, 5, 6, 7));
    assert_ok(ac_strided_slice_from_onnx(&shape, 0, NULL, NULL, NULL, NULL, &call.slice, &error));
    expect_result(&call, IOTA(2, 4), IOTA(2, 4));
}

TEST(a_bad_onnx_slice_is_refused)
{
    const ac_shape shape = SHAPE(2, 4);
    const int64_t ones[] = {1, 1, 1};
    ac_strided_slice_desc desc = {.count = 9};
    assert_fails(
        ac_strided_slice_from_onnx(&shape, 2, ones, ones, LIST(1, -1), NULL, &desc, &error),
        AC_ERROR_INVALID, "axes|axis -1 is repeated");
    assert_fails(ac_strided_slice_from_onnx(&shape, 1, ones, ones, LIST(2), NULL, &desc, &error),
                 AC_ERROR_INVALID, "axes|axis 2|rank 2");
    assert_fails(ac_strided_slice_from_onnx(&shape, 2, ones, ones, NULL, LIST(1, 0), &desc, &error),
                 AC_ERROR_INVALID, "steps[1] is 0");
    assert_fails(ac_strided_slice_from_onnx(&shape, 3, ones, ones, NULL, NULL, &desc, &error),
                 AC_ERROR_INVALID, "count 3");
    assert_fails(ac_strided_slice_from_onnx(&shape, 1, NULL, ones, NULL, NULL, &desc, &error),
                 AC_ERROR_INVALID, "starts is NULL");
    assert_fails(ac_strided_slice_from_onnx(&shape, 1, ones, NULL, NULL, NULL, &desc, &error),
                 AC_ERROR_INVALID, "ends is NULL");
    assert_fails(ac_strided_slice_from_onnx(&shape, 1, ones, ones, NULL, NULL, NULL, &error),
                 AC_ERROR_INVALID, "desc is NULL");
    assert_int_equal(desc.count, 9);
}

TEST(a_size_of_minus_one_takes_the_rest)
{
    operator_call call = {.kind = CALL_SLICE};
    const ac_shape shape = SHAPE(3, 4);
    assert_ok(ac_strided_slice_from_size(&shape, 2, LIST(1, 1), LIST(-1, 2), &call.slice, &error));
    expect_result(&call, IOTA(3, 4), I32(SHAPE(2, 2), 5, 6, 9, 10));
    assert_ok(ac_strided_slice_from_size(&shape, 2, LIST(-1, -2), LIST(1, 2), &call.slice, &error));
    expect_result(&call, IOTA(3, 4), I32(SHAPE(1, 2), 10, 11));
    assert_ok(ac_strided_slice_from_size(&shape, 2, LIST(3, 0), LIST(-1, 0), &call.slice, &error));
    expect_result(&call, IOTA(3, 4), IOTA(0, 0));
}

TEST(a_box_that_leaves_the_tensor_is_refused)
{
    const ac_shape shape = SHAPE(4);
    ac_strided_slice_desc desc = {.count = 9};
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(5), LIST(0), &desc, &error),
                 AC_ERROR_INVALID, "begin[0]|index 5|extent 4");
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(-5), LIST(1), &desc, &error),
                 AC_ERROR_INVALID, "begin[0]|index -5");
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(2), LIST(3), &desc, &error),
                 AC_ERROR_INVALID, "size[0]|3 elements|extent 4");
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(2), LIST(INT64_MAX), &desc, &error),
                 AC_ERROR_INVALID, "size[0]");
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(2), LIST(-2), &desc, &error),
                 AC_ERROR_INVALID, "size[0]|-2");
    assert_fails(ac_strided_slice_from_size(&shape, 0, NULL, NULL, &desc, &error), AC_ERROR_INVALID,
                 "count 0");
    assert_fails(ac_strided_slice_from_size(&shape, 1, NULL, LIST(1), &desc, &error),
                 AC_ERROR_INVALID, "begin is NULL");
    assert_fails(ac_strided_slice_from_size(&shape, 1, LIST(1), NULL, &desc, &error),
                 AC_ERROR_INVALID, "size is NULL");
    assert_int_equal(desc.count, 9);
}

TEST(onnx_runtime_takes_the_highest_end_for_the_far_end_going_backward_too)
{
    operator_call call = {.kind = CALL_SLICE};
    const int64_t ends[] = {INT64_MAX, INT32_MAX};
    for (const int64_t *end = ends; end < ends + COUNT_OF(ends); end++) {
        assert_ok(ac_strided_slice_from_onnxruntime(&SHAPE(1, 8), 1, LIST(5), end, LIST(-1),
                                                    LIST(-1), &call.slice, &error));
        expect_result(&call, IOTA(1, 8), I32(SHAPE(1, 6), 5, 4, 3, 2, 1, 0));
        assert_ok(ac_strided_slice_from_onnxruntime(&SHAPE(8), 1, LIST(5), end, NULL, NULL,
                                                    &call.slice, &error));
        expect_result(&call, IOTA(8), I32(SHAPE(3), 5, 6, 7));
        assert_ok(ac_strided_slice_from_onnx(&SHAPE(8), 1, LIST(5), end, NULL, LIST(-1),
                                             &call.slice, &error));
        expect_result(&call, IOTA(8), IOTA(0));
    }
    assert_ok(ac_strided_slice_from_onnxruntime(&SHAPE(8), 1, LIST(5), LIST(INT32_MAX - 1), NULL,
                                                LIST(-1), &call.slice, &error));
    expect_result(&call, IOTA(8), IOTA(0));
}

static void expect_from_tflite(operator_call *call, bool offset, test_tensor input,
                               test_tensor expected)
{
    assert_ok(ac_strided_slice_from_tflite(&input.info.shape, &call->slice, offset, &call->slice,
                                           &error));
    expect_result(call, input, expected);
}

#define RANGE(from, to, step) .count = 1, .begin = {from}, .end = {to}, .strides = {step}

TEST(tflites_offset_counts_the_end_from_the_first_index)
{
    expect_from_tflite(SLICE(RANGE(1, 3, 1)), false, IOTA(10), I32(SHAPE(2), 1, 2));
    expect_from_tflite(SLICE(RANGE(1, 3, 1)), true, IOTA(10), I32(SHAPE(3), 1, 2, 3));
    expect_from_tflite(SLICE(RANGE(-3, 2, 1)), true, IOTA(10), I32(SHAPE(2), 7, 8));
    expect_from_tflite(SLICE(RANGE(5, -3, -1)), true, IOTA(10), I32(SHAPE(3), 5, 4, 3));
    expect_from_tflite(SLICE(RANGE(5, 2, 1), .begin_mask = 1), true, IOTA(10), IOTA(2));
    expect_from_tflite(SLICE(RANGE(8, INT64_MAX, 1)), true, IOTA(10), I32(SHAPE(2), 8, 9));
    /* [None, ..., 1:+2] */
    expect_from_tflite(SLICE(.count = 3, .begin = {0, 0, 1}, .end = {0, 0, 2}, .strides = {1, 1, 1},
                             .new_axis_mask = 1, .ellipsis_mask = 2),
                       true, IOTA(1, 2, 4), I32(SHAPE(1, 1, 2, 2), 1, 2, 5, 6));
}

TEST(tflite_heeds_the_begin_mask_of_a_shrink)
{
    expect_from_tflite(SLICE(RANGE(1, 2, 1), .shrink_axis_mask = 1), false, IOTA(4),
                       I32(SCALAR, 1));
    expect_from_tflite(SLICE(RANGE(1, 2, 1), .shrink_axis_mask = 1, .begin_mask = 1), false,
                       IOTA(4), I32(SCALAR, 0));
    expect_from_tflite(SLICE(RANGE(9, 2, 1), .shrink_axis_mask = 1, .begin_mask = 1), true, IOTA(4),
                       I32(SCALAR, 0));
}

TEST(a_bad_tflite_slice_is_refused)
{
    const ac_shape shape = SHAPE(4);
    ac_strided_slice_desc desc = {.count = 99};
    assert_fails(ac_strided_slice_from_tflite(&shape, &desc, true, &desc, &error), AC_ERROR_INVALID,
                 "count 99");
    assert_fails(
        ac_strided_slice_from_tflite(&shape, &SLICE(RANGE(0, 1, 0))->slice, true, &desc, &error),
        AC_ERROR_INVALID, "strides[0] is 0");
    assert_fails(ac_strided_slice_from_tflite(&shape, NULL, true, &desc, &error), AC_ERROR_INVALID,
                 "params is NULL");
    assert_int_equal(desc.count, 99);
}

int run_slice_dialects_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(onnx_clamps_a_backward_start_into_the_axis),
        cmocka_unit_test(onnx_keeps_whole_the_axes_that_are_not_listed),
        cmocka_unit_test(a_bad_onnx_slice_is_refused),
        cmocka_unit_test(a_size_of_minus_one_takes_the_rest),
        cmocka_unit_test(a_box_that_leaves_the_tensor_is_refused),
        cmocka_unit_test(onnx_runtime_takes_the_highest_end_for_the_far_end_going_backward_too),
        cmocka_unit_test(tflites_offset_counts_the_end_from_the_first_index),
        cmocka_unit_test(tflite_heeds_the_begin_mask_of_a_shrink),
        cmocka_unit_test(a_bad_tflite_slice_is_refused),
    };
    return cmocka_run_group_tests_name("slice_dialects", tests, NULL, NULL);
}
