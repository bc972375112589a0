#include "graph/layer_kind.h"

static ac_status reshape(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_reshape_view(view, &desc->reshape, error);
}

const ac_layer_kind ac_reshape_layer = {.name = "reshape", .input_count = 1, .view = reshape};
