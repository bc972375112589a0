/* The rules of YUV to RGB, its edge cases and its errors. */
#include "operators/groups.h"
#include "operators/random_images.h"
#include "support/assertions.h"
#include "support/guard_pages.h"

#define PLANE(shape, ...) IMAGE(AC_TYPE_U8, shape, __VA_ARGS__)

static image_call pixel(double y, double u, double v, ac_yuv_matrix matrix, bool full_range)
{
    const ac_shape scalar = {0};
    return yuv_call(PLANE(scalar, y), PLANE(scalar, u), PLANE(scalar, v),
                    (ac_yuv_desc){matrix, full_range});
}

static void the_matrix_and_the_range_choose_the_colour(void **state)
{
    (void)state;
    EXPECT_IMAGE(pixel(120, 90, 180, AC_YUV_BT601, false), 0, 204, 94, 44);
    EXPECT_IMAGE(pixel(120, 90, 180, AC_YUV_BT601, true), 0, 193, 96, 53);
    EXPECT_IMAGE(pixel(120, 90, 180, AC_YUV_BT709, false), 0, 214, 101, 41);
    EXPECT_IMAGE(pixel(120, 90, 180, AC_YUV_BT2020, false), 0, 208, 94, 40);
}

/* A Y of 0 clamped to 16 first would give 203, 0, 255. */
static void only_the_result_is_clamped(void **state)
{
    (void)state;
    EXPECT_IMAGE(pixel(0, 255, 255, AC_YUV_BT601, false), 0, 184, 0, 238);
    EXPECT_IMAGE(pixel(255, 0, 0, AC_YUV_BT601, false), 0, 74, 255, 20);
}

/* Each plane runs along an axis of its own, from 0 to 255. */
static void the_whole_cube_of_colours_is_within_its_bound(void **state)
{
    (void)state;
    for (int coding = 0; coding < 6; coding++) {
        const ac_shape cube = SHAPE(6, 6, 52);
        test_tensor planes[3];
        for (int k = 0; k < 3; k++) {
            ac_tensor_info info = STRIDED(AC_TYPE_U8, cube, 0);
            info.strides[2 - k] = 1;
            planes[k] = image_input(info);
            for (size_t i = 0; i < planes[k].block_size; i++)
                planes[k].block[i] = (uint8_t)(255 * i / (planes[k].block_size - 1));
        }
        check_image(yuv_call(planes[0], planes[1], planes[2],
                             (ac_yuv_desc){(ac_yuv_matrix)(coding / 2), coding % 2}));
    }
}

static void chroma_is_repeated_and_the_last_of_an_odd_extent_serves_one_pixel(void **state)
{
    (void)state;
    EXPECT_IMAGE(yuv_call(PLANE(SHAPE(3), 100), PLANE(SHAPE(2), 128), PLANE(SHAPE(2), 128, 138),
                          (ac_yuv_desc){.full_range = true}),
                 0, 100, 100, 100, 100, 100, 100, 114, 93, 100);
    const image_call frame = random_yuv_frame(&(test_random){1}, NV21, 69, 80, 0);
    assert_values(frame.inputs[1].info.shape.extents, 2, 35, 40);
    check_image(frame);
}

static void every_layout_stays_between_guard_pages_at_every_short_width(void **state)
{
    (void)state;
    static const ptrdiff_t widths[] = {1, 2, 3, 15, 16, 17, 18, 31, 32, 33, 34, 47, 63, 64, 65};
    test_random random = {2};
    for (int layout = 0; layout < YUV_LAYOUTS; layout++)
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            check_image(random_yuv_frame(&random, (yuv_layout)layout, 1 + random_below(&random, 3),
                                         widths[i], random_below(&random, 2)));
}

