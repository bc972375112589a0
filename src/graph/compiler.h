/* What the stages of the compiler share. compile.c decides what becomes of each layer, parts.c
 * and operands.c fold it into the parts of its inputs, and emit.c adds passes where parts have to
 * become memory. */
#ifndef AC_GRAPH_COMPILER_H
#define AC_GRAPH_COMPILER_H

#include "graph/recipe.h"
#include "graph/workspace.h"

/* A tensor with more parts is stored. That bounds the work of compiling each layer. */
enum { AC_MAX_PARTS = 32 };

_Static_assert((int)AC_MAX_ROUTES <= (int)AC_MAX_PARTS, "any layer must fold into a stored input");

typedef struct ac_part_list {
    ac_part *first, *last;
    size_t count;
} ac_part_list;

/* A smaller tensor that holds all of a layer's elements, but for an op. */
typedef struct ac_origin {
    const ac_layer *layer;
    ac_index_map picks;    /* Each element's row-major index in the origin. */
    const ac_layer_op *op; /* The op between the origin and the layer, or NULL. */
    ac_address computed;   /* For the op's own layer: where the origin lies once the op has run. */
} ac_origin;

/* What the compiler knows of a layer's tensor. */
typedef struct ac_node {
    ac_part_list parts; /* They cover the tensor, and share no element. An empty tensor has none. */
    bool written;       /* Whether passes of its own have stored it. */
    size_t readers; /* The slots of needed layers that it feeds, and that are not compiled yet. */
    const ac_slot *outlet; /* See repeats.c. NULL if it has several. */
    ac_origin *origin;     /* NULL unless one is known. */
    /* For a concat: the outermost concat that it is nested in, or itself, and the byte at which it
     * starts there. The `room` of the outermost holds the whole nest: see nesting.c. */
    const ac_layer *outermost;
    ptrdiff_t nested_at;
    ac_address room;
    struct ac_takeover *takeover; /* If the factory has ever taken the layer. */
} ac_node;

/* A reshapable graph keeps its compiler, to compile again for other shapes. */
struct ac_compiler {
    ac_graph *graph; /* The caller's during the first compile, and then `copy`. */
    ac_graph copy;   /* It has no `layers` unless the graph is reshapable. */
    bool unfolded;
    ac_validation validation;
    ac_plan_options plan_options; /* With the allowed features that the CPU has. */
    ac_workload_factory factory;  /* Its `create` is NULL if there is none. */
    ac_compiled_graph *compiled;
    ac_arena arena; /* It holds all that the members below point to. */

    /* These are for one compile. */
    ac_error *error;
    int tries;                  /* The tries before this one: see ac_compile_passes(). */
    bool has_awkward_core;      /* Whether this try has found a further awkward side. */
    ac_pass **end;              /* Of the list of passes. */
    ac_node *nodes;             /* By layer index. */
    ac_temporaries temporaries; /* At most two for each layer. */
    ac_part *spare_parts;
    ac_tensor_info *offered; /* For the factory: room for the infos of any layer's tensors. */
    ac_routes routes;
    union {
        struct { /* For the pass that is being planned, as `mix` is. */
            ac_op_list before, after;
            ac_op_room rooms[AC_SIDES][AC_OP_LIST_ROOMS];
            ac_indexing indexing;
        };
        ac_plan mix;
        ac_part piece; /* For an operand that is being folded. */
    };
};

static inline ac_node *ac_node_of(const ac_compiler *c, const ac_layer *layer)
{
    return &c->nodes[layer->index];
}

/* The source of a tensor that is a view of memory, with nothing left to compute or to join; else
 * NULL. */
static inline const ac_source *ac_view_of_memory(const ac_node *node)
{
    return node->parts.count == 1 ? ac_only_source(&node->parts.first->recipe) : NULL;
}

static inline bool ac_lies_densely(const ac_node *node)
{
    const ac_source *view = ac_view_of_memory(node);
    return view && ac_index_map_is_run(&view->elements, (ptrdiff_t)ac_type_size(view->type));
}

/* Where some elements lie in one stored tensor. */
typedef struct ac_memory {
    ac_address stored; /* Its offset is 0. */
    ac_index_map elements;
} ac_memory;

/* compile.c: makes the passes of the compiler's validated graph, in place of any before. */
ac_status ac_compile_passes(ac_compiler *c, ac_error *error);

/* workloads.c */

