/* A reduction as the core of a recipe. */
#include "core/reduction.h"
#include "core/error.h"
#include "graph/recipe.h"
#include "operators/operator.h"
#include "operators/reduced_axes.h"

/* The results' factors, and then the terms', as the axes of a tensor. */
static void spell_out(const ac_index_map *results, const ac_index_map *terms, ac_view *view)
{
    view->offset = results->offset;
    ac_index_map_axes(results, &view->info);
    for (int i = 0; i < terms->count; i++)
        ac_append_axis(&view->info, terms->at[i].extent, terms->at[i].stride);
}

static bool line_up(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    const ac_core *core = from->core;
    ac_index_map maps[2 * AC_MAX_SOURCES];
    const int count = ac_list_maps(&core->before, maps);
    for (int k = 0; k < count; k++) {
        if (!ac_index_map_compose(&maps[k], &from->expr.sources->elements, &maps[k]))
            return false;
        ac_index_map_merge(&maps[k]);
    }
    /* The indices of the results have been used up, and the output takes their place. */
    ac_index_map *const after = maps + count;
    const int all = count + ac_list_maps(&from->expr, after);
    *after = to;
    if (!ac_match_maps(maps, all) || maps->count + core->terms->count > AC_MAX_RANK)
        return false;

    spell_out(maps, core->terms, &shape->input);
    for (int k = 1; k < count; k++) {
        ac_view view;
        spell_out(&maps[k], &core->terms[k], &view);
        if (!ac_add_operand(&core->before.sources[k], &view, shape))
            return false;
    }
    return ac_end_line_up(&from->expr, after, after, shape);
}

static ac_status plan_reduction(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const ac_layer *layer = core->layer;
    const ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    if (layer->desc.type == AC_LAYER_MEAN)
        AC_TRY(ac_check_mean_type(ops->before->to, error));
    if (!ac_finds_extreme(desc.reduction)) {
        shape->input.info.quantization = ac_first_source(layer)->inferred.quantization;
        shape->output.quantization = layer->inferred.quantization;
    }
    return ac_plan_reduce_engine(&shape->input.info, &shape->output, &desc, ops, options, plan,
                                 error);
}

static ac_status plan_alone(const ac_layer *layer, const ac_plan_options *options, ac_plan *plan)
{
    const ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    return ac_reduce_plan(&ac_first_source(layer)->inferred, &layer->inferred, &desc, options, plan,
                          NULL);
}

static const ac_core_kind reduction = {.line_up = line_up,
                                       .plan = plan_reduction,
                                       .cost = ac_reduction_cost,
                                       .plan_alone = plan_alone};

/* A min or a max gives its elements as it takes them, and an op requantizes them. */
static void keep_extremes(ac_core *core)
{
    if (ac_finds_extreme(core->layer->kind->reduce(&core->layer->desc).reduction))
        core->to = core->from;
}

void ac_reduce_nothing(const ac_layer *layer, ac_core *core, ac_part *part)
{
    const ptrdiff_t results = ac_elements_of(layer);
    const ac_index_map nowhere = ac_index_map_run(results, 0);
    core->reads_view = false;
    core->terms[0] = (ac_index_map){.count = 1, .at = {{0, 0}}};
    part->place = ac_index_map_run(results, 1);
    ac_set_stored(&part->recipe, (ac_address){.storage = AC_NOWHERE},
                  ac_first_source(layer)->inferred.type, &nowhere);
    ac_begin_core(core, &reduction, layer, part);
    keep_extremes(core);
}

/* Turns a map of terms into a map of their results, each of which has so many `terms`: with 4, the
 * terms 8 to 15 become the results 2 and 3. False if a result would have only some of its terms. */
static bool results_of(ac_index_map *kept, ptrdiff_t terms)
{
    if (terms == 1)
        return true;
    if (kept->count == 0 || kept->offset % terms != 0)
        return false;
    ac_factor *inner = &kept->at[kept->count - 1];
    if (inner->stride != 1 || inner->extent % terms != 0)
        return false;
    for (ac_factor *outer = kept->at; outer < inner; outer++) {
        if (outer->stride % terms != 0)
            return false;
        outer->stride /= terms;
    }
    kept->offset /= terms;
    inner->extent /= terms;
    kept->count -= inner->extent == 1;
    return true;
}

