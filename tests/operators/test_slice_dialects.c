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

int run_slice_dialects_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(onnx_clamps_a_backward_start_into_the_axis),
        cmocka_unit_test(onnx_keeps_whole_the_axes_that_are_not_listed),
        cmocka_unit_test(a_bad_onnx_slice_is_refused),
        cmocka_unit_test(a_size_of_minus_one_takes_the_rest),
        cmocka_unit_test(a_box_that_leaves_the_tensor_is_refused),
    };
    return cmocka_run_group_tests_name("slice_dialects", tests, NULL, NULL);
}
