/* Operators that put tensors into a larger one. */
#include "operators.h"

#include <stdlib.h>
#include <string.h>

/* ONNX Runtime does not look at the other extents of an empty input, so [0,0] and [2,3] may be
 * joined along axis 0. This gives such an input the extents of the first that has elements. */
static bool fit_empty_sources(graph_builder *builder, tensor *sources, size_t count, int axis)
{
    size_t first = 0;
    while (first < count && ac_shape_elements(&sources[first].shape) == 0)
        first++;
    ac_layer_desc fit = {.type = AC_LAYER_RESHAPE,
                         .reshape = {.shape = sources[first < count ? first : 0].shape}};
    for (tensor *source = sources; source < sources + count; source++) {
        fit.reshape.shape.extents[axis] = source->shape.extents[axis];
        if (ac_shape_elements(&source->shape) == 0 && !then(builder, &fit, source))
            return false;
    }
    return true;
}

bool lower_concat(graph_builder *builder, const onnx_node *node)
{
    ac_layer_desc desc = {.type = AC_LAYER_CONCAT, .concat = {.input_count = node->input_count}};
    const int rank = node->inputs[0]->built.shape.rank;
    if (!resolve_axis(builder, node_int(node, "axis", 0), rank, &desc.concat.axis))
        return false;
    tensor *sources = calloc(node->input_count, sizeof *sources);
    if (!sources)
        return decline(builder->error, "out of memory");
    for (size_t i = 0; i < node->input_count; i++)
        sources[i] = node->inputs[i] ? node->inputs[i]->built : (tensor){0};
    const bool added =
        fit_empty_sources(builder, sources, node->input_count, desc.concat.axis) &&
        add_layer(builder, &desc, sources, node->input_count, &node->outputs[0]->built);
    free(sources);
    return added;
}

static bool read_pad_mode(graph_builder *builder, const onnx_node *node, ac_pad_desc *pad)
{
    const char *mode = node_text(node, "mode", "constant");
    if (strcmp(mode, "edge") == 0)
        pad->mode = AC_PAD_EDGE;
    else if (strcmp(mode, "reflect") == 0)
        pad->mode = AC_PAD_REFLECT;
    else if (strcmp(mode, "wrap") == 0)
        pad->mode = AC_PAD_WRAP;
    else if (strcmp(mode, "constant") != 0)
        return decline(builder->error, "the library lacks the mode %s", mode);

    const onnx_value *value = node_input(node, 2);
    if (!value || pad->mode != AC_PAD_CONSTANT)
        return true;
    if (!value->data || ac_shape_elements(&value->shape) != 1)
        return decline(builder->error, "its value is not one constant");
    pad->has_value = true;
    memcpy(ac_element_member(&pad->value, value->type), value->data, ac_type_size(value->type));
    return true;
}

bool lower_pad(graph_builder *builder, const onnx_node *node)
{
    ac_pad_desc pad = {.count = node->inputs[0]->built.shape.rank};
    int_list widths;
    ac_axes axes;
    if (!read_pad_mode(builder, node, &pad) || !read_list(builder, node, "pads", 1, &widths) ||
        !read_axes_or_all(builder, node, 3, &axes))
        return false;
    if (widths.count != 2 * (size_t)axes.count)
        return decline(builder->error, "it has %zu widths for %d axes", widths.count, axes.count);

    for (int i = 0; i < axes.count; i++) {
        const int axis = (int)axes.at[i];
        pad.before[axis] = widths.at[i];
        pad.after[axis] = widths.at[axes.count + i];
        /* ONNX Runtime lets a crop go past the other end, into the padding there. */
        if ((pad.before[axis] < 0 || pad.after[axis] < 0) && !is_extent_known(node, axis))
            return decline(builder->error, "it crops axis %d, whose extent is not known", axis);
    }
    return add_node_layer(builder, node, &(ac_layer_desc){.type = AC_LAYER_PAD, .pad = pad});
}

bool lower_expand(graph_builder *builder, const onnx_node *node)
{
    const ac_shape *input = &node->inputs[0]->built.shape;
    ac_axes given;
    if (!read_axes(builder, node, "shape", 1, &given))
        return false;

    /* The shape stretches to the tensor too: [3,1] expanded to [2,1,4] is [2,3,4]. */
    ac_shape shape = {.rank = given.count > input->rank ? given.count : input->rank};
    for (int back = 1; back <= shape.rank; back++) {
        const int64_t wanted = back <= given.count ? given.at[given.count - back] : 1;
        const ptrdiff_t own = back <= input->rank ? input->extents[input->rank - back] : 1;
        shape.extents[shape.rank - back] = wanted == 1 ? own : (ptrdiff_t)wanted;
    }
    const ac_layer_desc desc = {.type = AC_LAYER_BROADCAST, .broadcast = {.shape = shape}};
    return add_node_layer(builder, node, &desc);
}

bool lower_tile(graph_builder *builder, const onnx_node *node)
{
    ac_axes repeats;
    if (!read_axes(builder, node, "repeats", 1, &repeats))
        return false;
    if (repeats.count != node->inputs[0]->built.shape.rank)
        return decline(builder->error, "its %d repeats are not one for each axis", repeats.count);

    /* A repeated axis counts as two. Whether more than AC_MAX_RANK simplify depends on extents. */
    ac_tile_desc tile = {.count = repeats.count};
    int axes = repeats.count;
    bool is_known = true;
    for (int i = 0; i < repeats.count; i++) {
        tile.repeats[i] = repeats.at[i];
        axes += repeats.at[i] > 1;
        is_known = is_known && is_extent_known(node, i);
    }
    if (axes > AC_MAX_RANK && !is_known)
        return decline(builder->error, "it repeats too many axes of a shape that is not known");
    return add_node_layer(builder, node, &(ac_layer_desc){.type = AC_LAYER_TILE, .tile = tile});
}
