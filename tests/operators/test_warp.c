/* The rules of the warp and of its matrices, their edge cases and their errors. */
#include "operators/groups.h"
#include "operators/images.h"
#include "support/assertions.h"
#include "support/oracle_resize.h"
#include "support/oracle_warp.h"

#include <float.h>
#include <math.h>

#define BILINEAR                 .interpolation = AC_INTERPOLATION_BILINEAR
#define EDGE                     .repeats_edge = true
#define TO(rows, columns)        .sizes = {rows, columns}
#define MATRIX(a, b, c, d, e, f) .matrix = {{{a, b, c}, {d, e, f}}}
#define WARP(input, ...)         warp_call(input, (ac_warp_desc){__VA_ARGS__})

#define SIX(type) IMAGE(type, SHAPE(2, 3), 10, 20, 30, 40, 50, 60)

static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_F16, AC_TYPE_F32};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define FOR_EACH_TYPE(type)                                                                        \
    for (const ac_type *type = types; type < types + COUNT_OF(types); type++)
// NOLINTEND(bugprone-macro-parentheses)

static void the_matrix_takes_a_column_and_a_row_of_the_output_to_the_input(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type) {
        EXPECT_IMAGE(WARP(SIX(*type), TO(1, 2), MATRIX(1, 0, 1, 0, 1, 1)), 0, 50, 60);
        EXPECT_IMAGE(WARP(SIX(*type), TO(3, 2), BILINEAR, MATRIX(0, 1, 0, -1, 0, 1)), 0, 40, 10, 50,
                     20, 60, 30);
        EXPECT_IMAGE(WARP(SIX(*type), AXES(-1, 0), TO(2, 1), MATRIX(1, 0, 1, 0, 1, 0)), 0, 40, 50);
        EXPECT_IMAGE(WARP(SIX(*type), TO(1, 2), BILINEAR, MATRIX(1, 0, 0.5F, 0, 1, 0.5F)), 0, 30,
                     40);
    }
}

static void beyond_the_edge_is_a_constant_that_is_blended_in_or_the_edge(void **state)
{
    (void)state;
#define ACROSS TO(1, 6), BILINEAR, MATRIX(1, 0, -1.5F, 0, 1, 0)
#define DOWN   TO(1, 5), BILINEAR, MATRIX(0, 1, 0, 1, 0, -1.5F)
    FOR_EACH_TYPE (type) {
        EXPECT_IMAGE(WARP(SIX(*type), ACROSS), 0, 0, 5, 15, 25, 15, 0);
        EXPECT_IMAGE(WARP(SIX(*type), ACROSS, .value = 114), 0, 114, 62, 15, 25, 72, 114);
        EXPECT_IMAGE(WARP(SIX(*type), ACROSS, EDGE), 0, 10, 10, 15, 25, 30, 30);
        EXPECT_IMAGE(WARP(SIX(*type), DOWN, .value = 114), 0, 114, 62, 25, 77, 114);
        EXPECT_IMAGE(WARP(SIX(*type), DOWN, EDGE), 0, 10, 10, 25, 40, 40);
    }
    test_tensor quantized = SIX(AC_TYPE_I8);
    quantized.info.quantization = (ac_quantization){0.5F, 3};
    EXPECT_IMAGE(WARP(quantized, ACROSS, .value = -128), 0, -128, -59);
}

static void nearest_rounds_a_half_up(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type) {
        EXPECT_IMAGE(WARP(SIX(*type), TO(1, 8), MATRIX(0.5F, 0, -1, 0, 1, 0), .value = 7), 0, 7, 10,
                     10, 20, 20, 30, 30, 7);
        EXPECT_IMAGE(WARP(SIX(*type), TO(1, 6), MATRIX(0, 1, 0, 0.5F, 0, -1), .value = 7), 0, 7, 10,
                     10, 40, 40, 7);
    }
}

static void a_place_that_is_nan_lies_before_the_first_row_or_column(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type) {
        for (int mode = 0; mode <= AC_INTERPOLATION_BILINEAR; mode++) {
#define THREE TO(1, 3), .interpolation = (ac_interpolation)mode
            EXPECT_IMAGE(WARP(SIX(*type), THREE, MATRIX(1, 0, NAN, 0, 1, 1), EDGE), 0, 40, 40, 40);
            EXPECT_IMAGE(WARP(SIX(*type), THREE, MATRIX(1, 0, 0, NAN, 1, 1), EDGE), 0, 10, 20, 30);
            EXPECT_IMAGE(WARP(SIX(*type), THREE, MATRIX(1, 0, NAN, 0, 1, 1), .value = 7), 0, 7, 7,
                         7);
            /* Infinity times the column 0 is NaN. */
            EXPECT_IMAGE(WARP(SIX(*type), THREE, MATRIX(INFINITY, 0, 1, 0, 1, 0), EDGE), 0, 10, 30,
                         30);
        }
    }
}

