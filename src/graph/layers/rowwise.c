#include "operators/rowwise.h"
#include "graph/recipe.h"

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    *output = *ac_shape_at(inputs, 0);
    return ac_resolve_rowwise(output, &desc->rowwise, &(uint32_t){0}, error);
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    return ac_rowwise_infer(&ac_first_source(layer)->inferred, &layer->desc.rowwise, output, error);
}

const ac_layer_kind ac_rowwise_layer = {.name = "rowwise",
                                        .input_count = 1,
                                        .shape = infer_shape,
                                        .retype = retype,
                                        .core = ac_fold_rowwise};
