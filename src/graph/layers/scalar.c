#include "core/checks.h"
#include "core/error.h"
#include "graph/graph.h"
#include "operators/element.h"

static ac_status accept(ac_layer *layer, ac_error *error)
{
    const ac_scalar_desc *desc = &layer->desc.scalar;
    ac_tensor_info info = {.type = desc->type, .quantization = desc->quantization};
    AC_TRY(ac_check_info(&info, "desc", error));
    const ac_tensor_info *declared = &layer->declared;
    if (declared->shape.rank > 0 || (declared->type && declared->type != info.type) ||
        (declared->quantization.scale != 0 && !ac_same_quantization(declared, &info)))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "the declared info is not that of its descriptor, a %s of rank 0",
                       ac_type_name(info.type));
    layer->inferred = info;
    return ac_encode_element(&desc->value, desc->type, "desc.value", &layer->value, error);
}

const ac_layer_kind ac_scalar_layer = {.name = "scalar", .accept = accept};
