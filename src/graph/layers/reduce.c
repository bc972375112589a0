#include "graph/graph.h"

static ac_reduce_desc as_reduction(const ac_layer_desc *desc)
{
    ac_reduce_desc reduction = desc->reduce;
    reduction.type = AC_TYPE_UNKNOWN;
    return reduction;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    return ac_reduce_infer(&ac_first_source(layer)->inferred, &layer->desc.reduce, output, error);
}

const ac_layer_kind ac_reduce_layer = {
    .name = "reduce", .input_count = 1, .retype = retype, .reduce = as_reduction};
