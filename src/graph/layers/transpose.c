#include "graph/layer_kind.h"

static ac_status transpose(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_permute_view(view, &desc->transpose, error);
}

const ac_layer_kind ac_transpose_layer = {.name = "transpose", .input_count = 1, .view = transpose};
