/* An ONNX graph in plain structs. ONNX Runtime's own description lasts only for the call that it is
 * given to, and we need the nodes again whenever a run brings new shapes. */
#ifndef EP_MODEL_H
#define EP_MODEL_H

#include "arena.h"

#include <arm_compute/layer.h>

#include <stdint.h>

#define NO_GROUP SIZE_MAX

typedef struct onnx_node onnx_node;

typedef struct int_list {
    size_t count;
    const int64_t *at; /* NULL if the list is not given. */
} int_list;

/* A tensor of a layer graph that is being built. */
typedef struct tensor {
    ac_layer *layer;
    ac_shape shape;
} tensor;

typedef struct reader {
    onnx_node *node;
    struct reader *next;
} reader;

/* An edge of the graph. */
typedef struct onnx_value {
    const char *name;
    ac_type type;   /* AC_TYPE_UNKNOWN unless it is a tensor of a type that the library has. */
    ac_shape shape; /* As far as it is known before a run. Its rank may exceed AC_MAX_RANK. */
    bool is_constant;
    bool is_misaligned; /* A constant in a file, at an offset that does not suit its type. */
    bool may_resize;    /* See model_mark_resizable(). */
    bool is_output;     /* Of the graph. */
    const void *data;   /* The elements of a small constant, and otherwise NULL. */
    int_list ints;      /* The same, widened, if they are i32 or i64. */
    onnx_node *producer;
    reader *readers;
    struct onnx_value *next_in_bucket;
    /* Scratch for the builder, which is why one model builds one layer graph at a time. */
    tensor built;
} onnx_value;

/* An attribute that is an integer, a list of them or a string. No others are kept. */
typedef struct onnx_attribute {
    const char *name;
    int_list ints;
    const char *text;
} onnx_attribute;

struct onnx_node {
    const struct OrtNode *handle; /* Valid only as long as the graph that was read. */
    const char *name;
    const char *type;
    bool is_standard; /* Whether its domain is ONNX's own. */
    bool is_assigned; /* To a provider that came before us. */
    int version;      /* The opset in which its operator last changed. */
    /* An optional one that is left out is NULL. What its subgraphs read counts as inputs too. */
    onnx_value **inputs;
    onnx_value **outputs;
    onnx_attribute *attributes;
    size_t input_count, output_count, attribute_count;
    size_t group; /* Nodes of one partition share a number; the others have NO_GROUP. */
};

typedef struct onnx_model {
    arena memory;
    onnx_node *nodes; /* In topological order. */
    size_t node_count;
    onnx_value **buckets; /* A hash table of the values, by name. */
    size_t bucket_count;
} onnx_model;

/* The value of this name, or NULL. */
onnx_value *model_find(const onnx_model *model, const char *name);

/* Adds a value that has only a name. Returns NULL if there is no memory. */
onnx_value *model_add(onnx_model *model, const char *name);

/* Sets `may_resize` for each value that is made from a graph input with an unknown extent other
 * than its batch. The extents that the model records for such a value may be stale: a network that
 * was exported at 224x224, and whose input was then made dynamic, still has 112x112 written on its
 * first result. ONNX Runtime runs it at any size all the same. */
void model_mark_resizable(onnx_model *model);

/* Whether the model leaves the rank open, or an extent after the first, which counts as a batch. */
bool has_unknown_size(const onnx_value *value);

/* The node's input at `slot`, or NULL if it has none there. */
onnx_value *node_input(const onnx_node *node, size_t slot);

/* The attribute of this name, or NULL. */
const onnx_attribute *node_attribute(const onnx_node *node, const char *name);

int64_t node_int(const onnx_node *node, const char *name, int64_t otherwise);
const char *node_text(const onnx_node *node, const char *name, const char *otherwise);

/* Whether the node's operator is among `types`, which are names with a space between them. */
bool node_is(const onnx_node *node, const char *types);

#endif
