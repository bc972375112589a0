#include "operators/expectations.h"
#include "operators/groups.h"

TEST(an_axis_counts_the_windows_and_their_own_axis_comes_last)
{
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {3}), IOTA(5),
                  I32(SHAPE(3, 3), 0, 1, 2, 1, 2, 3, 2, 3, 4));
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {2}), IOTA(3, 2),
                  I32(SHAPE(2, 2, 2), 0, 2, 1, 3, 2, 4, 3, 5));
}

TEST(the_windows_axes_are_in_the_order_of_the_list)
{
    expect_result(WINDOWS(.axes = AXES(-1, 0), .sizes = {3, 2}), IOTA(2, 3),
                  I32(SHAPE(1, 1, 3, 2), 0, 3, 1, 4, 2, 5));
}

TEST(a_step_leaves_out_a_last_window_that_does_not_fit)
{
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {3}, .steps = {2}), IOTA(6),
                  I32(SHAPE(2, 3), 0, 1, 2, 2, 3, 4));
}

TEST(a_dilation_spreads_a_window)
{
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {2}, .dilations = {3}), IOTA(5),
                  I32(SHAPE(2, 2), 0, 3, 1, 4));
}

TEST(a_step_or_a_dilation_that_is_never_taken_may_be_of_any_length)
{
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {2}, .steps = {INT64_MAX}), IOTA(5),
                  I32(SHAPE(1, 2), 0, 1));
    expect_result(WINDOWS(.axes = AXES(0), .sizes = {1}, .dilations = {INT64_MAX}), IOTA(2),
                  IOTA(2, 1));
}

TEST(another_axis_may_be_empty)
{
    expect_result(WINDOWS(.axes = AXES(1), .sizes = {2}), IOTA(0, 3), IOTA(0, 2, 2));
}

TEST(a_window_must_fit)
{
    expect_refused(WINDOWS(.axes = AXES(1), .sizes = {4}), SHAPE(5, 3), AC_ERROR_INVALID,
                   "sizes[0]|window of 4|axis 1|extent is 3");
    expect_refused(WINDOWS(.axes = AXES(0), .sizes = {3}, .dilations = {2}), SHAPE(4),
                   AC_ERROR_INVALID, "dilation 2|does not fit");
    expect_refused(WINDOWS(.axes = AXES(0), .sizes = {INT64_MAX}, .dilations = {INT64_MAX}),
                   SHAPE(4), AC_ERROR_INVALID, "does not fit");
    expect_refused(WINDOWS(.axes = AXES(0), .sizes = {1}), SHAPE(0), AC_ERROR_INVALID,
                   "does not fit");
}

TEST(a_bad_entry_is_named)
{
    const ac_shape shape = SHAPE(4, 4);
    expect_refused(WINDOWS(.axes = AXES(0, 1), .sizes = {2}), shape, AC_ERROR_INVALID,
                   "sizes[1] is 0");
    expect_refused(WINDOWS(.axes = AXES(0), .sizes = {2}, .steps = {-1}), shape, AC_ERROR_INVALID,
                   "steps[0] is -1");
    expect_refused(WINDOWS(.axes = AXES(0), .sizes = {2}, .dilations = {-2}), shape,
                   AC_ERROR_INVALID, "dilations[0] is -2");
    expect_refused(WINDOWS(.axes = AXES(2), .sizes = {1}), shape, AC_ERROR_INVALID,
                   "axis 2 is out of range");
    expect_refused(WINDOWS(.axes = AXES(1, -1), .sizes = {1, 1}), shape, AC_ERROR_INVALID,
                   "axis -1 is repeated");
    expect_refused(WINDOWS(.axes.count = -1), shape, AC_ERROR_INVALID, "count -1");
}

TEST(a_result_that_cannot_be_described_is_refused)
{
    expect_refused(WINDOWS(.axes = AXES(0, 1), .sizes = {1, 1}), SHAPE(1, 1, 1, 1, 1, 1, 1),
                   AC_ERROR_UNSUPPORTED, "rank 9");
    const ac_tensor_info longest = dense_info(AC_TYPE_U8, SHAPE(PTRDIFF_MAX / 2));
    expect_input_refused(WINDOWS(.axes = AXES(0), .sizes = {4}), &longest, AC_ERROR_OVERFLOW,
                         "overflows");
}

TEST(windows_that_share_elements_cannot_be_written)
{
    ac_view view = {dense_info(AC_TYPE_F32, SHAPE(4)), 0};
    assert_ok(call_view(WINDOWS(.axes = AXES(0), .sizes = {2}), &view, &error));
    const ac_tensor_info input = dense_info(AC_TYPE_F32, view.info.shape);
    expect_plan_refused(COPY, &input, &view.info, AC_ERROR_OVERLAP, "output elements may overlap");
}

int run_sliding_windows_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_axis_counts_the_windows_and_their_own_axis_comes_last),
        cmocka_unit_test(the_windows_axes_are_in_the_order_of_the_list),
        cmocka_unit_test(a_step_leaves_out_a_last_window_that_does_not_fit),
        cmocka_unit_test(a_dilation_spreads_a_window),
        cmocka_unit_test(a_step_or_a_dilation_that_is_never_taken_may_be_of_any_length),
        cmocka_unit_test(another_axis_may_be_empty),
        cmocka_unit_test(a_window_must_fit),
        cmocka_unit_test(a_bad_entry_is_named),
        cmocka_unit_test(a_result_that_cannot_be_described_is_refused),
        cmocka_unit_test(windows_that_share_elements_cannot_be_written),
    };
    return cmocka_run_group_tests_name("sliding_windows", tests, NULL, NULL);
}
