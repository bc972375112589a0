/* A recipe says how one pass could make some elements of a layer's tensor from stored memory:
 *
 *     memory -> [ops] -> [a core, such as a reduction or a resize] -> [ops] -> the elements
 *
 * The ops on either side may read further memory. To *fold* a layer is to edit the recipes of its
 * inputs into those of its result:
 *
 * 1. A view edits the index map of every source.
 * 2. An elementwise layer unites its inputs' expressions, and appends an op.
 * 3. A layer such as a reduction or a resize becomes the core, if the recipe has none.
 * 4. A tensor is stored where that is cheaper: see repeats.c, and the tries of compile.c.
 *
 * Where one pass could not make the result, an input is stored first. */
#ifndef AC_GRAPH_RECIPE_H
#define AC_GRAPH_RECIPE_H

#include "cpu/kernels/engines.h"
#include "graph/clip.h"
#include "graph/expr.h"
#include "graph/graph.h"

typedef struct ac_core ac_core;

typedef struct ac_recipe {
    const ac_core *core;
    /* After the core, if there is one. Its first source then has no storage, and gives row-major
     * indices in the core's result, so what a later view leaves out is never computed. */
    ac_expr expr;
} ac_recipe;

/* Some elements of a tensor. `place` gives their row-major indices, and ascends. One pass can write
 * any part into its place in dense memory. */
typedef struct ac_part {
    struct ac_part *next; /* Among those of its tensor. */
    ac_index_map place;
    ac_recipe recipe;
} ac_part;

/* A pass as an engine takes it. */
typedef struct ac_pass_shape {
    ac_view input; /* In the stored tensor. */
    ac_tensor_info output;
    ac_resampling resampling; /* For a resize. */
    ac_row_function rowwise;  /* For a softmax or a norm. */
    ac_selection selection;   /* For a core of views. */
    /* The sources after the first: those before the core, and then those after it. A tensor's
     * `first` is its offset in what is stored, until the pass has its inputs. */
    int operand_count;
    ac_operand operands[2 * AC_MAX_OPERANDS];
} ac_pass_shape;

typedef struct ac_core_kind {
    /* Gives the extents, the strides and the operands with which one pass writes a recipe to the
     * addresses `to`. False if there are none. */
    bool (*line_up)(const ac_recipe *from, ac_index_map to, ac_pass_shape *shape);
    /* Plans that pass, once its infos have their types. */
    ac_status (*plan)(const ac_core *core, ac_pass_shape *shape, const ac_fused_ops *ops,
                      const ac_plan_options *options, ac_plan *plan, ac_error *error);
    /* May be NULL. Before `plan`, it takes over the leading `steps` after the core that the kernel
     * can do, and returns how many. The other steps then read the kernel's result as source 0. */
    int (*absorb)(const ac_core *core, ac_pass_shape *shape, ac_op_step *steps, int count);
    /* Both or neither may be NULL. They estimate a plan, and plan the layer as it runs unfolded. */
    ac_core_cost (*cost)(const ac_plan_head *plan);
    ac_status (*plan_alone)(const ac_layer *layer, const ac_plan_options *options, ac_plan *plan);
} ac_core_kind;

enum { AC_MAX_VIEWS = 3 }; /* The planes of YUV. */

struct ac_core {
    const ac_core_kind *kind;
    const ac_layer *layer;
    /* The types that the core takes and gives. A cast that keeps the bits has no op, so the ops on
     * either side may know these by another type of the same width. */
    ac_type from, to;
    bool reads_view; /* Whether its first source is read through a view that is not dense. */
    ac_expr before;
    union {
        /* For a reduction, whose sources give only the first term of each result: what each further
         * term adds to that. These all have the same extents. */
        ac_index_map terms[AC_MAX_SOURCES];
        ac_resampling resampling;
        ac_source views[AC_MAX_VIEWS]; /* For a core of views: one for each slot. */
    };
};

