/** @file
 *  A graph of layers: add them, connect them, validate their shapes, then compile the graph
 *  (compiled_graph.h).
 *
 *  A call that fails leaves the graph usable. While one thread changes, validates or compiles a
 *  graph, no other may use it. Messages name a layer by its index, type and name. */
#ifndef AC_LAYER_GRAPH_H
#define AC_LAYER_GRAPH_H

#include <arm_compute/layer.h>

/** Where a graph, and what is compiled from it, gets memory. */
typedef struct ac_allocator {
    /** 0, or `sizeof(ac_allocator)` to check that header and library agree. */
    size_t size;
    /** As `malloc`, with its alignment. `bytes` is never 0. */
    void *(*allocate)(void *context, size_t bytes);
    /** As `free`. `memory` is never NULL. */
    void (*release)(void *context, void *memory);
    /** Handed to both. It must outlive the graph and all that is compiled from it. */
    void *context;
} ac_allocator;

/** How validation treats what is not declared. In both modes, what is declared must agree with
 *  what is inferred, except that a result of rank 0 may be declared [1], and then is [1]. */
typedef enum ac_validation {
    AC_INFER_AND_VALIDATE = 0, /**< Unknown ranks and extents are filled in. */
    AC_VALIDATE_ONLY = 1,      /**< Every layer but the outputs must declare its whole shape. */
} ac_validation;

/** A graph. */
typedef struct ac_graph ac_graph;

/** Makes an empty graph. `allocator` is copied; NULL means `malloc` and `free`. */
AC_API ac_status ac_graph_create(const ac_allocator *allocator, ac_graph **graph, ac_error *error);

/** Frees a graph and its layers. NULL is ignored. */
AC_API void ac_graph_destroy(ac_graph *graph);

/** Adds a layer, with its input slots open and nothing declared. Both `desc` and `name` are copied.
 *  Names need not differ, and NULL stands for "". The parameters are checked by validation. */
AC_API ac_status ac_graph_add_layer(ac_graph *graph, const ac_layer_desc *desc, const char *name,
                                    ac_layer **layer, ac_error *error);

/** Adds an input layer as ac_graph_add_layer() does, and declares `info` as its tensor. */
AC_API ac_status ac_graph_add_input(ac_graph *graph, const ac_tensor_info *info, const char *name,
                                    ac_layer **layer, ac_error *error);

/** Adds `count` layers with no names, and connects slot 0 of each: the first reads `source`, and
 *  each other reads the one before. `last` gets the last of them, or `source` if there are none,
 *  and may be NULL. If the call fails, it adds no layer. */
AC_API ac_status ac_graph_add_chain(ac_graph *graph, ac_layer *source, const ac_layer_desc *descs,
                                    size_t count, ac_layer **last, ac_error *error);

/** Adds a layer with the descriptor, name and declared info of `original`, and no connections.
 *  `original` may belong to any graph. */
AC_API ac_status ac_graph_clone_layer(ac_graph *graph, const ac_layer *original, ac_layer **layer,
                                      ac_error *error);

/** The number of layers. `graph` must not be NULL. */
AC_API size_t ac_graph_layer_count(const ac_graph *graph);

/** The layer with this ac_layer_index(), or NULL if there is none. `graph` must not be NULL. */
AC_API ac_layer *ac_graph_layer(const ac_graph *graph, size_t index);

/** Calls ac_layer_visit() on each layer, in the order in which they were added, until one fails.
 *  Layers that a callback adds are not visited. */
AC_API ac_status ac_graph_visit(const ac_graph *graph, const ac_layer_visitor *visitor,
                                ac_error *error);

/** Checks that no input slot is open and that there is no cycle, then infers every layer's info
 *  anew, in topological order, and checks it against the declared one. */
AC_API ac_status ac_graph_validate(ac_graph *graph, ac_validation mode, ac_error *error);

/** Writes the graph in Graphviz's DOT language, with the inferred shapes if there are any.
 *  `graph` must not be NULL; `text` may be NULL if `size` is 0.
 *  @return As `snprintf`, the length of the whole text, of which `size - 1` characters fit. */
AC_API size_t ac_graph_to_dot(const ac_graph *graph, char *text, size_t size);

#endif
