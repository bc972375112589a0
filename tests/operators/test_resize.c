/* The rules of resize, its edge cases and its errors. */
#include "operators/groups.h"
#include "operators/resizes.h"
#include "support/assertions.h"
#include "support/guard_pages.h"
#include "support/oracle_resize.h"
#include "support/random_tensors.h"

#include <arm_compute/ac.h>

#include <float.h>
#include <math.h>
#include <sys/mman.h>

#define LINEAR      .interpolation = AC_INTERPOLATION_BILINEAR
#define VALUES(...) (const double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))

static const ac_type linear_types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_F16, AC_TYPE_F32};

/* A dense result, which has passed expect_resize(). */
static test_tensor resized(const test_tensor *input, const ac_resize_desc *desc)
{
    ac_tensor_info info;
    assert_ok(ac_resize_infer(&input->info, desc, &info, &error));
    test_tensor output = tensor_create(&info);
    expect_resize(input, desc, &output, NULL);
    return output;
}

/* Resizes a list along its axis. With 19 channels, each value meets a vector's body and its tail.
 */
static void expect_list(ac_type type, ac_resize_desc desc, const double *values, size_t count,
                        const double *expected, size_t size)
{
    desc.axes = AXES(0);
    desc.sizes[0] = (int64_t)size;
    for (ptrdiff_t channels = 1; channels <= 19; channels += 18) {
        test_tensor input = tensor_dense(type, SHAPE((ptrdiff_t)count, channels));
        FOR_EACH_ELEMENT (cursor, &input)
            element_store(type, cursor.element, values[cursor.at[0]]);
        test_tensor output = resized(&input, &desc);
        FOR_EACH_ELEMENT (cursor, &output) {
            const double actual = element_load(type, cursor.element);
            const double wanted = expected[cursor.at[0]];
            if (actual != wanted && !(isnan(actual) && isnan(wanted)) &&
                !(fabs(actual - wanted) < 1e-3))
                fail_msg("element %td is %g, not %g", cursor.at[0], actual, wanted);
        }
        tensor_free(&output);
        tensor_free(&input);
    }
}

static void linear_samples_each_grid(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT_OF(linear_types); t++) {
        expect_list(linear_types[t], (ac_resize_desc){LINEAR}, VALUES(5, 1), VALUES(5, 4, 2, 1));
        expect_list(linear_types[t], (ac_resize_desc){LINEAR, .grid = AC_GRID_ASYMMETRIC},
                    VALUES(5, 1), VALUES(5, 3, 1, 1));
    }
    const ac_resize_desc corners = {LINEAR, .grid = AC_GRID_ALIGN_CORNERS};
    expect_list(AC_TYPE_F32, corners, VALUES(5, 1), VALUES(5, 3.667, 2.333, 1));
    expect_list(AC_TYPE_U8, corners, VALUES(5, 1), VALUES(5, 4, 2, 1));
    expect_list(AC_TYPE_F32, corners, VALUES(5, 1), VALUES(5));
}

static void nearest_rounds_half_up_but_down_on_the_asymmetric_grid(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_F64; type++) {
        expect_list(type, (ac_resize_desc){0}, VALUES(0, 1, 2, 3, 4), VALUES(0, 2, 4));
        expect_list(type, (ac_resize_desc){.grid = AC_GRID_ASYMMETRIC}, VALUES(0, 1, 2, 3, 4),
                    VALUES(0, 1, 3));
    }
    expect_list(AC_TYPE_BOOL, (ac_resize_desc){0}, VALUES(0, 1, 0, 1), VALUES(1, 1));
    expect_list(AC_TYPE_U8, (ac_resize_desc){.grid = AC_GRID_ALIGN_CORNERS}, VALUES(0, 1),
                VALUES(0, 1, 1));
}

static void nearest_has_the_four_roundings_of_onnx(void **state)
{
    (void)state;
#define QUARTERS(mode) ((ac_resize_desc){.grid = AC_GRID_ALIGN_CORNERS, .rounding = (mode)})
    expect_list(AC_TYPE_U8, QUARTERS(AC_NEAREST_FLOOR), VALUES(0, 1), VALUES(0, 0, 0, 0, 1));
    expect_list(AC_TYPE_U8, QUARTERS(AC_NEAREST_HALF_DOWN), VALUES(0, 1), VALUES(0, 0, 0, 1, 1));
    expect_list(AC_TYPE_U8, QUARTERS(AC_NEAREST_HALF_UP), VALUES(0, 1), VALUES(0, 0, 1, 1, 1));
    expect_list(AC_TYPE_U8, QUARTERS(AC_NEAREST_CEIL), VALUES(0, 1), VALUES(0, 1, 1, 1, 1));
}

