/* The insides of a compiled graph: a list of passes, and where each reads and writes. */
#ifndef AC_GRAPH_PASSES_H
#define AC_GRAPH_PASSES_H

#include "core/element_bits.h"
#include "graph/arena.h"
#include "graph/label.h"

#include <arm_compute/compiled_graph.h>

/* The most pointers to the inputs of one pass that a run keeps on its stack. */
enum { AC_INPUTS_ON_STACK = 16 };

typedef enum ac_storage {
    AC_NOWHERE,  /* Where an empty tensor lies. */
    AC_IN_INPUT, /* Or in a constant. */
    AC_IN_OUTPUT,
    AC_IN_WORKSPACE,
    AC_IN_ADDRESS, /* One element, such as a pad's constant, which the address itself holds. */
} ac_storage;

typedef struct ac_address {
    ac_storage storage;
    union {
        size_t index;          /* Of the port among its kind, or of the tensor in the workspace. */
        ac_element_bits value; /* For AC_IN_ADDRESS. */
    };
    ptrdiff_t offset; /* In bytes from the pointer that a run is given. */
} ac_address;

typedef struct ac_pass {
    struct ac_pass *next;
    ac_address to;
    ac_plan *plan; /* It may be longer than an ac_plan. NULL if the pass runs its workload. */
    ac_workload workload;
    ac_address scratch;    /* What the workload has asked for, if anything. */
    ac_layer_tag tag;      /* Of the layer whose tensor it writes. */
    bool is_checked_ahead; /* Whether its plan checks values, and all are the caller's. */
    size_t first_table;    /* The first input whose values the plan may check. */
    size_t input_count;
    ac_address from[];
} ac_pass;

/* An input, a constant or an output. */
typedef struct ac_port {
    ac_tensor_info info;
    /* The bytes that passes touch lie in low..high - 1 from the caller's pointer. None if equal. */
    ptrdiff_t low;
    ptrdiff_t high;
    uintptr_t alignment_mask;
    const void *constant;
    ac_layer *layer; /* For the compiler. */
} ac_port;

typedef struct ac_compiler ac_compiler;

struct ac_compiled_graph {
    ac_allocator allocator;
    ac_compiler *compiler;         /* It stays only if the graph is reshapable. */
    ac_arena arena;                /* It holds the passes. */
    struct ac_takeover *takeovers; /* A list, with all the workloads. */
    ac_pass *passes;
    size_t pass_count;
    bool is_one_plan;  /* From an input to an output, so that the plan's own checks are enough. */
    bool checks_ahead; /* Whether any pass is checked ahead. */
    bool owns_workspace;
    size_t workspace_size;
    struct ac_own_workspace *own_workspace; /* NULL until the passes need one. */
    struct ac_sorting_room *sorting_room;   /* See buffers.h. NULL unless there are many outputs. */
    ptrdiff_t pointers_offset; /* Where the workspace has room for more input pointers. */
    size_t input_count;
    size_t read_count; /* The inputs and the constants. */
    size_t output_count;
    ac_port ports[]; /* The inputs, the constants, then the outputs. */
};

#endif
