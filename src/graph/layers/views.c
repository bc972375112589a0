/* The layers that only pick elements of their input. Most are just their operator's rule. */
#include "graph/layer_kind.h"
#include "operators/reshape.h"
#include "operators/tile.h"

const ac_layer_kind ac_transpose_layer = {
    .name = "transpose", .input_count = 1, .view = ac_permute_rule};

const ac_layer_kind ac_strided_slice_layer = {
    .name = "strided slice", .input_count = 1, .view = ac_strided_slice_rule};

const ac_layer_kind ac_squeeze_layer = {
    .name = "squeeze", .input_count = 1, .view = ac_squeeze_rule};

const ac_layer_kind ac_unsqueeze_layer = {
    .name = "unsqueeze", .input_count = 1, .view = ac_unsqueeze_rule};

const ac_layer_kind ac_broadcast_layer = {
    .name = "broadcast", .input_count = 1, .view = ac_broadcast_rule};

const ac_layer_kind ac_sliding_windows_layer = {
    .name = "sliding windows", .input_count = 1, .view = ac_sliding_windows_rule};

/* Arm NN's Permute: a transpose by the inverse order. */
static ac_status permute_inversely(const ac_tensor_info *input, const void *descriptor,
                                   ac_view *view, ac_error *error)
{
    const ac_permute_desc *desc = descriptor;
    /* Only a sound order has an inverse, and a message must quote the order as it was given. */
    AC_TRY(ac_permute_rule(input, desc, &(ac_view){0}, error));
    return ac_permute_rule(input, &(ac_permute_desc){.order = ac_inverse_order(&desc->order)}, view,
                           error);
}

const ac_layer_kind ac_inverse_permute_layer = {
    .name = "inverse permute", .input_count = 1, .view = permute_inversely};

static ac_status reshaped_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                                ac_shape *output, ac_error *error)
{
    return ac_resolve_reshape(ac_shape_at(inputs, 0), &desc->reshape, output, error);
}

static ac_status pick_all(const ac_tensor_info *input, const void *descriptor, ac_view *view,
                          ac_error *error)
{
    (void)descriptor;
    (void)error;
    ac_append_axis(&view->info, ac_shape_elements(&input->shape), 1);
    return AC_OK;
}

const ac_layer_kind ac_reshape_layer = {
    .name = "reshape", .input_count = 1, .shape = reshaped_shape, .view = pick_all};

static ac_status tiled_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_tensor_info info = ac_any_tensor(ac_shape_at(inputs, 0));
    AC_TRY(ac_tile_infer(&info, &desc->tile, &info, error));
    *output = info.shape;
    return AC_OK;
}

static ac_status tile(const ac_tensor_info *input, const void *desc, ac_view *view, ac_error *error)
{
    ac_tensor_info output;
    ac_tensor_info to;
    AC_TRY(ac_tile_infer(input, desc, &output, error));
    return ac_tile_as_copy(input, &output, desc, &view->info, &to, error);
}

const ac_layer_kind ac_tile_layer = {
    .name = "tile", .input_count = 1, .shape = tiled_shape, .view = tile};

static ac_status regrouped_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                                 ac_shape *output, ac_error *error)
{
    ac_view view = {ac_any_tensor(ac_shape_at(inputs, 0)), 0};
    return desc->type == AC_LAYER_DEPTH_TO_SPACE
               ? ac_depth_to_space_view(&view, &desc->depth_to_space, output, error)
               : ac_space_to_depth_view(&view, &desc->space_to_depth, output, error);
}

static ac_status depth_to_space(const ac_tensor_info *input, const void *desc, ac_view *view,
                                ac_error *error)
{
    view->info = *input;
    return ac_depth_to_space_view(view, desc, &(ac_shape){0}, error);
}

static ac_status space_to_depth(const ac_tensor_info *input, const void *desc, ac_view *view,
                                ac_error *error)
{
    view->info = *input;
    return ac_space_to_depth_view(view, desc, &(ac_shape){0}, error);
}

const ac_layer_kind ac_depth_to_space_layer = {
    .name = "depth to space", .input_count = 1, .shape = regrouped_shape, .view = depth_to_space};

const ac_layer_kind ac_space_to_depth_layer = {
    .name = "space to depth", .input_count = 1, .shape = regrouped_shape, .view = space_to_depth};
