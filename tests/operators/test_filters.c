/* The rules of the cubic, area and antialiased resizes and of scales, their edge cases and their
 * errors. */
#include "operators/groups.h"
#include "operators/images.h"
#include "support/assertions.h"
#include "support/random_tensors.h"

#include <float.h>
#include <math.h>

#define LINEAR .interpolation = AC_INTERPOLATION_BILINEAR
#define CUBIC  .interpolation = AC_INTERPOLATION_CUBIC
#define AREA   .interpolation = AC_INTERPOLATION_AREA

/* A resize of a list along its axis: ALONG(LIST(F32, 1, 2), .sizes = {3}, CUBIC). */
#define LIST(type, ...)                                                                            \
    IMAGE(AC_TYPE_##type, SHAPE(COUNT_OF(((double[]){__VA_ARGS__}))), __VA_ARGS__)
#define ALONG(list, ...) resize_call(list, (ac_resize_desc){AXES(0), __VA_ARGS__})

static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_U16, AC_TYPE_F16, AC_TYPE_F32};
static const ac_resize_desc filters[] = {
    {CUBIC}, {AREA}, {LINEAR, .antialias = true}, {CUBIC, .antialias = true}};

static ac_resize_desc filter_to(size_t filter, int64_t rows, int64_t columns)
{
    ac_resize_desc desc = filters[filter];
    desc.axes = AXES(0, 1);
    desc.sizes[0] = rows;
    desc.sizes[1] = columns;
    return desc;
}

static void cubic_has_the_coefficient_of_opencv_or_when_antialiased_of_pillow(void **state)
{
    (void)state;
#define EDGE LIST(F32, 0, 0, 255, 255)
    EXPECT_IMAGE(ALONG(EDGE, {8}, CUBIC), 1e-3, 0, -8.965, -26.895, 57.773);
    EXPECT_IMAGE(ALONG(EDGE, {8}, CUBIC, .antialias = true), 1e-3, 0, -5.584, -17.519, 51.797);
    EXPECT_IMAGE(ALONG(EDGE, {8}, CUBIC, .cubic_a = -0.5F), 1e-3, 0, -5.977, -17.930, 51.797);
    EXPECT_IMAGE(ALONG(EDGE, {8}, CUBIC, .cubic_a = -FLT_MIN), 1e-3, 0, 0, 0, 39.844);
}

static void integers_saturate_where_cubic_overshoots(void **state)
{
    (void)state;
    EXPECT_IMAGE(ALONG(LIST(U8, 0, 0, 255, 255), {8}, CUBIC), 0, 0, 0, 0, 58, 197, 255, 255, 255);
    EXPECT_IMAGE(ALONG(LIST(I8, -128, -128, 127, 127), {8}, CUBIC), 0, -128, -128, -128, -70, 69,
                 127, 127, 127);
    EXPECT_IMAGE(ALONG(LIST(U16, 0, 0, 65535, 65535), {8}, CUBIC), 0, 0, 0, 0, 14848, 50687, 65535);
}

/* The first row undershoots, and the second, which lies between the two, gives that weight. */
static void only_antialiased_integers_are_clamped_after_the_later_axis(void **state)
{
    (void)state;
    for (int antialias = 0; antialias <= 1; antialias++) {
        for (int first = 0; first <= 1; first++) {
            ac_resize_desc desc = {AXES(first, 1 - first), CUBIC, .antialias = antialias};
            desc.sizes[first] = 1;
            desc.sizes[1 - first] = 8;
            image_call call = resize_call(
                IMAGE(AC_TYPE_U8, SHAPE(2, 4), 0, 0, 255, 255, 100, 100, 100, 100), desc);
            test_tensor result = expect_image(&call, NULL, NULL);
            assert_int_equal(tensor_value(&result, 2), antialias ? 50 : 37);
            tensor_free(&result);
            image_free(&call);
        }
    }
}

static void antialiasing_drops_the_taps_beyond_the_edge(void **state)
{
    (void)state;
    EXPECT_IMAGE(ALONG(LIST(F32, 80, 0, 0, 0), {2}, LINEAR, .antialias = true), 1e-3, 34.286, 0);
    EXPECT_IMAGE(ALONG(LIST(U8, 80, 0, 0, 0), {2}, LINEAR, .antialias = true), 0, 34, 0);
}

static void area_takes_the_exact_overlap_on_each_axis_by_itself(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        EXPECT_IMAGE(ALONG(IMAGE(types[t], SHAPE(3), 0, 30, 60), {2}, AREA), 1e-4, 10, 50);
        EXPECT_IMAGE(resize_call(IMAGE(types[t], SHAPE(2, 3), 0, 30, 60, 20, 50, 80),
                                 (ac_resize_desc){AXES(0, 1), {3, 2}, AREA}),
                     1e-4, 10, 50, 20, 60, 30, 70);
    }
}

