#include "core/suites.h"

static char memory[616];

/* On the padded example, at element [0,1,1]: 48 bytes in. */
static ac_iterator example_iterator(void)
{
    size_t bytes;
    const ac_view view = padded_example(&bytes);
    return ac_iterator_make(&view.info, memory + view.offset,
                            &WINDOW({0, 2, 1}, {1, 3, 1}, {1, 5, 2}));
}

static void an_iterator_is_empty_by_default(void **state)
{
    (void)state;
    ac_iterator iterator = {0};
    ac_iterator_increment(&iterator, 0);
    assert_null(ac_iterator_ptr(&iterator));
    assert_int_equal(ac_iterator_offset(&iterator), 0);
}

static void an_iterator_starts_where_its_window_does(void **state)
{
    (void)state;
    const ac_iterator iterator = example_iterator();
    assert_int_equal(ac_iterator_offset(&iterator), 48);
    assert_ptr_equal(ac_iterator_ptr(&iterator), memory + 60 + 48);
}

static void incrementing_an_axis_rewinds_those_inside_it(void **state)
{
    (void)state;
    ac_iterator iterator = example_iterator();
    const int axes[] = {2, 1, 2, 0, 2, 1, 2};
    ptrdiff_t offsets[COUNT_OF(axes)];
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        ac_iterator_increment(&iterator, axes[i]);
        offsets[i] = ac_iterator_offset(&iterator);
    }
    assert_values(offsets, COUNT_OF(offsets), 56, 92, 100, 356, 364, 400, 408);
}

static void resetting_an_axis_rewinds_it_and_those_inside_it(void **state)
{
    (void)state;
    const ptrdiff_t expected[] = {48, 356, 400};
    for (int reset = 0; reset < 3; reset++) {
        ac_iterator iterator = example_iterator();
        for (int axis = 0; axis < 3; axis++)
            ac_iterator_increment(&iterator, axis);
        ac_iterator_reset(&iterator, reset);
        assert_int_equal(ac_iterator_offset(&iterator), expected[reset]);
    }
}

static void offsets_are_negative_before_the_first_element(void **state)
{
    (void)state;
    ac_iterator iterator = ac_iterator_from_strides((ptrdiff_t[]){-10, 2}, memory + 100,
                                                    &WINDOW({0, 3, 2}, {-1, 4, 1}));
    assert_true(ac_iterator_offset(&iterator) == -2);
    ac_iterator_increment(&iterator, 0);
    assert_true(ac_iterator_offset(&iterator) == -22);
    assert_ptr_equal(ac_iterator_ptr(&iterator), memory + 78);
}

static void the_innermost_of_eight_axes_can_be_incremented(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_I16, SHAPE(2, 2, 2, 2, 2, 2, 2, 2));
    const ac_window window = ac_window_from_shape(&info.shape, NULL, NULL);
    ac_iterator iterator = ac_iterator_make(&info, memory, &window);
    for (int axis = 0; axis < AC_MAX_RANK; axis++)
        ac_iterator_increment(&iterator, axis);
    assert_int_equal(ac_iterator_offset(&iterator), 510);
}

int run_iterator_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_iterator_is_empty_by_default),
        cmocka_unit_test(an_iterator_starts_where_its_window_does),
        cmocka_unit_test(incrementing_an_axis_rewinds_those_inside_it),
        cmocka_unit_test(resetting_an_axis_rewinds_it_and_those_inside_it),
        cmocka_unit_test(offsets_are_negative_before_the_first_element),
        cmocka_unit_test(the_innermost_of_eight_axes_can_be_incremented),
    };
    return cmocka_run_group_tests_name("iterator", tests, NULL, NULL);
}
