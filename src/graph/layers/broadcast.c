#include "graph/layer_kind.h"

static ac_status broadcast(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_broadcast_view(view, &desc->broadcast.shape, error);
}

const ac_layer_kind ac_broadcast_layer = {.name = "broadcast", .input_count = 1, .view = broadcast};
