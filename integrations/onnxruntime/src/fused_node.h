/* The node that ONNX Runtime puts in the place of a partition. */
#ifndef EP_FUSED_NODE_H
#define EP_FUSED_NODE_H

#include "cache.h"
#include "ort.h"

typedef struct fused_node {
    OrtNodeComputeInfo base;
    onnx_model model; /* Only the partition's nodes. */
    partition part;   /* Its outputs are in the order of the node's. */
    /* The place of each of the partition's inputs among the node's, which include parameters. */
    size_t *input_slots;
    graph_cache cache;
    OrtMemoryInfo *cpu_memory; /* Names the allocator that a workspace comes from. */
    const OrtLogger *logger;   /* NULL unless the option `log` is on. */
} fused_node;

/* `graph` has the nodes that `node` replaces. */
OrtStatus *fused_node_create(const OrtGraph *graph, const OrtNode *node, const OrtLogger *logger,
                             OrtNodeComputeInfo **created);

/* NULL is ignored. */
void fused_node_destroy(OrtNodeComputeInfo *base);

#endif
