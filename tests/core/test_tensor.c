#include "core/suites.h"

#include <math.h>

static void each_type_has_a_name_and_a_size(void **state)
{
    (void)state;
    const char *names[] = {"unknown", "bool", "i8",  "u8",   "i16", "u16", "i32",    "u32",
                           "i64",     "u64",  "f16", "bf16", "f32", "f64", "unknown"};
    const size_t sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 0};
    for (size_t type = 0; type < COUNT_OF(names); type++) {
        assert_string_equal(ac_type_name((ac_type)type), names[type]);
        assert_int_equal(ac_type_size((ac_type)type), sizes[type]);
    }
    assert_int_equal(ac_type_size((ac_type)-1), 0);
}

static void a_dense_tensor_is_row_major_with_no_layout_or_quantization(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(2, 3, 5));
    assert_values(info.strides, info.shape.rank, 60, 20, 4);
    assert_int_equal(ac_tensor_bytes(&info), 120);
    assert_int_equal(info.layout, AC_LAYOUT_NONE);
    assert_true(info.quantization.scale == 0 && info.quantization.zero_point == 0);
}

static void a_scalar_has_one_element_and_an_empty_tensor_none(void **state)
{
    (void)state;
    const ac_tensor_info scalar = dense_info(AC_TYPE_F64, (ac_shape){0});
    assert_int_equal(ac_tensor_bytes(&scalar), 8);
    const ac_tensor_info empty = dense_info(AC_TYPE_I16, SHAPE(3, 0, 4));
    assert_int_equal(ac_tensor_bytes(&empty), 0);
    assert_values(empty.strides, empty.shape.rank, 8, 8, 2);
}

static void an_info_may_be_made_from_its_own_shape(void **state)
{
    (void)state;
    ac_tensor_info info = {.shape = SHAPE(2, 3)};
    assert_ok(ac_tensor_info_dense(AC_TYPE_U16, &info.shape, &info, &error));
    assert_values(info.strides, info.shape.rank, 6, 2);
}

static void a_failed_constructor_writes_nothing(void **state)
{
    (void)state;
    const ac_tensor_info before = dense_info(AC_TYPE_U8, SHAPE(7));
    ac_tensor_info info = before;
    assert_fails(ac_tensor_info_dense(AC_TYPE_F32, &SHAPE(PTRDIFF_MAX / 4, 2), &info, &error),
                 AC_ERROR_OVERFLOW, "f32");
    assert_fails(ac_tensor_info_dense(AC_TYPE_UNKNOWN, &SHAPE(2), &info, &error), AC_ERROR_INVALID,
                 "type 0");
    assert_fails(ac_tensor_info_dense(AC_TYPE_U8, &(ac_shape){.rank = 9}, &info, &error),
                 AC_ERROR_INVALID, "rank 9");
    assert_fails(ac_tensor_info_dense(AC_TYPE_U8, NULL, &info, &error), AC_ERROR_INVALID,
                 "shape is NULL");
    assert_true(info.type == before.type && info.strides[0] == 1 &&
                ac_shape_equal(&info.shape, &before.shape));
}

static void padding_surrounds_the_last_two_axes(void **state)
{
    (void)state;
    size_t bytes;
    const ac_view view = padded_example(&bytes);
    assert_values(view.info.shape.extents, view.info.shape.rank, 2, 3, 5);
    assert_values(view.info.strides, 3, 308, 44, 4);
    assert_int_equal(view.offset, 60);
    assert_int_equal(view.offset + ac_tensor_offset(&view.info, &AT(1, 1, 2)), 420);
    assert_int_equal(bytes, 616);
}

static void padding_serves_low_ranks_and_empty_tensors(void **state)
{
    (void)state;
    ac_view view;
    size_t bytes;
    assert_ok(ac_tensor_info_padded(AC_TYPE_I16, &SHAPE(5), &(ac_border){.left = 2, .right = 1},
                                    &view, &bytes, &error));
    assert_true(view.offset == 4 && bytes == 16);
    assert_ok(
        ac_tensor_info_padded(AC_TYPE_I16, &(ac_shape){0}, &(ac_border){0}, &view, &bytes, &error));
    assert_true(view.offset == 0 && bytes == 2);
    assert_ok(ac_tensor_info_padded(AC_TYPE_I16, &SHAPE(0, 2, 2), &(ac_border){1, 1, 1, 1}, &view,
                                    &bytes, &error));
    assert_true(view.offset == 0 && bytes == 0);
}

