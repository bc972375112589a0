#include "partition.h"

#include "operators/operators.h"

#include <stdlib.h>

static bool leaves_group(const onnx_value *value)
{
    for (const reader *each = value->readers; each; each = each->next)
        if (each->node->group != value->producer->group)
            return true;
    return value->is_output;
}

static bool is_listed(const onnx_value *value, onnx_value *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == value)
            return true;
    return false;
}

bool partition_find_edges(partition *part, arena *memory)
{
    size_t most_inputs = 0, most_outputs = 0;
    for (size_t i = 0; i < part->node_count; i++) {
        most_inputs += part->nodes[i]->input_count;
        most_outputs += part->nodes[i]->output_count;
    }
    part->inputs = arena_array(memory, most_inputs, sizeof(onnx_value *));
    part->outputs = arena_array(memory, most_outputs, sizeof(onnx_value *));
    if (!part->inputs || !part->outputs)
        return false;

    for (size_t i = 0; i < part->node_count; i++) {
        const onnx_node *node = part->nodes[i];
        for (size_t slot = 0; slot < operand_count(node); slot++) {
            onnx_value *input = node->inputs[slot];
            if (input && (!input->producer || input->producer->group != node->group) &&
                !is_listed(input, part->inputs, part->input_count))
                part->inputs[part->input_count++] = input;
        }
        for (size_t slot = 0; slot < node->output_count; slot++)
            if (node->outputs[slot] && leaves_group(node->outputs[slot]))
                part->outputs[part->output_count++] = node->outputs[slot];
    }
    return true;
}

static bool add_input(graph_builder *builder, onnx_value *input, const ac_shape *shape)
{
    ac_tensor_info info;
    input->built.shape = *shape;
    return ac_tensor_info_dense(input->type, shape, &info, builder->error) == AC_OK &&
           ac_graph_add_input(builder->graph, &info, input->name, &input->built.layer,
                              builder->error) == AC_OK;
}

static bool add_output(graph_builder *builder, const onnx_value *output)
{
    const ac_layer_desc desc = {.type = AC_LAYER_OUTPUT};
    return ac_graph_add_chain(builder->graph, output->built.layer, &desc, 1, NULL,
                              builder->error) == AC_OK;
}

static bool build(graph_builder *builder, const partition *part, const ac_shape *shapes)
{
    for (size_t i = 0; i < part->input_count; i++)
        if (!add_input(builder, part->inputs[i], &shapes[i]))
            return false;
    for (size_t i = 0; i < part->node_count; i++)
        if (!operator_of(part->nodes[i])->lower(builder, part->nodes[i]))
            return false;
    for (size_t i = 0; i < part->output_count; i++)
        if (!add_output(builder, part->outputs[i]))
            return false;
    return true;
}

bool partition_compile(const partition *part, const ac_shape *shapes, compiled_partition *compiled,
                       ac_error *error)
{
    *compiled = (compiled_partition){0};
    graph_builder builder = {.memory = &compiled->constants, .error = error};
    const bool done = ac_graph_create(NULL, &builder.graph, error) == AC_OK &&
                      build(&builder, part, shapes) &&
                      ac_graph_compile(builder.graph, NULL, &compiled->graph, error) == AC_OK;
    ac_graph_destroy(builder.graph);
    if (!done)
        compiled_partition_free(compiled);
    return done;
}

bool partition_try(const partition *part, ptrdiff_t stand_in, compiled_partition *compiled,
                   ac_error *error)
{
    ac_shape *shapes = calloc(part->input_count, sizeof *shapes);
    if (!shapes)
        return decline(error, "out of memory");
    for (size_t i = 0; i < part->input_count; i++) {
        shapes[i] = part->inputs[i]->shape;
        for (int axis = 0; axis < shapes[i].rank; axis++)
            if (shapes[i].extents[axis] == AC_UNKNOWN_EXTENT)
                shapes[i].extents[axis] = stand_in;
    }
    const bool done = partition_compile(part, shapes, compiled, error);
    free(shapes);
    return done;
}

void compiled_partition_free(compiled_partition *compiled)
{
    ac_compiled_graph_destroy(compiled->graph);
    compiled->graph = NULL;
    arena_free(&compiled->constants);
}
