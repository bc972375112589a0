#include "graph/fold.h"

#include "core/checks.h"
#include "core/error.h"
#include "core/reduction.h"
#include "operators/convert.h"
#include "operators/reduced_axes.h"

ac_part ac_stored_part(const ac_tensor_info *info, ac_address stored)
{
    return (ac_part){{.stored = stored, .elements = ac_index_map_of(info, AC_ALL_AXES)},
                     ac_index_map_run(ac_shape_elements(&info->shape), 1)};
}

ac_part ac_filled_part(const ac_index_map *place, ac_element_bits value)
{
    return (ac_part){{.stored = {.storage = AC_IN_ADDRESS, .value = value},
                      .elements = ac_index_map_run(ac_index_map_elements(place), 0)},
                     *place};
}

ac_part ac_reduction_of_nothing(const ac_layer *layer)
{
    const ac_tensor_info *input = &ac_first_source(layer)->inferred;
    const ptrdiff_t results = ac_elements_of(layer);
    return (ac_part){{.elements = ac_index_map_run(results, 0),
                      .reduction = layer,
                      .terms = {{.count = 1, .at = {{0, 0}}}, input->type, input->quantization}},
                     ac_index_map_run(results, 1)};
}

static bool has_channels(const ac_recipe *recipe)
{
    return ac_converts(recipe) && ac_conversion_varies(&recipe->converted.conversion);
}

/* Splits two maps alike. A pass has only one axis of channels. */
static bool match_channels(ac_index_map *elements, ac_index_map *channels)
{
    if (!ac_index_map_match(elements, channels))
        return false;
    int axes = 0;
    for (int i = 0; i < channels->count; i++)
        axes += channels->at[i].stride != 0;
    return axes <= 1;
}

/* Whether one pass can resize, and make any conversion. Their constants come from its plan, and are
 * the same all along a resized axis. */
static bool resizes_in_one_pass(const ac_recipe *recipe)
{
    ac_pending_resize pass;
    if (!ac_narrow_resize(recipe->resize, &recipe->elements, &pass))
        return false;
    for (int i = 0; i < pass.resampling.count && has_channels(recipe); i++) {
        const int axis = pass.resampling.axes[i].axis;
        if (axis < recipe->elements.count && recipe->converted.channels.at[axis].stride != 0)
            return false;
    }
    return !ac_converts(recipe) || ac_table_count(&recipe->converted.conversion) == 0;
}

bool ac_line_up(ac_recipe *from, ac_index_map *to)
{
    if ((from->resize && !ac_split_by_axes(from->resize, &from->elements)) ||
        !ac_index_map_match(&from->elements, to))
        return false;
    if (has_channels(from) && !(match_channels(&from->elements, &from->converted.channels) &&
                                ac_index_map_match(&from->elements, to)))
        return false;
    if (from->resize)
        return resizes_in_one_pass(from);
    return !from->reduction || from->elements.count + from->terms.addresses.count <= AC_MAX_RANK;
}

static ac_meeting meets_if_one_pass(const ac_part *part)
{
    ac_part trial = *part;
    return ac_line_up(&trial.recipe, &trial.place) ? AC_MEETS : AC_CUTS_ACROSS;
}

static bool pick(ac_index_map *map, const ac_index_map *picks)
{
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
        (has_channels(recipe) && !pick(&recipe->converted.channels, &clipped.taken)))
        return AC_CUTS_ACROSS;
    return meets_if_one_pass(part);
}

ac_status ac_conversion_at(const ac_layer *layer, size_t slot, ac_pending_conversion *pending,
                           ac_error *error)
{
    const ac_tensor_info *input = &layer->slots[slot].source->inferred;
    *pending = (ac_pending_conversion){.conversion = ac_requantization(input, &layer->inferred)};
    ac_channel_axis channels = {.axis = -1};
    if (layer->desc.type == AC_LAYER_CONVERT)
        AC_TRY(ac_resolve_conversion(input, &layer->inferred, &layer->desc.convert,
                                     &pending->conversion, &channels, error));
    else if (layer->kind->reduce || ac_same_quantization(input, &layer->inferred))
        return AC_OK;
    pending->layer = ac_is_copy(&pending->conversion) ? NULL : layer;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        if (pending->conversion.terms[name].table)
            pending->tables[name] = layer->slots[++slot].source;
    ac_tensor_info indices = {.shape = input->shape};
    if (channels.axis >= 0)
        indices.strides[channels.axis] = 1;
    pending->channels = ac_index_map_of(&indices, AC_ALL_AXES);
    return AC_OK;
}

