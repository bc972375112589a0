#include "core/suites.h"

static bool same(ac_window a, ac_window b)
{
    return a.rank == b.rank && memcmp(a.ranges, b.ranges, (size_t)a.rank * sizeof *a.ranges) == 0;
}

#define assert_window(actual, ...) assert_true(same(actual, WINDOW(__VA_ARGS__)))

static void a_window_covers_a_shape_and_its_last_step_may_be_partial(void **state)
{
    (void)state;
    const ac_window window = ac_window_from_shape(&SHAPE(3, 7, 10), (ptrdiff_t[]){0, 1, 4}, NULL);
    assert_window(window, {0, 3, 1}, {0, 7, 1}, {0, 10, 4});
    assert_int_equal(ac_window_steps(&window, 2), 3);
    assert_int_equal(ac_window_total_steps(&window), 63);
}

static void a_border_is_left_out_of_the_last_two_axes(void **state)
{
    (void)state;
    const ac_border border = {.top = 1, .right = 2, .bottom = 3, .left = 4};
    assert_window(ac_window_from_shape(&SHAPE(3, 7, 10), NULL, &border), {0, 3, 1}, {1, 4, 1},
                  {4, 8, 1});
    assert_window(ac_window_from_shape(&SHAPE(10), NULL, &border), {4, 8, 1});
    assert_window(ac_window_from_shape(&SHAPE(2, 5), NULL, &border), {1, 1, 1}, {4, 4, 1});
    assert_int_equal(ac_window_from_shape(&(ac_shape){0}, NULL, &border).rank, 0);
}

static void a_window_over_a_region_starts_at_its_anchor(void **state)
{
    (void)state;
    const ac_region region = {AT(1, 2, 3), SHAPE(2, 5, 9)};
    assert_window(ac_window_from_region(&region, NULL, NULL), {1, 3, 1}, {2, 7, 1}, {3, 12, 1});
    assert_window(ac_window_from_region(&region, (ptrdiff_t[]){1, 2, 4}, &(ac_border){1, 1, 1, 1}),
                  {1, 3, 1}, {3, 6, 2}, {4, 11, 4});
}

static void empty_and_scalar_windows_are_valid(void **state)
{
    (void)state;
    const ac_window empty = WINDOW({0, 4, 1}, {3, 3, 2});
    assert_ok(ac_window_validate(&empty, &error));
    assert_int_equal(ac_window_total_steps(&empty), 0);
    assert_ok(ac_window_validate(&(ac_window){0}, &error));
    assert_int_equal(ac_window_total_steps(&(ac_window){0}), 1);
}

static void a_step_below_1_or_an_end_below_the_start_is_an_error(void **state)
{
    (void)state;
    assert_fails(ac_window_validate(&WINDOW({0, 4, 1}, {0, 4, 0}), &error), AC_ERROR_INVALID,
                 "step 0 on axis 1");
    assert_fails(ac_window_validate(&WINDOW({0, 4, -1}), &error), AC_ERROR_INVALID, "step -1");
    assert_fails(ac_window_validate(&WINDOW({5, 4, 1}), &error), AC_ERROR_INVALID,
                 "end 4 below start 5");
    assert_fails(ac_window_validate(&(ac_window){.rank = 9}, &error), AC_ERROR_INVALID, "rank 9");
}

static void steps_are_counted_up_to_the_integer_limit(void **state)
{
    (void)state;
    const ac_window widest =
        WINDOW({0, PTRDIFF_MAX, PTRDIFF_MAX - 1}, {0, PTRDIFF_MAX, PTRDIFF_MAX});
    assert_ok(ac_window_validate(&widest, &error));
    assert_int_equal(ac_window_total_steps(&widest), 2);
    assert_fails(ac_window_validate(&WINDOW({-1, PTRDIFF_MAX, 9}), &error), AC_ERROR_OVERFLOW,
                 "axis 0");
    assert_fails(ac_window_validate(&WINDOW({0, PTRDIFF_MAX, 1}, {0, 2, 1}, {0, 0, 1}), &error),
                 AC_ERROR_OVERFLOW, "axis 1");
}

static void splitting_makes_the_first_parts_longer(void **state)
{
    (void)state;
    const ptrdiff_t cuts[] = {0, 6, 12, 16, 20};
    const ptrdiff_t few_cuts[] = {0, 1, 2, 2, 2};
    for (int i = 0; i < 4; i++) {
        assert_window(ac_window_split(&WINDOW({1, 3, 1}, {0, 20, 2}), 1, i, 4), {1, 3, 1},
                      {cuts[i], cuts[i + 1], 2});
        assert_window(ac_window_split(&WINDOW({0, 2, 1}), 0, i, 4),
                      {few_cuts[i], few_cuts[i + 1], 1});
    }
}

