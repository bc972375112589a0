#include "graph/fold.h"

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
    return !recipe->mean &&
           (elements->count == 0 || (elements->count == 1 && elements->at[0].stride == size));
}

static bool fold_view(const ac_layer *layer, ac_view *indices, ac_recipe *recipe)
{
    if (layer->kind->view(indices, &layer->desc, NULL) != AC_OK)
        return false;
    ac_index_map picks = ac_index_map_of(&indices->info, AC_ALL_AXES);
    picks.offset = indices->offset;
    if (!ac_index_map_compose(&recipe->elements, &picks, &recipe->elements))
        return false;
    ac_index_map_merge(&recipe->elements);
    return recipe->elements.count + recipe->averaged.count <= AC_MAX_RANK;
}

static bool fold_mean(const ac_layer *layer, const ac_tensor_info *indices, ac_recipe *recipe)
{
    if (recipe->mean)
        return false; /* Two means in one would round once where the graph says twice. */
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
    /* Applied to a dense tensor of bytes, a layer shows which row-major indices it picks. */
    ac_view indices = {0};
    if (ac_tensor_info_dense(AC_TYPE_U8, &layer->source->inferred.shape, &indices.info, NULL))
        return false;
    *output = *input;
    return layer->kind->reduce ? fold_mean(layer, &indices.info, output)
                               : fold_view(layer, &indices, output);
}
