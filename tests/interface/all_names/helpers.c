#include "all_names.h"

static void use_views(void)
{
    const ptrdiff_t pitch = 3 * sizeof(float);
    ac_view view = {.offset = 0};
    EXPECT_OK(
        ac_tensor_info_strided(AC_TYPE_F32, &(ac_shape){2, {2, 2}}, 1, &pitch, &view.info, NULL));
    EXPECT_OK(ac_crop_view(&view, 0, 1, 1, NULL));
    EXPECT_OK(ac_flip_view(&view, -1, NULL));
    EXPECT(ac_view_ptr(&view, matrix) == &matrix[4]);
}

static void use_dialects(void)
{
    const ac_shape eight = {1, {8}};
    ac_strided_slice_desc slice = {.count = 1, .begin = {1}, .end = {3}, .strides = {1}};
    ac_slice_bounds bounds;
    EXPECT_OK(ac_strided_slice_from_tflite(&eight, &slice, true, &slice, NULL));
    EXPECT_OK(ac_strided_slice_bounds(&eight, &slice, &bounds, NULL));
    EXPECT(bounds.start == 1 && bounds.extent == 3);
    EXPECT_OK(ac_strided_slice_from_onnxruntime(&eight, 1, &(int64_t){5}, &(int64_t){INT64_MAX},
                                                NULL, &(int64_t){-1}, &slice, NULL));
    EXPECT_OK(ac_strided_slice_bounds(&eight, &slice, &bounds, NULL));
    EXPECT(bounds.start == 5 && bounds.extent == 6);

    ac_reshape_desc reshape;
    EXPECT_OK(ac_reshape_from_squeeze(&eight, &(ac_axes){1, {0}}, &reshape, NULL));
    EXPECT(ac_shape_equal(&reshape.shape, &eight));

    const ac_reduce_desc mean = {.reduction = AC_REDUCE_MEAN, .axes = {1, {0}}};
    const ac_tensor_info scalar = {.type = AC_TYPE_F32};
    const ac_tensor_info empty = {.shape = {1, {0}}, .type = AC_TYPE_F32};
    ac_reduce_desc reduce;
    float result;
    EXPECT_OK(ac_reduce_from_tflite(&scalar.shape, &mean, &reduce, NULL));
    EXPECT_OK(ac_reduce(&scalar, &matrix[5], &scalar, &result, &reduce, NULL, NULL));
    EXPECT(result == 5);
    EXPECT_OK(ac_reduce_from_onnxruntime(&empty.shape, &mean, &reduce, NULL));
    EXPECT_OK(ac_reduce(&empty, NULL, &scalar, &result, &reduce, NULL, NULL));
    EXPECT(result == 0);
}

static void count_steps(void *steps, const ac_window *piece)
{
    *(ptrdiff_t *)steps += ac_window_total_steps(piece);
}

static void use_schedule(void)
{
    const ac_tensor_info info = matrix_info();
    const ac_window window = ac_window_from_shape(&info.shape, NULL, NULL);
    ac_window_kernel *const kernel = count_steps;
    ptrdiff_t steps = 0;
    EXPECT_OK(ac_window_schedule(&window, ac_tensor_bytes(&info), kernel, &steps, NULL, NULL));
    EXPECT(steps == 6);
}

void use_helpers(void)
{
    use_views();
    use_dialects();
    use_schedule();
}