static ac_status pad(ac_shape shape, ac_border padding, ac_error *error)
{
    ac_view view;
    size_t bytes;
    return ac_tensor_info_padded(AC_TYPE_F32, &shape, &padding, &view, &bytes, error);
}

static void padding_that_cannot_be_is_refused(void **state)
{
    (void)state;
    assert_fails(pad(SHAPE(5), (ac_border){.top = 1}, &error), AC_ERROR_INVALID, "rank 1");
    assert_fails(pad(SHAPE(5, 5), (ac_border){.right = -1}, &error), AC_ERROR_INVALID, "-1");
    assert_fails(pad(SHAPE(5, 5), (ac_border){.bottom = PTRDIFF_MAX}, &error), AC_ERROR_OVERFLOW,
                 "bottom");
    assert_fails(pad(SHAPE(5, 5), (ac_border){.left = PTRDIFF_MAX / 8}, &error), AC_ERROR_OVERFLOW,
                 "bytes");
}

static void bytes_run_from_the_lowest_element_to_the_highest(void **state)
{
    (void)state;
    ac_tensor_info info = {
        .shape = SHAPE(3, 1, 9, 4), .strides = {-100, PTRDIFF_MIN, 0, 8}, .type = AC_TYPE_F32};
    assert_ok(ac_tensor_info_validate(&info, &error));
    assert_int_equal(ac_tensor_bytes(&info), 200 + 24 + 4);
    assert_true(ac_tensor_offset(&info, &AT(2, 0, 8, 1)) == -192);
    info.strides[0] = PTRDIFF_MIN;
    assert_fails(ac_tensor_info_validate(&info, &error), AC_ERROR_OVERFLOW, "axis 0");
    assert_int_equal(ac_tensor_bytes(&info), 0);
    assert_int_equal(ac_tensor_bytes(NULL), 0);
}

static void the_valid_region_is_the_whole_tensor_unless_stated(void **state)
{
    (void)state;
    ac_tensor_info info = dense_info(AC_TYPE_U8, SHAPE(4, 6));
    ac_region region = ac_valid_region(&info);
    assert_values(region.anchor.at, region.anchor.rank, 0, 0);
    assert_values(region.shape.extents, region.shape.rank, 4, 6);
    info.valid_region = (ac_region){AT(1, 2), SHAPE(2, 0)};
    region = ac_valid_region(&info);
    assert_values(region.anchor.at, region.anchor.rank, 1, 2);
    assert_values(region.shape.extents, region.shape.rank, 2, 0);
}

static void a_valid_region_lies_inside_its_tensor_and_has_its_ranks(void **state)
{
    (void)state;
    const struct {
        ac_region region;
        const char *words;
    } cases[] = {
        {{AT(1, 2), SHAPE(3, 5)}, "2+5 on axis 1"},
        {{AT(-1, 0), SHAPE(2, 2)}, "-1+2 on axis 0"},
        {{AT(0, 0, 0), SHAPE(1, 1, 1)}, "rank 3"},
        {{.shape.extents = {2, 2}}, ".shape.extents is set|.shape.rank is 0"},
        {{.anchor = AT(1, 2)}, ".anchor.at is set|.shape.rank is 0"},
        {{.anchor.at = {1, 2}, .shape = SHAPE(2, 2)}, ".anchor.at is set|.anchor.rank is 0"},
    };
    ac_tensor_info info = dense_info(AC_TYPE_U8, SHAPE(4, 6));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        info.valid_region = cases[i].region;
        assert_fails(ac_tensor_info_validate(&info, &error), AC_ERROR_INVALID, cases[i].words);
        assert_int_equal(ac_tensor_bytes(&info), 24);
    }
    info.valid_region = (ac_region){AT(1, 2), SHAPE(3, 4)};
    assert_ok(ac_tensor_info_validate(&info, &error));
}

static void broadcasting_gives_stride_0_to_missing_and_single_axes(void **state)
{
    (void)state;
    ac_view view = {dense_info(AC_TYPE_I8, SHAPE(4, 1, 8)), 16};
    view.info.quantization = (ac_quantization){0.5F, 3};
    view.info.layout = AC_LAYOUT_NCHW;
    assert_ok(ac_broadcast_view(&view, &SHAPE(2, 4, 6, 8), &error));
    assert_values(view.info.shape.extents, view.info.shape.rank, 2, 4, 6, 8);
    assert_values(view.info.strides, 4, 0, 8, 0, 1);
    assert_int_equal(view.offset, 16);
    assert_int_equal(view.info.quantization.zero_point, 3);
    assert_int_equal(view.info.layout, AC_LAYOUT_NONE);
}

