/* The node that ONNX Runtime puts in the place of a partition. */
#ifndef EP_FUSED_NODE_H
#define EP_FUSED_NODE_H

#include "cache.h"
#include "fallback.h"

#include <stdatomic.h>

/* What the fused nodes of a session share. */
typedef struct session_state {
    const OrtLogger *logger; /* NULL unless the option `log` is on. */
    pthread_mutex_t lock;    /* Held while a node settles. */
    graph_cache *caches;     /* A list. */
    atomic_bool has_workers; /* See pool.h. */
} session_state;

/* Where a run finds an input of the partition. */
typedef struct input_source {
    size_t slot;          /* Among the node's inputs, which include parameters. */
    const void *constant; /* The elements of a constant. */
} input_source;

typedef struct fused_node {
    OrtNodeComputeInfo base;
    session_state *session;
    onnx_model model;          /* Only the partition's nodes. */
    fallback fallback;         /* It has the node's inputs and outputs. */
    OrtMemoryInfo *cpu_memory; /* Names the allocator that a workspace comes from. */
    atomic_uint run_count;

    /* The rest is set by fused_node_settle(). */
    atomic_bool is_settled;
    partition part; /* Its outputs are in the order of the node's. */
    input_source *sources;
    graph_cache *cache;
} fused_node;

/* `graph` has the nodes that `node` replaces, and `whole` is the model that they were chosen from.
 */
OrtStatus *fused_node_create(const OrtGraph *graph, const OrtNode *node, const onnx_model *whole,
                             session_state *session, OrtNodeComputeInfo **created);

/* Reads the constants, and all that follows from them, unless an earlier run has. Only a run sees
 * the real ones: a session's AddInitializer replaces a constant after the nodes were chosen. */
OrtStatus *fused_node_settle(fused_node *fused, OrtKernelContext *context);

/* NULL is ignored. */
void fused_node_destroy(OrtNodeComputeInfo *base);

#endif