/* It is large, so the other tests are left to judge the values. */
static void an_android_frame_is_read_up_to_its_last_samples_and_no_further(void **state)
{
    (void)state;
    static const size_t bytes[] = {430048, 215007, 215007};
    test_tensor planes[] = {image_input(STRIDED(AC_TYPE_U8, SHAPE(480, 864), 896, 1)),
                            image_input(STRIDED(AC_TYPE_U8, SHAPE(240, 432), 896, 2)),
                            image_input(STRIDED(AC_TYPE_U8, SHAPE(240, 432), 896, 2))};
    image_call call = {.desc.type = AC_LAYER_YUV_TO_RGB, .count = 3};
    for (size_t k = 0; k < 3; k++) {
        assert_int_equal(planes[k].block_size, bytes[k]);
        planes[k].block[bytes[k] - 1] = (const uint8_t[]){120, 90, 180}[k];
        call.inputs[k] = copy_beside_guard(&planes[k], true);
        tensor_free(&planes[k]);
    }
    test_tensor result = image_result(&call);
    assert_values((const uint8_t *)tensor_element(&result, 480 * 864 * 3 - 3), 3, 204, 94, 44);
    tensor_free(&result);
}

/* It has a load for each plane, and a store. */
static void the_largest_plan_stays_within_its_bytes(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(3, 32);
    const image_call call =
        yuv_call((test_tensor){.info = STRIDED(AC_TYPE_U8, shape, 64, 2)},
                 (test_tensor){.info = STRIDED(AC_TYPE_U8, shape, 64, 2)},
                 (test_tensor){.info = STRIDED(AC_TYPE_U8, shape, 98, 3)}, (ac_yuv_desc){0});
    const ac_tensor_info bytes = dense_info(AC_TYPE_U8, SHAPE(sizeof(ac_plan)));
    test_tensor plan = tensor_allocate(&bytes, sizeof(ac_plan), 0xA5);
    assert_ok(image_plan(&call, &STRIDED(AC_TYPE_U8, SHAPE(3, 32, 3), 128, 4, -1), NULL, plan.data,
                         &error));
    assert_true(tensor_gaps_intact(&plan));
    tensor_free(&plan);
}

#define BYTES(...) UNREAD(AC_TYPE_U8, __VA_ARGS__)

static const ac_yuv_desc usual = {0};

static void an_empty_frame_needs_no_memory(void **state)
{
    (void)state;
    const image_call call = yuv_call(BYTES(0, 5), BYTES(0, 3), BYTES(0, 3), usual);
    test_tensor output = {0};
    assert_ok(image_infer(&call, &output.info, &error));
    assert_values(output.info.shape.extents, output.info.shape.rank, 0, 5, 3);
    assert_ok(image_call_once(&call, &output, NULL, &error));
}

static void a_bad_plane_or_descriptor_is_named(void **state)
{
    (void)state;
    const ac_status invalid = AC_ERROR_INVALID;
    const test_tensor y = BYTES(69, 80);
    const test_tensor uv = BYTES(35, 40);
    const test_tensor deep = BYTES(1, 1, 1, 1, 1, 1, 1, 1);
    test_tensor quantized = uv;
    quantized.info.quantization.scale = 2;
    expect_image_refused(yuv_call(y, BYTES(34, 40), BYTES(34, 40), usual), invalid,
                         "u_info|[34,40]|[69,80]");
    expect_image_refused(yuv_call(y, BYTES(35, 20), BYTES(35, 20), usual), invalid,
                         "u_info|[35,20]");
    expect_image_refused(yuv_call(y, uv, BYTES(69, 40), usual), invalid, "[35,40]|[69,40]");
    expect_image_refused(yuv_call(y, BYTES(40), BYTES(40), usual), invalid, "[40]");
    expect_image_refused(yuv_call(y, uv, BYTES(35, -1), usual), invalid, "-1");
    expect_image_refused(yuv_call(deep, deep, deep, usual), AC_ERROR_UNSUPPORTED, "rank 9");
    expect_image_refused(yuv_call(UNREAD(AC_TYPE_U16, 69, 80), uv, uv, usual), AC_ERROR_UNSUPPORTED,
                         "u16");
    expect_image_refused(yuv_call(y, uv, UNREAD(AC_TYPE_I8, 35, 40), usual), AC_ERROR_UNSUPPORTED,
                         "i8");
    expect_image_refused(yuv_call(y, quantized, uv, usual), AC_ERROR_UNSUPPORTED, "quantiz");
    expect_image_refused(yuv_call(y, uv, uv, (ac_yuv_desc){.matrix = (ac_yuv_matrix)3}), invalid,
                         "matrix is 3");

    ac_tensor_info info;
    const ac_tensor_info *p = &y.info;
    assert_fails(ac_yuv_to_rgb_infer(NULL, p, p, &usual, &info, &error), invalid, "y_info is NULL");
    assert_fails(ac_yuv_to_rgb_infer(p, NULL, p, &usual, &info, &error), invalid, "u_info is NULL");
    assert_fails(ac_yuv_to_rgb_infer(p, p, NULL, &usual, &info, &error), invalid, "v_info is NULL");
    assert_fails(ac_yuv_to_rgb_infer(p, p, p, NULL, &info, &error), invalid, "desc is NULL");
    assert_fails(ac_yuv_to_rgb_infer(p, p, p, &usual, NULL, &error), invalid,
                 "output_info is NULL");
}

