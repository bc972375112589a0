#include "all_names.h"

static void run_once(ac_builder *b, ac_layer *last, const void *const *inputs, void *output)
{
    ac_compiled_graph *compiled;
    ac_build_output(b, last);
    EXPECT_OK(ac_build_finish(b, &compiled, NULL));
    EXPECT_OK(ac_compiled_graph_run(compiled, inputs, &output, NULL, 0, NULL, NULL));
    ac_compiled_graph_destroy(compiled);
}

static void use_filters(void)
{
    const ac_resize_desc cubic = {.axes = {1, {0}},
                                  .interpolation = AC_INTERPOLATION_CUBIC,
                                  .antialias = true,
                                  .cubic_a = -0.5F,
                                  .scales = {2}};
    uint8_t result[8];
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_U8, AC_SHAPE(4)));
    run_once(&b, ac_build_resize(&b, x, cubic), (const void *[]){(uint8_t[]){0, 0, 255, 255}},
             result);
    EXPECT(HOLDS(uint8_t, result, 0, 0, 0, 52, 203, 255));

    float real;
    b = ac_build_start(NULL);
    x = ac_build_input(&b, ac_dense(AC_TYPE_U8, AC_SHAPE(1)));
    run_once(&b, ac_build_normalize(&b, x, 0, &(float){0.5F}, &(float){0.25F}, 1),
             (const void *[]){&result[5]}, &real);
    EXPECT(real > 1.9999F && real < 2.0001F);
}

static void use_yuv(void)
{
    const ac_tensor_info plane = ac_dense(AC_TYPE_U8, AC_SHAPE(1));
    const uint8_t y = 120, u = 90, v = 180;
    const void *const planes[] = {&y, &u, &v};
    ac_yuv_desc desc = {.matrix = AC_YUV_BT601, .full_range = true};
    ac_tensor_info output;
    uint8_t rgb[3];
    EXPECT_OK(ac_yuv_to_rgb_infer(&plane, &plane, &plane, &desc, &output, NULL));
    EXPECT_OK(ac_yuv_to_rgb(&plane, &y, &plane, &u, &plane, &v, &output, rgb, &desc, NULL, NULL));
    EXPECT(HOLDS(uint8_t, rgb, 193, 96, 53));

    ac_plan plan;
    desc = (ac_yuv_desc){.matrix = AC_YUV_BT709};
    EXPECT_OK(ac_yuv_to_rgb_plan(&plane, &plane, &plane, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_plan_run_inputs(&plan, planes, 3, rgb, NULL, NULL));
    EXPECT(HOLDS(uint8_t, rgb, 214, 101, 41));

    const ac_yuv_matrix ultra = AC_YUV_BT2020;
    ac_builder b = ac_build_start(NULL);
    ac_layer *in[3];
    for (int k = 0; k < 3; k++)
        in[k] = ac_build_input(&b, plane);
    ac_layer *layer = ac_build_yuv_to_rgb(&b, in[0], in[1], in[2], (ac_yuv_desc){.matrix = ultra});
    EXPECT(ac_layer_descriptor(layer)->type == AC_LAYER_YUV_TO_RGB);
    run_once(&b, layer, planes, rgb);
    EXPECT(HOLDS(uint8_t, rgb, 208, 94, 40));
}

static void use_warp(void)
{
    const ac_tensor_info input = matrix_info();
    const ac_box box = {.left = 0.5F, .top = 0, .right = 2.5F, .bottom = 1, .degrees = 0};
    ac_warp_desc desc = {.sizes = {1, 2},
                         .interpolation = AC_INTERPOLATION_BILINEAR,
                         .matrix = ac_affine_from_box(box, 1, 2)};
    ac_tensor_info output;
    float result[2];
    EXPECT(desc.sizes[1] <= AC_MAX_WARPED_EXTENT);
    EXPECT_OK(ac_warp_infer(&input, NULL, &desc, &output, NULL));
    EXPECT_OK(ac_warp(&input, matrix, NULL, NULL, &output, result, &desc, NULL, NULL));
    EXPECT(HOLDS(float, result, 0.5F, 1.5F));

    ac_plan plan;
    EXPECT_OK(ac_affine_invert(&desc.matrix, &desc.matrix, NULL));
    desc.value = 8;
    EXPECT_OK(ac_warp_plan(&input, NULL, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_plan_run(&plan, matrix, result, NULL, NULL));
    EXPECT(HOLDS(float, result, 4, 0.5F));

    const ac_affine down = {{{1, 0, 0}, {0, 1, 9}}};
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, input);
    ac_layer *layer = ac_build_warp(&b, x, ac_build_constant(&b, input, &down),
                                    (ac_warp_desc){.sizes = {1, 2}, .repeats_edge = true});
    EXPECT(ac_layer_descriptor(layer)->type == AC_LAYER_WARP);
    run_once(&b, layer, (const void *[]){matrix}, result);
    EXPECT(HOLDS(float, result, 3, 4));
}

/* A frame whose bytes are all 128 is that grey in any format. */
static void use_descriptor(void)
{
    const ac_frame_format formats[] = {AC_FRAME_RGB,  AC_FRAME_BGR,  AC_FRAME_RGBA,
                                       AC_FRAME_BGRA, AC_FRAME_GREY, AC_FRAME_NV12,
                                       AC_FRAME_NV21, AC_FRAME_I420, AC_FRAME_YUYV};
    const ac_fit fits[] = {AC_FIT_STRETCH, AC_FIT_LETTERBOX, AC_FIT_CROP};
    const ac_filter filters[] = {AC_FILTER_NEAREST,
                                 AC_FILTER_LINEAR,
                                 AC_FILTER_CUBIC,
                                 AC_FILTER_AREA,
                                 AC_FILTER_LINEAR_ANTIALIASED,
                                 AC_FILTER_CUBIC_ANTIALIASED};
    uint8_t grey[16];
    memset(grey, 128, sizeof grey);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const ac_frame_info frame = {.format = formats[i], 2, 2, .yuv.full_range = i >= 5};
        const ac_image_desc desc = {.frame = frame,
                                    .fit = fits[i % 3],
                                    .filter = filters[i % 6],
                                    .model = ac_dense(AC_TYPE_U8, AC_SHAPE(4, 4, 3))};
        ac_compiled_graph *compiled;
        ac_affine to_frame;
        uint8_t result[4 * 4 * 3];
        EXPECT_OK(ac_image_compile(&desc, NULL, &compiled, &to_frame, NULL));
        EXPECT_OK(ac_compiled_graph_run(compiled, (const void *[]){grey, grey, grey},
                                        (void *[]){result}, NULL, 0, NULL, NULL));
        EXPECT(HOLDS(uint8_t, result, 128, 128, 128) && to_frame.at[0][2] == -0.25F);
        EXPECT(ac_affine_map_box(to_frame, (ac_box){0, 0, 4, 4, 0}).right == 2);
        ac_compiled_graph_destroy(compiled);

        ac_builder b = ac_build_start(NULL);
        run_once(&b, ac_build_frame(&b, frame), (const void *[]){grey, grey, grey}, result);
        EXPECT(HOLDS(uint8_t, result, 128, 128, 128));
    }
}

void use_images(void)
{
    use_filters();
    use_yuv();
    use_warp();
    use_descriptor();
}
