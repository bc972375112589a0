/* A partition: nodes that become one layer graph, and the tensors that go in and come out. */
#ifndef EP_PARTITION_H
#define EP_PARTITION_H

#include "model.h"

#include <arm_compute/compiled_graph.h>

typedef struct partition {
    onnx_node **nodes; /* In topological order. They share a group, which no other node has. */
    size_t node_count;
    /* What a run gives it: operands and shape values from outside. *Literals*, which are constant
     * numbers and short constant lists of integers, are compiled in instead, as parameters are. */
    value_list inputs;
    value_list outputs;
} partition;

/* A partition, compiled for one binding of each input. */
typedef struct compiled_partition {
    ac_compiled_graph *graph;
    size_t layer_count;
    arena constants;
} compiled_partition;

/* Finds a partition's inputs and outputs from its nodes. Fails if there is no memory. */
bool partition_find_edges(partition *part, arena *memory);

/* Compiles it for a binding of each input. Afterwards each value of the partition has the shape
 * that it was `built` with. A failure leaves nothing to free. */
bool partition_compile(const partition *part, const binding *inputs, compiled_partition *compiled,
                       ac_error *error);

/* The same for its inputs' samples. */
bool partition_try(const partition *part, sample_size size, compiled_partition *compiled,
                   ac_error *error);

void compiled_partition_free(compiled_partition *compiled);

#endif
