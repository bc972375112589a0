/* The ONNX operators that the provider has. */
#ifndef EP_OPERATORS_H
#define EP_OPERATORS_H

#include "builder.h"

#include <arm_compute/compiled_graph.h>

/* For an operator's parameter that is never an input. */
#define NO_SLOT SIZE_MAX

/* Adds a node's layers: from the `built` tensors of its inputs, it sets those of its outputs. */
typedef bool lowering(graph_builder *builder, const onnx_node *node);

/* Computes the node's output, from zeros, if it is a shape value. */
typedef bool evaluation(const onnx_node *node, binding *result);

/* The kind of work that an operator is: see leads.c. */
typedef enum work_kind {
    WORK_NONE, /* Its output shares the buffer of its input. */
    WORK_COPY,
    WORK_TRANSPOSE,
    WORK_CONVERT,
    WORK_EVEN,       /* Arithmetic whose kernel here is no faster, such as a division. */
    WORK_ARITHMETIC, /* Any other that no kind below names. */
    WORK_ACTIVATION, /* GELU or SiLU. */
    WORK_HARD_SWISH,
    WORK_SOFTMAX,
    WORK_NORM,
    WORK_TOP_K,
    WORK_REDUCE,
    WORK_FIND_INDEX,
    WORK_POOL,
    WORK_RESIZE,
} work_kind;

typedef struct onnx_operator {
    const char *type;
    int first_version; /* The oldest opset whose form of it is read. */
    /* How many of its first inputs are tensors that a run reads. The others are parameters. */
    size_t operands;
    work_kind work;
    int function;         /* The library's, for a lowering that serves several operators. */
    lowering *lower;      /* NULL if it is only evaluated. */
    evaluation *evaluate; /* NULL if it is only lowered. */
} onnx_operator;

/* The node's operator, or NULL if the provider lacks it. */
const onnx_operator *operator_of(const onnx_node *node);

/* How many of the inputs of a node, whose operator must be ours, are operands. */
size_t operand_count(const onnx_node *node);

/* Checks what all operators ask of a node: its version, and its tensors' types and ranks. */
bool check_node(const onnx_node *node, ac_error *error);

/* Gives the node's output its `ints`, and returns true, if it is a shape value. `evaluate` may be
 * NULL. */
bool evaluate_shape_value(const onnx_node *node, evaluation *evaluate);

/* reshaping.c */
lowering lower_identity, lower_reshape, lower_flatten, lower_squeeze, lower_unsqueeze;
lowering lower_transpose, lower_depth_to_space, lower_space_to_depth;
/* slicing.c */
lowering lower_slice, lower_split, lower_gather;
/* placement.c */
lowering lower_concat, lower_pad, lower_expand, lower_tile;
/* conversions.c */
lowering lower_cast, lower_quantize, lower_dequantize;
/* arithmetic.c */
lowering lower_unary, lower_leaky_relu, lower_hard_sigmoid, lower_clip, lower_gelu, lower_swish;
lowering lower_pow, lower_binary, lower_where;
/* rows.c */
lowering lower_softmax, lower_norm, lower_skip_norm, lower_instance_norm, lower_lp_norm,
    lower_top_k;
/* reductions.c */
lowering lower_reduce, lower_global_pool, lower_arg_extreme;
/* pooling.c */
lowering lower_max_pool, lower_average_pool;
/* resize.c */
lowering lower_resize;
/* shapes.c */
evaluation evaluate_shape, evaluate_gather, evaluate_slice, evaluate_concat, evaluate_identity;
evaluation evaluate_unsqueeze, evaluate_squeeze, evaluate_reshape, evaluate_arithmetic;

/* repeated_transpose.c */

typedef struct repeated_matrices {
    const onnx_node *expand;
    ptrdiff_t groups, repeats; /* Each group has one matrix, so many times. */
} repeated_matrices;

/* Whether the node transposes matrices that an Expand of ours has repeated. */
bool find_repeated_matrices(const onnx_node *node, repeated_matrices *found);

/* That Expand must be in the same partition, which must be compiled with the factory. */
bool add_repeated_transpose(graph_builder *builder, const onnx_node *node,
                            const repeated_matrices *found);
extern const ac_workload_factory spreading_factory;

#endif
