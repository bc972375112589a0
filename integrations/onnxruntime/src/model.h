/* An ONNX graph in plain structs. ONNX Runtime's own description lasts only for the call that it is
 * given to, and we need the nodes again whenever a run brings new shapes. */
#ifndef EP_MODEL_H
#define EP_MODEL_H

#include "arena.h"

#include <arm_compute/layer.h>

#include <stdint.h>

#define NO_GROUP SIZE_MAX
#define CONTRIB_DOMAIN                                                                             \
    "com.microsoft" /* Of the operators that ONNX Runtime's own fusions make.                      \
                     */

/* A *shape value* is a number or a short list of integers that follows from the shapes of tensors
 * and from constants alone, as the second input of a Reshape often does. It is evaluated when a
 * partition is compiled, and needs no kernel. The longest is a Pad's, with two for each axis. */
enum { MAX_SHAPE_ELEMENTS = 2 * AC_MAX_RANK };

/* Nodes are tried on two samples, in which the unknown extents are 1, or are large. */
typedef enum sample_size { SMALL_SAMPLE, LARGE_SAMPLE, SAMPLE_SIZES } sample_size;

typedef struct onnx_node onnx_node;

typedef struct int_list {
    size_t count;
    const int64_t *at; /* NULL if the list is not given. */
} int_list;

/* All that compiling needs to know of a value in one run. */
typedef struct binding {
    ac_shape shape;
    int64_t elements[MAX_SHAPE_ELEMENTS]; /* Of a shape value. The others are 0. */
} binding;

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
    int onnx_type;  /* ONNX's number for the type of its elements. */
    ac_type type;   /* AC_TYPE_UNKNOWN unless it is a tensor of a type that the library has. */
    ac_shape shape; /* As the model records it. Its rank may exceed AC_MAX_RANK. */
    bool is_constant;
    bool is_misaligned; /* A constant in a file, at an offset that does not suit its type. */
    bool is_output;     /* Of the graph. */
    const void *data;   /* The elements of a small constant, and otherwise NULL. */
    int_list ints;      /* The same, widened, if they are i32 or i64; or those of a shape value. */
    onnx_node *producer;
    reader *readers;
    struct onnx_value *next_in_bucket;

    /* Set by samples.c. */
    bool is_shape;   /* Whether it is a shape value. */
    bool may_resize; /* Whether it follows from an unknown extent other than a batch. */
    binding samples[SAMPLE_SIZES];

    /* Scratch for the builder, which is why one model builds one layer graph at a time. */
    tensor built;
    int64_t built_elements[MAX_SHAPE_ELEMENTS]; /* The `ints` of a shape value. */
} onnx_value;

typedef struct value_list {
    onnx_value **at;
    size_t count;
} value_list;

/* The kinds of attribute that are kept, by ONNX's numbers. */
typedef enum attribute_kind { KIND_FLOAT = 1, KIND_INT, KIND_TEXT, KIND_INTS = 7 } attribute_kind;

typedef struct onnx_attribute {
    const char *name;
    attribute_kind kind;
    float number;
    int_list ints;
    const char *text;
} onnx_attribute;

struct onnx_node {
    const struct OrtNode *handle; /* Valid only as long as the graph that was read. */
    const char *name;
    const char *type;
    const char *domain; /* Empty for ONNX's own. */
    bool is_assigned;   /* To a provider that came before us. */
    int version;        /* The opset in which its operator last changed. */
    /* An optional one that is left out is NULL. What its subgraphs read counts as inputs too. */
    onnx_value **inputs;
    onnx_value **outputs;
    onnx_attribute *attributes;
    size_t input_count, output_count, attribute_count;
    /* The nodes that it stands for, if it was merged from a pattern: see patterns.h. */
    const onnx_node *pieces;
    size_t piece_count;
    bool is_in_attention; /* See fusions.h. */
    size_t group;         /* Nodes of one partition share a number; the others have NO_GROUP. */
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

/* Sets each value's producer and readers from the nodes. Fails if there is no memory. */
bool model_link(onnx_model *model);

/* The value's place in the list, or the list's count if it is not there. */
size_t place_in(value_list list, const onnx_value *value);

/* Whether the value is a constant of one float element, which `number` then gets. */
bool is_number(const onnx_value *value, float *number);

/* Between elements of bool, i32 or i64 and a list of integers. */
void widen_ints(const void *data, ac_type type, size_t count, int64_t *ints);
void narrow_ints(int_list ints, ac_type type, void *data);

/* Compares two arrays of `count` bindings. */
bool bindings_equal(const binding *one, const binding *other, size_t count);

/* The node's input at `slot`, or NULL if it has none there. */
onnx_value *node_input(const onnx_node *node, size_t slot);

/* The node that makes that input, or NULL. */
onnx_node *producer_at(const onnx_node *node, size_t slot);

/* The attribute of this name, or NULL. */
const onnx_attribute *node_attribute(const onnx_node *node, const char *name);

int64_t node_int(const onnx_node *node, const char *name, int64_t otherwise);
float node_float(const onnx_node *node, const char *name, float otherwise);
const char *node_text(const onnx_node *node, const char *name, const char *otherwise);

/* Whether the node's operator is among `types`, which are names with a space between them. */
bool node_is(const onnx_node *node, const char *types);

#endif
