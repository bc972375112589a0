#include "graph/layer_kind.h"

const ac_layer_kind ac_input_layer = {.name = "input", .input_count = 0};