static void a_failed_broadcast_leaves_the_view_alone(void **state)
{
    (void)state;
    ac_view view = {dense_info(AC_TYPE_F32, SHAPE(1, 2)), 0};
    assert_fails(ac_broadcast_view(&view, &SHAPE(3, 4), &error), AC_ERROR_INVALID,
                 "[1,2] cannot broadcast to [3,4]");
    assert_fails(ac_broadcast_view(&view, &SHAPE(2), &error), AC_ERROR_INVALID, "to [2]");
    assert_fails(ac_broadcast_view(&view, &SHAPE(PTRDIFF_MAX / 4, 2), &error), AC_ERROR_OVERFLOW,
                 "bytes");
    assert_values(view.info.shape.extents, view.info.shape.rank, 1, 2);
    assert_values(view.info.strides, 2, 8, 4);
}

static ac_status read_axes(ac_type type, ac_shape shape, const void *data, ac_axes *axes,
                           ac_error *error)
{
    const ac_tensor_info info = dense_info(type, shape);
    return ac_axes_from_tensor(&info, data, axes, error);
}

static void axes_come_from_i32_i64_and_f32_tensors_of_rank_0_or_1(void **state)
{
    (void)state;
    ac_axes axes;
    assert_ok(read_axes(AC_TYPE_I32, SHAPE(2), (int32_t[]){-1, 0}, &axes, &error));
    assert_values(axes.at, axes.count, -1, 0);
    assert_ok(read_axes(AC_TYPE_I64, (ac_shape){0}, (int64_t[]){INT64_MIN}, &axes, &error));
    assert_values(axes.at, axes.count, INT64_MIN);
    assert_ok(read_axes(AC_TYPE_F32, SHAPE(3), (float[]){2, -0.0F, -3}, &axes, &error));
    assert_values(axes.at, axes.count, 2, 0, -3);
    assert_ok(read_axes(AC_TYPE_I32, SHAPE(0), NULL, &axes, &error));
    assert_int_equal(axes.count, 0);

    const int32_t values[] = {1, 9, 2, 9, 3};
    const ac_tensor_info backward = {.shape = SHAPE(3), .strides = {-8}, .type = AC_TYPE_I32};
    assert_ok(ac_axes_from_tensor(&backward, &values[4], &axes, &error));
    assert_values(axes.at, axes.count, 3, 2, 1);
}

static void any_other_axes_tensor_is_refused_with_the_reason(void **state)
{
    (void)state;
    const int64_t zeros[AC_MAX_AXES + 1] = {0};
    ac_axes axes = AXES(7);
    assert_fails(read_axes(AC_TYPE_I32, SHAPE(1, 1), zeros, &axes, &error), AC_ERROR_INVALID,
                 "rank 2");
    assert_fails(read_axes(AC_TYPE_U8, SHAPE(1), zeros, &axes, &error), AC_ERROR_INVALID,
                 "type u8");
    assert_fails(read_axes(AC_TYPE_I64, SHAPE(17), zeros, &axes, &error), AC_ERROR_INVALID,
                 "17 entries");
    assert_fails(read_axes(AC_TYPE_I64, SHAPE(1), NULL, &axes, &error), AC_ERROR_INVALID,
                 "data is NULL");
    const float not_whole[] = {1.5F, NAN, INFINITY, -INFINITY, 0x1p63F};
    for (size_t i = 0; i < COUNT_OF(not_whole); i++)
        assert_fails(read_axes(AC_TYPE_F32, SHAPE(2), (float[]){0, not_whole[i]}, &axes, &error),
                     AC_ERROR_INVALID, "whole number");
    assert_values(axes.at, axes.count, 7);
}

static void a_strided_tensor_is_dense_inside_the_strides_that_are_given(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(4, 5, 3);
    ac_tensor_info info;
    assert_ok(ac_tensor_info_strided(AC_TYPE_U16, &shape, 1, &(ptrdiff_t){64}, &info, &error));
    assert_values(info.strides, info.shape.rank, 64, 6, 2);
    assert_ok(ac_tensor_info_strided(AC_TYPE_U16, &shape, 2, (ptrdiff_t[]){-64, 8}, &info, &error));
    assert_values(info.strides, info.shape.rank, -64, 8, 2);
    assert_ok(
        ac_tensor_info_strided(AC_TYPE_U16, &shape, 3, (ptrdiff_t[]){2, 8, 0}, &info, &error));
    assert_values(info.strides, info.shape.rank, 2, 8, 0);
    assert_ok(ac_tensor_info_strided(AC_TYPE_U16, &info.shape, 2, info.strides, &info, &error));
    assert_values(info.strides, info.shape.rank, 2, 8, 2);
    assert_ok(ac_tensor_info_strided(AC_TYPE_U16, &shape, 0, NULL, &info, &error));
    assert_values(info.strides, info.shape.rank, 30, 6, 2);
}

