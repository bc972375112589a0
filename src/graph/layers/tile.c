#include "operators/tile.h"
#include "core/error.h"
#include "graph/layer_kind.h"

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_tensor_info info = ac_any_tensor(ac_shape_at(inputs, 0));
    AC_TRY(ac_tile_infer(&info, &desc->tile, &info, error));
    *output = info.shape;
    return AC_OK;
}

static ac_status tile(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    const ac_tensor_info input = view->info;
    ac_tensor_info output;
    AC_TRY(ac_tile_infer(&input, &desc->tile, &output, error));
    ac_tensor_info to;
    return ac_tile_as_copy(&input, &output, &desc->tile, &view->info, &to, error);
}

const ac_layer_kind ac_tile_layer = {
    .name = "tile", .input_count = 1, .shape = infer_shape, .view = tile};