static void a_scale_gives_the_size_rounded_down_and_the_grid_follows_the_scale(void **state)
{
    (void)state;
#define RAMP LIST(F32, 0, 10, 20)
    ac_tensor_info info;
    const ac_resize_desc desc = {AXES(1, 0), .scales = {0.6F, 2.5F}};
    assert_ok(ac_resize_infer(&UNREAD(AC_TYPE_U8, 3, 4).info, &desc, &info, &error));
    assert_values(info.shape.extents, info.shape.rank, 7, 2);
    /* The size stays 3, and yet none of these copies. */
    EXPECT_IMAGE(ALONG(RAMP, LINEAR, .scales = {1.25F}), 1e-4, 0, 7, 15);
    EXPECT_IMAGE(ALONG(RAMP, LINEAR, .grid = AC_GRID_ASYMMETRIC, .scales = {1.25F}), 1e-4, 0, 8,
                 16);
    EXPECT_IMAGE(ALONG(RAMP, LINEAR, .grid = AC_GRID_ALIGN_CORNERS, .scales = {1.25F}), 1e-3, 0,
                 7.273, 14.545);
    EXPECT_IMAGE(ALONG(RAMP, .grid = AC_GRID_ASYMMETRIC, .scales = {1.25F}), 0, 0, 0, 10);
    EXPECT_IMAGE(ALONG(RAMP, AREA, .scales = {1.25F}), 1e-4, 0, 7.5, 15);
    check_image(ALONG(RAMP, CUBIC, .scales = {0.25F})); /* It is empty. */
}

static void the_least_and_the_greatest_scale_give_their_sizes(void **state)
{
    (void)state;
    const ac_tensor_info input = STRIDED(AC_TYPE_U8, SHAPE(1, 1 << 30), 0, 0);
    ac_tensor_info info;
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        ac_resize_desc desc = filter_to(f, 0, 0);
        desc.scales[0] = 0x1p30F;
        desc.scales[1] = 0x1p-30F;
        assert_ok(ac_resize_infer(&input, &desc, &info, &error));
        assert_values(info.shape.extents, info.shape.rank, 1 << 30, 1);
    }
}

static void u16_blends_across_its_whole_range(void **state)
{
    (void)state;
    EXPECT_IMAGE(ALONG(LIST(U16, 0, 65535, 1), {5}, LINEAR, .grid = AC_GRID_ALIGN_CORNERS), 0.5, 0,
                 32767.5, 65535, 32768, 1);
    for (size_t f = 0; f < COUNT_OF(filters); f++)
        check_image(resize_call(IMAGE(AC_TYPE_U16, SHAPE(5, 7), 0, 65535), filter_to(f, 11, 23)));
}

static void expect_constant(ac_type type, double value)
{
    static const int64_t sizes[][2] = {{2, 3}, {7, 13}, {1, 19}};
    for (size_t i = 0; i < COUNT_OF(filters) * COUNT_OF(sizes); i++) {
        const int64_t *size = sizes[i / COUNT_OF(filters)];
        image_call call = resize_call(IMAGE(type, SHAPE(5, 11, i % 3 + 1), value),
                                      filter_to(i % COUNT_OF(filters), size[0], size[1]));
        test_tensor result = image_result(&call);
        FOR_EACH_ELEMENT (cursor, &result)
            if (element_load(type, cursor.element) != tensor_value(call.inputs, 0))
                fail_msg("filter %zu made %a of %a", i % COUNT_OF(filters),
                         element_load(type, cursor.element), tensor_value(call.inputs, 0));
        tensor_free(&result);
        image_free(&call);
    }
}

static void a_constant_image_stays_constant(void **state)
{
    (void)state;
    static const double reals[] = {0.1, -1.0 / 3, 65504, 0x1p-24, FLT_MAX, -FLT_MAX, 1e-30};
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        expect_constant(AC_TYPE_F32, reals[i]);
        expect_constant(AC_TYPE_F16, fmin(fmax(reals[i], -65504), 65504));
    }
    for (int level = 0; level <= 255; level += 85) {
        expect_constant(AC_TYPE_U8, level);
        expect_constant(AC_TYPE_I8, level - 128);
        expect_constant(AC_TYPE_U16, level * 257);
    }
}

static void the_largest_floats_overflow_only_by_a_cubics_overshoot(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        const double most =
            filters[f].interpolation == AC_INTERPOLATION_CUBIC ? FLT_MAX / 2 : FLT_MAX;
        for (int64_t size = 2; size <= 9; size += 7) {
            check_image(resize_call(IMAGE(AC_TYPE_F32, SHAPE(5, 5), most, -most),
                                    filter_to(f, size, size + 1)));
            check_image(resize_call(IMAGE(AC_TYPE_F16, SHAPE(5, 5), 65504, 65504, -65504),
                                    filter_to(f, size, size + 1)));
        }
    }
}