static void any_entry_of_a_matrix_may_be_huge_or_not_finite(void **state)
{
    (void)state;
    static const float wild[] = {NAN,   INFINITY, -INFINITY, FLT_MAX, -FLT_MAX,
                                 1e15F, -0x1p31F, 0x1p23F,   32768,   -1000};
    size_t turn = 0;
    for (size_t i = 0; i < 6 * COUNT_OF(wild); i++) {
        for (int is_upright = 0; is_upright <= 1; is_upright++, turn++) {
            const float shear = is_upright ? 0 : 0.1F;
            ac_warp_desc desc = {TO(2, 17), MATRIX(0.4F, shear, 0.3F, shear, 0.7F, 0.6F),
                                 .interpolation = (ac_interpolation)(turn % 5 != 0),
                                 .repeats_edge = turn % 7 < 4};
            desc.matrix.at[i % 2][i / 2 % 3] = wild[i / 6];
            check_image(warp_call(NOISE(types[turn / 3 % 4], SHAPE(4, 9, turn % 3 + 1)), desc));
        }
    }
}

static void a_nan_reaches_only_the_outputs_that_give_it_weight(void **state)
{
    (void)state;
    for (size_t t = 2; t < COUNT_OF(types); t++) {
#define SPOILT(value) IMAGE(types[t], SHAPE(2, 3), 1, value, 3, value, value, value)
        EXPECT_IMAGE(WARP(SPOILT(NAN), TO(1, 5), BILINEAR, MATRIX(0.5F, 0, 0, 0, 1, 0)), 0, 1, NAN,
                     NAN, NAN, 3);
        EXPECT_IMAGE(WARP(SPOILT(INFINITY), TO(1, 5), BILINEAR, MATRIX(0.5F, 1, 0, 0, 1, 0)), 0, 1,
                     INFINITY, INFINITY, INFINITY, 3);
        EXPECT_IMAGE(
            WARP(SIX(types[t]), TO(1, 5), BILINEAR, MATRIX(1, 0, -1, 0, 1, 1), .value = NAN), 0,
            NAN, 40, 50, 60, NAN);
    }
}

static void a_constant_image_stays_constant(void **state)
{
    (void)state;
    static const double values[][3] = {
        {0, 1, 255}, {-128, -1, 127}, {0.1, 65504, -INFINITY}, {0.1, FLT_MAX, -INFINITY}};
    for (size_t i = 0; i < 3 * COUNT_OF(types); i++) {
        for (int degrees = 0; degrees <= 30; degrees += 30) {
            const ac_box box = {-0.7F, 0.2F, 9.1F, 5.3F, (float)degrees};
            image_call call = WARP(IMAGE(types[i / 3], SHAPE(6, 9, 3), values[i / 3][i % 3]),
                                   TO(5, 19), BILINEAR, ac_affine_from_box(box, 5, 19), EDGE);
            test_tensor result = image_result(&call);
            FOR_EACH_ELEMENT (cursor, &result)
                assert_memory_equal(cursor.element, call.inputs[0].data,
                                    element_size(types[i / 3]));
            tensor_free(&result);
            image_free(&call);
        }
    }
    check_image(WARP(IMAGE(AC_TYPE_F32, SHAPE(3, 3), FLT_MAX, -FLT_MAX), TO(5, 5), BILINEAR,
                     MATRIX(0.4F, 0.1F, 0, 0.1F, 0.4F, 0)));
}

static void extents_of_1_and_short_rows_stay_between_guard_pages(void **state)
{
    (void)state;
    static const ptrdiff_t extents[] = {1, 2, 5, 18};
    size_t turn = 0;
    for (ptrdiff_t channels = 1; channels <= 5; channels++) {
        for (size_t i = 0; i < 48; i++, turn++) {
            const ac_shape shape = SHAPE(extents[i % 3], extents[i % 4], channels);
            const ptrdiff_t columns = extents[i / 12];
            const ac_box box = {-1, -1, (float)shape.extents[1] + 1, (float)shape.extents[0] + 1,
                                turn % 7 < 3 ? 0 : 5};
            check_image(WARP(NOISE(types[turn % 5 % 4], shape), TO(3, columns),
                             .interpolation = (ac_interpolation)(turn % 11 > 2),
                             ac_affine_from_box(box, 3, columns), .repeats_edge = turn % 13 < 6));
        }
    }
}

