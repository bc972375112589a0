/* What an operator uses to turn its node into layers.
 *
 * The same code decides whether a node is supported and, later, builds it for the shapes of a run.
 * Its layers must be right for the shapes that it is given, or it must fail. A failure in a run
 * only hands the partition back, but that is slow, so an operator declines early what is likely to
 * fail for some shape that the model allows. Every function here returns false on failure, with the
 * reason in the builder's error. */
#ifndef EP_BUILDER_H
#define EP_BUILDER_H

#include "model.h"

#include <arm_compute/layer_graph.h>

typedef struct graph_builder {
    ac_graph *graph;
    arena *memory; /* It lives as long as what is compiled from the graph. */
    ac_error *error;
} graph_builder;

/* Sets the error, and returns false. */
__attribute__((format(printf, 2, 3))) bool decline(ac_error *error, const char *format, ...);

/* Adds a layer that reads `count` sources. `result` may be one of them. */
bool add_layer(graph_builder *builder, const ac_layer_desc *desc, const tensor *sources,
               size_t count, tensor *result);

/* Adds a layer that reads `current`, and replaces it by the result. */
bool then(graph_builder *builder, const ac_layer_desc *desc, tensor *current);

/* The same for arithmetic, whose left operand is `current`. then_optional() adds nothing if `right`
 * is NULL. */
bool then_unary(graph_builder *builder, ac_unary_desc unary, tensor *current);
bool then_binary(graph_builder *builder, ac_binary_function function, const tensor *right,
                 tensor *current);
bool then_optional(graph_builder *builder, ac_binary_function function, const onnx_value *right,
                   tensor *current);

/* Adds a constant of the shape that `result` has. `data` must be in the builder's memory. */
bool add_constant(graph_builder *builder, ac_type type, const void *data, tensor *result);

/* Makes the node's first output its first input, and returns it for layers to be added to. */
tensor *start_from(const onnx_node *node);

/* Adds the one layer that makes the node's first output from its first input. */
bool add_node_layer(graph_builder *builder, const onnx_node *node, const ac_layer_desc *desc);

/* Reads a list that older opsets have as the attribute `name`, and newer ones as the input at
 * `slot`, which must be a constant or a shape value. */
bool read_list(graph_builder *builder, const onnx_node *node, const char *name, size_t slot,
               int_list *list);

/* The same for a list of axes. */
bool read_axes(graph_builder *builder, const onnx_node *node, const char *name, size_t slot,
               ac_axes *axes);

/* Turns an axis that may count from the end into one from 0 to `rank - 1`. */
bool resolve_axis(graph_builder *builder, int64_t given, int rank, int *axis);

/* Reads the node's attribute `axes`, or its input at `slot`, and resolves them. Without either, it
 * gives every axis of the first input. */
bool read_axes_or_all(graph_builder *builder, const onnx_node *node, size_t slot, ac_axes *axes);

/* Whether this extent of the node's first input is expected to be the same in every run. In a run,
 * every extent is known. */
bool is_extent_known(const onnx_node *node, int axis);

#endif
