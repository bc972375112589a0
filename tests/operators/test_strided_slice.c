#include "operators/expectations.h"
#include "operators/groups.h"

/* One entry, and after its numbers any masks. */
#define ENTRY(first, last, ...)                                                                    \
    SLICE(.count = 1, .begin = {first}, .end = {last}, .strides[0] = __VA_ARGS__)

TEST(a_range_past_the_end_is_empty)
{
    expect_result(ENTRY(5, 10, 1), IOTA(5), IOTA(0));
}

TEST(negative_indices_count_from_the_end)
{
    expect_result(ENTRY(1, -1, 1), IOTA(6), I32(SHAPE(4), 1, 2, 3, 4));
}

TEST(a_backward_range_excludes_its_end)
{
    expect_result(ENTRY(9, 0, -3), IOTA(10), I32(SHAPE(3), 9, 6, 3));
    expect_result(ENTRY(0, 5, -1), IOTA(10), IOTA(0));
}

TEST(both_ends_are_clamped)
{
    expect_result(ENTRY(-1, INT64_MIN, -1), IOTA(4), I32(SHAPE(4), 3, 2, 1, 0));
    expect_result(ENTRY(-1, INT64_MAX, -1), IOTA(4), IOTA(0));
    expect_result(ENTRY(INT64_MIN, INT64_MAX, 1), IOTA(4), IOTA(4));
    expect_result(ENTRY(-10, -20, -1), IOTA(5), IOTA(0));
}

TEST(the_largest_strides_take_one_element)
{
    expect_result(ENTRY(0, 0, INT64_MAX, .begin_mask = 1, .end_mask = 1), IOTA(5),
                  I32(SHAPE(1), 0));
    expect_result(ENTRY(0, 0, INT64_MIN, .begin_mask = 1, .end_mask = 1), IOTA(5),
                  I32(SHAPE(1), 4));
    expect_result(ENTRY(1, 5, 0x100000001), IOTA(5), I32(SHAPE(1), 1));
}

TEST(a_shrink_drops_its_axis_and_ignores_the_end_and_the_masks)
{
    expect_result(ENTRY(-1, 0, 1, .shrink_axis_mask = 1), IOTA(4), I32(SCALAR, 3));
    expect_result(ENTRY(2, 0, 5, .shrink_axis_mask = 1, .begin_mask = 1, .end_mask = 1), IOTA(4),
                  I32(SCALAR, 2));
}

TEST(an_empty_axis_can_be_reversed)
{
    expect_result(ENTRY(0, 0, -1, .begin_mask = 1, .end_mask = 1), IOTA(0, 3), IOTA(0, 3));
}

TEST(an_ellipsis_keeps_the_axes_that_are_left_over)
{
    expect_result(SLICE(.count = 3, .begin = {0, 0, 2}, .end = {0, 1, 0}, .strides = {1, 1, 1},
                        .ellipsis_mask = 1, .begin_mask = 2, .end_mask = 4),
                  IOTA(2, 2, 2, 4), I32(SHAPE(2, 2, 1, 2), 2, 3, 10, 11, 18, 19, 26, 27));
    expect_result(ENTRY(1, 2, 1), IOTA(2, 3), I32(SHAPE(1, 3), 3, 4, 5));
    expect_result(SLICE(.count = 0), IOTA(2, 3), IOTA(2, 3));
}

TEST(an_ellipsis_outranks_a_new_axis_which_outranks_a_shrink)
{
    expect_result(ENTRY(9, 9, 0, .ellipsis_mask = 1, .new_axis_mask = 1, .shrink_axis_mask = 1),
                  IOTA(3), IOTA(3));
    expect_result(ENTRY(9, 9, 0, .new_axis_mask = 1, .shrink_axis_mask = 1), IOTA(3), IOTA(1, 3));
}

TEST(mask_bits_belong_to_entries_and_the_rest_are_ignored)
{
    expect_result(SLICE(.count = 2, .begin = {0, 1}, .strides = {1, 1}, .new_axis_mask = 1,
                        .shrink_axis_mask = 2),
                  IOTA(2, 3), I32(SHAPE(1, 3), 3, 4, 5));
    expect_result(
        ENTRY(1, 3, 1, .ellipsis_mask = ~1U, .new_axis_mask = ~1U, .shrink_axis_mask = ~1U),
        IOTA(4), I32(SHAPE(2), 1, 2));
}

