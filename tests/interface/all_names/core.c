/* Constants, shapes, tensor infos and the helpers. */
#include "all_names.h"

static void check_constants(void)
{
    EXPECT(AC_VERSION_MAJOR == 2 && AC_VERSION_MINOR >= 0 && AC_VERSION_PATCH >= 0);
    EXPECT(AC_VERSION == 20000 + AC_VERSION_MINOR * 100 + AC_VERSION_PATCH);
    EXPECT(ac_version() >= AC_VERSION);
    EXPECT(AC_MAX_RANK == 8 && AC_MAX_AXES == 16);

    const ac_status statuses[] = {AC_OK,
                                  AC_ERROR_INVALID,
                                  AC_ERROR_UNSUPPORTED,
                                  AC_ERROR_OVERFLOW,
                                  AC_ERROR_OVERLAP,
                                  AC_ERROR_OUT_OF_MEMORY};
    EXPECT(HOLDS(ac_status, statuses, 0, 1, 2, 3, 4, 5));
    EXPECT(strcmp(ac_status_name(AC_ERROR_UNSUPPORTED), "unsupported") == 0);

    const ac_type types[] = {AC_TYPE_UNKNOWN, AC_TYPE_BOOL, AC_TYPE_I8,  AC_TYPE_U8,  AC_TYPE_I16,
                             AC_TYPE_U16,     AC_TYPE_I32,  AC_TYPE_U32, AC_TYPE_I64, AC_TYPE_U64,
                             AC_TYPE_F16,     AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};
    EXPECT(HOLDS(ac_type, types, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13));
    EXPECT(ac_type_size(AC_TYPE_BF16) == 2 && strcmp(ac_type_name(AC_TYPE_F32), "f32") == 0);

    const ac_cpu_feature features[] = {AC_CPU_PORTABLE, AC_CPU_NEON, AC_CPU_DOTPROD, AC_CPU_FP16};
    EXPECT(HOLDS(ac_cpu_feature, features, 1, 2, 4, 8));
    EXPECT(ac_cpu_features() & AC_CPU_PORTABLE);
}

static void use_shapes(void)
{
    ac_shape shape;
    EXPECT_OK(ac_shape_from_int64((const int64_t[]){2, 3, 4}, 3, &shape, NULL));
    const ac_axes order = ac_convert_negative_axis(&(ac_axes){3, {-1, 0, 1}}, 3);
    EXPECT(ac_shape_elements(&shape) == 24 && ac_wrap_around(-7, 3) == 2);

    const ac_axes inverse = ac_inverse_order(&order);
    const ac_shape permuted = ac_permute_shape(&shape, &order);
    EXPECT(HOLDS(int64_t, inverse.at, 1, 2, 0) && HOLDS(ptrdiff_t, permuted.extents, 4, 2, 3));

    const ac_coordinates position = ac_index2coords(&shape, 14);
    const ac_coordinates moved = ac_permute_coordinates(&position, &order);
    EXPECT(ac_coords2index(&permuted, &moved) == 15);

    ptrdiff_t strides[] = {12, 4, 1};
    ac_permute_strides(strides, 3, &order, strides);
    EXPECT(HOLDS(ptrdiff_t, strides, 1, 12, 4));
}

static void use_tensors(void)
{
    ac_view view;
    size_t bytes;
    const ac_border padding = {1, 2, 3, 4};
    EXPECT_OK(
        ac_tensor_info_padded(AC_TYPE_U8, &(ac_shape){2, {2, 3}}, &padding, &view, &bytes, NULL));
    EXPECT(bytes == 54 && view.offset == 13);
    EXPECT(ac_tensor_offset(&view.info, &(ac_coordinates){2, {1, 2}}) == 11);
    EXPECT(ac_valid_region(&view.info).shape.extents[1] == 3);
    EXPECT_OK(ac_broadcast_view(&view, &(ac_shape){3, {5, 2, 3}}, NULL));
    EXPECT(HOLDS(ptrdiff_t, view.info.strides, 0, 9, 1));

    ac_error error = {""};
    view.info.quantization = (ac_quantization){-1, 0};
    EXPECT(ac_tensor_info_validate(&view.info, &error) == AC_ERROR_INVALID && error.message[0]);

    const ac_tensor_info list = {.shape = {1, {2}}, .strides = {8}, .type = AC_TYPE_F32};
    ac_axes axes;
    EXPECT_OK(ac_axes_from_tensor(&list, matrix, &axes, NULL));
    EXPECT(axes.count == 2 && HOLDS(int64_t, axes.at, 0, 2));
}

static void use_layouts(void)
{
    const ac_layout layouts[] = {AC_LAYOUT_NONE, AC_LAYOUT_NCHW, AC_LAYOUT_NHWC, AC_LAYOUT_NCDHW,
                                 AC_LAYOUT_NDHWC};
    const ac_dimension dimensions[] = {AC_DIMENSION_BATCH, AC_DIMENSION_CHANNEL, AC_DIMENSION_DEPTH,
                                       AC_DIMENSION_HEIGHT, AC_DIMENSION_WIDTH};
    EXPECT(HOLDS(ac_layout, layouts, 0, 1, 2, 3, 4) &&
           HOLDS(ac_dimension, dimensions, 0, 1, 2, 3, 4));

    int axis;
    ac_dimension dimension;
    EXPECT_OK(ac_layout_axis(AC_LAYOUT_NCHW, AC_DIMENSION_WIDTH, &axis, NULL));
    EXPECT_OK(ac_layout_dimension(AC_LAYOUT_NHWC, axis, &dimension, NULL));
    EXPECT(dimension == AC_DIMENSION_CHANNEL);
}

static void use_kernel_helpers(void)
{
    ac_size_2d tiles;
    EXPECT_OK(ac_winograd_tiles(&(ac_size_2d){8, 11}, &(ac_size_2d){3, 3}, &(ac_size_2d){2, 2},
                                NULL, &tiles, NULL));
    EXPECT(tiles.height == 3 && tiles.width == 5);

    const ac_interpolation interpolations[] = {AC_INTERPOLATION_NEAREST, AC_INTERPOLATION_BILINEAR,
                                               AC_INTERPOLATION_AREA};
    const ac_sampling samplings[] = {AC_SAMPLING_CENTER, AC_SAMPLING_TOP_LEFT};
    EXPECT(HOLDS(ac_interpolation, interpolations, 0, 1, 2) && HOLDS(ac_sampling, samplings, 0, 1));

    const ac_scale_desc bilinear = {.interpolation = AC_INTERPOLATION_BILINEAR,
                                    .sampling = AC_SAMPLING_CENTER,
                                    .border_undefined = true};
    ac_tensor_info image;
    ac_region region;
    EXPECT_OK(ac_tensor_info_dense(AC_TYPE_U8, &(ac_shape){4, {1, 1, 4, 4}}, &image, NULL));
    image.layout = AC_LAYOUT_NCHW;
    EXPECT_OK(
        ac_scale_valid_region(&image, &(ac_shape){4, {1, 1, 8, 8}}, &bilinear, &region, NULL));
    EXPECT(region.anchor.at[3] == 1 && region.shape.extents[3] == 6);
}

void use_core(void)
{
    check_constants();
    use_shapes();
    use_tensors();
    use_layouts();
    use_kernel_helpers();
}