static void bytes_blend_across_their_whole_range_and_round_half_up(void **state)
{
    (void)state;
    const ac_resize_desc halves = {LINEAR, .grid = AC_GRID_ALIGN_CORNERS};
    expect_list(AC_TYPE_U8, halves, VALUES(0, 255, 0), VALUES(0, 128, 255, 128, 0));
    expect_list(AC_TYPE_I8, halves, VALUES(-128, 127, -128), VALUES(-128, 0, 127, 0, -128));
    for (size_t t = 0; t < 2; t++) {
        const ac_type type = linear_types[t];
        test_tensor board =
            tensor_of(type, SHAPE(3, 3), VALUES(element_lowest(type), element_highest(type)));
        test_tensor output = resized(&board, &(ac_resize_desc){AXES(0, 1), {97, 211}, LINEAR});
        tensor_free(&output);
        tensor_free(&board);
    }
}

static void floats_neither_overflow_nor_spread_a_nan_past_its_taps(void **state)
{
    (void)state;
    const ac_resize_desc halves = {LINEAR, .grid = AC_GRID_ALIGN_CORNERS};
    expect_list(AC_TYPE_F32, halves, VALUES(-FLT_MAX, FLT_MAX), VALUES(-FLT_MAX, 0, FLT_MAX));
    expect_list(AC_TYPE_F16, halves, VALUES(-65504, 65504), VALUES(-65504, 0, 65504));
    for (size_t t = 2; t < COUNT_OF(linear_types); t++) {
        expect_list(linear_types[t], halves, VALUES(1, NAN, 2), VALUES(1, NAN, NAN, NAN, 2));
        expect_list(linear_types[t], halves, VALUES(1, -INFINITY, INFINITY),
                    VALUES(1, -INFINITY, -INFINITY, NAN, INFINITY));
    }
}

static void expect_constant(ac_type type, double value)
{
    static const int64_t sizes[][2] = {{3, 5}, {12, 20}, {7, 23}, {1, 1}};
    test_tensor input = tensor_of(type, SHAPE(6, 10, 3), &value, 1);
    for (size_t i = 0; i < 3 * COUNT_OF(sizes); i++) {
        const ac_resize_desc desc = {AXES(0, 1),
                                     {sizes[i / 3][0], sizes[i / 3][1]},
                                     LINEAR,
                                     .grid = (ac_resize_grid)(i % 3)};
        test_tensor output = tensor_dense(type, oracle_resized_shape(&input.info.shape, &desc));
        assert_ok(
            ac_resize(&input.info, input.data, &output.info, output.data, &desc, NULL, &error));
        FOR_EACH_ELEMENT (cursor, &output)
            assert_memory_equal(cursor.element, input.data, element_size(type));
        tensor_free(&output);
    }
    tensor_free(&input);
}

static void a_constant_image_stays_constant(void **state)
{
    (void)state;
    static const double reals[] = {0.1, -1.0 / 3, -0.0, 65504, 0x1p-24, FLT_MAX, -INFINITY, 3e-38};
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        expect_constant(AC_TYPE_F32, reals[i]);
        expect_constant(AC_TYPE_F16, reals[i]);
    }
    FOR_EACH_ROUND (random, 30)
        expect_constant(AC_TYPE_F32, random_real(random));
    for (int level = 0; level <= 255; level += 51) {
        expect_constant(AC_TYPE_U8, level);
        expect_constant(AC_TYPE_I8, level - 128);
    }
}

static void equal_sizes_copy_every_bit_and_may_run_in_place(void **state)
{
    (void)state;
    test_tensor input = tensor_dense(AC_TYPE_F32, SHAPE(50, 60));
    fill_random_bits(&(test_random){1}, &input);
    test_tensor output = tensor_create(&input.info);
    for (int grid = 0; grid < 3; grid++) {
        const ac_resize_desc desc = {AXES(0, 1), {50, 60}, LINEAR, .grid = (ac_resize_grid)grid};
        tensor_reset(&output);
        assert_ok(
            ac_resize(&input.info, input.data, &input.info, output.data, &desc, NULL, &error));
        assert_ok(ac_resize(&input.info, input.data, &input.info, input.data, &desc, NULL, &error));
        assert_true(tensors_match(&output, &input));
    }
    tensor_free(&output);
    tensor_free(&input);
}

