#include "graph/plan_pass.h"

#include "operators/convert.h"
#include "operators/operator.h"

#include <arm_compute/copy.h>

static ac_status plan_reduction(const ac_recipe *from, const ac_index_map *to,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_layer *layer = from->reduction;
    const ac_terms *terms = &from->terms;
    if (layer->desc.type == AC_LAYER_MEAN)
        AC_TRY(ac_check_mean_type(terms->type, error));
    ac_tensor_info input =
        ac_index_map_info(&from->elements, &(ac_tensor_info){.type = terms->type,
                                                             .quantization = terms->quantization});
    ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    desc.keep_dims = false;
    desc.empty_means_none = true;
    desc.axes = (ac_axes){.count = terms->addresses.count};
    for (int i = 0; i < desc.axes.count; i++) {
        desc.axes.at[i] = input.shape.rank;
        ac_append_axis(&input, terms->addresses.at[i].extent, terms->addresses.at[i].stride);
    }
    const ac_tensor_info output = ac_index_map_info(to, &layer->inferred);
    return ac_reduce_plan(&input, &output, &desc, options, plan, error);
}

static ac_channel_axis channels_of(const ac_pending_conversion *pending)
{
    ac_channel_axis channels = {.axis = -1};
    if (ac_conversion_varies(&pending->conversion)) {
        const ac_index_map *map = &pending->channels;
        channels.first = map->offset;
        for (int i = 0; i < map->count; i++)
            if (map->at[i].stride != 0)
                channels = (ac_channel_axis){i, map->offset, map->at[i].stride};
    }
    return channels;
}

static ac_status plan_conversion(const ac_recipe *from, const ac_index_map *to,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_conversion *conversion = &from->converted.conversion;
    const ac_tensor_info input =
        ac_index_map_info(&from->elements, &(ac_tensor_info){.type = conversion->from});
    const ac_tensor_info output = ac_index_map_info(to, &(ac_tensor_info){.type = conversion->to});
    return ac_plan_convert_engine(&input, &output, conversion, channels_of(&from->converted),
                                  options, plan, error);
}

static ac_status plan_resize(const ac_recipe *from, const ac_index_map *to,
                             const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    ac_pending_resize pass;
    if (!ac_narrow_resize(from->resize, &from->elements, &pass))
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "no pass can compute it");
    const ac_tensor_info *input = &pass.input.info;
    ac_tensor_info output = ac_index_map_info(to, input);
    while (output.shape.rank < input->shape.rank)
        ac_append_axis(&output, 1, 0);
    const ac_conversion *conversion = &from->converted.conversion;
    if (!from->converted.layer || ac_is_copy(conversion))
        return ac_plan_resize_engine(input, &output, &pass.resampling, options, plan, error);
    output.type = conversion->to;
    return ac_plan_converted_resize(input, &output, &pass.resampling, conversion,
                                    channels_of(&from->converted), options, plan, error);
}

ac_status ac_plan_pass(const ac_layer *layer, const ac_recipe *from, const ac_index_map *to,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    if (from->reduction)
        return ac_blame(from->reduction, plan_reduction(from, to, options, plan, error), error);
    if (from->resize)
        return ac_blame(from->converted.layer ? from->converted.layer : from->resize->layer,
                        plan_resize(from, to, options, plan, error), error);
    if (from->converted.layer)
        return ac_blame(from->converted.layer, plan_conversion(from, to, options, plan, error),
                        error);
    const ac_tensor_info input = ac_index_map_info(&from->elements, &layer->inferred);
    const ac_tensor_info output = ac_index_map_info(to, &layer->inferred);
    return ac_blame(layer, ac_copy_plan(&input, &output, options, plan, error), error);
}