TEST(seventeen_entries_replace_every_axis)
{
    operator_call *call = SLICE(.count = 17, .new_axis_mask = 0xFF, .ellipsis_mask = 0x100,
                                .shrink_axis_mask = 0x1FE00);
    for (int entry = 0; entry < 17; entry++) {
        call->slice.begin[entry] = entry % 2;
        call->slice.strides[entry] = 1;
    }
    expect_result(call, IOTA(2, 2, 2, 2, 2, 2, 2, 2), I32(SHAPE(1, 1, 1, 1, 1, 1, 1, 1), 0xAA));
}

TEST(a_stride_of_zero_is_refused)
{
    expect_refused(SLICE(.count = 2, .end = {2, 2}, .strides = {1, 0}), SHAPE(2, 3),
                   AC_ERROR_INVALID, "strides[1] is 0");
    expect_refused(ENTRY(0, 1, 0, .shrink_axis_mask = 1), SHAPE(4), AC_ERROR_INVALID,
                   "strides[0] is 0");
}

TEST(a_shrink_out_of_range_or_backward_is_refused)
{
    expect_refused(ENTRY(4, 5, 1, .shrink_axis_mask = 1), SHAPE(4), AC_ERROR_INVALID,
                   "begin[0]|index 4|extent 4");
    expect_refused(ENTRY(-5, 5, 1, .shrink_axis_mask = 1), SHAPE(4), AC_ERROR_INVALID,
                   "begin[0]|index -5|extent 4");
    expect_refused(ENTRY(0, 1, 1, .shrink_axis_mask = 1), SHAPE(0), AC_ERROR_INVALID,
                   "begin[0]|extent 0");
    expect_refused(ENTRY(1, 0, -1, .shrink_axis_mask = 1), SHAPE(4), AC_ERROR_INVALID,
                   "strides[0] is -1");
}

TEST(entries_that_do_not_fit_the_rank_are_refused)
{
    expect_refused(SLICE(.count = 2, .ellipsis_mask = 3), SHAPE(2, 3), AC_ERROR_INVALID,
                   "ellipsis_mask|0x3");
    expect_refused(SLICE(.count = 2, .strides = {1, 1}), SHAPE(4), AC_ERROR_INVALID,
                   "2 ranges|rank 1");
    expect_refused(SLICE(.count = 7, .new_axis_mask = 0x7F), SHAPE(2, 3), AC_ERROR_UNSUPPORTED,
                   "rank 9");
    expect_refused(SLICE(.count = 18), SHAPE(4), AC_ERROR_INVALID, "count 18");
    expect_refused(SLICE(.count = -1), SHAPE(4), AC_ERROR_INVALID, "count -1");
}

static void expect_bounds(ac_slice_bounds actual, ac_slice_bounds expected)
{
    assert_int_equal(actual.start, expected.start);
    assert_int_equal(actual.stop, expected.stop);
    assert_int_equal(actual.stride, expected.stride);
    assert_int_equal(actual.extent, expected.extent);
}

TEST(bounds_give_each_input_axis_its_start_and_stop)
{
    /* [None, -8:100:3, ::-2, ..., -1] */
    const ac_strided_slice_desc desc = {.count = 5,
                                        .begin = {0, -8, 0, 0, -1},
                                        .end = {0, 100},
                                        .strides = {1, 3, -2, 1, 1},
                                        .new_axis_mask = 1,
                                        .begin_mask = 4,
                                        .end_mask = 4,
                                        .ellipsis_mask = 8,
                                        .shrink_axis_mask = 16};
    ac_slice_bounds bounds[4];
    assert_ok(ac_strided_slice_bounds(&SHAPE(10, 5, 6, 7), &desc, bounds, &error));
    expect_bounds(bounds[0], (ac_slice_bounds){2, 10, 3, 3});
    expect_bounds(bounds[1], (ac_slice_bounds){4, -1, -2, 3});
    expect_bounds(bounds[2], (ac_slice_bounds){0, 6, 1, 6});
    expect_bounds(bounds[3], (ac_slice_bounds){6, 7, 1, 1});

    assert_fails(ac_strided_slice_bounds(&SHAPE(3, 3, 0), &desc, bounds, &error), AC_ERROR_INVALID,
                 "begin[4]");
    expect_bounds(bounds[0], (ac_slice_bounds){2, 10, 3, 3});
    assert_fails(ac_strided_slice_bounds(&SHAPE(3, 3, 3), &desc, NULL, &error), AC_ERROR_INVALID,
                 "bounds is NULL");
    assert_fails(ac_strided_slice_bounds(NULL, &desc, bounds, &error), AC_ERROR_INVALID,
                 "shape is NULL");
}

