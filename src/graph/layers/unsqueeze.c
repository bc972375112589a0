#include "graph/layer_kind.h"

static ac_status unsqueeze(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_unsqueeze_view(view, &desc->unsqueeze, error);
}

const ac_layer_kind ac_unsqueeze_layer = {.name = "unsqueeze", .input_count = 1, .view = unsqueeze};
