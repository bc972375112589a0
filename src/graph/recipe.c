#include "graph/recipe.h"

#include "core/type_traits.h"

bool ac_match_maps(ac_index_map *const *maps, int count)
{
    /* Splits the first to match every other, and then the earlier others to match the first. */
    for (int i = 1; i < count; i++)
        if (!ac_index_map_match(maps[0], maps[i]))
            return false;
    for (int i = 1; i < count - 1; i++)
        if (!ac_index_map_match(maps[0], maps[i]))
            return false;
    return true;
}

bool ac_take_channels(ptrdiff_t first, const ac_tensor_info *strides, bool has_some,
                      ac_pass_shape *shape)
{
    ac_channel_axis found = {.axis = -1, .first = first};
    for (int a = 0; a < strides->shape.rank; a++) {
        if (strides->strides[a] == 0)
            continue;
        if (found.axis >= 0)
            return false;
        found = (ac_channel_axis){a, first, strides->strides[a]};
    }
    const ac_channel_axis had = shape->channels;
    shape->channels = found;
    return !has_some || (had.axis == found.axis && had.first == first && had.step == found.step);
}

bool ac_line_up(const ac_recipe *from, const ac_index_map *to, ac_pass_shape *shape)
{
    shape->channels = AC_NO_CHANNELS;
    if (from->core)
        return from->core->kind->line_up(from, *to, shape);
    ac_index_map elements = from->elements;
    ac_index_map places = *to;
    ac_index_map channels;
    if (from->ops.varies)
        channels = from->channels;
    if (!ac_match_maps((ac_index_map *[]){&elements, &places, &channels}, 2 + from->ops.varies))
        return false;
    shape->input.offset = elements.offset;
    ac_index_map_axes(&elements, &shape->input.info);
    ac_index_map_axes(&places, &shape->output);
    if (!from->ops.varies)
        return true;
    ac_tensor_info strides;
    ac_index_map_axes(&channels, &strides);
    return ac_take_channels(channels.offset, &strides, false, shape);
}

ac_meeting ac_meets_if_one_pass(const ac_part *part)
{
    if (part->place.count <= 1 && !part->recipe.core && !part->recipe.ops.varies)
        return AC_MEETS; /* One run can be split like any map. */
    ac_pass_shape shape;
    return ac_line_up(&part->recipe, &part->place, &shape) ? AC_MEETS : AC_CUTS_ACROSS;
}

static bool pick(ac_index_map *map, const ac_index_map *picks)
{
    if (picks->count == 1 && picks->at->stride == 1 &&
        picks->at->extent == ac_index_map_elements(map))
        return true; /* They take it all. */
    if (!ac_index_map_compose(map, picks, map))
        return false;
    ac_index_map_merge(map);
    return true;
}

ac_meeting ac_fold_route(const ac_route *route, ptrdiff_t elements, ac_part *part)
{
    ac_clipped clipped;
    const ac_meeting meeting = ac_clip(&part->place, elements, &route->picks, &clipped);
    if (meeting != AC_MEETS)
        return meeting;
    ac_index_map_merge(&clipped.taken);
    ac_recipe *recipe = &part->recipe;
    part->place = route->place;
    if (!pick(&part->place, &clipped.kept) || !pick(&recipe->elements, &clipped.taken) ||
        (recipe->ops.varies && !pick(&recipe->channels, &clipped.taken)))
        return AC_CUTS_ACROSS;
    return ac_meets_if_one_pass(part);
}

static bool has_room_for(const ac_pending_ops *ops, const ac_layer_op *op)
{
    int with_planes = op->desc.varies || op->desc.table_count > 0;
    for (int i = 0; i < ops->count; i++)
        with_planes += ops->at[i]->desc.varies || ops->at[i]->desc.table_count > 0;
    return ops->count < AC_MAX_OPS && with_planes <= AC_MAX_OPS_WITH_PLANES;
}

ac_meeting ac_fold_op(const ac_layer_op *op, ac_part *part)
{
    ac_recipe *recipe = &part->recipe;
    if (!has_room_for(&recipe->ops, op))
        return AC_CUTS_ACROSS;
    recipe->ops.at[recipe->ops.count++] = op;
    if (!op->desc.varies)
        return AC_MEETS;
    ac_tensor_info numbers = {.shape = ac_first_source(op->layer)->inferred.shape};
    numbers.strides[op->axis] = 1;
    ac_index_map channels = ac_index_map_of(&numbers, AC_ALL_AXES);
    if (!pick(&channels, &part->place) ||
        (recipe->ops.varies && !ac_index_map_equal(&recipe->channels, &channels)))
        return AC_CUTS_ACROSS;
    recipe->ops.varies = true;
    recipe->channels = channels;
    return ac_meets_if_one_pass(part);
}

bool ac_repeats_ops(const ac_pending_ops *ops, const ac_index_map *elements)
{
    if (ops->count == 0)
        return false;
    const ac_bounds bounds = ac_index_map_bounds(elements);
    const ptrdiff_t width = ac_width_of(ops->at[0]->desc.from);
    AC_ASSUME(width > 0);
    return ac_index_map_elements(elements) - 1 > (bounds.high - bounds.low) / width;
}

void ac_begin_core(ac_core *core, const ac_core_kind *kind, const ac_layer *layer, ac_part *part)
{
    ac_recipe *recipe = &part->recipe;
    core->kind = kind;
    core->layer = layer;
    core->before = recipe->ops;
    core->from = ac_first_source(layer)->inferred.type;
    core->to = layer->inferred.type;
    const ac_index_map results = ac_index_map_run(ac_index_map_elements(&part->place), 1);
    ac_set_stored(recipe, recipe->stored, &results);
    recipe->core = core;
}