/* Runs with both tensors against the lower guard page, and then against the upper one. */
static void expect_between_guards(ac_type type, ac_shape shape, ac_resize_desc desc)
{
    enum { BYTES = 1 << 20 };
    static uint8_t *room;
    room = room ? room : map_between_guards(BYTES);
    const ac_tensor_info info = dense_info(type, shape);
    test_tensor input = tensor_allocate(&info, 0, 0xFF);
    fill_random_values(&(test_random){2}, &input);
    test_tensor expected = resized(&input, &desc);
    const size_t bytes = ac_tensor_bytes(&expected.info);
    assert_true(bytes <= BYTES);
    for (int upper = 0; upper <= 1; upper++) {
        const test_tensor guarded = copy_beside_guard(&input, upper);
        uint8_t *output = upper ? room + BYTES - bytes : room;
        assert_ok(
            ac_resize(&input.info, guarded.data, &expected.info, output, &desc, NULL, &error));
        assert_memory_equal(output, expected.data, bytes);
    }
    tensor_free(&expected);
    tensor_free(&input);
}

/* Takes the types, the grids and nearest in turn. */
static void expect_image(ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t channels, int64_t to_rows,
                         int64_t to_columns, int kinds)
{
    static int turn;
    for (int i = 0; i < kinds; i++, turn++) {
        const bool is_nearest = turn % 5 == 4;
        expect_between_guards(
            linear_types[is_nearest ? turn / 5 % 4 : turn % 5], SHAPE(rows, columns, channels),
            (ac_resize_desc){AXES(0, 1),
                             {to_rows, to_columns},
                             .interpolation =
                                 is_nearest ? AC_INTERPOLATION_NEAREST : AC_INTERPOLATION_BILINEAR,
                             .grid = (ac_resize_grid)(turn % 3)});
    }
}

static void extents_of_1_and_short_rows_stay_between_guard_pages(void **state)
{
    (void)state;
    static const ptrdiff_t extents[] = {1, 2, 5, 18};
    static const ptrdiff_t channels[] = {1, 2, 3, 4, 9};
    for (size_t c = 0; c < COUNT_OF(channels); c++)
        for (size_t i = 0; i < 16; i++)
            expect_image(extents[i % 2], extents[i % 4], channels[c], extents[i / 2 % 3],
                         extents[i / 4], 5);
    for (ptrdiff_t c = 1; c <= 4; c++)
        expect_between_guards(AC_TYPE_U8, SHAPE(4, 38, c),
                              (ac_resize_desc){AXES(0, 1), {2, 19}, LINEAR});
}

static void ratios_of_a_thousand_stay_between_guard_pages(void **state)
{
    (void)state;
    for (ptrdiff_t channels = 1; channels <= 3; channels += 2) {
        expect_image(2, 3001, channels, 1, 3, 5);
        expect_image(3001, 2, channels, 3, 3, 5);
        expect_image(2, 3, channels, 1, 3001, 5);
        expect_image(3, 2, channels, 3001, 1, 5);
    }
}

static void images_over_32768_wide_stay_between_guard_pages(void **state)
{
    (void)state;
    expect_image(1, 40000, 1, 1, 33001, 5);
    expect_image(2, 33001, 1, 1, 66001, 1);
    expect_image(2, 70001, 3, 1, 999, 1);
}

static void an_axis_of_any_extent_can_be_sampled(void **state)
{
    (void)state;
    const ptrdiff_t huge = PTRDIFF_MAX / 2;
    const ac_tensor_info input = STRIDED(AC_TYPE_U8, SHAPE(2, huge), 1, 0);
    const ac_tensor_info output = dense_info(AC_TYPE_U8, SHAPE(4, 3));
    uint8_t result[12];
    assert_ok(ac_resize(&input, (uint8_t[]){5, 1}, &output, result,
                        &(ac_resize_desc){AXES(0, 1), {4, 3}, LINEAR}, NULL, &error));
    assert_values(result, 12, 5, 5, 5, 4, 4, 4, 2, 2, 2, 1, 1, 1);
}

