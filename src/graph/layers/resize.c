#include "operators/resize.h"
#include "core/checks.h"
#include "core/error.h"
#include "graph/recipe.h"

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    ac_resampling resampling;
    return ac_resolve_resampling(ac_shape_at(inputs, 0), &desc->resize, &resampling, output, error);
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    return ac_check_resize_type(output->type, &layer->desc.resize, error);
}

/* Only a resize that is a view has a route. Any other is a core: see cores/resize.c. */
static ac_status route(const ac_layer *layer, size_t slot, ptrdiff_t earlier, ac_routes *routes)
{
    (void)earlier;
    ac_tensor_info indices;
    ac_resampling resampling;
    ac_shape shape;
    ac_describe_indices(&layer->slots[slot].source->inferred.shape, &indices);
    AC_TRY(ac_resolve_resampling(&indices.shape, &layer->desc.resize, &resampling, &shape, NULL));
    routes->count = 1;
    routes->at[0] = (ac_route){.place = ac_index_map_run(ac_elements_of(layer), 1)};
    return ac_resampled_view(&indices, &resampling, &routes->at[0].picks) ? AC_OK
                                                                          : AC_ERROR_UNSUPPORTED;
}

const ac_layer_kind ac_resize_layer = {.name = "resize",
                                       .input_count = 1,
                                       .shape = infer_shape,
                                       .retype = retype,
                                       .routes = route,
                                       .core = ac_fold_resize};