static void the_parts_of_a_split_hold_every_step_once(void **state)
{
    (void)state;
    const ac_window windows[] = {WINDOW({-7, 22, 3}), WINDOW({4, 4, 2}),
                                 WINDOW({1, PTRDIFF_MAX, PTRDIFF_MAX / 3 + 5})};
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        for (ptrdiff_t count = 1; count <= 12; count++) {
            ptrdiff_t position = windows[i].ranges[0].start;
            ptrdiff_t steps = 0;
            for (ptrdiff_t index = 0; index < count; index++) {
                const ac_window part = ac_window_split(&windows[i], 0, index, count);
                assert_ok(ac_window_validate(&part, &error));
                assert_int_equal(part.ranges[0].start, position);
                position = part.ranges[0].end;
                steps += ac_window_total_steps(&part);
            }
            assert_int_equal(position, windows[i].ranges[0].end);
            assert_int_equal(steps, ac_window_total_steps(&windows[i]));
        }
}

static void collapsing_merges_axes_in_the_window_and_in_each_tensor(void **state)
{
    (void)state;
    ac_tensor_info infos[] = {dense_info(AC_TYPE_F32, SHAPE(5, 4, 3, 8)),
                              dense_info(AC_TYPE_U8, SHAPE(5, 4, 3, 8))};
    ac_window window = ac_window_from_shape(&infos[0].shape, (ptrdiff_t[]){1, 1, 1, 4}, NULL);
    assert_true(ac_window_collapse(&window, 0, 2, infos, 2));
    assert_window(window, {0, 60, 1}, {0, 8, 4});
    assert_values(infos[0].shape.extents, infos[0].shape.rank, 60, 8);
    assert_values(infos[0].strides, 2, 32, 4);
    assert_values(infos[1].strides, infos[1].shape.rank, 8, 1);
}

static void collapsing_sees_past_single_axes_and_serves_reversed_and_broadcast_ones(void **state)
{
    (void)state;
    ac_tensor_info infos[] = {
        {.shape = SHAPE(2, 3, 1, 4, 1),
         .strides = {99, -4, PTRDIFF_MIN, -1, 7},
         .type = AC_TYPE_U8},
        {.shape = SHAPE(2, 3, 1, 4, 1), .strides = {1}, .type = AC_TYPE_U8},
    };
    ac_window window = ac_window_from_shape(&infos[0].shape, (ptrdiff_t[]){1, 1, 5, 1, 1}, NULL);
    assert_true(ac_window_collapse(&window, 1, 4, infos, 2));
    assert_window(window, {0, 2, 1}, {0, 12, 1});
    assert_values(infos[0].strides, infos[0].shape.rank, 99, -1);
    assert_values(infos[1].strides, infos[1].shape.rank, 1, 0);
}

static void an_empty_or_single_element_tensor_collapses(void **state)
{
    (void)state;
    for (ptrdiff_t extent = 0; extent <= 1; extent++) {
        ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(extent, 1));
        ac_window window = ac_window_from_shape(&info.shape, NULL, NULL);
        assert_true(ac_window_collapse(&window, 0, 1, &info, 1));
        assert_window(window, {0, extent, 1});
    }
}

static void a_partial_or_padded_axis_does_not_collapse_and_nothing_changes(void **state)
{
    (void)state;
    size_t bytes;
    ac_tensor_info infos[] = {dense_info(AC_TYPE_F32, SHAPE(2, 3, 5)), padded_example(&bytes).info};
    const ac_window partial[] = {WINDOW({0, 2, 1}, {1, 3, 1}, {0, 5, 1}),
                                 WINDOW({0, 2, 1}, {0, 3, 1}, {0, 4, 1}),
                                 WINDOW({0, 2, 1}, {0, 3, 1}, {0, 5, 2}),
                                 WINDOW({0, 2, 1}, {0, 3, 1}, {0, 5, 1}, {0, 1, 1})};
    for (size_t i = 0; i < COUNT_OF(partial); i++) {
        ac_window window = partial[i];
        assert_false(ac_window_collapse(&window, 1, 2, infos, 1));
        assert_true(same(window, partial[i]));
    }
    ac_window whole = ac_window_from_shape(&infos[0].shape, NULL, NULL);
    assert_false(ac_window_collapse(&whole, 1, 2, infos, 2));
    assert_window(whole, {0, 2, 1}, {0, 3, 1}, {0, 5, 1});
    assert_values(infos[0].strides, infos[0].shape.rank, 60, 20, 4);
}

static void shifting_moves_both_ends_and_adjusting_moves_each(void **state)
{
    (void)state;
    ac_window window = WINDOW({0, 1, 1}, {2, 10, 4});
    ac_window_shift(&window, 1, 3);
    assert_window(window, {0, 1, 1}, {5, 13, 4});
    ac_window_adjust(&window, 1, -6, 0);
    assert_window(window, {0, 1, 1}, {-1, 13, 4});
    ac_window_adjust(&window, 1, 0, -20);
    assert_window(window, {0, 1, 1}, {-1, -1, 4});
}