static bool merge(const ac_pending_conversion *first, ac_pending_conversion *second)
{
    ac_conversion merged;
    if (!ac_merge_conversions(&first->conversion, &second->conversion, &merged))
        return false;
    if (ac_conversion_varies(&first->conversion)) {
        if (ac_conversion_varies(&second->conversion) &&
            !ac_index_map_equal(&first->channels, &second->channels))
            return false;
        second->channels = first->channels;
    }
    second->conversion = merged;
    for (ac_term_name name = 0; name < AC_OUTPUT_SCALE; name++)
        second->tables[name] = first->tables[name];
    return true;
}

ac_meeting ac_fold_conversion(const ac_pending_conversion *conversion, ac_part *part)
{
    ac_recipe *recipe = &part->recipe;
    ac_pending_conversion pending = *conversion;
    if (recipe->reduction ||
        (ac_conversion_varies(&pending.conversion) && !pick(&pending.channels, &part->place)) ||
        (recipe->converted.layer && !merge(&recipe->converted, &pending)))
        return AC_CUTS_ACROSS;
    recipe->converted = pending;
    return meets_if_one_pass(part);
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

/* Has a reduction read the elements from before their conversion, if that changes no bit: the
 * highest of some dequantized bytes is the highest byte, dequantized. In a sum, one pass would
 * round once where the graph says twice. */
static bool skip_conversion(ac_reduction reduction, const ac_conversion *conversion,
                            ac_terms *terms)
{
    terms->type = conversion->from;
    return (ac_finds_index(reduction) ||
            (ac_finds_extreme(reduction) && conversion->to == AC_TYPE_F32)) &&
           ac_only_decodes(conversion, &terms->quantization);
}

ac_meeting ac_fold_reduction(const ac_layer *layer, ac_part *part)
{
    const ac_reduce_desc desc = layer->kind->reduce(&layer->desc);
    const ac_tensor_info *input = &ac_first_source(layer)->inferred;
    ac_recipe *recipe = &part->recipe;
    ac_terms terms = {.type = input->type, .quantization = input->quantization};
    if (ac_is_costly(recipe) ||
        (ac_converts(recipe) &&
         !skip_conversion(desc.reduction, &recipe->converted.conversion, &terms)))
        return AC_CUTS_ACROSS;

    /* Composed as one list, since the kept and the reduced steps add up in the same digits. */
    const ptrdiff_t elements = ac_shape_elements(&input->shape);
    ac_index_map picks;
    ac_clipped clipped;
    ac_index_map all;
    if (!pick_terms(&input->shape, &desc, &picks) ||
        ac_clip(&part->place, elements, &picks, &clipped) != AC_MEETS ||
        !results_of(&clipped.kept, elements / ac_elements_of(layer)) ||
        !ac_index_map_compose(&recipe->elements, &clipped.taken, &all))
        return AC_CUTS_ACROSS;

    part->place = clipped.kept;
    recipe->elements = (ac_index_map){.offset = all.offset};
    const ptrdiff_t results = ac_index_map_elements(&part->place);
    for (int i = 0; i < all.count; i++) {
        ac_index_map *map = ac_index_map_elements(&recipe->elements) < results ? &recipe->elements
                                                                               : &terms.addresses;
        map->at[map->count++] = all.at[i];
    }
    ac_index_map_merge(&recipe->elements);
    if (ac_finds_index(desc.reduction)) { /* An index counts steps of one stride. */
        if (terms.addresses.count > 1)
            return AC_CUTS_ACROSS;
        if (terms.addresses.count == 0)
            terms.addresses = (ac_index_map){.count = 1, .at = {{1, 0}}};
    }
    recipe->reduction = layer;
    recipe->terms = terms;
    return meets_if_one_pass(part);
}