static void a_nan_reaches_only_the_outputs_that_give_it_weight(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_F16; type <= AC_TYPE_F32; type += AC_TYPE_F32 - AC_TYPE_F16) {
        EXPECT_IMAGE(ALONG(IMAGE(type, SHAPE(6), 1, 3, NAN, 5, 6, 8), {3}, AREA), 0, 2, NAN, 7);
        EXPECT_IMAGE(ALONG(IMAGE(type, SHAPE(4), 1, 3, INFINITY, 5), {2}, AREA), 0, 2, INFINITY);
        EXPECT_IMAGE(
            ALONG(IMAGE(type, SHAPE(4), NAN, 2, 2, 2), {7}, CUBIC, .grid = AC_GRID_ALIGN_CORNERS),
            0, NAN, NAN, 2, NAN, 2, 2, 2);
        EXPECT_IMAGE(
            ALONG(IMAGE(type, SHAPE(6), 2, NAN, 2, 2, 2, 2), {2}, LINEAR, .antialias = true), 0,
            NAN, 2);
    }
}

/* One pass takes taps of no weight that the other does not, and the strides choose the pass. */
static void no_stride_changes_a_bit_beside_a_nan(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        const test_tensor by_columns = image_input(STRIDED(AC_TYPE_F32, SHAPE(30, 30), 4, 120));
        fill_random_values(&(test_random){f}, &by_columns);
        for (ptrdiff_t i = 0; i < 900; i += 217)
            element_store(AC_TYPE_F32, tensor_element(&by_columns, i), NAN);
        check_image(resize_call(by_columns, filter_to(f, 14, 17)));
    }
}

static void equal_sizes_copy_every_bit(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        image_call call = resize_call(NOISE(AC_TYPE_F32, SHAPE(20, 30)), filter_to(f, 20, 30));
        fill_random_bits(&(test_random){f}, call.inputs);
        test_tensor result = image_result(&call);
        assert_true(tensors_match(&result, call.inputs));
        tensor_free(&result);
        image_free(&call);
    }
}

/* Every filter, with the types in turn. */
static void check_filters(ac_shape shape, int64_t rows, int64_t columns)
{
    static size_t turn;
    for (size_t f = 0; f < COUNT_OF(filters); f++)
        check_image(resize_call(NOISE(types[turn++ % COUNT_OF(types)], shape),
                                filter_to(f, rows, columns)));
}

static void extents_of_1_and_short_rows_stay_between_guard_pages(void **state)
{
    (void)state;
    static const ptrdiff_t extents[] = {1, 2, 5, 18};
    for (ptrdiff_t channels = 1; channels <= 5; channels++)
        for (size_t i = 0; i < 16; i++)
            check_filters(SHAPE(extents[i % 2], extents[i % 4], channels), extents[i / 2 % 3],
                          extents[i / 4]);
}

static void ratios_of_a_thousand_and_beyond_stay_between_guard_pages(void **state)
{
    (void)state;
    check_filters(SHAPE(2, 2001, 3), 1, 2);
    check_filters(SHAPE(2001, 2, 1), 2, 3);
    check_filters(SHAPE(2, 2, 1), 1, 2001);
    check_filters(SHAPE(2, 1, 3), 2001, 1);
    check_filters(SHAPE(1001, 2, 1), 1, 2);
    check_filters(SHAPE(1, 9001, 1), 2, 1);
}

/* A strip of 64 columns needs more scratch than the widest that fits. */
static void a_strip_that_is_narrowed_still_fits_its_scratch(void **state)
{
    (void)state;
    const test_tensor input = image_input(STRIDED(AC_TYPE_F32, SHAPE(5, 258, 3), 12384, 48, 4));
    fill_random_values(&(test_random){1}, &input);
    image_call call = resize_call(input, filter_to(0, 4, 105));
    test_tensor result =
        expect_image(&call, &STRIDED(AC_TYPE_F32, SHAPE(4, 105, 3), 7576, 72, 24), NULL);
    tensor_free(&result);
    image_free(&call);
}

/* Terms of one sign and one size round the same way, so that a plain f32 sum would drift. */
static void long_sums_do_not_drift(void **state)
{
    (void)state;
    for (size_t f = 1; f < COUNT_OF(filters); f++) {
        for (int is_tall = 0; is_tall <= 1; is_tall++) {
            const ac_type type = f == 2 ? AC_TYPE_U16 : AC_TYPE_F32;
            const test_tensor input =
                IMAGE(type, is_tall ? SHAPE(12000, 1) : SHAPE(1, 12000), 65000);
            element_store(type, input.data, 0);
            check_image(resize_call(input, filter_to(f, 1, 1)));
        }
    }
}

