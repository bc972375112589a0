#include "core/suites.h"

static void a_shape_is_filled_from_64_bit_extents_or_left_alone(void **state)
{
    (void)state;
    const int64_t extents[AC_MAX_RANK + 1] = {2, -1, INT64_MAX};
    ac_shape shape;
    assert_ok(ac_shape_from_int64(NULL, 0, &shape, &error));
    assert_int_equal(shape.rank, 0);
    assert_ok(ac_shape_from_int64(extents, 2, &shape, &error));
    assert_fails(ac_shape_from_int64(extents, 9, &shape, &error), AC_ERROR_UNSUPPORTED, "rank 9");
    assert_fails(ac_shape_from_int64(NULL, 1, &shape, &error), AC_ERROR_INVALID, "extents");
    assert_fails(ac_shape_from_int64(extents, 1, NULL, &error), AC_ERROR_INVALID, "shape");
    if (PTRDIFF_MAX < INT64_MAX)
        assert_fails(ac_shape_from_int64(extents, 3, &shape, &error), AC_ERROR_OVERFLOW, "axis 2");
    assert_values(shape.extents, shape.rank, 2, -1);
}

static void elements_are_the_product_of_the_extents(void **state)
{
    (void)state;
    assert_int_equal(ac_shape_elements(&SHAPE(2, 3, 4)), 24);
    assert_int_equal(ac_shape_elements(&(ac_shape){0, {7}}), 1);
    assert_int_equal(ac_shape_elements(&SHAPE(2, 0, 4)), 0);
    assert_int_equal(ac_shape_elements(&SHAPE(PTRDIFF_MAX, 1)), PTRDIFF_MAX);
}

static void an_unsound_shape_has_no_element_count(void **state)
{
    (void)state;
    assert_true(ac_shape_elements(&(ac_shape){.rank = -1}) == -1);
    assert_true(ac_shape_elements(&(ac_shape){.rank = AC_MAX_RANK + 1}) == -1);
    assert_true(ac_shape_elements(&SHAPE(-2, -3)) == -1);
    assert_true(ac_shape_elements(&SHAPE(PTRDIFF_MAX, 2)) == -1);
    assert_true(ac_shape_elements(&SHAPE(0, PTRDIFF_MAX, 2)) == -1);
}

static void equality_counts_the_rank_and_ignores_what_lies_past_it(void **state)
{
    (void)state;
    assert_true(ac_shape_equal(&(ac_shape){1, {2, 3}}, &(ac_shape){1, {2, 4}}));
    assert_false(ac_shape_equal(&SHAPE(2, 3), &SHAPE(2, 4)));
    assert_false(ac_shape_equal(&SHAPE(2, 1), &SHAPE(2)));
}

static void permuting_takes_each_entry_from_the_place_that_the_order_names(void **state)
{
    (void)state;
    const ac_shape shape = ac_permute_shape(&SHAPE(2, 3, 4), &AXES(2, 0, 1));
    assert_values(shape.extents, shape.rank, 4, 2, 3);
    const ac_coordinates at = ac_permute_coordinates(&AT(5, 6, 7), &AXES(2, 0, 1));
    assert_values(at.at, at.rank, 7, 5, 6);
    ptrdiff_t strides[] = {48, -16, 4};
    ac_permute_strides(strides, 3, &AXES(2, 0, 1), strides);
    assert_values(strides, 3, 4, 48, -16);
}

static void past_the_rank_a_shape_reads_as_1_and_the_others_as_0(void **state)
{
    (void)state;
    const ac_shape shape = ac_permute_shape(&(ac_shape){2, {2, 3, 9}}, &AXES(2, 0, 99, 1));
    assert_values(shape.extents, shape.rank, 1, 2, 1, 3);
    const ac_coordinates at =
        ac_permute_coordinates(&(ac_coordinates){2, {5, 6, 9}}, &AXES(2, 0, 1));
    assert_values(at.at, at.rank, 0, 5, 6);
    ptrdiff_t strides[3];
    ac_permute_strides((ptrdiff_t[]){12, 4}, 2, &AXES(2, 0, 1), strides);
    assert_values(strides, 3, 0, 12, 4);
}

