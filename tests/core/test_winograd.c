#include "core/suites.h"

static void tiles_cover_the_output_of_the_convolution(void **state)
{
    (void)state;
    static const struct {
        ac_size_2d input, kernel, tile; /* Height, then width. */
        ac_border padding;
        ac_size_2d tiles;
    } cases[] = {
        {{224, 224}, {3, 3}, {4, 4}, {1, 1, 1, 1}, {56, 56}},
        {{7, 10}, {3, 3}, {2, 2}, {0}, {3, 4}},
        {{9, 9}, {5, 5}, {4, 4}, {2, 2, 2, 2}, {3, 3}},
        {{1, 8}, {1, 3}, {1, 4}, {1, 1, 1, 1}, {1, 2}},
        {{1, 2}, {3, 5}, {2, 2}, {2, 4, 2, 4}, {2, 3}}, /* A full convolution, of 3x6 outputs. */
        {{2, 2}, {3, 3}, {2, 2}, {0}, {0, 0}},
        {{1, 1}, {5, 5}, {2, 2}, {0}, {0, 0}},
        {{0, 0}, {3, 3}, {2, 2}, {4, 4, 4, 4}, {0, 0}},
        {{8, 8}, {3, 3}, {2, 2}, {.top = 1, .right = 2, .bottom = 0, .left = 3}, {4, 6}},
        {{PTRDIFF_MAX, PTRDIFF_MAX},
         {1, PTRDIFF_MAX},
         {2, PTRDIFF_MAX},
         {0},
         {PTRDIFF_MAX / 2 + 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ac_size_2d tiles;
        assert_ok(ac_winograd_tiles(&cases[i].input, &cases[i].kernel, &cases[i].tile,
                                    &cases[i].padding, &tiles, &error));
        assert_int_equal(tiles.height, cases[i].tiles.height);
        assert_int_equal(tiles.width, cases[i].tiles.width);
    }
}

static void padding_is_optional_and_senseless_sizes_are_refused(void **state)
{
    (void)state;
    const ac_size_2d three = {3, 3};
    ac_size_2d tiles;
    assert_ok(ac_winograd_tiles(&(ac_size_2d){5, 6}, &three, &three, NULL, &tiles, &error));
    assert_fails(ac_winograd_tiles(&(ac_size_2d){-1, 3}, &three, &three, NULL, &tiles, &error),
                 AC_ERROR_INVALID, "input has height -1");
    assert_fails(ac_winograd_tiles(&three, NULL, &three, NULL, &tiles, &error), AC_ERROR_INVALID,
                 "kernel is NULL");
    assert_fails(ac_winograd_tiles(&three, &three, &(ac_size_2d){2, 0}, NULL, &tiles, &error),
                 AC_ERROR_INVALID, "tile has height 2 and width 0");
    assert_fails(ac_winograd_tiles(&three, &three, &three, &(ac_border){.top = -2}, &tiles, &error),
                 AC_ERROR_INVALID, "-2");
    assert_fails(ac_winograd_tiles(&three, &three, &three, &(ac_border){.left = PTRDIFF_MAX},
                                   &tiles, &error),
                 AC_ERROR_OVERFLOW, "left");
    assert_true(tiles.height == 1 && tiles.width == 2);
}

int run_winograd_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_the_output_of_the_convolution),
        cmocka_unit_test(padding_is_optional_and_senseless_sizes_are_refused),
    };
    return cmocka_run_group_tests_name("winograd", tests, NULL, NULL);
}
