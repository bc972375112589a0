#include "graph/layer_kind.h"

static ac_status strided_slice(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_strided_slice_view(view, &desc->strided_slice, error);
}

const ac_layer_kind ac_strided_slice_layer = {
    .name = "strided slice", .input_count = 1, .view = strided_slice};
