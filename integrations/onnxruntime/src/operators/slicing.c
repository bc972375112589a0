/* Operators that take a part of a tensor. */
#include "operators.h"

/* A slice that keeps every axis whole but one, of which it takes `begin` up to `end`. */
static ac_layer_desc slice_of_axis(int axis, int64_t begin, int64_t end)
{
    const uint32_t earlier = (1U << axis) - 1;
    ac_strided_slice_desc slice = {.count = axis + 1, .begin_mask = earlier, .end_mask = earlier};
    for (int i = 0; i <= axis; i++)
        slice.strides[i] = 1;
    slice.begin[axis] = begin;
    slice.end[axis] = end;
    return (ac_layer_desc){.type = AC_LAYER_STRIDED_SLICE, .strided_slice = slice};
}

bool lower_slice(graph_builder *builder, const onnx_node *node)
{
    ac_axes starts, ends, axes, steps;
    if (!read_axes(builder, node, "starts", 1, &starts) ||
        !read_axes(builder, node, "ends", 2, &ends) ||
        !read_axes(builder, node, "axes", 3, &axes) ||
        !read_axes(builder, node, "steps", 4, &steps))
        return false;
    if (ends.count != starts.count || (axes.count && axes.count != starts.count) ||
        (steps.count && steps.count != starts.count))
        return decline(builder->error, "its lists differ in length");

    ac_layer_desc desc = {.type = AC_LAYER_STRIDED_SLICE};
    return ac_strided_slice_from_onnxruntime(&node->inputs[0]->built.shape, (size_t)starts.count,
                                             starts.at, ends.at, axes.count ? axes.at : NULL,
                                             steps.count ? steps.at : NULL, &desc.strided_slice,
                                             builder->error) == AC_OK &&
           add_node_layer(builder, node, &desc);
}

bool lower_split(graph_builder *builder, const onnx_node *node)
{
    const tensor *input = &node->inputs[0]->built;
    int axis;
    int_list sizes;
    if (!resolve_axis(builder, node_int(node, "axis", 0), input->shape.rank, &axis) ||
        !read_list(builder, node, "split", 1, &sizes))
        return false;
    if (sizes.count && sizes.count != node->output_count)
        return decline(builder->error, "it has %zu sizes for %zu outputs", sizes.count,
                       node->output_count);

    /* With no sizes the parts are equal. From opset 18, the last may be smaller. */
    const int64_t extent = input->shape.extents[axis], parts = (int64_t)node->output_count;
    const bool may_be_uneven = node_attribute(node, "num_outputs");
    const int64_t equal = (extent + (may_be_uneven ? parts - 1 : 0)) / parts;
    int64_t left = extent;
    for (size_t i = 0; i < node->output_count; i++) {
        const int64_t size = sizes.count ? sizes.at[i] : (equal < left ? equal : left);
        if (size < 0 || size > left)
            return decline(builder->error, "its sizes do not fit the extent %td",
                           input->shape.extents[axis]);
        const ac_layer_desc part = slice_of_axis(axis, extent - left, extent - left + size);
        if (node->outputs[i] && !add_layer(builder, &part, input, 1, &node->outputs[i]->built))
            return false;
        left -= size;
    }
    return left == 0 || decline(builder->error, "its parts do not fill the extent %td",
                                input->shape.extents[axis]);
}

bool lower_gather(graph_builder *builder, const onnx_node *node)
{
    const onnx_value *input = node->inputs[0], *indices = node->inputs[1];
    int axis;
    if (!resolve_axis(builder, node_int(node, "axis", 0), input->built.shape.rank, &axis))
        return false;

    /* One index that is known is a view, which folds into its neighbours. */
    if (indices->built.shape.rank == 0 && indices->ints.at) {
        ac_layer_desc slice = slice_of_axis(axis, indices->ints.at[0], 0);
        slice.strided_slice.shrink_axis_mask = 1U << axis;
        return add_node_layer(builder, node, &slice);
    }
    const ac_layer_desc desc = {.type = AC_LAYER_GATHER, .gather = {.axis = axis}};
    const tensor sources[] = {input->built, indices->built};
    return add_layer(builder, &desc, sources, 2, &node->outputs[0]->built);
}
