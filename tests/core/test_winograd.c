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

static void a_tiling_has_the_padding_and_the_windows_of_whole_tiles(void **state)
{
    (void)state;
    const ac_size_2d kernel = {3, 5};
    const ac_size_2d tile = {4, 2};
    const ac_border padding = {.top = 1, .right = 2, .bottom = 0, .left = 3};
    ac_winograd_tiling t;
    assert_ok(ac_winograd_tile_convolution(&(ac_shape){4, {2, 10, 8, 7}}, AC_LAYOUT_NHWC, &kernel,
                                           &tile, &padding, &t, &error));
    assert_memory_equal(&t.output, (&(ac_size_2d){9, 9}), sizeof t.output);
    assert_memory_equal(&t.tiles, (&(ac_size_2d){3, 5}), sizeof t.tiles);
    assert_memory_equal(&t.patch, (&(ac_size_2d){6, 6}), sizeof t.patch);
    assert_memory_equal(&t.padding, (&(ac_border){1, 3, 3, 3}), sizeof t.padding);
    assert_true(ac_shape_equal(&t.padded, &(ac_shape){4, {2, 14, 14, 7}}));
    const ac_range over_input[] = {{0, 2, 1}, {0, 12, 4}, {0, 10, 2}, {0, 1, 1}};
    const ac_range over_output[] = {{0, 2, 1}, {0, 9, 4}, {0, 9, 2}, {0, 1, 1}};
    assert_memory_equal(t.input_window.ranges, over_input, sizeof over_input);
    assert_memory_equal(t.output_window.ranges, over_output, sizeof over_output);

    assert_ok(ac_winograd_tile_convolution(&(ac_shape){4, {2, 7, 10, 8}}, AC_LAYOUT_NCHW, &kernel,
                                           &tile, NULL, &t, &error));
    assert_true(ac_shape_equal(&t.padded, &(ac_shape){4, {2, 7, 10, 8}}));
    const ac_range planar[] = {{0, 2, 1}, {0, 1, 1}, {0, 8, 4}, {0, 4, 2}};
    assert_memory_equal(t.output_window.ranges, planar, sizeof planar);
}

static void a_tiling_refuses_what_is_no_convolution(void **state)
{
    (void)state;
    static const struct {
        ac_shape input;
        ac_layout layout;
        ac_status status;
        ac_size_2d tile;
        const char *words;
    } cases[] = {
        {{3, {8, 8, 3}}, AC_LAYOUT_NHWC, AC_ERROR_INVALID, {4, 4}, "rank 3"},
        {{4, {1, 8, 8, 3}}, AC_LAYOUT_NONE, AC_ERROR_INVALID, {4, 4}, "not NCHW or NHWC"},
        {{4, {1, 8, 2, 3}}, AC_LAYOUT_NHWC, AC_ERROR_INVALID, {4, 4}, "does not fit"},
        {{4, {1, 8, 8, 3}}, AC_LAYOUT_NHWC, AC_ERROR_OVERFLOW, {4, PTRDIFF_MAX}, "overflow"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(ac_winograd_tile_convolution(&cases[i].input, cases[i].layout,
                                                  &(ac_size_2d){3, 3}, &cases[i].tile, NULL,
                                                  &(ac_winograd_tiling){.tiles = {0, 0}}, &error),
                     cases[i].status, cases[i].words);
}

int run_winograd_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_the_output_of_the_convolution),
        cmocka_unit_test(padding_is_optional_and_senseless_sizes_are_refused),
        cmocka_unit_test(a_tiling_has_the_padding_and_the_windows_of_whole_tiles),
        cmocka_unit_test(a_tiling_refuses_what_is_no_convolution),
    };
    return cmocka_run_group_tests_name("winograd", tests, NULL, NULL);
}
