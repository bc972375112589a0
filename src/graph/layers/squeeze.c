#include "graph/layer_kind.h"

static ac_status squeeze(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_squeeze_view(view, &desc->squeeze, error);
}

const ac_layer_kind ac_squeeze_layer = {.name = "squeeze", .input_count = 1, .view = squeeze};
