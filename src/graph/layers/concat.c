#include "operators/concat.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/parts.h"
#include "graph/graph.h"

static size_t count_inputs(const ac_layer_desc *desc)
{
    return desc->concat.input_count;
}

static ac_status infer_shape(const ac_input_shapes *inputs, const ac_layer_desc *desc,
                             ac_shape *output, ac_error *error)
{
    AC_TRY(ac_check_concat_desc(&desc->concat, error));
    for (size_t slot = 0; slot < desc->concat.input_count; slot++)
        AC_TRY(ac_join_shape(&desc->concat, slot, ac_shape_at(inputs, slot), output, error));
    return AC_OK;
}

static ac_status retype(const ac_layer *layer, ac_tensor_info *output, ac_error *error)
{
    for (size_t slot = 1; slot < layer->slot_count; slot++)
        AC_TRY(ac_check_joined_type(slot, layer->slots[slot].source->inferred.type, output->type,
                                    error));
    return ac_take_concat_quantization(&layer->desc.concat, output, error);
}

static ac_status find_routes(const ac_layer *layer, size_t slot, ptrdiff_t earlier,
                             ac_routes *routes)
{
    const ac_layer *source = layer->slots[slot].source;
    routes->count = ac_elements_of(source) > 0;
    if (routes->count == 0)
        return AC_OK;
    ac_tensor_info indices;
    ac_describe_indices(&layer->inferred.shape, &indices);
    const int axis = (int)ac_wrap_around(layer->desc.concat.axis, indices.shape.rank);
    const ptrdiff_t across = ac_elements_of(layer) / indices.shape.extents[axis];
    const ac_view place =
        ac_part_of(&indices, axis, earlier / across, source->inferred.shape.extents[axis]);
    routes->at[0] = (ac_route){.picks = ac_index_map_run(ac_elements_of(source), 1),
                               .place = ac_index_map_of_view(&place)};
    return AC_OK;
}

const ac_layer_kind ac_concat_layer = {.name = "concat",
                                       .further_inputs = count_inputs,
                                       .shape = infer_shape,
                                       .retype = retype,
                                       .op = ac_requantize_slot,
                                       .routes = find_routes};
