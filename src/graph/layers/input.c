#include "core/checks.h"
#include "graph/graph.h"

static ac_status accept(ac_layer *layer, ac_error *error)
{
    layer->inferred = layer->declared;
    return ac_check_info(&layer->declared, "the declared info", error);
}

const ac_layer_kind ac_input_layer = {.name = "input", .accept = accept};
