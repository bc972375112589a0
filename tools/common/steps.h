/* The notation for chains of operators that ac-run and ac-bench share:
 *
 *     slice :,16:240,16:240,::-1 | permute 0,3,1,2 | mean 2,3 keepdims
 *     s = x1 | slice ::2 ; dequantize scale=s axis=0
 *
 * docs/ac-run.md describes it in full. */
#ifndef AC_TOOLS_STEPS_H
#define AC_TOOLS_STEPS_H

#include "common/scanner.h"

#include <arm_compute/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STEPS_MAX_STEPS = 100000,
    STEPS_MAX_INPUTS = 1000,
    STEPS_MAX_NAMES = 1000,
    STEPS_MAX_LIST = 100000,
    STEP_MAX_TABLES = 2, /* The constants of a conversion. */
};

typedef enum tensor_kind { REF_INPUT, REF_LIST, REF_STEP } tensor_kind;

/* A tensor that a step reads. */
typedef struct tensor_ref {
    tensor_kind kind;
    size_t index; /* Among those of its kind. */
} tensor_ref;

typedef struct step {
    /* "permute" is NumPy's, and so an AC_LAYER_TRANSPOSE. What depends on the tensors is left out
     * until the step meets them: see chain.h. That is the type and count of a conversion's table,
     * a reduction's default type, and all that the next four members stand for. Only then may a
     * reduction turn out to be an AC_LAYER_MEAN, or a resize an AC_LAYER_TILE. */
    ac_layer_desc desc;
    bool has_axis;    /* Whether a conversion or a gather was given one. */
    ac_axes lists[4]; /* Those given by key, such as a pad's widths before and after. */
    /* A pad's value, or a last operand that is no tensor, as it was written. Zeros if none was. */
    ac_scalar_desc number;
    ac_quantization operands[2]; /* What scale= and zero= give to the operands of a binary step. */
    size_t source_count;         /* The chain's tensor comes first. */
    tensor_ref *sources;
    const char *word; /* Of the names that the step has, the one that was used. */
    bool is_call;     /* Whether a '(' follows that at once. */
    char label[96];   /* Its place and its text, for messages: "step 2 (mean 1,2)". */
} step;

/* On each element, or on rows. */
static inline bool is_arithmetic(const step *s)
{
    return s->desc.type == AC_LAYER_UNARY || s->desc.type == AC_LAYER_BINARY ||
           s->desc.type == AC_LAYER_SELECT || s->desc.type == AC_LAYER_ROWWISE ||
           s->desc.type == AC_LAYER_TOP_K;
}

static inline bool has_number_operand(const step *s)
{
    return s->number.type != AC_TYPE_UNKNOWN && s->desc.type != AC_LAYER_PAD;
}

/* Such a step reads and writes stored values, as a conversion does. */
static inline bool has_own_quantization(const step *s)
{
    return s->operands[0].scale != 0;
}

/* They are its second source. The library takes them as f32, and NumPy's are f64 or integers unless
 * it is told otherwise, so the step converts them. */
static inline bool takes_matrices(const step *s)
{
    return s->desc.type == AC_LAYER_WARP && s->desc.warp.takes_matrices;
}

/* Numbers that are too many for a descriptor, and so become a table. */
typedef struct number_table {
    size_t count;
    ac_type type; /* f32 if that holds them all, and else f64. */
    void *at;
} number_table;

typedef struct step_list {
    size_t count;
    step *at; /* Each after those that it reads. */
    size_t list_count;
    number_table *lists;
    tensor_ref result;
} step_list;

/* Only the notation is checked: whether the steps suit a tensor is for the library to say. On
 * failure `steps` is left alone; on success it needs steps_free(). */
bool steps_parse(const char *text, step_list *steps, ac_error *error);

void steps_free(step_list *steps);

/* Whether `text` starts as steps do: with a reserved word, with "NAME =" or with "NAME |". */
bool starts_steps(scanner text);

/* Whether it starts with the name of another step, such as "relu" or "log". In a case list that may
 * as well be a word of a title or a note. */
bool starts_with_unreserved_step(scanner text);

/* For the parsers of steps. */
bool step_add_source(step *s, tensor_ref tensor, ac_error *error);

#ifdef __cplusplus
}
#endif

#endif
