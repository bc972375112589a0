/* Operators that reduce whole axes. */
#include "operators.h"

static ac_reduction reduction_of(const onnx_node *node)
{
    if (node_is(node, "ReduceMax GlobalMaxPool"))
        return AC_REDUCE_MAX;
    if (node_is(node, "ReduceMin"))
        return AC_REDUCE_MIN;
    if (node_is(node, "ReduceSumSquare"))
        return AC_REDUCE_SUM_OF_SQUARES;
    return node_is(node, "ReduceSum") ? AC_REDUCE_SUM : AC_REDUCE_MEAN;
}

static bool add_reduction(graph_builder *builder, const onnx_node *node, ac_reduce_desc desc)
{
    desc.reduction = reduction_of(node);
    const bool adds = desc.reduction != AC_REDUCE_MIN && desc.reduction != AC_REDUCE_MAX;
    const bool is_float = node->inputs[0]->type >= AC_TYPE_F16;
    if (adds && !is_float)
        return decline(builder->error, "a sum of integers overflows differently in ONNX Runtime");

    const ac_shape *shape = &node->inputs[0]->built.shape;
    if (!is_float && ac_shape_elements(shape) == 0)
        return decline(builder->error, "versions of ONNX Runtime differ on no integers");

    ac_layer_desc layer = {.type = AC_LAYER_REDUCE};
    return ac_reduce_from_onnxruntime(shape, &desc, &layer.reduce, builder->error) == AC_OK &&
           add_node_layer(builder, node, &layer);
}

bool lower_reduce(graph_builder *builder, const onnx_node *node)
{
    ac_reduce_desc desc = {.keep_dims = node_int(node, "keepdims", 1),
                           .empty_means_none = node_int(node, "noop_with_empty_axes", 0)};
    if (!read_axes(builder, node, "axes", 1, &desc.axes))
        return false;
    if (desc.empty_means_none && desc.axes.count == 0 && node_is(node, "ReduceSumSquare"))
        return decline(builder->error, "versions of ONNX Runtime differ on squares over no axis");
    return add_reduction(builder, node, desc);
}

bool lower_global_pool(graph_builder *builder, const onnx_node *node)
{
    const int rank = node->inputs[0]->built.shape.rank;
    if (rank < 3)
        return decline(builder->error, "its input has no spatial axis");
    const ac_reduce_desc desc = {.axes = {rank - 2, {2, 3, 4, 5, 6, 7}}, .keep_dims = true};
    return add_reduction(builder, node, desc);
}

static bool is_another_axis_empty(const ac_shape *shape, int axis)
{
    for (int other = 0; other < shape->rank; other++)
        if (other != axis && shape->extents[other] == 0)
            return true;
    return false;
}

bool lower_arg_extreme(graph_builder *builder, const onnx_node *node)
{
    tensor *result = start_from(node);
    int axis;
    if (!resolve_axis(builder, node_int(node, "axis", 0), result->shape.rank, &axis))
        return false;
    ac_layer_desc desc = {
        .type = AC_LAYER_REDUCE,
        .reduce = {.axes = {1, {axis}}, .keep_dims = node_int(node, "keepdims", 1)}};

    /* Where no index is wanted, ONNX Runtime also accepts an empty axis, and the library does not.
     * A sum in i64 has the same empty result. */
    if (is_another_axis_empty(&result->shape, axis)) {
        const ac_layer_desc cast = {.type = AC_LAYER_CONVERT, .convert = {.type = AC_TYPE_I64}};
        desc.reduce.reduction = AC_REDUCE_SUM;
        return then(builder, &cast, result) && then(builder, &desc, result);
    }
    desc.reduce.reduction = node_is(node, "ArgMax") ? AC_REDUCE_ARGMAX : AC_REDUCE_ARGMIN;
    desc.reduce.last_index = node_int(node, "select_last_index", 0);
    return then(builder, &desc, result);
}
