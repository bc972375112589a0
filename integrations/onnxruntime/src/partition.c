#include "partition.h"

#include "operators/operators.h"

#include <stdlib.h>
#include <string.h>

static bool leaves_group(const onnx_value *value)
{
    for (const reader *each = value->readers; each; each = each->next)
        if (each->node->group != value->producer->group)
            return true;
    return value->is_output;
}

static bool is_literal(const onnx_value *value)
{
    return value->data && (ac_shape_elements(&value->shape) == 1 ||
                           (value->ints.at && value->ints.count <= MAX_SHAPE_ELEMENTS));
}

static bool is_given_by_run(const onnx_node *node, size_t slot, size_t operands)
{
    const onnx_value *input = node->inputs[slot];
    if (!input || (input->producer && input->producer->group == node->group))
        return false;
    return slot < operands ? !is_literal(input) : input->is_shape;
}

bool partition_find_edges(partition *part, arena *memory)
{
    size_t most_inputs = 0, most_outputs = 0;
    for (size_t i = 0; i < part->node_count; i++) {
        most_inputs += part->nodes[i]->input_count;
        most_outputs += part->nodes[i]->output_count;
    }
    value_list inputs = {.at = arena_array(memory, most_inputs, sizeof(onnx_value *))};
    value_list outputs = {.at = arena_array(memory, most_outputs, sizeof(onnx_value *))};
    if (!inputs.at || !outputs.at)
        return false;

    for (size_t i = 0; i < part->node_count; i++) {
        const onnx_node *node = part->nodes[i];
        const size_t operands = operand_count(node);
        for (size_t slot = 0; slot < node->input_count; slot++)
            if (is_given_by_run(node, slot, operands) &&
                place_in(inputs, node->inputs[slot]) == inputs.count)
                inputs.at[inputs.count++] = node->inputs[slot];
        for (size_t slot = 0; slot < node->output_count; slot++)
            if (node->outputs[slot] && leaves_group(node->outputs[slot]))
                outputs.at[outputs.count++] = node->outputs[slot];
    }
    part->inputs = inputs;
    part->outputs = outputs;
    return true;
}

/* Forgets what an earlier build has left in the values that the node reads. */
static void clear_inputs(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++) {
        onnx_value *input = node->inputs[slot];
        if (input)
            input->built = (tensor){.shape = input->shape};
        if (input && !input->is_constant)
            input->ints = (int_list){0};
    }
}

static bool add_input(graph_builder *builder, onnx_value *input, const binding *bound)
{
    ac_tensor_info info;
    if (ac_tensor_info_dense(input->type, &bound->shape, &info, builder->error) != AC_OK)
        return false;
    input->built.shape = bound->shape;
    if (input->is_shape && ac_shape_elements(&bound->shape) <= MAX_SHAPE_ELEMENTS) {
        memcpy(input->built_elements, bound->elements, sizeof bound->elements);
        input->ints = (int_list){(size_t)ac_shape_elements(&bound->shape), input->built_elements};
    }
    return ac_graph_add_input(builder->graph, &info, NULL, &input->built.layer, builder->error) ==
           AC_OK;
}

/* A literal or an evaluated shape value gets a layer only once something needs it as a tensor. */
static bool ensure_layer(graph_builder *builder, onnx_value *value)
{
    if (!value || value->built.layer)
        return true;
    const size_t count = (size_t)ac_shape_elements(&value->built.shape);
    void *data = arena_array(builder->memory, count, ac_type_size(value->type));
    if (!data)
        return decline(builder->error, "out of memory");
    if (value->data)
        memcpy(data, value->data, count * ac_type_size(value->type));
    else
        narrow_ints(value->ints, value->type, data);
    return add_constant(builder, value->type, data, &value->built);
}

static bool add_node(graph_builder *builder, const onnx_node *node)
{
    const onnx_operator *op = operator_of(node);
    if (evaluate_shape_value(node, op->evaluate))
        return true;
    if (!op->lower)
        return decline(builder->error, "the library has it only for shapes");
    for (size_t slot = 0; slot < node->input_count && slot < op->operands; slot++)
        if (!ensure_layer(builder, node->inputs[slot]))
            return false;
    return op->lower(builder, node);
}

/* It declares its type, so that a graph which would write another is refused. */
static bool add_output(graph_builder *builder, onnx_value *output)
{
    const ac_layer_desc desc = {.type = AC_LAYER_OUTPUT};
    const ac_tensor_info info = {.type = output->type, .shape = {.rank = AC_UNKNOWN_RANK}};
    ac_layer *layer;
    return ensure_layer(builder, output) &&
           ac_graph_add_chain(builder->graph, output->built.layer, &desc, 1, &layer,
                              builder->error) == AC_OK &&
           ac_layer_declare(layer, &info, builder->error) == AC_OK;
}

static bool build(graph_builder *builder, const partition *part, const binding *inputs)
{
    for (size_t i = 0; i < part->node_count; i++)
        clear_inputs(part->nodes[i]);
    for (size_t i = 0; i < part->inputs.count; i++)
        if (!add_input(builder, part->inputs.at[i], &inputs[i]))
            return false;
    for (size_t i = 0; i < part->node_count; i++)
        if (!add_node(builder, part->nodes[i]))
            return false;
    for (size_t i = 0; i < part->outputs.count; i++)
        if (!add_output(builder, part->outputs.at[i]))
            return false;
    return true;
}

bool partition_compile(const partition *part, const binding *inputs, compiled_partition *compiled,
                       ac_error *error)
{
    *compiled = (compiled_partition){0};
    graph_builder builder = {.memory = &compiled->constants, .error = error};
    const ac_compile_options options = {.factory = &spreading_factory};
    const bool done = ac_graph_create(NULL, &builder.graph, error) == AC_OK &&
                      build(&builder, part, inputs) &&
                      ac_graph_compile(builder.graph, &options, &compiled->graph, error) == AC_OK;
    if (done)
        compiled->layer_count = ac_graph_layer_count(builder.graph);
    else
        compiled_partition_free(compiled);
    ac_graph_destroy(builder.graph);
    return done;
}

bool partition_try(const partition *part, sample_size size, compiled_partition *compiled,
                   ac_error *error)
{
    binding *inputs = calloc(part->inputs.count + 1, sizeof *inputs);
    if (!inputs)
        return decline(error, "out of memory");
    for (size_t i = 0; i < part->inputs.count; i++)
        inputs[i] = part->inputs.at[i]->samples[size];
    const bool done = partition_compile(part, inputs, compiled, error);
    free(inputs);
    return done;
}

void compiled_partition_free(compiled_partition *compiled)
{
    ac_compiled_graph_destroy(compiled->graph);
    compiled->graph = NULL;
    arena_free(&compiled->constants);
}
