#include "all_names.h"

static void add_one(void *context, const void *const *inputs, void *output, size_t count)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((float *)output)[i] = ((const float *)inputs[0])[i] + 1;
}

static void use_map(void)
{
    ac_map_function *const function = add_one;
    const ac_map_desc desc = {function, .input_types = {AC_TYPE_F32}};
    const ac_tensor_info input = matrix_info();
    ac_tensor_info output;
    ac_plan plan;
    float y[6];
    EXPECT(AC_MAX_MAP_INPUTS == 3 && AC_MAX_INFERRING_INPUTS == 16);
    EXPECT_OK(ac_map_infer(&input, &desc, &output, NULL));
    EXPECT_OK(ac_map_plan(&input, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_map(&input, (const void *[]){matrix}, &output, y, &desc, NULL, NULL));
    EXPECT(HOLDS(float, y, 1, 2, 3, 4, 5, 6));

    ac_builder b = ac_build_start(NULL);
    const ac_layer *layer = ac_build_map(&b, &desc, (ac_layer *[]){ac_build_input(&b, input)});
    EXPECT(layer && ac_layer_descriptor(layer)->type == AC_LAYER_MAP);
    ac_graph_destroy(b.graph);
}

static ac_status count_tiles(void *context, const ac_window *piece, void *scratch, ac_error *error)
{
    (void)scratch;
    (void)error;
    *(ptrdiff_t *)context += ac_window_total_steps(piece);
    return AC_OK;
}

static void use_tiling(void)
{
    ac_winograd_tiling tiling;
    EXPECT_OK(ac_winograd_tile_convolution(&(ac_shape){4, {1, 8, 11, 3}}, AC_LAYOUT_NHWC,
                                           &(ac_size_2d){3, 3}, &(ac_size_2d){2, 2}, NULL, &tiling,
                                           NULL));
    ptrdiff_t tiles = 0;
    const ac_window_job job = {count_tiles, .context = &tiles};
    EXPECT_OK(ac_window_run(&tiling.output_window, &job, NULL, 0, NULL, NULL));
    EXPECT(tiles == 15);
}

void use_own_kernels(void)
{
    use_map();
    use_tiling();
}
