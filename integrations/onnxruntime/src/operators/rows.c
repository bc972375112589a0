/* Operators that work on whole rows: softmax, the norms and top-k. */
#include "operators.h"

#include <float.h>

/* The axes from `first` to the last. */
static bool axes_from(graph_builder *builder, int64_t first, int rank, ac_axes *axes)
{
    int axis;
    *axes = (ac_axes){0};
    if (!resolve_axis(builder, first, rank, &axis))
        return false;
    while (axis < rank)
        axes->at[axes->count++] = axis++;
    return true;
}

static bool then_rowwise(graph_builder *builder, ac_rowwise_desc rowwise, tensor *current)
{
    return then(builder, &(ac_layer_desc){.type = AC_LAYER_ROWWISE, .rowwise = rowwise}, current);
}

/* Before opset 13, a row is all axes from `axis` on. */
bool lower_softmax(graph_builder *builder, const onnx_node *node)
{
    tensor *result = start_from(node);
    ac_rowwise_desc desc = {.function = operator_of(node)->function,
                            .axes = {1, {node_int(node, "axis", -1)}}};
    if (node->version < 13 &&
        !axes_from(builder, node_int(node, "axis", 1), result->shape.rank, &desc.axes))
        return false;
    return then_rowwise(builder, desc, result);
}

/* The outputs at 1 and 2 are a mean and a deviation, which only training needs. */
static bool check_no_statistics(graph_builder *builder, const onnx_node *node)
{
    for (size_t slot = 1; slot < node->output_count && slot <= 2; slot++)
        if (node->outputs[slot])
            return decline(builder->error, "the library gives no statistics of rows");
    return true;
}

/* A norm that was merged from its pieces lists its `axes`. */
bool lower_norm(graph_builder *builder, const onnx_node *node)
{
    tensor *result = start_from(node);
    ac_rowwise_desc desc = {.function = operator_of(node)->function,
                            .eps = node_float(node, "epsilon", 1e-5F)};
    if (!check_no_statistics(builder, node) ||
        !read_axes(builder, node, "axes", NO_SLOT, &desc.axes))
        return false;
    if (desc.axes.count == 0 &&
        !axes_from(builder, node_int(node, "axis", -1), result->shape.rank, &desc.axes))
        return false;
    return then_rowwise(builder, desc, result) &&
           then_optional(builder, AC_BINARY_MUL, node_input(node, 1), result) &&
           then_optional(builder, AC_BINARY_ADD, node_input(node, 2), result);
}

/* ONNX Runtime's own: the norm of x + skip + bias. That sum may be its fourth output. */
bool lower_skip_norm(graph_builder *builder, const onnx_node *node)
{
    const ac_rowwise_desc desc = {.function = operator_of(node)->function,
                                  .axes = {1, {-1}},
                                  .eps = node_float(node, "epsilon", 1e-12F)};
    const bool shifts = desc.function == AC_ROWWISE_LAYER_NORM;
    tensor *result = start_from(node);
    if (!check_no_statistics(builder, node) ||
        !then_optional(builder, AC_BINARY_ADD, node_input(node, 1), result) ||
        !then_optional(builder, AC_BINARY_ADD, node_input(node, shifts ? 4 : 3), result))
        return false;
    if (node->output_count > 3 && node->outputs[3])
        node->outputs[3]->built = *result;
    return then_rowwise(builder, desc, result) &&
           then_optional(builder, AC_BINARY_MUL, node_input(node, 2), result) &&
           then_optional(builder, AC_BINARY_ADD, shifts ? node_input(node, 3) : NULL, result);
}

/* Applies a list that has an element for each channel, which is axis 1. */
static bool then_by_channel(graph_builder *builder, ac_binary_function function,
                            const onnx_value *list, tensor *current)
{
    ac_layer_desc column = {.type = AC_LAYER_RESHAPE,
                            .reshape = {.shape = {current->shape.rank - 1, {1, 1, 1, 1, 1, 1, 1}}}};
    column.reshape.shape.extents[0] = current->shape.extents[1];
    tensor operand = list->built;
    return then(builder, &column, &operand) && then_binary(builder, function, &operand, current);
}

bool lower_instance_norm(graph_builder *builder, const onnx_node *node)
{
    tensor *result = start_from(node);
    ac_rowwise_desc desc = {.function = AC_ROWWISE_LAYER_NORM,
                            .eps = node_float(node, "epsilon", 1e-5F)};
    return axes_from(builder, 2, result->shape.rank, &desc.axes) &&
           then_rowwise(builder, desc, result) &&
           then_by_channel(builder, AC_BINARY_MUL, node->inputs[1], result) &&
           then_by_channel(builder, AC_BINARY_ADD, node->inputs[2], result);
}

/* The least `eps` keeps a row of zeros at zero, as in ONNX Runtime. */
bool lower_lp_norm(graph_builder *builder, const onnx_node *node)
{
    const ac_rowwise_desc desc = {
        .function = AC_ROWWISE_L2_NORM, .axes = {1, {node_int(node, "axis", -1)}}, .eps = FLT_MIN};
    if (node_int(node, "p", 2) != 2)
        return decline(builder->error, "the library has only the L2 norm");
    return then_rowwise(builder, desc, start_from(node));
}

bool lower_top_k(graph_builder *builder, const onnx_node *node)
{
    const tensor *input = &node->inputs[0]->built;
    ac_layer_desc desc = {.type = AC_LAYER_TOP_K,
                          .top_k = {.smallest = !node_int(node, "largest", 1)}};
    int_list k;
    if (!resolve_axis(builder, node_int(node, "axis", -1), input->shape.rank, &desc.top_k.axis) ||
        !read_list(builder, node, "k", 1, &k))
        return false;
    if (k.count != 1 || !node_int(node, "sorted", 1))
        return decline(builder->error, "it asks for no one k, or for no order");
    desc.top_k.k = (ptrdiff_t)k.at[0];

    /* A layer gives the values or the indices. One that nothing reads is never run. */
    for (size_t slot = 0; slot < node->output_count; slot++) {
        desc.top_k.indices = slot == 1;
        if (node->outputs[slot] &&
            !add_layer(builder, &desc, input, 1, &node->outputs[slot]->built))
            return false;
    }
    return true;
}
