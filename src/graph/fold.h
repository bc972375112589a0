/* Folding: each part of a layer's result is kept as a recipe over stored memory, for as long as one
 * pass could still produce it. */
#ifndef AC_GRAPH_FOLD_H
#define AC_GRAPH_FOLD_H

#include "core/conversion.h"
#include "graph/clip.h"
#include "graph/graph.h"
#include "graph/passes.h"
#include "graph/pending_resize.h"

/* A conversion that has yet to be made. */
typedef struct ac_pending_conversion {
    const ac_layer *layer; /* The last that went into it; NULL if there is no conversion. */
    ac_conversion conversion;
    const ac_layer *tables[AC_TERMS];
    /* If it varies: each element's channel, as if that were an address. Views edit it likewise. */
    ac_index_map channels;
} ac_pending_conversion;

/* The elements that go into each result of a reduction. */
typedef struct ac_terms {
    ac_index_map addresses; /* From the first. An argmax or an argmin has one factor, even of 1. */
    ac_type type;           /* As they are stored, which may be before a conversion. */
    ac_quantization quantization;
} ac_terms;

/* `elements` gives each element's address in a stored tensor. If there is a `reduction`, the
 * element is instead that of the `terms` that start at that address. So a view that follows a
 * reduction edits `elements` like any other, and what it leaves out is never computed. Or else the
 * element may be `converted`. With a `resize`, `elements` are indices in its result. */
typedef struct ac_recipe {
    ac_address stored; /* Its offset is 0. */
    ac_index_map elements;
    const ac_layer *reduction;
    const ac_pending_resize *resize; /* Never with a reduction. */
    union {
        ac_pending_conversion converted; /* If there is no reduction. */
        ac_terms terms;
    };
} ac_recipe;

/* Some elements of a tensor. `place` gives their row-major indices, and ascends. One pass can write
 * any part into its place in dense memory. */
typedef struct ac_part {
    ac_recipe recipe;
    ac_index_map place;
} ac_part;

/* All of a tensor, which is not empty, that lies in memory as `info` says. */
ac_part ac_stored_part(const ac_tensor_info *info, ac_address stored);

/* A place that is filled with one value. */
ac_part ac_filled_part(const ac_index_map *place, ac_element_bits value);

/* All of a reduction whose input is empty. */
ac_part ac_reduction_of_nothing(const ac_layer *layer);

static inline bool ac_converts(const ac_recipe *recipe)
{
    return !recipe->reduction && recipe->converted.layer;
}

static inline bool ac_only_moves(const ac_recipe *recipe)
{
    return !recipe->reduction && !recipe->resize && !recipe->converted.layer;
}

/* Whether an element costs too much to be computed twice. */
static inline bool ac_is_costly(const ac_recipe *recipe)
{
    return recipe->reduction || recipe->resize;
}

static inline ac_address ac_first_address(const ac_recipe *recipe)
{
    ac_address address = recipe->stored;
    address.offset = recipe->elements.offset;
    return address;
}

/* Whether one pass can write a recipe to the addresses `to`. If so, it splits their factors until
 * the extents are the same. */
bool ac_line_up(ac_recipe *from, ac_index_map *to);

/* Each of these turns a part of the layer's input, a tensor of `elements`, into a part of its
 * result. They cut across it where one pass could not make that, which never happens to a dense
 * tensor that is one part. */
ac_meeting ac_fold_route(const ac_route *route, ptrdiff_t elements, ac_part *part);
ac_meeting ac_fold_reduction(const ac_layer *layer, ac_part *part);
ac_meeting ac_fold_conversion(const ac_pending_conversion *conversion, ac_part *part);

/* The conversion that a layer makes of the input at `slot`, with its channels over all of that
 * input. Its `layer` is NULL if it makes none. */
ac_status ac_conversion_at(const ac_layer *layer, size_t slot, ac_pending_conversion *pending,
                           ac_error *error);

#endif
