#include "core/error.h"
#include "graph/graph.h"

static ac_status accept(ac_layer *layer, ac_error *error)
{
    const ac_constant_desc *desc = &layer->desc.constant;
    AC_TRY(ac_input_layer.accept(layer, error));
    if (ac_shape_elements(&layer->inferred.shape) == 0)
        return AC_OK;
    AC_REQUIRE(desc->data, error);
    const size_t size = ac_type_size(layer->inferred.type);
    if ((uintptr_t)desc->data % size != 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "desc->data %p is not aligned to its %zu-byte elements", desc->data, size);
    return AC_OK;
}

const ac_layer_kind ac_constant_layer = {.name = "constant", .accept = accept};
