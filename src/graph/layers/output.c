#include "graph/layer_kind.h"

const ac_layer_kind ac_output_layer = {.name = "output", .input_count = 1};
