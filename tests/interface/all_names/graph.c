/* The layer graph: input, a transpose that the caller takes over, a mean, and output. */
#include "all_names.h"

#include <stdlib.h>

static void *allocate(void *live, size_t bytes)
{
    ++*(int *)live;
    return malloc(bytes);
}

static void release(void *live, void *memory)
{
    --*(int *)live;
    free(memory);
}

static ac_status clone_into(void *graph, const ac_layer *layer, const ac_layer_desc *desc,
                            const char *name, ac_error *error)
{
    EXPECT(desc->type == ac_layer_descriptor(layer)->type && !strcmp(name, ac_layer_name(layer)));
    ac_layer *clone;
    EXPECT_OK(ac_graph_clone_layer(graph, layer, &clone, error));
    if (ac_layer_input_count(layer) == 0)
        return AC_OK;
    ac_layer *source = ac_graph_layer(graph, ac_layer_index(ac_layer_source(layer, 0)));
    return ac_layer_connect(source, clone, 0, error);
}

/* It also doubles, to show that it ran. */
static ac_status transpose(void *context, const void *const *inputs, void *output,
                           const ac_scheduler *scheduler, ac_error *error)
{
    (void)context, (void)scheduler, (void)error;
    for (int i = 0; i < 6; i++)
        ((float *)output)[i] = 2 * ((const float *)inputs[0])[i % 2 * 3 + i / 2];
    return AC_OK;
}

static ac_status take_transposes(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                                 const ac_tensor_info *input_infos,
                                 const ac_tensor_info *output_info, ac_workload *workload,
                                 ac_error *error)
{
    (void)context, (void)layer, (void)input_infos, (void)output_info, (void)error;
    if (desc->type == AC_LAYER_TRANSPOSE)
        workload->run = transpose;
    return AC_OK;
}

static void build(ac_graph *graph)
{
    const ac_layer_desc descs[] = {
        {.type = AC_LAYER_INPUT},
        {.type = AC_LAYER_TRANSPOSE, .transpose = {.order = {2, {1, 0}}}},
        {.type = AC_LAYER_MEAN, .mean = {.axes = {1, {0}}}},
        {.type = AC_LAYER_OUTPUT},
    };
    ac_layer *layers[4];
    for (size_t i = 0; i < 4; i++) {
        EXPECT_OK(ac_graph_add_layer(graph, &descs[i], "layer", &layers[i], NULL));
        if (i > 0)
            EXPECT_OK(ac_layer_connect(layers[i - 1], layers[i], 0, NULL));
    }
    const ac_tensor_info info = matrix_info();
    EXPECT_OK(ac_layer_declare(layers[0], &info, NULL));
    EXPECT(ac_layer_declared_info(layers[1])->shape.rank == AC_UNKNOWN_RANK);
    EXPECT(ac_graph_validate(graph, AC_VALIDATE_ONLY, NULL) == AC_ERROR_INVALID);
    EXPECT_OK(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL));

    ac_shape shape;
    EXPECT_OK(ac_layer_infer_shape(&descs[1], &info.shape, 1, &shape, NULL));
    EXPECT(ac_shape_equal(&shape, &ac_layer_inferred_info(layers[1])->shape));
    EXPECT(ac_graph_layer_count(graph) == 4 && ac_graph_to_dot(graph, NULL, 0) > 0);
}

static void compile_and_run(ac_graph *graph)
{
    const ac_workload_factory factory = {sizeof factory, take_transposes, NULL};
    const ac_validation validation = AC_INFER_AND_VALIDATE;
    const ac_compile_options options = {sizeof options, validation, false, NULL,
                                        &factory,       true,       false};
    ac_compiled_graph *compiled;
    EXPECT_OK(ac_graph_compile(graph, &options, &compiled, NULL));
    const ac_tensor_info same = *ac_compiled_graph_input_info(compiled, 0);
    EXPECT_OK(ac_compiled_graph_reshape(compiled, &same, 1, NULL));
    EXPECT(ac_tensor_bytes(ac_compiled_graph_input_info(compiled, 0)) == sizeof matrix);
    EXPECT(ac_tensor_bytes(ac_compiled_graph_output_info(compiled, 0)) == 8);
    EXPECT(ac_compiled_graph_pass_count(compiled) == 2);
    EXPECT(ac_compiled_graph_describe(compiled, NULL, 0) > 0);

    const size_t size = ac_compiled_graph_workspace_size(compiled);
    void *workspace = malloc(size);
    float means[2];
    EXPECT_OK(ac_compiled_graph_run(compiled, (const void *[]){matrix}, (void *[]){means},
                                    workspace, size, NULL, NULL));
    EXPECT(HOLDS(float, means, 2, 8));
    free(workspace);
    ac_compiled_graph_destroy(compiled);
}

void use_graph(void)
{
    const ac_layer_type types[] = {
        AC_LAYER_INPUT,           AC_LAYER_OUTPUT,        AC_LAYER_TRANSPOSE,
        AC_LAYER_INVERSE_PERMUTE, AC_LAYER_STRIDED_SLICE, AC_LAYER_MEAN,
        AC_LAYER_UNSQUEEZE,       AC_LAYER_SQUEEZE,       AC_LAYER_RESHAPE};
    EXPECT(HOLDS(ac_layer_type, types, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT(HOLDS(int, ((int[]){AC_UNKNOWN_RANK, AC_UNKNOWN_EXTENT, AC_WORKSPACE_ALIGNMENT}), -1, -1,
                 8));
    EXPECT(ac_layer_type_name(AC_LAYER_MEAN) != NULL);

    int live = 0;
    const ac_allocator allocator = {sizeof allocator, allocate, release, &live};
    ac_graph *original, *copy;
    EXPECT_OK(ac_graph_create(NULL, &original, NULL));
    EXPECT_OK(ac_graph_create(&allocator, &copy, NULL));
    build(original);

    ac_layer_callback *const callback = clone_into;
    const ac_layer_visitor visitor = {
        .size = sizeof visitor, .context = copy, .otherwise = callback};
    EXPECT_OK(ac_graph_visit(original, &visitor, NULL));
    EXPECT_OK(ac_layer_visit(ac_graph_layer(original, 0), &(ac_layer_visitor){0}, NULL));
    ac_graph_destroy(original);

    compile_and_run(copy);
    EXPECT(live > 0);
    ac_graph_destroy(copy);
    EXPECT(live == 0);
}
