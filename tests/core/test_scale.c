#include "core/suites.h"

typedef struct span {
    ptrdiff_t anchor, size;
} span;

enum { DEFINED, NEAREST_CENTER, NEAREST_TOP_LEFT, BILINEAR_CENTER, BILINEAR_TOP_LEFT, RULES };

/* Which rule each descriptor falls under. */
static int rule_of(const ac_scale_desc *desc)
{
    if (!desc->border_undefined || desc->interpolation == AC_INTERPOLATION_AREA)
        return DEFINED;
    return (desc->interpolation == AC_INTERPOLATION_NEAREST ? NEAREST_CENTER : BILINEAR_CENTER) +
           (desc->sampling == AC_SAMPLING_TOP_LEFT);
}

/* Scales the width of an image under all twelve descriptors. */
static void check_width(span valid, ptrdiff_t from, ptrdiff_t to, const span expected[RULES])
{
    const ac_tensor_info info = {
        .shape = SHAPE(1, 1, 1, from),
        .type = AC_TYPE_U8,
        .layout = AC_LAYOUT_NCHW,
        .valid_region = {AT(0, 0, 0, valid.anchor), SHAPE(1, 1, 1, valid.size)}};
    for (int i = 0; i < 12; i++) {
        const ac_scale_desc desc = {.interpolation = (ac_interpolation)(i % 3),
                                    .sampling = (ac_sampling)(i / 3 % 2),
                                    .border_undefined = i >= 6};
        ac_region region;
        assert_ok(ac_scale_valid_region(&info, &SHAPE(1, 1, 1, to), &desc, &region, &error));
        assert_int_equal(region.anchor.at[3], expected[rule_of(&desc)].anchor);
        assert_int_equal(region.shape.extents[3], expected[rule_of(&desc)].size);
    }
}

static void each_interpolation_and_sampling_has_its_region(void **state)
{
    (void)state;
    check_width((span){0, 10}, 10, 20, (span[]){{0, 20}, {0, 20}, {0, 20}, {1, 18}, {0, 19}});
    check_width((span){2, 5}, 10, 25, (span[]){{5, 13}, {5, 12}, {5, 13}, {6, 10}, {5, 11}});
    check_width((span){2, 5}, 10, 4, (span[]){{0, 3}, {1, 2}, {1, 2}, {1, 2}, {1, 2}});
    check_width((span){4, 1}, 10, 40, (span[]){{16, 4}, {16, 4}, {16, 4}, {18, 0}, {16, 1}});
}

static void the_region_is_exact_where_floating_point_is_not(void **state)
{
    (void)state;
    check_width((span){0, 13}, 26, 14, (span[]){{0, 7}, {0, 7}, {0, 7}, {0, 7}, {0, 7}});
    check_width((span){0, 7}, 14, 58, (span[]){{0, 29}, {0, 29}, {0, 29}, {2, 25}, {0, 25}});
}

static void the_largest_extents_do_not_overflow(void **state)
{
    (void)state;
    const ptrdiff_t top = PTRDIFF_MAX;
    const span same = {top - 9, 9};
    check_width(same, top, top, (span[]){same, same, same, same, same});
    check_width((span){0, 1}, 1, top, (span[]){{0, top}, {0, top}, {0, top}, {top / 2, 1}, {0, 1}});
    check_width((span){1, top - 1}, top, 1, (span[]){{0, 1}, {0, 1}, {1, 0}, {0, 1}, {1, 0}});
}

static void nothing_valid_comes_from_or_goes_into_an_empty_image(void **state)
{
    (void)state;
    const span none[RULES] = {{0, 0}};
    check_width((span){0, 0}, 0, 5, none);
    check_width((span){1, 3}, 5, 0, none);
}

static ptrdiff_t floor_of(ptrdiff_t numerator, ptrdiff_t denominator)
{
    return (numerator - (ptrdiff_t)ac_wrap_around(numerator, denominator)) / denominator;
}

static ptrdiff_t ceil_of(ptrdiff_t numerator, ptrdiff_t denominator)
{
    return -floor_of(-numerator, denominator);
}

/* The formulas of scale.h over the common denominator 2 * from, with p in halves. */
static span by_formula(int rule, ptrdiff_t a, ptrdiff_t b, ptrdiff_t from, ptrdiff_t to)
{
    const ptrdiff_t p = rule == NEAREST_CENTER || rule == BILINEAR_CENTER;
    ptrdiff_t start = ceil_of(2 * a * to - p * from, 2 * from);
    ptrdiff_t end = ceil_of(2 * b * to - p * from, 2 * from);
    if (rule == DEFINED)
        start = a * to / from;
    if (rule >= BILINEAR_CENTER) {
        start = ceil_of((2 * a + p) * to - p * from, 2 * from);
        end = floor_of((2 * b - 2 + p) * to - p * from, 2 * from) + 1;
    }
    start = start < to ? start : to;
    end = end < to ? end : to;
    return (span){start, a == b ? 0 : end - start};
}