TEST(the_longest_axis_is_sliced_without_overflow)
{
    const ac_shape shape = SHAPE(PTRDIFF_MAX);
    ac_slice_bounds bounds;
    assert_ok(
        ac_strided_slice_bounds(&shape, &ENTRY(INT64_MAX, INT64_MIN, -1)->slice, &bounds, &error));
    expect_bounds(bounds, (ac_slice_bounds){PTRDIFF_MAX - 1, -1, -1, PTRDIFF_MAX});
    assert_ok(ac_strided_slice_bounds(&shape, &ENTRY(INT64_MIN, INT64_MAX, PTRDIFF_MAX - 1)->slice,
                                      &bounds, &error));
    expect_bounds(bounds, (ac_slice_bounds){0, PTRDIFF_MAX, PTRDIFF_MAX - 1, 2});
}

TEST(strides_that_lead_nowhere_may_be_anything)
{
    ac_view view = {{.shape = SHAPE(9, 0), .strides = {PTRDIFF_MAX, 4}, .type = AC_TYPE_F32}, 0};
    assert_ok(call_view(ENTRY(8, 0, -3), &view, &error));
    assert_true(shapes_match(&view.info.shape, &SHAPE(3, 0)));
    assert_int_equal(view.offset, 0);

    test_tensor input = IOTA(1, 3);
    input.info.strides[0] = PTRDIFF_MIN;
    expect_result(ENTRY(0, 0, -1, .end_mask = 1), input, IOTA(1, 3));
}

TEST(an_offset_that_overflows_is_refused)
{
    ac_view view = {dense_info(AC_TYPE_U8, SHAPE(4)), PTRDIFF_MAX - 1};
    assert_fails(call_view(ENTRY(2, 4, 1), &view, &error), AC_ERROR_OVERFLOW, "view|offset");
    assert_int_equal(view.offset, PTRDIFF_MAX - 1);
    assert_int_equal(view.info.shape.extents[0], 4);
}

int run_strided_slice_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_past_the_end_is_empty),
        cmocka_unit_test(negative_indices_count_from_the_end),
        cmocka_unit_test(a_backward_range_excludes_its_end),
        cmocka_unit_test(both_ends_are_clamped),
        cmocka_unit_test(the_largest_strides_take_one_element),
        cmocka_unit_test(a_shrink_drops_its_axis_and_ignores_the_end_and_the_masks),
        cmocka_unit_test(an_empty_axis_can_be_reversed),
        cmocka_unit_test(an_ellipsis_keeps_the_axes_that_are_left_over),
        cmocka_unit_test(an_ellipsis_outranks_a_new_axis_which_outranks_a_shrink),
        cmocka_unit_test(mask_bits_belong_to_entries_and_the_rest_are_ignored),
        cmocka_unit_test(seventeen_entries_replace_every_axis),
        cmocka_unit_test(a_stride_of_zero_is_refused),
        cmocka_unit_test(a_shrink_out_of_range_or_backward_is_refused),
        cmocka_unit_test(entries_that_do_not_fit_the_rank_are_refused),
        cmocka_unit_test(bounds_give_each_input_axis_its_start_and_stop),
        cmocka_unit_test(the_longest_axis_is_sliced_without_overflow),
        cmocka_unit_test(strides_that_lead_nowhere_may_be_anything),
        cmocka_unit_test(an_offset_that_overflows_is_refused),
    };
    return cmocka_run_group_tests_name("strided_slice", tests, NULL, NULL);
}
