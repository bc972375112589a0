/* The insides of a compiled graph: a list of passes, and where each reads and writes. */
#ifndef AC_GRAPH_PASSES_H
#define AC_GRAPH_PASSES_H

#include "graph/label.h"

#include <arm_compute/compiled_graph.h>

typedef enum ac_storage {
    AC_NOWHERE, /* Where an empty tensor lies. */
    AC_IN_INPUT,
    AC_IN_OUTPUT,
    AC_IN_WORKSPACE,
} ac_storage;

typedef struct ac_place {
    ac_storage storage;
    size_t index;     /* Of the input, of the output, or of the tensor in the workspace. */
    ptrdiff_t offset; /* In bytes from the pointer that a run is given. */
} ac_place;

typedef struct ac_pass {
    struct ac_pass *next;
    ac_place to;
    ac_workload workload; /* If it has no `run`, the plan counts. */
    ac_plan plan;
    ac_label label; /* Of the layer whose tensor it writes. */
    size_t input_count;
    ac_place from[];
} ac_pass;

/* An input or an output. */
typedef struct ac_port {
    ac_tensor_info info;
    /* The bytes that passes touch lie in low..high - 1 from the caller's pointer. None if equal. */
    ptrdiff_t low;
    ptrdiff_t high;
    uintptr_t alignment_mask;
} ac_port;

struct ac_compiled_graph {
    ac_allocator allocator;
    ac_pass *passes;
    size_t pass_count;
    bool is_one_plan; /* From an input to an output, so that the plan's own checks are enough. */
    size_t workspace_size;
    struct ac_sorting_room *sorting_room; /* See buffers.h. NULL unless there are many outputs. */
    size_t input_count;
    size_t output_count;
    ac_port ports[]; /* The inputs, then the outputs. */
};

#endif
