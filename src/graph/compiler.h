/* What the stages of the compiler share. compile.c decides what becomes of each layer, parts.c
 * folds it into the parts of its inputs, and emit.c adds passes where parts have to become memory.
 */
#ifndef AC_GRAPH_COMPILER_H
#define AC_GRAPH_COMPILER_H

#include "graph/fold.h"
#include "graph/workspace.h"

/* A tensor with more is stored. That keeps each layer's work, and so compiling, within bounds. */
enum { AC_MAX_PARTS = 32 };

_Static_assert((int)AC_MAX_ROUTES <= (int)AC_MAX_PARTS, "any layer must fold into a stored input");

/* A smaller tensor that holds all of a layer's elements, but for a conversion. */
typedef struct ac_origin {
    const ac_layer *layer;
    ac_index_map picks;        /* The row-major index there of each element. */
    const ac_layer *converter; /* The one convert layer on the way from there, or NULL. */
    ac_address converted;      /* For that layer alone: where the origin lies once converted. */
} ac_origin;

/* What the compiler knows of a layer's tensor. Its parts cover it, and share no element. */
typedef struct ac_node {
    unsigned count;
    bool written;     /* Whether passes of its own have stored it. */
    ac_part *several; /* Allocated, if there is more than one. */
    ac_part only;     /* Otherwise. An empty tensor has none, and this lies nowhere. */
    size_t readers;   /* The slots of needed layers that it feeds, and that are not compiled yet. */
    ac_origin *origin; /* Allocated, if one is known. */
} ac_node;

/* The layer that is being folded. */
typedef struct ac_draft {
    size_t count;
    ac_part parts[2 * AC_MAX_PARTS]; /* Those of the earlier slots, and of one more. */
    ac_routes routes;
} ac_draft;

typedef struct ac_compiler {
    ac_compile_options options;
    ac_plan_options plan_options;
    ac_workload_factory factory; /* Its `create` is NULL if there is none. */
    ac_compiled_graph *compiled;
    ac_pass **end;              /* Of the list of passes. */
    ac_node *nodes;             /* By layer index. */
    ac_temporaries temporaries; /* At most one for each layer, and one more for a convert layer. */
    ac_pending_resize *resizes; /* Room for each resize layer. */
    size_t resize_count;
    ac_draft *draft;
    ac_error *error;
} ac_compiler;

static inline ac_node *ac_node_of(const ac_compiler *c, const ac_layer *layer)
{
    return &c->nodes[layer->index];
}

static inline const ac_part *ac_parts_of(const ac_node *node)
{
    return node->several ? node->several : &node->only;
}

/* Whether the tensor is a view of memory, with nothing left to compute or to join. */
static inline bool ac_lies_in_memory(const ac_node *node)
{
    return node->count == 1 && ac_only_moves(&node->only.recipe);
}

/* parts.c */

/* Folds a layer into the parts of its inputs, and stores those that it cannot be folded into. It
 * leaves `*folded` false if the layer needs a pass of its own. */
ac_status ac_fold_layer(ac_compiler *c, const ac_layer *layer, bool *folded);

/* origin.c */

/* Notes the origin of a convert layer, or of a view that takes `picks` from its input. */
ac_status ac_trace_origin(ac_compiler *c, const ac_layer *layer, const ac_index_map *picks);

/* Makes a layer's tensor a view of memory, if storing its origin does that. */
ac_status ac_store_origin(ac_compiler *c, const ac_layer *layer);

/* emit.c */

/* Finds dense memory for some elements of a layer's type. */
ac_part ac_find_room(ac_compiler *c, const ac_layer *layer, ptrdiff_t elements);

/* Has the readers of a layer start from the memory that holds all of it. */
void ac_settle(ac_compiler *c, const ac_layer *layer, const ac_part *memory);

/* Whether each part takes one pass into the memory of its whole tensor. */
bool ac_can_write(const ac_part *parts, size_t count, const ac_part *memory);

/* Adds those passes. They are labelled as the layer's. */
ac_status ac_write_parts(ac_compiler *c, const ac_layer *layer, const ac_part *parts, size_t count,
                         const ac_part *memory);

/* Stores the tensor of a layer densely. */
ac_status ac_store(ac_compiler *c, const ac_layer *layer);

/* Stores it unless it already lies densely in memory. */
ac_status ac_make_dense(ac_compiler *c, const ac_layer *layer);

/* Adds a pass from the tensors at all slots of a layer, which lie in memory, to new room. It is for
 * the caller to give it a plan or a workload. NULL if there is no memory. */
ac_pass *ac_add_own_pass(ac_compiler *c, const ac_layer *layer);

#endif
