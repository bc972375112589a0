#include "core/reduction.h"
#include "graph/recipe.h"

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

/* Scales are positive, so a min or a max can be requantized after it is found. */
static ac_status describe_op(const ac_layer *layer, size_t slot, struct ac_op_desc *op, int *axis,
                             ac_error *error)
{
    return ac_finds_extreme(layer->desc.reduce.reduction)
               ? ac_requantize_slot(layer, slot, op, axis, error)
               : AC_OK;
}

const ac_layer_kind ac_reduce_layer = {.name = "reduce",
                                       .input_count = 1,
                                       .retype = retype,
                                       .reduce = as_reduction,
                                       .core = ac_fold_reduction,
                                       .op = describe_op};