static void rows_that_are_not_sampled_are_not_read(void **state)
{
    (void)state;
    enum { PAGE = 64 << 10, ROWS = 16 };
    uint8_t *rows = map_between_guards(ROWS * PAGE);
    for (int row = 0; row < ROWS; row++)
        if (row % 8 != 3 && row % 8 != 4)
            assert_int_equal(mprotect(rows + row * PAGE, PAGE, PROT_NONE), 0);
    for (ptrdiff_t channels = 1; channels <= 16; channels *= 4) {
        const test_tensor input = {
            .info = STRIDED(AC_TYPE_U8, SHAPE(ROWS, PAGE / channels, channels), PAGE, channels, 1),
            .data = rows};
        for (int mode = 0; mode <= AC_INTERPOLATION_BILINEAR; mode++) {
            test_tensor output = resized(
                &input,
                &(ac_resize_desc){AXES(0, 1), {2, 100}, .interpolation = (ac_interpolation)mode});
            tensor_free(&output);
        }
    }
}

/* Invalid pixels are NaN, so the valid region is where the result has none. */
static void expect_valid_region(const ac_scale_desc *scale, ptrdiff_t size)
{
    test_tensor input =
        tensor_of(AC_TYPE_F32, SHAPE(1, 1, 1, 9), VALUES(NAN, NAN, 1, 2, 3, 4, 5, NAN, NAN));
    input.info.layout = AC_LAYOUT_NCHW;
    input.info.valid_region = (ac_region){{4, {0, 0, 0, 2}}, SHAPE(1, 1, 1, 5)};
    const ac_resize_desc desc = {
        AXES(3),
        {size},
        .interpolation = scale->interpolation,
        .grid = scale->sampling == AC_SAMPLING_CENTER ? AC_GRID_HALF_PIXEL : AC_GRID_ASYMMETRIC};
    test_tensor output = resized(&input, &desc);
    ac_region region;
    assert_ok(ac_scale_valid_region(&input.info, &output.info.shape, scale, &region, &error));
    for (ptrdiff_t x = 0; x < size; x++) {
        const ptrdiff_t inside = x - region.anchor.at[3];
        assert_int_equal(!isnan(tensor_value(&output, x)),
                         inside >= 0 && inside < region.shape.extents[3]);
    }
    tensor_free(&output);
    tensor_free(&input);
}

static void the_valid_region_after_scaling_is_what_reads_only_valid_pixels(void **state)
{
    (void)state;
    for (int policy = 0; policy < 4; policy++)
        for (ptrdiff_t size = 1; size <= 30; size++)
            expect_valid_region(&(ac_scale_desc){(ac_interpolation)(policy / 2),
                                                 (ac_sampling)(policy % 2),
                                                 .border_undefined = true},
                                size);
}

static void the_output_keeps_the_quantization_and_may_be_empty(void **state)
{
    (void)state;
    ac_tensor_info input = dense_info(AC_TYPE_I8, SHAPE(2, 0, 4));
    input.quantization = (ac_quantization){0.5F, 3};
    ac_tensor_info output;
    const ac_resize_desc desc = {AXES(-1, 1), {9, 0}, LINEAR};
    assert_ok(ac_resize_infer(&input, &desc, &output, &error));
    assert_true(shapes_match(&output.shape, &SHAPE(2, 0, 9)));
    assert_true(output.quantization.scale == 0.5F && output.quantization.zero_point == 3);
    assert_ok(ac_resize(&input, NULL, &output, NULL, &desc, NULL, &error));
}

