#include "core/error.h"
#include "graph/graph.h"

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_tensor_info info = ac_any_tensor(ac_shape_at(inputs, 0));
    AC_TRY(ac_top_k_infer(&info, &desc->top_k, &info, NULL, error));
    *output = info.shape;
    return AC_OK;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    const ac_top_k_desc *desc = &layer->desc.top_k;
    if (desc->indices)
        return ac_top_k_infer(output, desc, NULL, output, error);
    if (desc->index_type)
        return AC_FAIL(error, AC_ERROR_INVALID, "desc: .index_type is set, but .indices is not");
    return ac_top_k_infer(output, desc, output, NULL, error);
}

static ac_status plan_top_k(const ac_layer *layer, const ac_tensor_info *inputs,
                            const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_top_k_desc *desc = &layer->desc.top_k;
    const ac_tensor_info *output = &layer->inferred;
    return ac_top_k_plan(inputs, desc->indices ? NULL : output, desc->indices ? output : NULL, desc,
                         options, plan, error);
}

const ac_layer_kind ac_top_k_layer = {
    .name = "top-k", .input_count = 1, .shape = infer_shape, .retype = retype, .plan = plan_top_k};
