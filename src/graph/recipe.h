/* A recipe says how one pass could make some elements of a layer's tensor from stored memory:
 *
 *     memory -> [ops] -> [a core: a reduction or a resize] -> [ops] -> the elements
 *
 * To *fold* a layer is to edit the recipes of its input into those of its result:
 *
 * 1. A view edits the index maps.
 * 2. An elementwise layer appends an op.
 * 3. A reduction or a resize becomes the core, if the recipe has none.
 *
 * Where one pass could not make the result, the input is stored first. The fourth rule also stores
 * it where that is cheaper: see parts.c, and the tries of compile.c. */
#ifndef AC_GRAPH_RECIPE_H
#define AC_GRAPH_RECIPE_H

#include "cpu/kernels/engines.h"
#include "cpu/kernels/ops/plan.h"
#include "graph/clip.h"
#include "graph/graph.h"
#include "graph/passes.h"

/* An op as a layer has it. Its tables are at the layer's slots after the first. */
typedef struct ac_layer_op {
    ac_op_desc desc;
    const ac_layer *layer;
    int axis; /* Of the input, along which it varies; or -1. */
} ac_layer_op;

/* Ops that have yet to be run. */
typedef struct ac_pending_ops {
    int count;
    bool varies; /* Whether any of them does. */
    const ac_layer_op *at[AC_MAX_OPS];
} ac_pending_ops;

typedef struct ac_core ac_core;

typedef struct ac_recipe {
    ac_address stored; /* Its offset is 0. */
    const ac_core *core;
    ac_pending_ops ops; /* After the core, if there is one. */
    /* Each element's address. With a core, it is instead its row-major index in the core's result,
     * so what a later view leaves out is never computed. */
    ac_index_map elements;
    ac_index_map
        channels; /* If the ops vary: each element's channel, as if that were an address. */
} ac_recipe;

/* Some elements of a tensor. `place` gives their row-major indices, and ascends. One pass can write
 * any part into its place in dense memory. */
typedef struct ac_part {
    struct ac_part *next; /* Among those of its tensor. */
    ac_recipe recipe;
    ac_index_map place;
} ac_part;

/* A pass as an engine takes it. */
typedef struct ac_pass_shape {
    ac_view input; /* In the stored tensor. */
    ac_tensor_info output;
    ac_channel_axis channels;
    ac_resampling resampling; /* For a resize. */
} ac_pass_shape;

typedef struct ac_core_kind {
    /* Gives the extents, the strides and the channels with which one pass writes a recipe to the
     * addresses `to`. False if there are none. */
    bool (*line_up)(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape);
    /* Plans that pass, once its infos have their types. */
    ac_status (*plan)(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                      const ac_plan_options *options, ac_plan *plan, ac_error *error);
} ac_core_kind;

/* The addresses of the terms of a reduction, or their channels: a result's first, plus a term's. */
typedef struct ac_reduced_map {
    ac_index_map results, terms;
} ac_reduced_map;

struct ac_core {
    const ac_core_kind *kind;
    const ac_layer *layer;
    /* Of what it takes and gives. A cast that keeps the bits has no op, so the ops on either side
     * may know these by another type of the same width. */
    ac_type from, to;
    ac_pending_ops before;
    union {
        struct {
            ac_reduced_map addresses, channels; /* Their terms have the same extents. */
        } reduced;
        struct {
            ac_view addresses, channels;
            ac_resampling resampling;
        } resized;
    };
};

/* Makes a recipe that of the `elements` of a tensor in memory. */
static inline void ac_set_stored(ac_recipe *recipe, ac_address stored, const ac_index_map *elements)
{
    recipe->stored = stored;
    recipe->core = NULL;
    recipe->ops.count = 0;
    recipe->ops.varies = false;
    recipe->elements = *elements;
}

static inline bool ac_only_moves(const ac_recipe *recipe)
{
    return !recipe->core && recipe->ops.count == 0;
}

/* That of the first element of a recipe with no core. */
static inline ac_address ac_first_address(const ac_recipe *recipe)
{
    ac_address address = recipe->stored;
    address.offset = recipe->elements.offset;
    return address;
}

/* recipe.c */

/* As a core's `line_up`, for any recipe. */
bool ac_line_up(const ac_recipe *from, const ac_index_map *to, ac_pass_shape *shape);

/* Splits the factors of some maps, with as many elements, until all have the same extents. */
bool ac_match_maps(ac_index_map *const *maps, int count);

/* Sets a pass's channels from those of some ops, whose `strides` are on its axes. False if they run
 * along two axes, or if the pass `has_some` already and those differ. */
bool ac_take_channels(ptrdiff_t first, const ac_tensor_info *strides, bool has_some,
                      ac_pass_shape *shape);

/* Whether ops would do the same work several times on `elements`, as on those of sliding windows.
 */
bool ac_repeats_ops(const ac_pending_ops *ops, const ac_index_map *elements);

/* The three rules. Each turns a part of a layer's input into a part of its result. They cut across
 * the part where one pass could not make that, which never happens to a dense tensor that is one
 * part. A route takes from a tensor of so many `elements`. */
ac_meeting ac_fold_route(const ac_route *route, ptrdiff_t elements, ac_part *part);
ac_meeting ac_fold_op(const ac_layer_op *op, ac_part *part);
ac_meeting ac_fold_reduction(const ac_layer *layer, ac_core *core, ac_part *part);
ac_meeting ac_fold_resize(const ac_layer *layer, ac_core *core, ac_part *part);

/* Ends the third rule: the part's ops go before the core, and it is all of the core's results. */
void ac_begin_core(ac_core *core, const ac_core_kind *kind, const ac_layer *layer, ac_part *part);

ac_meeting ac_meets_if_one_pass(const ac_part *part);

/* cores/reduction.c: makes a part all of a reduction whose input is empty. */
void ac_reduce_nothing(const ac_layer *layer, ac_core *core, ac_part *part);

#endif
