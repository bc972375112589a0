#include "integration/sample_graph.h"

#include "core/error.h"
#include "support/random_tensors.h"

#include <stdlib.h>

const test_tensor *sample_input(void)
{
    static test_tensor input;
    if (!input.data) {
        input = tensor_dense(AC_TYPE_F32, SHAPE(193, 181, 3));
        fill_random_values(&(test_random){7}, &input);
    }
    return &input;
}

static ac_status build(ac_graph *graph, ac_error *error)
{
    static const struct {
        size_t source;
        ac_layer_desc desc;
    } layers[] = {
        {0, {.type = AC_LAYER_INPUT}},
        {0,
         {AC_LAYER_STRIDED_SLICE,
          .strided_slice = {.count = 1, .begin = {-2}, .strides = {-1}, .end_mask = 1}}},
        {1, {AC_LAYER_TRANSPOSE, .transpose.order = {3, {1, 0, 2}}}},
        {2, {AC_LAYER_MEAN, .mean.axes = {1, {2}}}},
        {3, {AC_LAYER_TRANSPOSE, .transpose.order = {2, {1, 0}}}},
        {4, {AC_LAYER_RESHAPE, .reshape.shape = {2, {-1, 32}}}},
        {5, {.type = AC_LAYER_OUTPUT}},
        {3, {.type = AC_LAYER_MEAN}},
        {7, {.type = AC_LAYER_OUTPUT}},
    };
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        ac_layer *layer;
        AC_TRY(ac_graph_add_layer(graph, &layers[i].desc, NULL, &layer, error));
        if (i > 0)
            AC_TRY(ac_layer_connect(ac_graph_layer(graph, layers[i].source), layer, 0, error));
    }
    return ac_layer_declare(ac_graph_layer(graph, 0), &sample_input()->info, error);
}

ac_status sample_compile(ac_compiled_graph **compiled, ac_error *error)
{
    ac_graph *graph;
    AC_TRY(ac_graph_create(NULL, &graph, error));
    ac_status status = build(graph, error);
    if (status == AC_OK)
        status = ac_graph_compile(graph, NULL, compiled, error);
    ac_graph_destroy(graph);
    return status;
}

sample_buffers sample_buffers_create(const ac_compiled_graph *compiled)
{
    const size_t size = ac_compiled_graph_workspace_size(compiled);
    return (sample_buffers){{tensor_create(ac_compiled_graph_output_info(compiled, 0)),
                             tensor_create(ac_compiled_graph_output_info(compiled, 1))},
                            allocate_or_exit(size, 1),
                            size};
}

void sample_buffers_free(sample_buffers *buffers)
{
    tensor_free(&buffers->outputs[0]);
    tensor_free(&buffers->outputs[1]);
    free(buffers->workspace);
}

bool sample_outputs_match(const sample_buffers *actual, const sample_buffers *expected)
{
    return tensors_match(&actual->outputs[0], &expected->outputs[0]) &&
           tensors_match(&actual->outputs[1], &expected->outputs[1]);
}

ac_status sample_run(const ac_compiled_graph *compiled, const sample_buffers *buffers,
                     const ac_scheduler *scheduler, ac_error *error)
{
    const void *inputs[] = {sample_input()->data};
    void *outputs[] = {buffers->outputs[0].data, buffers->outputs[1].data};
    return ac_compiled_graph_run(compiled, inputs, outputs, buffers->workspace,
                                 buffers->workspace_size, scheduler, error);
}