static void every_small_case_follows_the_formulas(void **state)
{
    (void)state;
    for (ptrdiff_t from = 1; from <= 6; from++)
        for (ptrdiff_t to = 1; to <= 13; to++)
            for (ptrdiff_t a = 0; a <= from; a++)
                for (ptrdiff_t b = a; b <= from; b++) {
                    span expected[RULES];
                    for (int rule = 0; rule < RULES; rule++)
                        expected[rule] = by_formula(rule, a, b, from, to);
                    check_width((span){a, b - a}, from, to, expected);
                }
}

static void the_layout_finds_height_and_width_and_the_other_axes_keep_their_range(void **state)
{
    (void)state;
    ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(2, 3, 10, 10, 4));
    info.layout = AC_LAYOUT_NDHWC;
    info.valid_region = (ac_region){AT(1, 1, 2, 4, 1), SHAPE(1, 1, 5, 1, 2)};
    ac_region region;
    assert_ok(ac_scale_valid_region(&info, &SHAPE(2, 3, 25, 40, 4), &(ac_scale_desc){0}, &region,
                                    &error));
    assert_values(region.anchor.at, region.anchor.rank, 1, 1, 5, 16, 1);
    assert_values(region.shape.extents, region.shape.rank, 1, 1, 13, 4, 2);

    const ac_shape deeper = SHAPE(2, 6, 25, 40, 4);
    assert_fails(ac_scale_valid_region(&info, &deeper, &(ac_scale_desc){0}, &region, &error),
                 AC_ERROR_UNSUPPORTED, "axis 1|from extent 3 to 6");
    info.valid_region = (ac_region){0};
    assert_ok(ac_scale_valid_region(&info, &deeper, &(ac_scale_desc){0}, &region, &error));
    assert_true(ac_shape_equal(&region.shape, &deeper));
}

static ac_status scale(const ac_tensor_info *info, ac_shape shape, ac_scale_desc desc,
                       ac_error *error)
{
    ac_region region;
    return ac_scale_valid_region(info, &shape, &desc, &region, error);
}

static void an_image_or_a_descriptor_that_makes_no_sense_is_refused(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(1, 4, 4, 3);
    const ac_scale_desc plain = {0};
    ac_tensor_info info = dense_info(AC_TYPE_F32, shape);
    assert_fails(scale(&info, shape, plain, &error), AC_ERROR_INVALID, "AC_LAYOUT_NONE");
    info.layout = AC_LAYOUT_NCDHW;
    assert_fails(scale(&info, shape, plain, &error), AC_ERROR_INVALID, "5 axes");
    info.layout = AC_LAYOUT_NHWC;
    assert_fails(scale(&info, SHAPE(4, 4), plain, &error), AC_ERROR_INVALID, "output rank 2");
    assert_fails(scale(&info, shape, (ac_scale_desc){.interpolation = (ac_interpolation)4}, &error),
                 AC_ERROR_INVALID, "interpolation 4");
    assert_fails(
        scale(&info, shape, (ac_scale_desc){.interpolation = AC_INTERPOLATION_CUBIC}, &error),
        AC_ERROR_UNSUPPORTED, "cubic");
    assert_fails(scale(&info, shape, (ac_scale_desc){.sampling = (ac_sampling)2}, &error),
                 AC_ERROR_INVALID, "sampling 2");
    info.valid_region = (ac_region){AT(0, 0, 2, 0), SHAPE(1, 4, 3, 3)};
    assert_fails(scale(&info, shape, plain, &error), AC_ERROR_INVALID, "2+3 on axis 2");
}

int run_scale_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_and_sampling_has_its_region),
        cmocka_unit_test(the_region_is_exact_where_floating_point_is_not),
        cmocka_unit_test(the_largest_extents_do_not_overflow),
        cmocka_unit_test(nothing_valid_comes_from_or_goes_into_an_empty_image),
        cmocka_unit_test(every_small_case_follows_the_formulas),
        cmocka_unit_test(the_layout_finds_height_and_width_and_the_other_axes_keep_their_range),
        cmocka_unit_test(an_image_or_a_descriptor_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests_name("scale", tests, NULL, NULL);
}
