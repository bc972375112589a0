/* Arm NN's Permute: a transpose by the inverse order. */
#include "core/error.h"
#include "graph/layer_kind.h"

static ac_status permute(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    /* Only a sound order has an inverse, and a message must quote the order as it was given. */
    ac_view trial = *view;
    AC_TRY(ac_permute_view(&trial, &desc->inverse_permute, error));

    const ac_permute_desc inverse = {.order = ac_inverse_order(&desc->inverse_permute.order)};
    return ac_permute_view(view, &inverse, error);
}

const ac_layer_kind ac_inverse_permute_layer = {
    .name = "inverse permute", .input_count = 1, .view = permute};
