/* The insides of a graph and its layers. */
#ifndef AC_GRAPH_GRAPH_H
#define AC_GRAPH_GRAPH_H

#include "cpu/kernels/ops/plan.h"
#include "cpu/pair.h"
#include "graph/layer_kind.h"

#include <arm_compute/layer_graph.h>

/* The input that a custom layer's declaration is for: see layers/custom.h. */
typedef struct ac_noted_input {
    ac_type type; /* AC_TYPE_UNKNOWN until a validation notes it. */
    ac_shape shape;
} ac_noted_input;

/* An input slot. */
typedef struct ac_slot {
    ac_layer *source;     /* NULL while it is open. */
    ac_layer *reader;     /* The layer that has the slot. */
    struct ac_slot *next; /* Among those that order.c lists for the source. */
    ac_noted_input noted; /* In a custom layer. */
} ac_slot;

/* What order.c notes about a layer. */
typedef struct ac_sorting {
    size_t waiting; /* The slots that it feeds, and later its own, whose other end is not done. */
    size_t branch;  /* The needed layers among itself and those that depend on it, by every path. */
    ac_slot *readers; /* Its needed ones. */
    ac_layer *link;   /* In a stack, or in a list. */
} ac_sorting;

/* An op as a layer has it. Its tables are at the layer's slots after the first. */
typedef struct ac_layer_op {
    ac_op_desc desc;
    const ac_layer *layer;
    int axis; /* Of the input, along which it varies; or -1. */
    /* The width of each input whose value the description holds, and else 0. */
    uint8_t scalar_widths[AC_MAX_OP_INPUTS];
} ac_layer_op;

struct ac_layer {
    ac_graph *graph;
    size_t index;
    const ac_layer_kind *kind;
    ac_layer_desc desc;
    const char *name; /* It lies behind the slots. */
    ac_tensor_info declared;

    /* Validation works these out. */
    ac_tensor_info inferred;
    ptrdiff_t elements;
    union {
        ac_index_map picks;    /* For a view that is not empty: its input's row-major indices. */
        ac_element_bits value; /* For a scalar. */
        ac_layer_op op;        /* For an elementwise layer. */
    };
    bool is_retyped; /* False if a reshape has kept its type, quantization and rank. */
    ac_layer *next;  /* In topological order. */
    ac_sorting sorting;
    bool needed; /* Whether it is an output, or one depends on it. */

    /* The compiler sets these. */
    bool is_awkward[AC_SIDES]; /* For a core: whether to store its input, and its result. */
    size_t port; /* Its number among the inputs and constants, or among the outputs. */

    size_t slot_count;
    ac_slot slots[];
};

/* The layer whose tensor this one works on. */
static inline ac_layer *ac_first_source(const ac_layer *layer)
{
    return layer->slots[0].source;
}

static inline ptrdiff_t ac_elements_of(const ac_layer *layer)
{
    return layer->elements;
}

struct ac_graph {
    ac_allocator allocator;
    ac_layer **layers; /* In the order of addition. */
    size_t count;
    size_t capacity;
    /* Whether a custom layer has got its first declaration since the last validation. */
    bool has_unnoted_inputs;
    bool validated;  /* Since the last change. */
    ac_layer *first; /* In topological order, where the needed layers come before the rest. */
};

/* The op that a layer makes of the input at `slot`. It has no `plan` if there is none. */
static inline ac_status ac_describe_layer_op(const ac_layer *layer, size_t slot, ac_layer_op *op,
                                             ac_error *error)
{
    *op = (ac_layer_op){.layer = layer, .axis = -1};
    return layer->kind->op ? layer->kind->op(layer, slot, &op->desc, &op->axis, error) : AC_OK;
}

/* Infers the info of a layer whose sources have theirs. */
ac_status ac_infer_layer(ac_layer *layer, ac_validation mode, ac_error *error);

/* Infers the infos of a graph that has been sorted. In a reshape, only the inputs' infos have
 * changed since the last inference, which succeeded. */
ac_status ac_infer_layers(ac_graph *graph, ac_validation mode, bool is_reshape, ac_error *error);

/* Copies a graph that is validated. The copy's `layers` is all the memory that it has. */
ac_status ac_copy_graph(const ac_graph *graph, ac_graph *copy, ac_error *error);

#endif
