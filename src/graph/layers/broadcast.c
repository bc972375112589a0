#include "graph/layer_kind.h"
#include "operators/operator.h"

static ac_status broadcast(ac_view *view, const ac_layer_desc *layer_desc, ac_error *error)
{
    const ac_broadcast_desc *desc = &layer_desc->broadcast;
    AC_REQUIRE_DESC(desc, error);
    return ac_broadcast_view(view, &desc->shape, error);
}

const ac_layer_kind ac_broadcast_layer = {.name = "broadcast", .input_count = 1, .view = broadcast};