static ac_window scaled(ac_window window, ptrdiff_t numerator, ptrdiff_t denominator)
{
    ac_window_scale(&window, 0, numerator, denominator);
    return window;
}

static void scaling_rounds_the_start_down_the_end_up_and_the_step_to_at_least_1(void **state)
{
    (void)state;
    assert_window(scaled(WINDOW({2, 10, 4}), 1, 2), {1, 5, 2});
    assert_window(scaled(WINDOW({3, 9, 1}), 1, 2), {1, 5, 1});
    assert_window(scaled(WINDOW({-7, -3, 3}), 1, 2), {-4, -1, 1});
    assert_window(scaled(WINDOW({1, 3, 1}), 5, 2), {2, 8, 2});
    assert_window(scaled(WINDOW({3, 3, 1}), 1, 2), {1, 1, 1});
}

static void scaling_is_exact_where_the_product_would_overflow(void **state)
{
    (void)state;
    const ptrdiff_t top = PTRDIFF_MAX;
    assert_window(scaled(WINDOW({top - 1, top, top}), top - 1, top), {top - 2, top - 1, top - 1});
    assert_window(scaled(WINDOW({PTRDIFF_MIN, -1, 1}), top, top), {PTRDIFF_MIN, -1, 1});
}

static void slices_slide_over_the_outer_axes_with_the_last_fastest(void **state)
{
    (void)state;
    const ac_window window = WINDOW({1, 3, 1}, {0, 4, 1}, {0, 3, 1}, {0, 8, 4});
    ac_window slice = ac_window_first_slice(&window, 2);
    for (ptrdiff_t i = 0; i < 8; i++) {
        assert_window(slice, {1 + i / 4, 2 + i / 4, 1}, {i % 4, i % 4 + 1, 1}, {0, 3, 1},
                      {0, 8, 4});
        assert_int_equal(ac_window_next_slice(&window, 2, &slice), i < 7);
    }
}

static void the_last_slice_may_be_partial(void **state)
{
    (void)state;
    const ac_window window = WINDOW({2, PTRDIFF_MAX, PTRDIFF_MAX - 3});
    ac_window slice = ac_window_first_slice(&window, 0);
    assert_window(slice, {2, PTRDIFF_MAX - 1, PTRDIFF_MAX - 3});
    assert_true(ac_window_next_slice(&window, 0, &slice));
    assert_window(slice, {PTRDIFF_MAX - 1, PTRDIFF_MAX, PTRDIFF_MAX - 3});
    assert_false(ac_window_next_slice(&window, 0, &slice));
}

static void a_window_of_few_axes_or_no_steps_is_its_own_only_slice(void **state)
{
    (void)state;
    const ac_window windows[] = {WINDOW({0, 3, 1}, {1, 5, 2}), WINDOW({1, 5, 2}),
                                 WINDOW({2, 2, 1}, {0, 3, 1}, {0, 3, 1})};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        ac_window slice = ac_window_first_slice(&windows[i], 2);
        assert_true(same(slice, windows[i]));
        assert_false(ac_window_next_slice(&windows[i], 2, &slice));
    }
}

int run_window_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_covers_a_shape_and_its_last_step_may_be_partial),
        cmocka_unit_test(a_border_is_left_out_of_the_last_two_axes),
        cmocka_unit_test(a_window_over_a_region_starts_at_its_anchor),
        cmocka_unit_test(empty_and_scalar_windows_are_valid),
        cmocka_unit_test(a_step_below_1_or_an_end_below_the_start_is_an_error),
        cmocka_unit_test(steps_are_counted_up_to_the_integer_limit),
        cmocka_unit_test(splitting_makes_the_first_parts_longer),
        cmocka_unit_test(the_parts_of_a_split_hold_every_step_once),
        cmocka_unit_test(collapsing_merges_axes_in_the_window_and_in_each_tensor),
        cmocka_unit_test(collapsing_sees_past_single_axes_and_serves_reversed_and_broadcast_ones),
        cmocka_unit_test(an_empty_or_single_element_tensor_collapses),
        cmocka_unit_test(a_partial_or_padded_axis_does_not_collapse_and_nothing_changes),
        cmocka_unit_test(shifting_moves_both_ends_and_adjusting_moves_each),
        cmocka_unit_test(scaling_rounds_the_start_down_the_end_up_and_the_step_to_at_least_1),
        cmocka_unit_test(scaling_is_exact_where_the_product_would_overflow),
        cmocka_unit_test(slices_slide_over_the_outer_axes_with_the_last_fastest),
        cmocka_unit_test(the_last_slice_may_be_partial),
        cmocka_unit_test(a_window_of_few_axes_or_no_steps_is_its_own_only_slice),
    };
    return cmocka_run_group_tests_name("window", tests, NULL, NULL);
}