/* Prepares a compile that has a factory. */
ac_status ac_begin_offers(ac_compiler *c);

/* Offers a layer to the factory, and adds the pass of its workload if there is one. */
ac_status ac_offer_layer(ac_compiler *c, const ac_layer *layer, bool *taken);

/* Adds the pass of a custom layer that no factory has taken. */
ac_status ac_add_custom_pass(ac_compiler *c, const ac_layer *layer);

/* Ends a compile. With `keeps_new`, its workloads replace the old ones, which are destroyed.
 * Otherwise its own are destroyed. */
void ac_commit_workloads(ac_compiler *c, bool keeps_new);

void ac_destroy_workloads(ac_compiled_graph *compiled);

/* parts.c */

/* Adds a part to a list, for the caller to fill in. NULL if there is no memory. */
ac_part *ac_add_part(ac_compiler *c, ac_part_list *list);

/* Empties a list. */
void ac_drop_parts(ac_compiler *c, ac_part_list *list);

/* Folds a layer into the parts of its inputs, and stores those that it cannot be folded into. It
 * leaves `*folded` false if the layer needs a pass of its own. */
ac_status ac_fold_layer(ac_compiler *c, const ac_layer *layer, bool *folded);

/* The failure of a layer that does not even fold into dense inputs. */
ac_status ac_fail_to_fold(const ac_compiler *c, const ac_layer *layer);

/* Whether storing a layer's tensor could help the core that reads it. */
bool ac_may_be_stored(const ac_compiler *c, const ac_layer *layer);

/* operands.c: folds the layer of an op that has several inputs. */
ac_status ac_fold_operands(ac_compiler *c, const ac_layer_op *op);

/* repeats.c */

/* Gives each node its `readers` and its `outlet`. */
void ac_count_readers(ac_compiler *c);

/* Whether a layer that has just been folded should be stored for its readers. */
bool ac_is_cheaper_stored(const ac_compiler *c, const ac_layer *layer);

/* origin.c */

/* Notes the origin of a layer that takes `picks` from `source` through `op`, which may be NULL. */
ac_status ac_trace_origin(ac_compiler *c, const ac_layer *layer, const ac_layer *source,
                          const ac_layer_op *op, const ac_index_map *picks);

/* Makes a layer's tensor a view of memory, if storing its origin does that. */
ac_status ac_store_origin(ac_compiler *c, const ac_layer *layer);

/* nesting.c: finds memory for a layer whose parts have become too many. */
ac_memory ac_find_nested_room(ac_compiler *c, const ac_layer *layer);

/* emit.c */

/* Finds dense memory for some elements of a layer's type. */
ac_memory ac_find_room(ac_compiler *c, const ac_layer *layer, ptrdiff_t elements);

/* Has the readers of a layer start from the memory that holds all of it. */
ac_status ac_settle(ac_compiler *c, const ac_layer *layer, const ac_memory *memory);

/* Whether each of a list of parts takes one pass into the memory of its whole tensor. */
bool ac_can_write(const ac_part *parts, const ac_memory *memory);

/* Adds the passes that write those parts, under the label of `layer`. */
ac_status ac_write_parts(ac_compiler *c, const ac_layer *layer, const ac_part *parts,
                         const ac_memory *memory);

/* Stores the tensor of a layer densely. */
ac_status ac_store(ac_compiler *c, const ac_layer *layer);

/* Stores the tensor unless it already lies densely in memory. */
ac_status ac_make_dense(ac_compiler *c, const ac_layer *layer);

/* Adds a pass from the tensors at all slots of a layer, which lie in memory, to new room. It is for
 * the caller to give it a workload, or else a plan. NULL if there is no memory. */
ac_pass *ac_add_own_pass(ac_compiler *c, const ac_layer *layer, bool is_planned);

/* plan_pass.c */

/* What the pass of a recipe takes. Its inputs are the tensors, and then the tables. In each group,
 * those that are read before the core come first. */
typedef struct ac_pass_size {
    size_t tensors, tables, plan_bytes;
} ac_pass_size;

ac_pass_size ac_size_of_pass(const ac_recipe *recipe);

/* Plans the pass of a recipe for `layer`, which has been lined up. A failure names a layer. */
ac_status ac_plan_pass(ac_compiler *c, const ac_layer *layer, const ac_recipe *recipe,
                       ac_pass_shape *shape, const ac_pass *pass);

#endif