static void a_pitch_that_is_shorter_than_its_row_is_refused_if_it_is_ever_taken(void **state)
{
    (void)state;
    const ptrdiff_t in_pixels = 640;
    ac_tensor_info info = {0};
    assert_fails(
        ac_tensor_info_strided(AC_TYPE_U8, &SHAPE(480, 640, 3), 1, &in_pixels, &info, &error),
        AC_ERROR_INVALID, "strides[0] is 640|1920 bytes");
    assert_int_equal(info.type, AC_TYPE_UNKNOWN);
    assert_ok(ac_tensor_info_strided(AC_TYPE_U8, &SHAPE(480, 640), 1, &in_pixels, &info, &error));
    assert_ok(ac_tensor_info_strided(AC_TYPE_U8, &SHAPE(1, 640, 3), 1, &in_pixels, &info, &error));
    assert_ok(
        ac_tensor_info_strided(AC_TYPE_U8, &SHAPE(480, 0, 3), 1, &(ptrdiff_t){0}, &info, &error));
}

static void unsound_strides_are_refused(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(3, 2);
    const ptrdiff_t odd[] = {10, 4, 4};
    ac_tensor_info info = {0};
    assert_fails(ac_tensor_info_strided(AC_TYPE_F32, &shape, 1, odd, &info, &error),
                 AC_ERROR_INVALID, "stride 10 on axis 0");
    assert_fails(
        ac_tensor_info_strided(AC_TYPE_U8, &shape, 1, &(ptrdiff_t){PTRDIFF_MIN}, &info, &error),
        AC_ERROR_OVERFLOW, "axis 0");
    assert_fails(ac_tensor_info_strided(AC_TYPE_U8, &shape, 3, odd, &info, &error),
                 AC_ERROR_INVALID, "count 3|rank, 2");
    assert_fails(ac_tensor_info_strided(AC_TYPE_U8, &shape, 1, NULL, &info, &error),
                 AC_ERROR_INVALID, "strides is NULL");
    assert_int_equal(info.type, AC_TYPE_UNKNOWN);
}

static void a_views_pointer_is_moved_by_its_offset_unless_it_is_null(void **state)
{
    (void)state;
    const float values[4] = {0};
    assert_ptr_equal(ac_view_ptr(&(ac_view){.offset = 8}, values), &values[2]);
    assert_ptr_equal(ac_view_ptr(&(ac_view){.offset = -4}, &values[3]), &values[2]);
    assert_null(ac_view_ptr(&(ac_view){.offset = 8}, NULL));
}

int run_tensor_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_has_a_name_and_a_size),
        cmocka_unit_test(a_dense_tensor_is_row_major_with_no_layout_or_quantization),
        cmocka_unit_test(a_scalar_has_one_element_and_an_empty_tensor_none),
        cmocka_unit_test(an_info_may_be_made_from_its_own_shape),
        cmocka_unit_test(a_failed_constructor_writes_nothing),
        cmocka_unit_test(padding_surrounds_the_last_two_axes),
        cmocka_unit_test(padding_serves_low_ranks_and_empty_tensors),
        cmocka_unit_test(padding_that_cannot_be_is_refused),
        cmocka_unit_test(bytes_run_from_the_lowest_element_to_the_highest),
        cmocka_unit_test(the_valid_region_is_the_whole_tensor_unless_stated),
        cmocka_unit_test(a_valid_region_lies_inside_its_tensor_and_has_its_ranks),
        cmocka_unit_test(broadcasting_gives_stride_0_to_missing_and_single_axes),
        cmocka_unit_test(a_failed_broadcast_leaves_the_view_alone),
        cmocka_unit_test(axes_come_from_i32_i64_and_f32_tensors_of_rank_0_or_1),
        cmocka_unit_test(any_other_axes_tensor_is_refused_with_the_reason),
        cmocka_unit_test(a_strided_tensor_is_dense_inside_the_strides_that_are_given),
        cmocka_unit_test(a_pitch_that_is_shorter_than_its_row_is_refused_if_it_is_ever_taken),
        cmocka_unit_test(unsound_strides_are_refused),
        cmocka_unit_test(a_views_pointer_is_moved_by_its_offset_unless_it_is_null),
    };
    return cmocka_run_group_tests_name("tensor", tests, NULL, NULL);
}