/* An f32 has no room for 256ths of such places. The input repeats one row or one column. */
static void places_are_right_at_the_far_end_of_the_longest_axis(void **state)
{
    (void)state;
    enum { MOST = AC_MAX_WARPED_EXTENT };
    test_tensor line = image_input(dense_info(AC_TYPE_U8, SHAPE(MOST)));
    for (size_t i = MOST - 64; i < MOST; i += 2)
        line.block[i] = 0;
    for (int i = 0; i < 4; i++) {
        const int k = i % 2; /* The row of the matrix that runs along the line. */
        test_tensor input = line;
        input.info = k ? STRIDED(AC_TYPE_U8, SHAPE(MOST, 9), 1, 0)
                       : STRIDED(AC_TYPE_U8, SHAPE(9, MOST), 0, 1);
        ac_warp_desc desc = {TO(24, 24), BILINEAR};
        desc.matrix.at[k][k] = 1.03F;
        desc.matrix.at[k][1 - k] = i < 2 ? 0 : 0.01F;
        desc.matrix.at[k][2] = MOST - 20;
        const image_call call = warp_call(input, desc);
        test_tensor result = image_result(&call);
        assert_true(oracle_accepts_warp(&input, &desc, &result));
        tensor_free(&result);
    }
    tensor_free(&line);
}

static void ratios_of_a_thousand_stay_between_guard_pages(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        const float shear = i % 2 ? 1e-4F : 0;
        check_image(WARP(NOISE(types[i], SHAPE(2, 3001)), TO(2, 4), BILINEAR,
                         MATRIX(1000.1F, shear, 0, shear, 1, 0)));
        check_image(WARP(NOISE(types[3 - i], SHAPE(2, 3)), TO(1, 3001), BILINEAR,
                         MATRIX(0.001F, shear, -0.5F, shear, 1, 0)));
    }
}

static void matrices_that_are_an_input_give_an_image_each(void **state)
{
    (void)state;
    image_call call = warp_call_with(
        SIX(AC_TYPE_U8), IMAGE(AC_TYPE_F32, SHAPE(2, 2, 3), 1, 0, 1, 0, 1, 0, -1, 0, 1, 0, 1, 1),
        (ac_warp_desc){TO(1, 2)});
    ac_tensor_info info;
    assert_ok(image_infer(&call, &info, &error));
    assert_values(info.shape.extents, info.shape.rank, 2, 1, 2);
    EXPECT_IMAGE(call, 0, 20, 30, 50, 40);
}

static void a_box_is_sampled_on_the_half_pixel_grid(void **state)
{
    (void)state;
    const test_tensor iota = image_input(dense_info(AC_TYPE_F32, SHAPE(5, 5)));
    for (int i = 0; i < 25; i++)
        ((float *)iota.data)[i] = (float)i;
    EXPECT_IMAGE(WARP(iota, TO(4, 4), BILINEAR, ac_affine_from_box((ac_box){1, 1, 3, 3, 0}, 4, 4)),
                 0, 4.5, 5, 5.5, 6);
}

static void a_box_may_be_mirrored_and_is_turned_clockwise(void **state)
{
    (void)state;
#define BOX(rows, columns, ...)                                                                    \
    WARP(SIX(AC_TYPE_F32), TO(rows, columns), BILINEAR,                                            \
         ac_affine_from_box((ac_box){__VA_ARGS__}, rows, columns))
    EXPECT_IMAGE(BOX(2, 3, 3, 0, 0, 2, 0), 0, 30, 20, 10, 60, 50, 40);
    EXPECT_IMAGE(BOX(2, 3, 0, 0, 3, 2, -180), 0, 60, 50, 40, 30, 20, 10);
    /* The box's top left corner goes to the top right. */
    EXPECT_IMAGE(BOX(3, 2, 0.5F, -0.5F, 2.5F, 2.5F, 90), 0, 30, 60, 20, 50, 10, 40);
    FOR_EACH_ROUND (random, 100) {
        const float degrees = (float)(random_real(random) * (random_one_in(random, 4) ? 1e6 : 360));
        const ac_affine m = ac_affine_from_box((ac_box){10, 20, 50, 30, degrees}, 2, 4);
        const double angle = fmod(degrees, 360) * atan(1) / 45;
        /* The pixel (3, 0) lies 15 to the right of the centre and 2.5 above it. */
        assert_true(
            fabs(3 * m.at[0][0] + m.at[0][2] - (29.5 + 15 * cos(angle) + 2.5 * sin(angle))) < 1e-4);
        assert_true(
            fabs(3 * m.at[1][0] + m.at[1][2] - (24.5 + 15 * sin(angle) - 2.5 * cos(angle))) < 1e-4);
    }
}

