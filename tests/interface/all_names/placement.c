#include "all_names.h"

static void use_concat(const ac_tensor_info *input)
{
    const ac_tensor_info infos[] = {*input, *input};
    const void *const inputs[] = {matrix, matrix};
    const ac_concat_desc desc = {.input_count = 2, .axis = -1};
    ac_view output = {0};
    ac_plan plans[3];
    float result[12];
    EXPECT_OK(ac_concat_infer(infos, &desc, &output.info, NULL));
    EXPECT_OK(ac_concat(infos, inputs, &output.info, result, &desc, NULL, NULL));
    EXPECT(HOLDS(float, result, 0, 1, 2, 0, 1, 2, 3));
    EXPECT_OK(ac_concat_plan(infos, &output.info, &desc, NULL, plans, 3, NULL));
    EXPECT_OK(ac_plan_run_inputs(plans, inputs, 2, result, NULL, NULL));

    ac_view parts[3];
    EXPECT_OK(ac_concat_views(infos, &output, &desc, parts, NULL));
    EXPECT(parts[1].offset == 12);
    EXPECT_OK(ac_split_views(&output, 1, NULL, 3, parts, NULL));
    EXPECT(parts[2].offset == 16);
}

static void use_fill_and_pad(const ac_tensor_info *input)
{
    const ac_element seven = {.f32 = 7};
    ac_plan plan;
    float result[10];
    EXPECT(ac_element_member(&seven, AC_TYPE_F32) == &seven.f32);
    EXPECT_OK(ac_fill_plan(input, &seven, NULL, &plan, NULL));
    EXPECT_OK(ac_fill(input, result, &seven, NULL, NULL));
    EXPECT(HOLDS(float, result, 7, 7, 7, 7, 7, 7));

    const ac_pad_mode modes[] = {AC_PAD_CONSTANT, AC_PAD_EDGE, AC_PAD_REFLECT, AC_PAD_SYMMETRIC,
                                 AC_PAD_WRAP};
    const float borders[][2] = {{0, 0}, {2, 2}, {1, 0}, {2, 1}, {0, 1}};
    for (int i = 0; i < 5; i++) {
        const ac_pad_desc desc = {.count = 2, .after = {0, 2}, .mode = modes[i]};
        ac_tensor_info output;
        EXPECT_OK(ac_pad_infer(input, &desc, &output, NULL));
        EXPECT_OK(ac_pad_plan(input, &output, &desc, NULL, &plan, NULL));
        EXPECT_OK(ac_pad(input, matrix, &output, result, &desc, NULL, NULL));
        EXPECT(same_bytes(result + 3, borders[i], sizeof borders[i]));
    }
}

static void use_repeats(const ac_tensor_info *input)
{
    const ac_broadcast_desc broadcast = {.shape = {3, {2, 2, 3}}};
    ac_tensor_info output;
    ac_plan plan;
    float result[12];
    EXPECT_OK(ac_broadcast_infer(input, &broadcast, &output, NULL));
    EXPECT_OK(ac_broadcast_plan(input, &output, &broadcast, NULL, &plan, NULL));
    EXPECT_OK(ac_broadcast(input, matrix, &output, result, &broadcast, NULL, NULL));
    EXPECT(same_bytes(result + 6, matrix, sizeof matrix));

    const ac_tile_desc tile = {.count = 1, .repeats = {2}, .each_element = true};
    EXPECT_OK(ac_tile_infer(input, &tile, &output, NULL));
    EXPECT_OK(ac_tile_plan(input, &output, &tile, NULL, &plan, NULL));
    EXPECT_OK(ac_tile(input, matrix, &output, result, &tile, NULL, NULL));
    EXPECT(HOLDS(float, result, 0, 0, 1, 1, 2, 2, 3));
}

static void use_gather(const ac_tensor_info *input)
{
    const int32_t indices[] = {-1, 0};
    const ac_gather_desc desc = {.axis = 1};
    ac_tensor_info indices_info;
    ac_tensor_info output;
    ac_plan plan;
    float result[4];
    EXPECT_OK(ac_tensor_info_dense(AC_TYPE_I32, &(ac_shape){1, {2}}, &indices_info, NULL));
    EXPECT_OK(ac_gather_infer(input, &indices_info, &desc, &output, NULL));
    EXPECT_OK(ac_gather_plan(input, &indices_info, &output, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_gather(input, matrix, &indices_info, indices, &output, result, &desc, NULL, NULL));
    EXPECT(HOLDS(float, result, 2, 0, 5, 3));
}

static void use_depth_and_space(void)
{
    const ac_depth_order orders[] = {AC_DEPTH_DCR, AC_DEPTH_CRD};
    for (int i = 0; i < 2; i++) {
        const ac_depth_space_desc desc = {.block = 2, .layout = AC_LAYOUT_NCHW, .order = orders[i]};
        ac_view deep = {0};
        ac_shape shape;
        EXPECT_OK(ac_tensor_info_dense(AC_TYPE_U8, &(ac_shape){4, {1, 8, 2, 2}}, &deep.info, NULL));
        ac_view deeper = deep;
        EXPECT_OK(ac_depth_to_space_view(&deep, &desc, &shape, NULL));
        EXPECT(ac_shape_equal(&shape, &(ac_shape){4, {1, 2, 4, 4}}));
        EXPECT_OK(ac_space_to_depth_view(&deeper, &desc, &shape, NULL));
        EXPECT(ac_shape_equal(&shape, &(ac_shape){4, {1, 32, 1, 1}}));
    }
}

static void use_layers(void)
{
    const ac_constant_desc constant = {.data = matrix};
    const ac_custom_desc custom = {.input_count = 3};
    const ac_layer_desc layers[] = {
        {.type = AC_LAYER_CONSTANT, .constant = constant},
        {.type = AC_LAYER_CONCAT, .concat = {.input_count = 2}},
        {.type = AC_LAYER_PAD, .pad = {.count = 2}},
        {.type = AC_LAYER_BROADCAST, .broadcast = {.shape = {1, {4}}}},
        {.type = AC_LAYER_TILE, .tile = {.count = 0}},
        {.type = AC_LAYER_GATHER, .gather = {.axis = 0}},
        {.type = AC_LAYER_DEPTH_TO_SPACE, .depth_to_space = {.block = 2}},
        {.type = AC_LAYER_SPACE_TO_DEPTH, .space_to_depth = {.block = 2}},
        {.type = AC_LAYER_CUSTOM, .custom = custom},
    };
    const size_t slots[] = {0, 2, 1, 1, 1, 2, 1, 1, 3};
    ac_graph *graph;
    EXPECT_OK(ac_graph_create(NULL, &graph, NULL));
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        ac_layer *layer;
        EXPECT_OK(ac_graph_add_layer(graph, &layers[i], NULL, &layer, NULL));
        EXPECT(ac_layer_input_count(layer) == slots[i]);
    }
    ac_graph_destroy(graph);
}

void use_placement(void)
{
    const ac_tensor_info input = matrix_info();
    use_concat(&input);
    use_fill_and_pad(&input);
    use_repeats(&input);
    use_gather(&input);
    use_depth_and_space();
    use_layers();
}
