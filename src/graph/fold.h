/* Folding: a layer's result is kept as a recipe over stored memory for as long as one pass could
 * still produce it. */
#ifndef AC_GRAPH_FOLD_H
#define AC_GRAPH_FOLD_H

#include "core/conversion.h"
#include "core/index_map.h"
#include "graph/graph.h"
#include "graph/passes.h"

/* A conversion that has yet to be made. */
typedef struct ac_pending_conversion {
    const ac_layer *layer; /* The last that went into it; NULL if there is no conversion. */
    ac_conversion conversion;
    const ac_layer *tables[AC_TERMS];
    /* If it varies: each element's channel, as if that were an address. Views edit it likewise. */
    ac_index_map channels;
} ac_pending_conversion;

/* `elements` gives each element's address in a stored tensor. If there is a `mean`, the element is
 * instead the mean of the `averaged` ones that start at that address. So a view that follows a
 * mean edits `elements` like any other, and what it leaves out is never computed. Or else the
 * element may be `converted`. */
typedef struct ac_recipe {
    ac_storage storage;
    size_t index; /* As in an ac_place. */
    ac_index_map elements;
    const ac_layer *mean;
    ac_index_map averaged;
    ac_pending_conversion converted;
} ac_recipe;

/* The recipe of a tensor that lies in memory as `info` says. */
ac_recipe ac_recipe_stored(const ac_tensor_info *info, ac_storage storage, size_t index);

/* Whether the recipe's tensor, which `info` describes, lies in memory as a dense one would. */
bool ac_recipe_is_dense(const ac_recipe *recipe, const ac_tensor_info *info);

/* Whether one pass can go from a recipe to a stored one. If so, it splits their factors until the
 * extents are the same. Dense memory takes any recipe. */
bool ac_line_up(ac_recipe *from, ac_recipe *to);

/* Folds a layer of a validated graph into the recipe of its first input. False if one pass cannot
 * do both, which never happens to a dense input. */
bool ac_fold(const ac_layer *layer, const ac_recipe *input, ac_recipe *output);

#endif