static void any_box_gives_a_matrix_that_is_safe(void **state)
{
    (void)state;
    EXPECT_IMAGE(BOX(1, 2, 1.5F, 0.5F, 1.5F, 0.5F, 33), 0, 20, 20);
    check_image(BOX(2, 2, 0, 0, 3, 2, NAN));
    check_image(BOX(2, 2, 0, 0, 3, 2, INFINITY));
    check_image(BOX(2, 2, 0, 0, 3, 2, -FLT_MAX));
    check_image(BOX(2, 2, -FLT_MAX, NAN, FLT_MAX, 2, 1));
    check_image(BOX(0, 0, 0, 0, 3, 2, 0));
}

/* Neighbours differ by at most 255, and a place by at most 1/256 on each of two axes. */
static void the_box_of_the_whole_image_with_its_edge_repeated_is_a_linear_resize(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 20) {
        const ptrdiff_t rows = random_between(random, 1, 12);
        const ptrdiff_t columns = random_between(random, 1, 25);
        image_call warp = WARP(NOISE(AC_TYPE_U8, SHAPE(7, 11)), TO(rows, columns), BILINEAR,
                               ac_affine_from_box((ac_box){0, 0, 11, 7, 0}, rows, columns), EDGE);
        test_tensor warped = image_result(&warp);
        test_tensor exact =
            oracle_resize(warp.inputs, &(ac_resize_desc){AXES(0, 1), TO(rows, columns), BILINEAR});
        for (ptrdiff_t i = 0; i < rows * columns; i++)
            assert_true(fabs(tensor_value(&warped, i) - tensor_value(&exact, i)) <= 2.5);
        tensor_free(&exact);
        tensor_free(&warped);
        image_free(&warp);
    }
}

static void a_matrix_is_inverted_unless_it_is_singular_or_not_finite(void **state)
{
    (void)state;
    ac_affine m = {{{2, 1, 5}, {3, 2, -7}}};
    assert_ok(ac_affine_invert(&m, &m, &error));
    assert_values(m.at[0], 3, 2, -1, -17);
    assert_values(m.at[1], 3, -3, 2, 29);
    /* Its determinant is too small for an f32. */
    assert_ok(ac_affine_invert(&(ac_affine){{{0x1p-99F, 0, 0}, {0, 0x1p-99F, 0}}}, &m, &error));
    assert_true(m.at[0][0] == 0x1p99F && m.at[1][1] == 0x1p99F);

    static const ac_affine refused[] = {
        {{{1, 2, 0}, {2, 4, 0}}},        {{{NAN, 0, 0}, {0, 1, 0}}},
        {{{1, 0, INFINITY}, {0, 1, 0}}}, {{{INFINITY, 0, 0}, {0, 1, 0}}},
        {{{1e-40F, 0, 0}, {0, 1, 0}}},   {{{1, 0, 0}, {0, 1e-30F, 1e30F}}},
    };
    const ac_affine before = m;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_fails(ac_affine_invert(&refused[i], &m, &error), AC_ERROR_INVALID, "matrix");
    assert_fails(ac_affine_invert(NULL, &m, &error), AC_ERROR_INVALID, "matrix is NULL");
    assert_fails(ac_affine_invert(&m, NULL, &error), AC_ERROR_INVALID, "inverse is NULL");
    assert_memory_equal(&m, &before, sizeof m);
}

