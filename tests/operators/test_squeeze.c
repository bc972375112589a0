#include "operators/expectations.h"
#include "operators/groups.h"

TEST(unsqueeze_counts_its_axes_in_the_output_in_any_order)
{
    expect_result(UNSQUEEZE(.axes = AXES(-1, 0)), IOTA(2, 3, 4), IOTA(1, 2, 3, 4, 1));
    expect_result(UNSQUEEZE(.axes = AXES(3, 1)), IOTA(2, 3), IOTA(2, 1, 3, 1));
    expect_result(UNSQUEEZE(.axes = AXES(0)), I32(SCALAR, 0), IOTA(1));
    expect_result(UNSQUEEZE(.axes = AXES(1)), IOTA(0, 2), IOTA(0, 1, 2));
}

TEST(unsqueeze_of_no_axes_changes_nothing)
{
    expect_result(UNSQUEEZE(.axes.count = 0), IOTA(2, 1), IOTA(2, 1));
}

TEST(unsqueeze_takes_its_axes_from_a_tensor)
{
    static const ac_type types[] = {AC_TYPE_I32, AC_TYPE_I64, AC_TYPE_F32};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        operator_call call = {.kind = CALL_UNSQUEEZE};
        test_tensor list = TENSOR(types[i], SHAPE(2), -1, 0);
        assert_ok(ac_axes_from_tensor(&list.info, list.data, &call.unsqueeze.axes, &error));
        expect_result(&call, IOTA(2, 3), IOTA(1, 2, 3, 1));
        list.info.shape = SCALAR;
        assert_ok(ac_axes_from_tensor(&list.info, list.data, &call.unsqueeze.axes, &error));
        expect_result(&call, IOTA(2, 3), IOTA(2, 3, 1));
        tensor_free(&list);
    }
}

TEST(unsqueeze_refuses_bad_axes)
{
    const ac_shape shape = SHAPE(2, 3);
    expect_refused(UNSQUEEZE(.axes = AXES(0, -4)), shape, AC_ERROR_INVALID,
                   "axes|axis -4 is repeated");
    expect_refused(UNSQUEEZE(.axes = AXES(3)), shape, AC_ERROR_INVALID, "axes|axis 3|rank 3");
    expect_refused(UNSQUEEZE(.axes = AXES(-4)), shape, AC_ERROR_INVALID, "axes|axis -4|rank 3");
    expect_refused(UNSQUEEZE(.axes = AXES(0, 1, 2, 3, 4, 5, 6)), shape, AC_ERROR_UNSUPPORTED,
                   "rank 9");
    expect_refused(UNSQUEEZE(.axes.count = INT32_MAX), shape, AC_ERROR_INVALID,
                   "axes|count 2147483647");
}

TEST(squeeze_removes_only_the_listed_axes)
{
    expect_result(SQUEEZE(.axes = AXES(-1, 0)), IOTA(1, 2, 1, 3, 1), IOTA(2, 1, 3));
}

TEST(squeeze_of_no_axes_removes_every_extent_of_one)
{
    expect_result(SQUEEZE(.axes.count = 0), IOTA(1, 2, 1, 3, 1), IOTA(2, 3));
    expect_result(SQUEEZE(.axes.count = 0), IOTA(1, 0), IOTA(0));
    expect_result(SQUEEZE(.axes.count = 0), IOTA(1, 1), I32(SCALAR, 0));
}

TEST(squeeze_refuses_bad_axes)
{
    const ac_shape shape = SHAPE(1, 3, 0);
    expect_refused(SQUEEZE(.axes = AXES(1)), shape, AC_ERROR_INVALID, "axes|axis 1|extent 3");
    expect_refused(SQUEEZE(.axes = AXES(2)), shape, AC_ERROR_INVALID, "axes|axis 2|extent 0");
    expect_refused(SQUEEZE(.axes = AXES(0, -3)), shape, AC_ERROR_INVALID,
                   "axes|axis -3 is repeated");
    expect_refused(SQUEEZE(.axes = AXES(3)), shape, AC_ERROR_INVALID, "axes|axis 3|rank 3");
}

int run_squeeze_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unsqueeze_counts_its_axes_in_the_output_in_any_order),
        cmocka_unit_test(unsqueeze_of_no_axes_changes_nothing),
        cmocka_unit_test(unsqueeze_takes_its_axes_from_a_tensor),
        cmocka_unit_test(unsqueeze_refuses_bad_axes),
        cmocka_unit_test(squeeze_removes_only_the_listed_axes),
        cmocka_unit_test(squeeze_of_no_axes_removes_every_extent_of_one),
        cmocka_unit_test(squeeze_refuses_bad_axes),
    };
    return cmocka_run_group_tests_name("squeeze", tests, NULL, NULL);
}
