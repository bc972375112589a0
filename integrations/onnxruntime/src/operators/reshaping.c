/* Operators that keep every element once, under another shape or in another order. */
#include "operators.h"

#include <string.h>

bool lower_identity(graph_builder *builder, const onnx_node *node)
{
    (void)builder;
    start_from(node);
    return true;
}

bool lower_reshape(graph_builder *builder, const onnx_node *node)
{
    ac_layer_desc desc = {.type = AC_LAYER_RESHAPE,
                          .reshape = {.zero_copies_extent = !node_int(node, "allowzero", 0)}};
    int_list shape;
    return read_list(builder, node, "shape", 1, &shape) &&
           ac_shape_from_int64(shape.at, shape.count, &desc.reshape.shape, builder->error) ==
               AC_OK &&
           add_node_layer(builder, node, &desc);
}

bool lower_flatten(graph_builder *builder, const onnx_node *node)
{
    const ac_shape *input = &node->inputs[0]->built.shape;
    const int64_t given = node_int(node, "axis", 1);
    int first_column = input->rank;
    if (given != input->rank && !resolve_axis(builder, given, input->rank, &first_column))
        return false;

    ac_layer_desc desc = {.type = AC_LAYER_RESHAPE, .reshape = {.shape = {2, {1, 1}}}};
    for (int axis = 0; axis < input->rank; axis++)
        desc.reshape.shape.extents[axis >= first_column] *= input->extents[axis];
    return add_node_layer(builder, node, &desc);
}

bool lower_squeeze(graph_builder *builder, const onnx_node *node)
{
    ac_layer_desc desc = {.type = AC_LAYER_SQUEEZE, .squeeze = {.axes = {0}}};
    return read_axes(builder, node, "axes", 1, &desc.squeeze.axes) &&
           add_node_layer(builder, node, &desc);
}

bool lower_unsqueeze(graph_builder *builder, const onnx_node *node)
{
    ac_layer_desc desc = {.type = AC_LAYER_UNSQUEEZE, .unsqueeze = {.axes = {0}}};
    return read_axes(builder, node, "axes", 1, &desc.unsqueeze.axes) &&
           add_node_layer(builder, node, &desc);
}

bool lower_transpose(graph_builder *builder, const onnx_node *node)
{
    repeated_matrices found;
    if (find_repeated_matrices(node, &found) && found.expand->group == node->group)
        return add_repeated_transpose(builder, node, &found);
    ac_layer_desc desc = {.type = AC_LAYER_TRANSPOSE, .transpose = {.order = {0}}};
    return read_axes(builder, node, "perm", NO_SLOT, &desc.transpose.order) &&
           add_node_layer(builder, node, &desc);
}

static ac_depth_space_desc blocks_of(const onnx_node *node)
{
    const bool is_crd = strcmp(node_text(node, "mode", "DCR"), "CRD") == 0;
    return (ac_depth_space_desc){.block = node_int(node, "blocksize", 0),
                                 .layout = AC_LAYOUT_NCHW,
                                 .order = is_crd ? AC_DEPTH_CRD : AC_DEPTH_DCR};
}

bool lower_depth_to_space(graph_builder *builder, const onnx_node *node)
{
    const ac_layer_desc desc = {.type = AC_LAYER_DEPTH_TO_SPACE, .depth_to_space = blocks_of(node)};
    return add_node_layer(builder, node, &desc);
}

bool lower_space_to_depth(graph_builder *builder, const onnx_node *node)
{
    const ac_layer_desc desc = {.type = AC_LAYER_SPACE_TO_DEPTH, .space_to_depth = blocks_of(node)};
    return add_node_layer(builder, node, &desc);
}