static void a_bad_descriptor_is_named(void **state)
{
    (void)state;
    const struct {
        ac_resize_desc desc;
        ac_status status;
        const char *words;
    } cases[] = {
        {{.sizes = {1}}, AC_ERROR_INVALID, "axes|count 0"},
        {{.axes = AXES(0, 1, 2)}, AC_ERROR_INVALID, "axes|count 3"},
        {{.axes = AXES(3)}, AC_ERROR_INVALID, "axis 3|rank 3"},
        {{.axes = AXES(0, -3)}, AC_ERROR_INVALID, "axis -3|repeated"},
        {{AXES(0, 1), .sizes = {1, -2}}, AC_ERROR_INVALID, "sizes[1] is -2"},
        {{AXES(2), .sizes = {1}}, AC_ERROR_INVALID, "sizes[0] is 1|empty"},
        {{AXES(0, 1), .sizes = {INT64_MAX, INT64_MAX}}, AC_ERROR_OVERFLOW, ""},
        {{AXES(0), .interpolation = (ac_interpolation)4}, AC_ERROR_INVALID, "interpolation is 4"},
        {{AXES(0), .grid = (ac_resize_grid)3}, AC_ERROR_INVALID, "grid is 3"},
        {{AXES(0), .rounding = (ac_nearest_rounding)5}, AC_ERROR_INVALID, "rounding is 5"},
        {{AXES(0), LINEAR}, AC_ERROR_UNSUPPORTED, "type i16|blends"},
    };
    const ac_tensor_info input = dense_info(AC_TYPE_I16, SHAPE(2, 3, 0));
    ac_tensor_info output;
    ac_plan plan;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ac_resize_desc *desc = &cases[i].desc;
        assert_fails(ac_resize_infer(&input, desc, &output, &error), cases[i].status,
                     cases[i].words);
        assert_fails(ac_resize_plan(&input, &input, desc, NULL, &plan, &error), cases[i].status,
                     cases[i].words);
    }
    assert_fails(ac_resize_infer(&input, NULL, &output, &error), AC_ERROR_INVALID, "desc is NULL");
}

static void a_bad_output_is_named_and_left_as_it_was(void **state)
{
    (void)state;
    test_tensor input = tensor_iota(AC_TYPE_U8, SHAPE(2, 3));
    test_tensor output = tensor_dense(AC_TYPE_U8, SHAPE(2, 5));
    ac_tensor_info quantized = output.info;
    quantized.quantization.scale = 2;
    const ac_resize_desc desc = {AXES(1), {5}, LINEAR};
#define RESIZE_INTO(to_info, to)                                                                   \
    ac_resize(&input.info, input.data, to_info, to, &desc, NULL, &error)
    assert_fails(RESIZE_INTO(&input.info, output.data), AC_ERROR_INVALID, "shape|[2,5]");
    assert_fails(RESIZE_INTO(&STRIDED(AC_TYPE_I8, SHAPE(2, 5), 5, 1), output.data),
                 AC_ERROR_UNSUPPORTED, "type i8");
    assert_fails(RESIZE_INTO(&quantized, output.data), AC_ERROR_UNSUPPORTED, "quantization");
    assert_fails(RESIZE_INTO(&STRIDED(AC_TYPE_U8, SHAPE(2, 5), 4, 1), output.data),
                 AC_ERROR_OVERLAP, "may overlap");
    assert_fails(RESIZE_INTO(&output.info, NULL), AC_ERROR_INVALID, "output is NULL");
    assert_fails(RESIZE_INTO(&output.info, input.data), AC_ERROR_OVERLAP, "overlaps");
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    tensor_free(&input);
}

int run_resize_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_samples_each_grid),
        cmocka_unit_test(nearest_rounds_half_up_but_down_on_the_asymmetric_grid),
        cmocka_unit_test(nearest_has_the_four_roundings_of_onnx),
        cmocka_unit_test(bytes_blend_across_their_whole_range_and_round_half_up),
        cmocka_unit_test(floats_neither_overflow_nor_spread_a_nan_past_its_taps),
        cmocka_unit_test(a_constant_image_stays_constant),
        cmocka_unit_test(equal_sizes_copy_every_bit_and_may_run_in_place),
        cmocka_unit_test(extents_of_1_and_short_rows_stay_between_guard_pages),
        cmocka_unit_test(ratios_of_a_thousand_stay_between_guard_pages),
        cmocka_unit_test(images_over_32768_wide_stay_between_guard_pages),
        cmocka_unit_test(an_axis_of_any_extent_can_be_sampled),
        cmocka_unit_test(rows_that_are_not_sampled_are_not_read),
        cmocka_unit_test(the_valid_region_after_scaling_is_what_reads_only_valid_pixels),
        cmocka_unit_test(the_output_keeps_the_quantization_and_may_be_empty),
        cmocka_unit_test(a_bad_descriptor_is_named),
        cmocka_unit_test(a_bad_output_is_named_and_left_as_it_was),
    };
    return cmocka_run_group_tests_name("resize", tests, NULL, NULL);
}
