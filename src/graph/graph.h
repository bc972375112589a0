/* The insides of a graph and its layers. No layer type has more than one input slot, so a graph
 * without cycles is a forest whose roots are its inputs. */
#ifndef AC_GRAPH_GRAPH_H
#define AC_GRAPH_GRAPH_H

#include "graph/layer_kind.h"

#include <arm_compute/layer_graph.h>

/* What order.c notes about a layer. */
typedef struct ac_sorting {
    size_t waiting_readers; /* That are not done. */
    bool done;
    size_t branch; /* The needed layers among itself and those that depend on it. */
    ac_layer *heaviest_reader;
    ac_layer *later; /* In some topological order. */
} ac_sorting;

struct ac_layer {
    ac_graph *graph;
    size_t index;
    const ac_layer_kind *kind;
    ac_layer_desc desc;
    ac_layer *source; /* NULL while the input slot is open. */
    ac_tensor_info declared;

    /* Validation works these out. */
    ac_tensor_info inferred;
    ac_layer *next; /* In topological order. */
    ac_sorting sorting;
    bool needed; /* Whether it is an output, or one depends on it. */

    char name[];
};

struct ac_graph {
    ac_allocator allocator;
    ac_layer **layers; /* In the order of addition. */
    size_t count;
    size_t capacity;
    bool validated;  /* Since the last change. */
    ac_layer *first; /* In topological order, where the needed layers come before the rest. */
};

#endif