/* The inputs of a core's pass after the first, and before any operands. */
static inline size_t ac_further_views(const ac_core *core)
{
    return core->layer->kind->core_of_views ? core->layer->slot_count - 1 : 0;
}

/* Makes a recipe that of the `elements` of a tensor in memory. */
static inline void ac_set_stored(ac_recipe *recipe, ac_address stored, ac_type type,
                                 const ac_index_map *elements)
{
    recipe->core = NULL;
    recipe->expr.step_count = 0;
    recipe->expr.source_count = 1;
    recipe->expr.sources->stored = stored;
    recipe->expr.sources->type = type;
    recipe->expr.sources->elements = *elements;
}

/* Copies all of a part but its `next`. */
static inline void ac_copy_part(const ac_part *part, ac_part *copy)
{
    copy->place = part->place;
    copy->recipe.core = part->recipe.core;
    ac_copy_expr(&part->recipe.expr, &copy->recipe.expr);
}

/* The one source of a recipe that computes nothing; else NULL. */
static inline const ac_source *ac_only_source(const ac_recipe *recipe)
{
    return !recipe->core && recipe->expr.step_count == 0 ? recipe->expr.sources : NULL;
}

/* The address of a source's first element. */
static inline ac_address ac_first_address(const ac_source *source)
{
    ac_address address = source->stored;
    address.offset = source->elements.offset;
    return address;
}

/* line_up.c */

/* As a core's `line_up`, for any recipe. */
bool ac_line_up(const ac_recipe *from, const ac_index_map *to, ac_pass_shape *shape);

/* AC_MEETS if one pass can write a part into its place, and else AC_CUTS_ACROSS. */
ac_meeting ac_meets_if_one_pass(const ac_part *part);

/* Splits the factors of some maps, with as many elements, until all have the same extents. */
bool ac_match_maps(ac_index_map *maps, int count);

/* Copies the maps of an expression's sources, and returns how many they are. */
int ac_list_maps(const ac_expr *expr, ac_index_map *maps);

/* Adds the operand of a source that has this `view` on the axes of a pass, or on its first axes.
 * False for channels that run along two axes. */
bool ac_add_operand(const ac_source *source, const ac_view *view, ac_pass_shape *shape);

/* Gives a pass the output at `to`, and the operands of `expr` from its sources' `maps`. All have
 * been matched, and their factors are the first axes of the pass's input. */
bool ac_end_line_up(const ac_expr *expr, const ac_index_map *maps, const ac_index_map *to,
                    ac_pass_shape *shape);

/* recipe.c */

/* The first three rules; the third is in cores/. Each turns a part of a layer's input into a part
 * of its result. Each gives AC_CUTS_ACROSS if one pass could not make the new part, which never
 * happens to a dense tensor that is one part. A route takes from a tensor with `elements`. */
ac_meeting ac_fold_route(const ac_route *route, ptrdiff_t elements, ac_part *part);
ac_meeting ac_fold_op(const ac_layer_op *op, ac_part *part);
ac_meeting ac_fold_reduction(const ac_layer *layer, ac_core *core, ac_part *part);
ac_meeting ac_fold_resize(const ac_layer *layer, ac_core *core, ac_part *part);
ac_meeting ac_fold_rowwise(const ac_layer *layer, ac_core *core, ac_part *part);

/* Ends the third rule: the part's expression goes before the core, and the part is all of the
 * core's results. */
void ac_begin_core(ac_core *core, const ac_core_kind *kind, const ac_layer *layer, ac_part *part);

/* cores/resize.c: splits the factors of `elements` until each runs along one axis of a layer's
 * result; false if they cannot be. */
bool ac_split_by_axes(const ac_layer *layer, ac_index_map *elements);

/* cores/images.c */
extern const ac_core_kind ac_yuv_core, ac_warp_core;

/* cores/reduction.c: makes a part all of a reduction whose input is empty. */
void ac_reduce_nothing(const ac_layer *layer, ac_core *core, ac_part *part);

#endif