static void the_output_keeps_the_quantization_and_may_be_empty(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        image_call call = resize_call(UNREAD(AC_TYPE_I8, 0, 4), filter_to(f, 0, 9));
        call.inputs[0].info.quantization = (ac_quantization){0.5F, 3};
        test_tensor output = {0};
        assert_ok(image_infer(&call, &output.info, &error));
        assert_true(output.info.quantization.scale == 0.5F);
        assert_int_equal(output.info.quantization.zero_point, 3);
        assert_ok(image_call_once(&call, &output, NULL, &error));
        check_image(resize_call(NOISE(AC_TYPE_U8, SHAPE(3, 4)), filter_to(f, 2, 0)));
    }
}

static void a_bad_descriptor_is_named(void **state)
{
    (void)state;
    const struct {
        ac_resize_desc desc;
        const char *words;
    } cases[] = {
        {{AXES(0), {2}, .antialias = true}, "antialias"},
        {{AXES(0), {2}, AREA, .antialias = true}, "antialias"},
        {{AXES(0), {2}, AREA, .grid = AC_GRID_ALIGN_CORNERS}, "grid|area"},
        {{AXES(0), {2}, LINEAR, .cubic_a = -0.5F}, "cubic_a"},
        {{AXES(0), {2}, CUBIC, .cubic_a = 0.5F}, "cubic_a|0.5"},
        {{AXES(0), {2}, CUBIC, .cubic_a = -2.5F}, "cubic_a|-2.5"},
        {{AXES(0), {2}, CUBIC, .cubic_a = NAN}, "cubic_a"},
        {{AXES(0), {2}, .scales = {2}}, "scales[0]|sizes"},
        {{AXES(0, 1), .scales = {2, -1}}, "scales[1]|-1"},
        {{AXES(0), .scales = {NAN}}, "scales[0]"},
        {{AXES(0), .scales = {INFINITY}}, "scales[0]"},
        {{AXES(0), .scales = {0x1.1p30F}}, "scales[0]"},
        {{AXES(0), .scales = {0x1.fp-31F}}, "scales[0]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_image_refused(resize_call(UNREAD(AC_TYPE_U8, 3, 4), cases[i].desc), AC_ERROR_INVALID,
                             cases[i].words);
    const test_tensor longest = {.info = STRIDED(AC_TYPE_U8, SHAPE(PTRDIFF_MAX / 2), 0)};
    expect_image_refused(ALONG(longest, .scales = {3}), AC_ERROR_OVERFLOW, "");
    for (size_t f = 0; f < COUNT_OF(filters); f++)
        expect_image_refused(resize_call(UNREAD(AC_TYPE_I32, 3, 4), filter_to(f, 2, 2)),
                             AC_ERROR_UNSUPPORTED, "type i32");
}

int run_filters_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubic_has_the_coefficient_of_opencv_or_when_antialiased_of_pillow),
        cmocka_unit_test(integers_saturate_where_cubic_overshoots),
        cmocka_unit_test(only_antialiased_integers_are_clamped_after_the_later_axis),
        cmocka_unit_test(antialiasing_drops_the_taps_beyond_the_edge),
        cmocka_unit_test(area_takes_the_exact_overlap_on_each_axis_by_itself),
        cmocka_unit_test(a_scale_gives_the_size_rounded_down_and_the_grid_follows_the_scale),
        cmocka_unit_test(the_least_and_the_greatest_scale_give_their_sizes),
        cmocka_unit_test(u16_blends_across_its_whole_range),
        cmocka_unit_test(a_constant_image_stays_constant),
        cmocka_unit_test(the_largest_floats_overflow_only_by_a_cubics_overshoot),
        cmocka_unit_test(a_nan_reaches_only_the_outputs_that_give_it_weight),
        cmocka_unit_test(no_stride_changes_a_bit_beside_a_nan),
        cmocka_unit_test(equal_sizes_copy_every_bit),
        cmocka_unit_test(extents_of_1_and_short_rows_stay_between_guard_pages),
        cmocka_unit_test(ratios_of_a_thousand_and_beyond_stay_between_guard_pages),
        cmocka_unit_test(a_strip_that_is_narrowed_still_fits_its_scratch),
        cmocka_unit_test(long_sums_do_not_drift),
        cmocka_unit_test(the_output_keeps_the_quantization_and_may_be_empty),
        cmocka_unit_test(a_bad_descriptor_is_named),
    };
    return cmocka_run_group_tests_name("filters", tests, NULL, NULL);
}
