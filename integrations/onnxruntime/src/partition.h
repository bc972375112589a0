/* A partition: nodes that become one layer graph, and the tensors that go in and come out. */
#ifndef EP_PARTITION_H
#define EP_PARTITION_H

#include "model.h"

#include <arm_compute/compiled_graph.h>

typedef struct partition {
    onnx_node **nodes; /* In topological order. They share a group, which no other node has. */
    onnx_value **inputs;
    onnx_value **outputs;
    size_t node_count, input_count, output_count;
} partition;

/* A partition, compiled for one shape of each input. */
typedef struct compiled_partition {
    ac_compiled_graph *graph;
    arena constants;
} compiled_partition;

/* Finds a partition's inputs and outputs from its nodes. Fails if there is no memory. */
bool partition_find_edges(partition *part, arena *memory);

/* Compiles it for a shape of each input. Afterwards each value of the partition has the shape that
 * it was `built` with. A failure leaves nothing to free. */
bool partition_compile(const partition *part, const ac_shape *shapes, compiled_partition *compiled,
                       ac_error *error);

/* The same for the model's shapes, with `stand_in` for each extent that is not known. */
bool partition_try(const partition *part, ptrdiff_t stand_in, compiled_partition *compiled,
                   ac_error *error);

void compiled_partition_free(compiled_partition *compiled);

#endif