static void a_bad_output_or_pointer_is_named_and_nothing_is_written(void **state)
{
    (void)state;
    image_call call = random_yuv_frame(&(test_random){3}, I420, 2, 4, 0);
    test_tensor output = tensor_dense(AC_TYPE_U8, SHAPE(2, 4, 3));
    expect_output_refused(&call, &BYTES(2, 4, 4).info, AC_ERROR_INVALID, "shape|[2,4,3]");
    expect_output_refused(&call, &UNREAD(AC_TYPE_F32, 2, 4, 3).info, AC_ERROR_UNSUPPORTED, "f32");
    expect_output_refused(&call, &STRIDED(AC_TYPE_U8, SHAPE(2, 4, 3), 12, 2, 1), AC_ERROR_OVERLAP,
                          "may overlap");
    static const char *const missing[] = {"input is NULL", "u is NULL", "v is NULL"};
    static const char *const overlapping[] = {"input |overlaps", "u |overlaps", "v |overlaps"};
    for (size_t k = 0; k < 3; k++) {
        image_call bad = call;
        bad.inputs[k].data = NULL;
        assert_fails(image_call_once(&bad, &output, NULL, &error), AC_ERROR_INVALID, missing[k]);
        bad.inputs[k].data = tensor_element(&output, 23);
        assert_fails(image_call_once(&bad, &output, NULL, &error), AC_ERROR_OVERLAP,
                     overlapping[k]);
    }
    ac_plan plan;
    assert_fails(image_plan(&call, &output.info, NULL, NULL, &error), AC_ERROR_INVALID,
                 "plan is NULL");
    assert_ok(image_plan(&call, &output.info, NULL, &plan, &error));
    assert_fails(image_run(&call, &plan, NULL, NULL, &error), AC_ERROR_INVALID, "output is NULL");
    assert_fails(ac_plan_run(&plan, call.inputs[0].data, output.data, NULL, &error),
                 AC_ERROR_INVALID, "3");
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    image_free(&call);
}

int run_yuv_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_matrix_and_the_range_choose_the_colour),
        cmocka_unit_test(only_the_result_is_clamped),
        cmocka_unit_test(the_whole_cube_of_colours_is_within_its_bound),
        cmocka_unit_test(chroma_is_repeated_and_the_last_of_an_odd_extent_serves_one_pixel),
        cmocka_unit_test(every_layout_stays_between_guard_pages_at_every_short_width),
        cmocka_unit_test(an_android_frame_is_read_up_to_its_last_samples_and_no_further),
        cmocka_unit_test(the_largest_plan_stays_within_its_bytes),
        cmocka_unit_test(an_empty_frame_needs_no_memory),
        cmocka_unit_test(a_bad_plane_or_descriptor_is_named),
        cmocka_unit_test(a_bad_output_or_pointer_is_named_and_nothing_is_written),
    };
    return cmocka_run_group_tests_name("yuv", tests, NULL, NULL);
}
