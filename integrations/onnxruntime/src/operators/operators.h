/* The ONNX operators that the provider has. */
#ifndef EP_OPERATORS_H
#define EP_OPERATORS_H

#include "builder.h"

/* For an operator's parameter that is never an input. */
#define NO_SLOT SIZE_MAX

/* Adds a node's layers: from the `built` tensors of its inputs, it sets those of its outputs. */
typedef bool lowering(graph_builder *builder, const onnx_node *node);

/* The kind of work that ONNX Runtime does for an operator. */
typedef enum work_kind {
    WORK_NONE, /* Its output shares the buffer of its input. */
    WORK_COPY,
    WORK_TRANSPOSE,
    WORK_CONVERT,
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
    lowering *lower;
} onnx_operator;

/* The node's operator, or NULL if the provider lacks it. */
const onnx_operator *operator_of(const onnx_node *node);

/* How many of the inputs of a node, whose operator must be ours, are operands. */
size_t operand_count(const onnx_node *node);

/* Checks what all operators ask of a node: its version, and its tensors' types and ranks. */
bool check_node(const onnx_node *node, ac_error *error);

/* reshaping.c */
lowering lower_identity, lower_reshape, lower_flatten, lower_squeeze, lower_unsqueeze;
lowering lower_transpose, lower_depth_to_space, lower_space_to_depth;
/* slicing.c */
lowering lower_slice, lower_split, lower_gather;
/* placement.c */
lowering lower_concat, lower_pad, lower_expand, lower_tile;
/* conversions.c */
lowering lower_cast, lower_quantize, lower_dequantize;
/* reductions.c */
lowering lower_reduce, lower_global_pool, lower_arg_extreme;
/* pooling.c */
lowering lower_max_pool, lower_average_pool;
/* resize.c */
lowering lower_resize;

#endif
