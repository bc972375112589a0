#include "graph/recipe.h"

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
    /* Most parts are their whole tensor. Clipping those would only copy the picks. */
    const bool is_whole = ac_index_map_elements(&part->place) == elements;
    ac_clipped clipped;
    if (!is_whole) {
        const ac_meeting meeting = ac_clip(&part->place, elements, &route->picks, &clipped);
        if (meeting != AC_MEETS)
            return meeting;
        ac_index_map_merge(&clipped.taken);
    }
    part->place = route->place;
    if (!is_whole && !pick(&part->place, &clipped.kept))
        return AC_CUTS_ACROSS;
    ac_expr *expr = &part->recipe.expr;
    for (int k = 0; k < expr->source_count; k++)
        if (!pick(&expr->sources[k].elements, is_whole ? &route->picks : &clipped.taken))
            return AC_CUTS_ACROSS;
    return ac_meets_if_one_pass(part);
}

ac_meeting ac_fold_op(const ac_layer_op *op, ac_part *part)
{
    ac_expr *expr = &part->recipe.expr;
    const ac_value input = ac_value_of(expr, op->desc.from);
    if (ac_add_step(expr, op, (const ac_value[AC_MAX_OP_INPUTS]){input, input, input}) < 0)
        return AC_CUTS_ACROSS;
    if (!op->desc.varies)
        return AC_MEETS;
    ac_tensor_info numbers = {.shape = ac_first_source(op->layer)->inferred.shape};
    numbers.strides[op->axis] = 1;
    ac_source channels = {.elements = ac_index_map_of(&numbers, AC_ALL_AXES)};
    if (!pick(&channels.elements, &part->place) || ac_add_source(expr, &channels) < 0)
        return AC_CUTS_ACROSS;
    return ac_meets_if_one_pass(part);
}

void ac_begin_core(ac_core *core, const ac_core_kind *kind, const ac_layer *layer, ac_part *part)
{
    core->kind = kind;
    core->layer = layer;
    ac_copy_expr(&part->recipe.expr, &core->before);
    core->from = ac_first_source(layer)->inferred.type;
    core->to = layer->inferred.type;
    const ac_index_map results = ac_index_map_run(ac_index_map_elements(&part->place), 1);
    ac_set_stored(&part->recipe, (ac_address){.storage = AC_NOWHERE}, core->to, &results);
    part->recipe.core = core;
}
