#include "core/error.h"
#include "graph/graph.h"

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_tensor_info info = ac_any_tensor(ac_shape_at(inputs, 0));
    const ac_tensor_info indices = {.shape = *ac_shape_at(inputs, 1), .type = AC_TYPE_I32};
    AC_TRY(ac_gather_infer(&info, &indices, &desc->gather, &info, error));
    *output = info.shape;
    return AC_OK;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    return ac_gather_infer(output, &layer->slots[1].source->inferred, &layer->desc.gather, output,
                           error);
}

static ac_status plan_gather(const ac_layer *layer, const ac_tensor_info *inputs,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    ac_tensor_info output; /* The layer's own info is [1] if a scalar was declared so. */
    AC_TRY(ac_gather_infer(&inputs[0], &inputs[1], &layer->desc.gather, &output, error));
    return ac_gather_plan(&inputs[0], &inputs[1], &output, &layer->desc.gather, options, plan,
                          error);
}

const ac_layer_kind ac_gather_layer = {.name = "gather",
                                       .input_count = 2,
                                       .shape = infer_shape,
                                       .retype = retype,
                                       .plan = plan_gather};
