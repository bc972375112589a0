#include "core/suites.h"

static void a_dimension_lies_where_its_letter_does_and_back(void **state)
{
    (void)state;
    static const struct {
        ac_layout layout;
        int rank;
        int axes[5]; /* Of batch, channel, depth, height and width; -1 for none. */
    } cases[] = {
        {AC_LAYOUT_NCHW, 4, {0, 1, -1, 2, 3}},
        {AC_LAYOUT_NHWC, 4, {0, 3, -1, 1, 2}},
        {AC_LAYOUT_NCDHW, 5, {0, 1, 2, 3, 4}},
        {AC_LAYOUT_NDHWC, 5, {0, 4, 1, 2, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (ac_dimension wanted = AC_DIMENSION_BATCH; wanted <= AC_DIMENSION_WIDTH; wanted++) {
            int axis = -1;
            ac_dimension found[2];
            const ac_status status = ac_layout_axis(cases[i].layout, wanted, &axis, NULL);
            assert_int_equal(axis, cases[i].axes[wanted]);
            assert_int_equal(status, axis < 0 ? AC_ERROR_INVALID : AC_OK);
            if (axis < 0)
                continue;
            assert_ok(ac_layout_dimension(cases[i].layout, axis, &found[0], &error));
            assert_ok(
                ac_layout_dimension(cases[i].layout, axis - cases[i].rank, &found[1], &error));
            assert_values(found, 2, wanted, wanted);
        }
}

static void what_a_layout_lacks_is_an_error(void **state)
{
    (void)state;
    int axis;
    ac_dimension dimension;
    assert_fails(ac_layout_axis(AC_LAYOUT_NHWC, AC_DIMENSION_DEPTH, &axis, &error),
                 AC_ERROR_INVALID, "NHWC has no depth");
    assert_fails(ac_layout_axis(AC_LAYOUT_NONE, AC_DIMENSION_WIDTH, &axis, &error),
                 AC_ERROR_INVALID, "AC_LAYOUT_NONE");
    assert_fails(ac_layout_axis((ac_layout)5, AC_DIMENSION_WIDTH, &axis, &error), AC_ERROR_INVALID,
                 "layout 5");
    assert_fails(ac_layout_axis(AC_LAYOUT_NCHW, (ac_dimension)-1, &axis, &error), AC_ERROR_INVALID,
                 "dimension -1");
    assert_fails(ac_layout_axis(AC_LAYOUT_NCHW, AC_DIMENSION_WIDTH, NULL, &error), AC_ERROR_INVALID,
                 "axis is NULL");
    assert_fails(ac_layout_dimension(AC_LAYOUT_NCHW, 4, &dimension, &error), AC_ERROR_INVALID,
                 "axis 4");
    assert_fails(ac_layout_dimension(AC_LAYOUT_NCHW, -5, &dimension, &error), AC_ERROR_INVALID,
                 "axis -5");
    assert_fails(ac_layout_dimension((ac_layout)-1, 0, &dimension, &error), AC_ERROR_INVALID,
                 "layout -1");
}

int run_layout_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dimension_lies_where_its_letter_does_and_back),
        cmocka_unit_test(what_a_layout_lacks_is_an_error),
    };
    return cmocka_run_group_tests_name("layout", tests, NULL, NULL);
}