static void the_inverse_order_undoes_an_order(void **state)
{
    (void)state;
    const ac_axes inverse = ac_inverse_order(&AXES(0, 3, 1, 2));
    assert_values(inverse.at, inverse.count, 0, 2, 3, 1);
    const ac_shape there = ac_permute_shape(&SHAPE(2, 3, 4, 5), &AXES(0, 3, 1, 2));
    const ac_shape back = ac_permute_shape(&there, &inverse);
    assert_values(back.extents, back.rank, 2, 3, 4, 5);
}

static void an_order_may_count_from_the_end(void **state)
{
    (void)state;
    const ac_shape shape = ac_permute_shape(&SHAPE(2, 3, 4), &AXES(-1, -3, 1));
    assert_values(shape.extents, shape.rank, 4, 2, 3);
    const ac_axes inverse = ac_inverse_order(&AXES(-1, -3, 1));
    assert_values(inverse.at, inverse.count, 1, 2, 0);
}

static void indices_count_in_row_major_order(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(2, 3, 4);
    assert_int_equal(ac_coords2index(&shape, &AT(1, 2, 1)), 21);
    for (ptrdiff_t index = 0; index < 24; index++) {
        const ac_coordinates at = ac_index2coords(&shape, index);
        assert_values(at.at, at.rank, index / 12, index / 4 % 3, index % 4);
        assert_int_equal(ac_coords2index(&shape, &at), index);
    }
}

static void indices_serve_a_scalar_and_the_largest_tensor(void **state)
{
    (void)state;
    const ac_coordinates none = ac_index2coords(&(ac_shape){0}, 0);
    assert_int_equal(none.rank, 0);
    assert_int_equal(ac_coords2index(&(ac_shape){0}, &none), 0);
    const ac_shape large = SHAPE(PTRDIFF_MAX / 2, 2);
    const ac_coordinates last = ac_index2coords(&large, PTRDIFF_MAX - 2);
    assert_values(last.at, last.rank, PTRDIFF_MAX / 2 - 1, 1);
    assert_int_equal(ac_coords2index(&large, &last), PTRDIFF_MAX - 2);
}

static void wrapping_around_is_never_negative(void **state)
{
    (void)state;
    assert_int_equal(ac_wrap_around(-1, 4), 3);
    assert_int_equal(ac_wrap_around(-4, 4), 0);
    assert_int_equal(ac_wrap_around(-5, 4), 3);
    assert_int_equal(ac_wrap_around(9, 4), 1);
}

static void wrapping_around_is_right_at_the_integer_limits(void **state)
{
    (void)state;
    assert_int_equal(ac_wrap_around(INT64_MIN, 1), 0);
    assert_int_equal(ac_wrap_around(INT64_MIN, 3), 1);
    assert_int_equal(ac_wrap_around(INT64_MAX, 4), 3);
    assert_int_equal(ac_wrap_around(INT64_MIN, INT64_MAX), INT64_MAX - 1);
    assert_int_equal(ac_wrap_around(INT64_MAX - 1, INT64_MAX), INT64_MAX - 1);
}

static void converting_negative_axes_wraps_each_and_checks_none(void **state)
{
    (void)state;
    const ac_axes axes = ac_convert_negative_axis(&AXES(-1, 0, -4, 5), 4);
    assert_values(axes.at, axes.count, 3, 0, 0, 1);
    assert_int_equal(ac_convert_negative_axis(&(ac_axes){0}, 0).count, 0);
}

int run_shape_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_is_filled_from_64_bit_extents_or_left_alone),
        cmocka_unit_test(elements_are_the_product_of_the_extents),
        cmocka_unit_test(an_unsound_shape_has_no_element_count),
        cmocka_unit_test(equality_counts_the_rank_and_ignores_what_lies_past_it),
        cmocka_unit_test(permuting_takes_each_entry_from_the_place_that_the_order_names),
        cmocka_unit_test(past_the_rank_a_shape_reads_as_1_and_the_others_as_0),
        cmocka_unit_test(the_inverse_order_undoes_an_order),
        cmocka_unit_test(an_order_may_count_from_the_end),
        cmocka_unit_test(indices_count_in_row_major_order),
        cmocka_unit_test(indices_serve_a_scalar_and_the_largest_tensor),
        cmocka_unit_test(wrapping_around_is_never_negative),
        cmocka_unit_test(wrapping_around_is_right_at_the_integer_limits),
        cmocka_unit_test(converting_negative_axes_wraps_each_and_checks_none),
    };
    return cmocka_run_group_tests_name("shape", tests, NULL, NULL);
}
