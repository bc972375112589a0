#include "operators/reshape.h"
#include "core/checks.h"
#include "core/error.h"
#include "graph/layer_kind.h"

/* The view is dense, and so stays dense under any shape. */
static ac_status reshape(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    ac_shape shape;
    AC_TRY(ac_resolve_reshape(&view->info.shape, &desc->reshape, &shape, error));
    view->info.shape = shape;
    (void)ac_lay_out_densely(&view->info);
    return AC_OK;
}

const ac_layer_kind ac_reshape_layer = {.name = "reshape", .input_count = 1, .view = reshape};
