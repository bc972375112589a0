/* Folding: a layer's result is kept as a recipe over stored memory for as long as one pass could
 * still produce it. */
#ifndef AC_GRAPH_FOLD_H
#define AC_GRAPH_FOLD_H

#include "core/index_map.h"
#include "graph/graph.h"
#include "graph/passes.h"

/* `elements` gives each element's address in a stored tensor. If there is a `mean`, the element is
 * instead the mean of the `averaged` ones that start at that address. So a view that follows a
 * mean edits `elements` like any other, and what it leaves out is never computed. */
typedef struct ac_recipe {
    ac_storage storage;
    size_t index; /* As in an ac_place. */
    ac_index_map elements;
    const ac_layer *mean;
    ac_index_map averaged;
} ac_recipe;

/* The recipe of a tensor that lies in memory as `info` says. */
ac_recipe ac_recipe_stored(const ac_tensor_info *info, ac_storage storage, size_t index);

/* Whether the recipe's tensor, which `info` describes, lies in memory as a dense one would. */
bool ac_recipe_is_dense(const ac_recipe *recipe, const ac_tensor_info *info);

/* Folds a view layer or a mean, of a validated graph, into the recipe of its input. False if one
 * pass cannot do both, which never happens to a dense input. */
bool ac_fold(const ac_layer *layer, const ac_recipe *input, ac_recipe *output);

#endif
