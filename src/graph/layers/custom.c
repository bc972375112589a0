#include "graph/graph.h"
#include "operators/operator.h"

static size_t count_inputs(const ac_layer_desc *desc)
{
    return desc->custom.input_count;
}

static ac_status accept(ac_layer *layer, ac_error *error)
{
    const ac_tensor_info *declared = &layer->declared;
    if (declared->type == AC_TYPE_UNKNOWN)
        return AC_FAIL(error, AC_ERROR_INVALID, "it must declare its type");
    AC_TRY(ac_describe_output(declared, &declared->shape, &layer->inferred, error));
    return ac_check_info(&layer->inferred, "the declared info", error);
}

const ac_layer_kind ac_custom_layer = {
    .name = "custom", .further_inputs = count_inputs, .accept = accept};
