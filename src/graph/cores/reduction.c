/* A reduction as the core of a recipe. */
#include "core/reduction.h"
#include "core/error.h"
#include "graph/recipe.h"
#include "operators/operator.h"
#include "operators/reduced_axes.h"

/* The results' factors, and then the terms', as the axes of a tensor. */
static void spell_out(const ac_index_map *results, const ac_index_map *terms, ac_tensor_info *info)
{
    ac_index_map_axes(results, info);
    for (int i = 0; i < terms->count; i++)
        ac_append_axis(info, terms->at[i].extent, terms->at[i].stride);
}

static bool line_up(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape)
{
    const ac_core *core = from->core;
    const ac_reduced_map *addresses = &core->reduced.addresses;
    const ac_reduced_map *channels = &core->reduced.channels;
    ac_index_map results;
    ac_index_map before = ac_index_map_run(ac_index_map_elements(&to), 0);
    ac_index_map after = from->ops.varies ? from->channels : before;
    if (!ac_index_map_compose(&addresses->results, &from->elements, &results) ||
        (core->before.varies &&
         !ac_index_map_compose(&channels->results, &from->elements, &before)))
        return false;
    ac_index_map_merge(&results);
    ac_index_map_merge(&before);
    const bool varies = core->before.varies || from->ops.varies;
    if (!ac_match_maps((ac_index_map *[]){&results, &to, &before, &after}, varies ? 4 : 2) ||
        results.count + addresses->terms.count > AC_MAX_RANK)
        return false;

    shape->input.offset = results.offset;
    spell_out(&results, &addresses->terms, &shape->input.info);
    ac_index_map_axes(&to, &shape->output);
    while (shape->output.shape.rank < shape->input.info.shape.rank)
        ac_append_axis(&shape->output, 1, 0);
    ac_tensor_info strides;
    if (core->before.varies) {
        spell_out(&before, &channels->terms, &strides);
        if (!ac_take_channels(before.offset, &strides, false, shape))
            return false;
    }
    if (!from->ops.varies)
        return true;
    ac_index_map_axes(&after, &strides);
    return ac_take_channels(after.offset, &strides, core->before.varies, shape);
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

static const ac_core_kind reduction = {line_up, plan_reduction};

/* A min or a max gives its elements as it takes them, and an op requantizes them. */
static void keep_extremes(ac_core *core)
{
    if (ac_finds_extreme(core->layer->kind->reduce(&core->layer->desc).reduction))
        core->to = core->from;
}

void ac_reduce_nothing(const ac_layer *layer, ac_core *core, ac_part *part)
{
    const ptrdiff_t results = ac_elements_of(layer);
    core->reduced.addresses =
        (ac_reduced_map){ac_index_map_run(results, 0), {.count = 1, .at = {{0, 0}}}};
    part->place = ac_index_map_run(results, 1);
    ac_set_stored(&part->recipe, (ac_address){.storage = AC_NOWHERE}, &part->place);
    ac_begin_core(core, &reduction, layer, part);
    keep_extremes(core);
}

/* Turns the numbers of some terms, of which each result has `terms` in a row, into the numbers of
 * those results. False unless they are all the terms of those results. */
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
    if (ac_tensor_info_dense(AC_TYPE_U8, input, &indices, NULL) != AC_OK ||
        ac_reduced_axes(input, &desc->axes, desc->empty_means_none, &axes, NULL) != AC_OK)
        return false;
    *picks = ac_index_map_of(&indices, ~axes);
    const ac_index_map terms = ac_index_map_of(&indices, axes);
    return ac_index_map_append(picks, &terms);
}

/* Parts a map of so many `results` into their factors, and those of their terms. */
static void part_terms(const ac_index_map *all, ptrdiff_t results, ac_reduced_map *parted)
{
    parted->results.offset = all->offset;
    parted->results.count = parted->terms.count = 0;
    for (int i = 0; i < all->count; i++) {
        ac_index_map *map = results > 1 ? &parted->results : &parted->terms;
        map->at[map->count++] = all->at[i];
        results /= all->at[i].extent;
    }
    ac_index_map_merge(&parted->results);
}

/* Whether ops may follow a reduction in place of going before it, with no change to any bit: the
 * highest of some dequantized bytes is the highest byte, dequantized. */
static bool commute(const ac_pending_ops *ops, ac_type type, ac_reduction with)
{
    for (int i = ops->count - 1; i >= 0; type = ops->at[i--]->desc.from)
        if (!ops->at[i]->desc.is_strictly_rising || ops->at[i]->desc.to != type)
            return false;
    return ac_finds_extreme(with) || ac_finds_index(with);
}

ac_meeting ac_fold_reduction(const ac_layer *layer, ac_core *core, ac_part *part)
{
    const ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    const ac_layer *source = ac_first_source(layer);
    const ptrdiff_t terms = ac_elements_of(source) / ac_elements_of(layer);
    ac_recipe *recipe = &part->recipe;
    const ac_pending_ops ops = recipe->ops;
    const bool commutes = commute(&ops, source->inferred.type, desc.reduction);
    if (recipe->core || (!commutes && ac_repeats_ops(&ops, &recipe->elements)) ||
        (!commutes && ops.count > 0 && terms == 1))
        return AC_CUTS_ACROSS;

    /* Composed as one list, since the kept and the reduced steps add up in the same digits. */
    ac_index_map picks;
    ac_clipped clipped;
    ac_index_map addresses;
    ac_index_map channels;
    if (!pick_terms(&source->inferred.shape, &desc, &picks) ||
        ac_clip(&part->place, ac_elements_of(source), &picks, &clipped) != AC_MEETS ||
        !results_of(&clipped.kept, terms) ||
        !ac_index_map_compose(&recipe->elements, &clipped.taken, &addresses) ||
        (ops.varies && !(ac_index_map_compose(&recipe->channels, &clipped.taken, &channels) &&
                         ac_index_map_match(&addresses, &channels))))
        return AC_CUTS_ACROSS;
    part->place = clipped.kept;
    part_terms(&addresses, ac_index_map_elements(&part->place), &core->reduced.addresses);
    if (ops.varies)
        part_terms(&channels, ac_index_map_elements(&part->place), &core->reduced.channels);
    if (ac_finds_index(desc.reduction) && core->reduced.addresses.terms.count > 1)
        return AC_CUTS_ACROSS; /* An index counts steps of one stride. */

    ac_begin_core(core, &reduction, layer, part);
    if (commutes && ops.count > 0) {
        core->before.count = 0;
        core->from = ops.at[0]->desc.from;
        if (ac_finds_extreme(desc.reduction))
            recipe->ops = ops;
    }
    keep_extremes(core);
    return ac_meets_if_one_pass(part);
}
