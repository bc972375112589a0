#include "builder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool decline(ac_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool infer_shape(graph_builder *builder, const ac_layer_desc *desc, const tensor *sources,
                        size_t count, ac_shape *shape)
{
    ac_shape few[3] = {0};
    ac_shape *shapes = count <= sizeof few / sizeof *few ? few : calloc(count, sizeof *shapes);
    if (!shapes)
        return decline(builder->error, "out of memory");
    for (size_t i = 0; i < count; i++)
        shapes[i] = sources[i].shape;
    const ac_status status = ac_layer_infer_shape(desc, shapes, count, shape, builder->error);
    if (shapes != few)
        free(shapes);
    return status == AC_OK;
}

bool add_layer(graph_builder *builder, const ac_layer_desc *desc, const tensor *sources,
               size_t count, tensor *result)
{
    tensor added;
    if (!infer_shape(builder, desc, sources, count, &added.shape) ||
        ac_graph_add_layer(builder->graph, desc, NULL, &added.layer, builder->error) != AC_OK)
        return false;
    for (size_t slot = 0; slot < count; slot++)
        if (ac_layer_connect(sources[slot].layer, added.layer, slot, builder->error) != AC_OK)
            return false;
    *result = added;
    return true;
}

bool then(graph_builder *builder, const ac_layer_desc *desc, tensor *current)
{
    return add_layer(builder, desc, current, 1, current);
}

bool then_unary(graph_builder *builder, ac_unary_desc unary, tensor *current)
{
    return then(builder, &(ac_layer_desc){.type = AC_LAYER_UNARY, .unary = unary}, current);
}

bool then_binary(graph_builder *builder, ac_binary_function function, const tensor *right,
                 tensor *current)
{
    const ac_layer_desc desc = {.type = AC_LAYER_BINARY, .binary = {.function = function}};
    return add_layer(builder, &desc, (tensor[]){*current, *right}, 2, current);
}

bool then_optional(graph_builder *builder, ac_binary_function function, const onnx_value *right,
                   tensor *current)
{
    return !right || then_binary(builder, function, &right->built, current);
}

bool add_constant(graph_builder *builder, ac_type type, const void *data, tensor *result)
{
    const ac_layer_desc desc = {.type = AC_LAYER_CONSTANT, .constant = {.data = data}};
    ac_tensor_info info;
    ac_error *error = builder->error;
    return ac_tensor_info_dense(type, &result->shape, &info, error) == AC_OK &&
           ac_graph_add_layer(builder->graph, &desc, NULL, &result->layer, error) == AC_OK &&
           ac_layer_declare(result->layer, &info, error) == AC_OK;
}

tensor *start_from(const onnx_node *node)
{
    node->outputs[0]->built = node->inputs[0]->built;
    return &node->outputs[0]->built;
}

bool add_node_layer(graph_builder *builder, const onnx_node *node, const ac_layer_desc *desc)
{
    return add_layer(builder, desc, &node->inputs[0]->built, 1, &node->outputs[0]->built);
}

bool read_list(graph_builder *builder, const onnx_node *node, const char *name, size_t slot,
               int_list *list)
{
    const onnx_attribute *attribute = node_attribute(node, name);
    const onnx_value *input = node_input(node, slot);
    *list = attribute ? attribute->ints : (int_list){0};
    if (!input)
        return true;
    *list = input->ints;
    return list->at ||
           decline(builder->error, "its input `%s` is neither a small constant nor a shape value",
                   name);
}

bool read_axes(graph_builder *builder, const onnx_node *node, const char *name, size_t slot,
               ac_axes *axes)
{
    int_list list;
    *axes = (ac_axes){0};
    if (!read_list(builder, node, name, slot, &list))
        return false;
    if (list.count > AC_MAX_RANK)
        return decline(builder->error, "its `%s` has %zu entries", name, list.count);
    for (size_t i = 0; i < list.count; i++)
        axes->at[axes->count++] = list.at[i];
    return true;
}

bool resolve_axis(graph_builder *builder, int64_t given, int rank, int *axis)
{
    *axis = 0;
    if (given < -rank || given >= rank)
        return decline(builder->error, "a tensor of rank %d has no axis %" PRId64, rank, given);
    *axis = (int)(given < 0 ? given + rank : given);
    return true;
}

bool read_axes_or_all(graph_builder *builder, const onnx_node *node, size_t slot, ac_axes *axes)
{
    const int rank = node->inputs[0]->built.shape.rank;
    if (!read_axes(builder, node, "axes", slot, axes))
        return false;
    if (axes->count == 0)
        for (; axes->count < rank; axes->count++)
            axes->at[axes->count] = axes->count;
    for (int i = 0; i < axes->count; i++) {
        int axis;
        if (!resolve_axis(builder, axes->at[i], rank, &axis))
            return false;
        axes->at[i] = axis;
    }
    return true;
}

bool is_extent_known(const onnx_node *node, int axis)
{
    const onnx_value *input = node->inputs[0];
    return !input->may_resize && input->samples[SMALL_SAMPLE].shape.extents[axis] ==
                                     input->samples[LARGE_SAMPLE].shape.extents[axis];
}