static void the_output_keeps_the_quantization_and_may_be_empty(void **state)
{
    (void)state;
    image_call call = warp_call_with(UNREAD(AC_TYPE_I8, 4, 5), UNREAD(AC_TYPE_F32, 0, 2, 3),
                                     (ac_warp_desc){TO(2, 9)});
    call.inputs[0].info.quantization = (ac_quantization){0.5F, 3};
    test_tensor output = {0};
    assert_ok(image_infer(&call, &output.info, &error));
    assert_values(output.info.shape.extents, output.info.shape.rank, 0, 2, 9);
    assert_true(output.info.quantization.scale == 0.5F && output.info.quantization.zero_point == 3);
    assert_ok(image_call_once(&call, &output, NULL, &error));
}

static void a_bad_descriptor_is_named(void **state)
{
    (void)state;
    const ac_status invalid = AC_ERROR_INVALID;
    const struct {
        ac_warp_desc desc;
        ac_status status;
        const char *words;
    } cases[] = {
        {{AXES(0), TO(1, 1)}, invalid, "axes|count 1"},
        {{AXES(0, 1, 2), TO(1, 1)}, invalid, "axes|count 3"},
        {{AXES(0, 3), TO(1, 1)}, invalid, "axis 3|rank 3"},
        {{AXES(0, -3), TO(1, 1)}, invalid, "axis -3|repeated"},
        {{TO(1, -2)}, invalid, "sizes[1] is -2"},
        {{TO(AC_MAX_WARPED_EXTENT + 1, 1)}, AC_ERROR_UNSUPPORTED, "sizes[0] is 4194305"},
        {{AXES(0, 2), TO(1, 1)}, invalid, "sizes|empty"},
        {{TO(1, 1), .interpolation = AC_INTERPOLATION_CUBIC},
         AC_ERROR_UNSUPPORTED,
         "interpolation"},
        {{TO(1, 1), .value = 256}, invalid, "value|256"},
        {{TO(1, 1), .value = -1}, invalid, "value|-1"},
        {{TO(1, 1), .value = 0.5F}, invalid, "value|0.5"},
        {{TO(1, 1), EDGE, .value = 1}, invalid, "value|repeats_edge"},
        {{TO(1, 1), .interpolation = (ac_interpolation)4}, invalid, "interpolation is 4"},
        {{TO(1, 1), .value = NAN}, invalid, "value"},
        {{TO(1, 1), .takes_matrices = true}, invalid, "matrices_info is NULL"},
        {{TO(1, 1), .matrix = {{{1}}}, .takes_matrices = true}, invalid, "matrix is given"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_image_refused(warp_call(UNREAD(AC_TYPE_U8, 2, 3, 0), cases[i].desc), cases[i].status,
                             cases[i].words);
    expect_image_refused(WARP(UNREAD(AC_TYPE_I8, 2, 3), TO(1, 1), .value = 128), invalid,
                         "value|128");
}

static void a_bad_input_or_bad_matrices_are_named(void **state)
{
    (void)state;
    const ac_status invalid = AC_ERROR_INVALID;
    const ac_warp_desc desc = {TO(1, 1)};
    const test_tensor image = UNREAD(AC_TYPE_U8, 2, 3, 3);
    expect_image_refused(warp_call(UNREAD(AC_TYPE_U8, 5), desc), invalid, "rank 1");
    expect_image_refused(warp_call(UNREAD(AC_TYPE_U16, 5, 5), desc), AC_ERROR_UNSUPPORTED, "u16");
    expect_image_refused(warp_call(UNREAD(AC_TYPE_U8, 1, AC_MAX_WARPED_EXTENT + 1), desc),
                         AC_ERROR_UNSUPPORTED, "4194305");
    expect_image_refused(warp_call_with(image, UNREAD(AC_TYPE_F32, 3, 3), desc), invalid,
                         "matrices|[3,3]");
    expect_image_refused(warp_call_with(image, UNREAD(AC_TYPE_F32, 6), desc), invalid,
                         "matrices|[6]");
    expect_image_refused(warp_call_with(image, UNREAD(AC_TYPE_F64, 2, 3), desc),
                         AC_ERROR_UNSUPPORTED, "matrices|f64");
    expect_image_refused(warp_call_with(image, UNREAD(AC_TYPE_F32, 1, 1, 2, 3), desc), invalid,
                         "matrices|[1,1,2,3]");
    expect_image_refused(warp_call_with(UNREAD(AC_TYPE_U8, 1, 1, 1, 1, 1, 1, 1, 1),
                                        UNREAD(AC_TYPE_F32, 1, 2, 3), desc),
                         AC_ERROR_UNSUPPORTED, "rank 9");
    image_call unasked = warp_call_with(image, UNREAD(AC_TYPE_F32, 2, 3), desc);
    unasked.desc.warp.takes_matrices = false;
    expect_image_refused(unasked, invalid, "matrices_info|takes_matrices");

    ac_tensor_info info;
    assert_fails(ac_warp_infer(NULL, NULL, &desc, &info, &error), invalid, "input_info is NULL");
    assert_fails(ac_warp_infer(&image.info, NULL, NULL, &info, &error), invalid, "desc is NULL");
    assert_fails(ac_warp_infer(&image.info, NULL, &desc, NULL, &error), invalid,
                 "output_info is NULL");
}

static void a_bad_output_or_pointer_is_named_and_nothing_is_written(void **state)
{
    (void)state;
    image_call call = warp_call_with(SIX(AC_TYPE_F32), SIX(AC_TYPE_F32), (ac_warp_desc){TO(2, 3)});
    test_tensor output = tensor_dense(AC_TYPE_F32, SHAPE(2, 3));
    expect_output_refused(&call, &UNREAD(AC_TYPE_F32, 3, 2).info, AC_ERROR_INVALID, "shape|[2,3]");
    expect_output_refused(&call, &UNREAD(AC_TYPE_F16, 2, 3).info, AC_ERROR_UNSUPPORTED, "f16");
    expect_output_refused(&call, &STRIDED(AC_TYPE_F32, SHAPE(2, 3), 8, 4), AC_ERROR_OVERLAP,
                          "may overlap");
    for (size_t k = 0; k < 2; k++) {
        image_call bad = call;
        bad.inputs[k].data = NULL;
        assert_fails(image_call_once(&bad, &output, NULL, &error), AC_ERROR_INVALID, "is NULL");
        bad.inputs[k].data = (char *)call.inputs[k].data + 1;
        assert_fails(image_call_once(&bad, &output, NULL, &error), AC_ERROR_INVALID, "aligned");
        bad.inputs[k].data = output.data;
        assert_fails(image_call_once(&bad, &output, NULL, &error), AC_ERROR_OVERLAP, "overlaps");
    }
    ac_plan plan;
    assert_fails(image_plan(&call, &output.info, NULL, NULL, &error), AC_ERROR_INVALID,
                 "plan is NULL");
    assert_ok(image_plan(&call, &output.info, NULL, &plan, &error));
    assert_fails(ac_plan_run(&plan, call.inputs[0].data, output.data, NULL, &error),
                 AC_ERROR_INVALID, "2");
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    image_free(&call);
}

int run_warp_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_matrix_takes_a_column_and_a_row_of_the_output_to_the_input),
        cmocka_unit_test(beyond_the_edge_is_a_constant_that_is_blended_in_or_the_edge),
        cmocka_unit_test(nearest_rounds_a_half_up),
        cmocka_unit_test(a_place_that_is_nan_lies_before_the_first_row_or_column),
        cmocka_unit_test(any_entry_of_a_matrix_may_be_huge_or_not_finite),
        cmocka_unit_test(a_nan_reaches_only_the_outputs_that_give_it_weight),
        cmocka_unit_test(a_constant_image_stays_constant),
        cmocka_unit_test(extents_of_1_and_short_rows_stay_between_guard_pages),
        cmocka_unit_test(places_are_right_at_the_far_end_of_the_longest_axis),
        cmocka_unit_test(ratios_of_a_thousand_stay_between_guard_pages),
        cmocka_unit_test(matrices_that_are_an_input_give_an_image_each),
        cmocka_unit_test(a_box_is_sampled_on_the_half_pixel_grid),
        cmocka_unit_test(a_box_may_be_mirrored_and_is_turned_clockwise),
        cmocka_unit_test(any_box_gives_a_matrix_that_is_safe),
        cmocka_unit_test(the_box_of_the_whole_image_with_its_edge_repeated_is_a_linear_resize),
        cmocka_unit_test(a_matrix_is_inverted_unless_it_is_singular_or_not_finite),
        cmocka_unit_test(the_output_keeps_the_quantization_and_may_be_empty),
        cmocka_unit_test(a_bad_descriptor_is_named),
        cmocka_unit_test(a_bad_input_or_bad_matrices_are_named),
        cmocka_unit_test(a_bad_output_or_pointer_is_named_and_nothing_is_written),
    };
    return cmocka_run_group_tests_name("warp", tests, NULL, NULL);
}
