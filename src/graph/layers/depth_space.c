#include "graph/layer_kind.h"

static ac_status regroup(ac_view *view, const ac_layer_desc *desc, ac_shape *shape, ac_error *error)
{
    return desc->type == AC_LAYER_DEPTH_TO_SPACE
               ? ac_depth_to_space_view(view, &desc->depth_to_space, shape, error)
               : ac_space_to_depth_view(view, &desc->space_to_depth, shape, error);
}

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    return regroup(&(ac_view){ac_any_tensor(ac_shape_at(inputs, 0)), 0}, desc, output, error);
}

static ac_status edit(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return regroup(view, desc, &(ac_shape){0}, error);
}

const ac_layer_kind ac_depth_to_space_layer = {
    .name = "depth to space", .input_count = 1, .shape = infer_shape, .view = edit};

const ac_layer_kind ac_space_to_depth_layer = {
    .name = "space to depth", .input_count = 1, .shape = infer_shape, .view = edit};
