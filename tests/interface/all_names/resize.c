#include "all_names.h"

static void use_operator(const ac_resize_desc *linear)
{
    const ac_tensor_info input = matrix_info();
    ac_tensor_info output;
    float result[10];
    EXPECT_OK(ac_resize_infer(&input, linear, &output, NULL));
    EXPECT_OK(ac_resize(&input, matrix, &output, result, linear, NULL, NULL));
    EXPECT(HOLDS(float, result, 0, 0.5F, 1, 1.5F, 2, 3, 3.5F, 4, 4.5F, 5));

    /* The fourth of 6 samples lies at 1.25 on one grid, and at 1.5 on the other. */
    const struct {
        ac_resize_grid grid;
        ac_nearest_rounding rounding;
        float fourth;
    } modes[] = {
        {AC_GRID_HALF_PIXEL, AC_NEAREST_DEFAULT, 1},   {AC_GRID_HALF_PIXEL, AC_NEAREST_CEIL, 2},
        {AC_GRID_ASYMMETRIC, AC_NEAREST_HALF_DOWN, 1}, {AC_GRID_ASYMMETRIC, AC_NEAREST_HALF_UP, 2},
        {AC_GRID_ASYMMETRIC, AC_NEAREST_FLOOR, 1},
    };
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        const ac_resize_desc nearest = {.axes = {AC_MAX_RESIZED_AXES, {0, 1}},
                                        .sizes = {1, 6},
                                        .grid = modes[i].grid,
                                        .rounding = modes[i].rounding};
        ac_plan plan;
        EXPECT_OK(ac_resize_infer(&input, &nearest, &output, NULL));
        EXPECT_OK(ac_resize_plan(&input, &output, &nearest, NULL, &plan, NULL));
        EXPECT_OK(ac_plan_run(&plan, matrix, result, NULL, NULL));
        EXPECT(result[3] - result[0] == modes[i].fourth);
    }
}

static ac_status note_size(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                           const char *name, ac_error *error)
{
    (void)layer;
    (void)name;
    (void)error;
    *(int64_t *)context = desc->resize.sizes[0];
    return AC_OK;
}

static void use_layer(const ac_resize_desc *linear)
{
    const ac_tensor_info input = matrix_info();
    const ac_layer_desc chain[] = {{.type = AC_LAYER_RESIZE, .resize = *linear},
                                   {.type = AC_LAYER_OUTPUT}};
    ac_graph *graph;
    ac_layer *layer;
    EXPECT_OK(ac_graph_create(NULL, &graph, NULL));
    EXPECT_OK(ac_graph_add_input(graph, &input, "x", &layer, NULL));
    EXPECT_OK(ac_graph_add_chain(graph, layer, chain, 2, &layer, NULL));
    EXPECT_OK(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL));
    EXPECT(ac_layer_inferred_info(layer)->shape.extents[1] == 5);

    int64_t size = 0;
    const ac_layer_visitor visitor = {
        .size = sizeof visitor, .context = &size, .resize = note_size};
    EXPECT_OK(ac_graph_visit(graph, &visitor, NULL));
    EXPECT(size == 5);
    ac_graph_destroy(graph);
}

void use_resize(void)
{
    const ac_resize_desc linear = {.axes = {1, {1}},
                                   .sizes = {5},
                                   .interpolation = AC_INTERPOLATION_BILINEAR,
                                   .grid = AC_GRID_ALIGN_CORNERS};
    use_operator(&linear);
    use_layer(&linear);
}
