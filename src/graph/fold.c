#include "graph/fold.h"

#include "operators/convert.h"

static bool is_empty(const ac_tensor_info *info)
{
    return ac_shape_elements(&info->shape) == 0;
}

ac_recipe ac_recipe_stored(const ac_tensor_info *info, ac_storage storage, size_t index)
{
    if (is_empty(info))
        return (ac_recipe){.storage = AC_NOWHERE};
    return (ac_recipe){storage, index, .elements = ac_index_map_of(info, AC_ALL_AXES)};
}

bool ac_recipe_is_dense(const ac_recipe *recipe, const ac_tensor_info *info)
{
    const ac_index_map *elements = &recipe->elements;
    const ptrdiff_t size = (ptrdiff_t)ac_type_size(info->type);
    return !recipe->mean && !recipe->converted.layer &&
           (elements->count == 0 || (elements->count == 1 && elements->at[0].stride == size));
}

static bool has_channels(const ac_recipe *recipe)
{
    return recipe->converted.layer && ac_conversion_varies(&recipe->converted.conversion);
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

bool ac_line_up(ac_recipe *from, ac_recipe *to)
{
    if (!ac_index_map_match(&from->elements, &to->elements))
        return false;
    if (has_channels(from))
        return match_channels(&from->elements, &from->converted.channels) &&
               ac_index_map_match(&from->elements, &to->elements);
    return from->elements.count + from->averaged.count <= AC_MAX_RANK;
}

/* Whether one pass can still make a dense tensor of the recipe. */
static bool is_one_pass(const ac_recipe *recipe)
{
    ac_index_map elements = recipe->elements;
    ac_index_map channels = recipe->converted.channels;
    return has_channels(recipe) ? match_channels(&elements, &channels)
                                : elements.count + recipe->averaged.count <= AC_MAX_RANK;
}

static bool pick(ac_index_map *map, const ac_index_map *picks)
{
    if (!ac_index_map_compose(map, picks, map))
        return false;
    ac_index_map_merge(map);
    return true;
}

static bool fold_view(const ac_layer *layer, ac_view *indices, ac_recipe *recipe)
{
    if (layer->kind->view(indices, &layer->desc, NULL) != AC_OK)
        return false;
    ac_index_map picks = ac_index_map_of(&indices->info, AC_ALL_AXES);
    picks.offset = indices->offset;
    return pick(&recipe->elements, &picks) &&
           (!has_channels(recipe) || pick(&recipe->converted.channels, &picks)) &&
           is_one_pass(recipe);
}

static ac_pending_conversion conversion_of(const ac_layer *layer)
{
    const ac_tensor_info *input = &ac_first_source(layer)->inferred;
    ac_pending_conversion pending = {.layer = layer};
    ac_channel_axis channels;
    if (ac_resolve_conversion(input, &layer->inferred, &layer->desc.convert, &pending.conversion,
                              &channels, NULL) != AC_OK)
        return (ac_pending_conversion){0};
    size_t slot = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++)
        if (pending.conversion.terms[name].table)
            pending.tables[name] = layer->slots[++slot].source;
    ac_tensor_info indices = {.shape = input->shape};
    if (channels.axis >= 0)
        indices.strides[channels.axis] = 1;
    pending.channels = ac_index_map_of(&indices, AC_ALL_AXES);
    return pending;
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

static bool fold_conversion(const ac_layer *layer, ac_recipe *recipe)
{
    ac_pending_conversion pending = conversion_of(layer);
    if (!pending.layer || recipe->mean)
        return false;
    if (ac_is_copy(&pending.conversion))
        return true;
    if (recipe->converted.layer && !merge(&recipe->converted, &pending))
        return false;
    recipe->converted = pending;
    return is_one_pass(recipe);
}

static bool fold_mean(const ac_layer *layer, const ac_tensor_info *indices, ac_recipe *recipe)
{
    if (recipe->mean || recipe->converted.layer)
        return false; /* One pass would round once where the graph says twice. */
    recipe->mean = layer;

    const ptrdiff_t results = ac_shape_elements(&layer->inferred.shape);
    if (is_empty(indices)) {
        recipe->elements = (ac_index_map){.count = results > 1, .at = {{results, 0}}};
        recipe->averaged = (ac_index_map){.count = 1, .at = {{0, 0}}};
        return true;
    }

    ac_shape shape;
    unsigned axes = 0;
    if (layer->kind->reduce(indices, &layer->desc, &shape, &axes, NULL) != AC_OK)
        return false;

    /* Composed as one list, since the kept and the averaged steps add up in the same digits. */
    ac_index_map picks = ac_index_map_of(indices, ~axes);
    const ac_index_map averaged = ac_index_map_of(indices, axes);
    ac_index_map all;
    if (!ac_index_map_append(&picks, &averaged) ||
        !ac_index_map_compose(&recipe->elements, &picks, &all))
        return false;

    recipe->elements = (ac_index_map){.offset = all.offset};
    ptrdiff_t covered = 1;
    for (int i = 0; i < all.count; i++) {
        ac_index_map *part = covered < results ? &recipe->elements : &recipe->averaged;
        part->at[part->count++] = all.at[i];
        covered *= all.at[i].extent;
    }
    ac_index_map_merge(&recipe->elements);
    return true;
}

bool ac_fold(const ac_layer *layer, const ac_recipe *input, ac_recipe *output)
{
    if (is_empty(&layer->inferred)) {
        *output = (ac_recipe){.storage = AC_NOWHERE};
        return true;
    }
    *output = *input;
    if (layer->desc.type == AC_LAYER_CONVERT)
        return fold_conversion(layer, output);
    /* Applied to a dense tensor of bytes, a layer shows which row-major indices it picks. */
    ac_view indices = {0};
    if (ac_tensor_info_dense(AC_TYPE_U8, &ac_first_source(layer)->inferred.shape, &indices.info,
                             NULL))
        return false;
    return layer->kind->reduce ? fold_mean(layer, &indices.info, output)
                               : fold_view(layer, &indices, output);
}