/* Picks the elements of the input by result, and within a result by term. */
static bool pick_terms(const ac_shape *input, const ac_reduce_desc *desc, ac_index_map *picks)
{
    ac_tensor_info indices;
    uint32_t axes;
    ac_describe_indices(input, &indices);
    if (ac_reduced_axes(input, &desc->axes, desc->empty_means_none, &axes, NULL) != AC_OK)
        return false;
    *picks = ac_index_map_of(&indices, ~axes);
    const ac_index_map terms = ac_index_map_of(&indices, axes);
    return ac_index_map_append(picks, &terms);
}

/* The outer factors of `map` count so many `results`, and stay. The inner ones count the terms of a
 * result, and move to `terms`. */
static void split_off_terms(ac_index_map *map, ptrdiff_t results, ac_index_map *terms)
{
    int kept = 0;
    for (; results > 1; kept++)
        results /= map->at[kept].extent;
    terms->count = 0;
    for (int i = kept; i < map->count; i++)
        terms->at[terms->count++] = map->at[i];
    map->count = kept;
    ac_index_map_merge(map);
}

/* `taken` picks all the terms of so many `results` from an expression. This leaves each source only
 * the first term of each result, and puts the steps to the other terms in the core. */
static bool take_terms(const ac_index_map *taken, ptrdiff_t results, ac_expr *expr, ac_core *core)
{
    ac_index_map maps[AC_MAX_SOURCES];
    for (int k = 0; k < expr->source_count; k++)
        if (!ac_index_map_compose(&expr->sources[k].elements, taken, &maps[k]))
            return false;
    if (!ac_match_maps(maps, expr->source_count))
        return false;
    for (int k = 0; k < expr->source_count; k++) {
        split_off_terms(&maps[k], results, &core->terms[k]);
        expr->sources[k].elements = maps[k];
    }
    return true;
}

/* Whether ops may follow a reduction in place of going before it, with no change to any bit: the
 * highest of some dequantized bytes is the highest byte, dequantized. */
static bool can_commute(const ac_expr *expr, ac_type type, ac_reduction with)
{
    for (int i = expr->step_count - 1; i >= 0; type = expr->steps[i--].desc->from)
        if (!expr->steps[i].desc->is_strictly_rising || expr->steps[i].desc->to != type)
            return false;
    return ac_finds_extreme(with) || ac_finds_index(with);
}

/* Moves the ops from before a core to after it, or drops them if it finds an index. */
static void commute_ops(ac_core *core, ac_reduction with, ac_expr *after)
{
    ac_expr *before = &core->before;
    core->from = before->steps->desc->from;
    for (; ac_finds_extreme(with) && after->step_count < before->step_count; after->step_count++)
        after->steps[after->step_count] = before->steps[after->step_count];
    before->step_count = 0;
}

ac_meeting ac_fold_reduction(const ac_layer *layer, ac_core *core, ac_part *part)
{
    const ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    const ac_layer *source = ac_first_source(layer);
    const ptrdiff_t terms = ac_elements_of(source) / ac_elements_of(layer);
    ac_expr *expr = &part->recipe.expr;
    const bool has_ops = expr->step_count > 0;
    const bool commutes = can_commute(expr, source->inferred.type, desc.reduction);
    if (part->recipe.core || (has_ops && !commutes && (terms == 1 || ac_repeats_ops(expr))))
        return AC_CUTS_ACROSS;

    /* Composed as one list, since the kept and the reduced steps add up in the same digits. */
    ac_index_map picks;
    ac_clipped clipped;
    if (!pick_terms(&source->inferred.shape, &desc, &picks) ||
        ac_clip(&part->place, ac_elements_of(source), &picks, &clipped) != AC_MEETS ||
        !results_of(&clipped.kept, terms) ||
        !take_terms(&clipped.taken, ac_index_map_elements(&clipped.kept), expr, core))
        return AC_CUTS_ACROSS;
    part->place = clipped.kept;
    if (ac_finds_index(desc.reduction) && core->terms->count > 1)
        return AC_CUTS_ACROSS; /* An index counts steps of one stride. */

    ac_begin_core(core, &reduction, layer, part);
    if (has_ops && commutes)
        commute_ops(core, desc.reduction, expr);
    keep_extremes(core);
    return ac_meets_if_one_pass(part);
}
