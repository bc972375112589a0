#include "patterns.h"

#include <math.h>
#include <string.h>

/* A pattern is a tree of terms, each of which stands for a value. */
typedef enum term_kind { TERM_NODE, TERM_EITHER, TERM_NUMBER, TERM_VARIABLE } term_kind;

/* The input is any value, the weight and the bias are constants, and epsilon is a number. */
typedef enum variable { INPUT, WEIGHT, BIAS, EPSILON, VARIABLES } variable;

typedef struct term {
    term_kind kind;
    const char *type;            /* Of the node that makes the value. */
    const struct term *parts[2]; /* That node's operands, or the two choices. */
    float number;
    variable variable;
} term;

#define NODE(name, ...) (&(const term){TERM_NODE, .type = #name, .parts = {__VA_ARGS__}})
#define EITHER(a, b)    (&(const term){TERM_EITHER, .parts = {a, b}})
#define NUMBER(n)       (&(const term){TERM_NUMBER, .number = (n)})
#define ANY(v)          (&(const term){TERM_VARIABLE, .variable = (v)})

#define X            ANY(INPUT)
#define SCALED(t, n) EITHER(NODE(Mul, t, NUMBER(n)), NODE(Div, t, NUMBER(1 / (n))))
#define SQUARE(t)    EITHER(NODE(Pow, t, NUMBER(2)), NODE(Mul, t, t))
#define CUBE         EITHER(NODE(Pow, X, NUMBER(3)), NODE(Mul, X, SQUARE(X)))
#define CENTRED      NODE(Sub, X, NODE(ReduceMean, X))
#define RMS(t)       NODE(Sqrt, NODE(Add, NODE(ReduceMean, SQUARE(t)), ANY(EPSILON)))
#define INVERSE(t)   EITHER(NODE(Reciprocal, t), NODE(Div, NUMBER(1), t))
#define OVER_RMS(t)  EITHER(NODE(Div, t, RMS(t)), NODE(Mul, t, INVERSE(RMS(t))))
#define WEIGHTED(t)  EITHER(NODE(Mul, t, ANY(WEIGHT)), t)
/* x (1 + t) / 2, with its three factors in any order. */
#define GELU(t)                                                                                    \
    EITHER(SCALED(NODE(Mul, X, NODE(Add, t, NUMBER(1))), 0.5F),                                    \
           EITHER(NODE(Mul, SCALED(X, 0.5F), NODE(Add, t, NUMBER(1))),                             \
                  NODE(Mul, X, SCALED(NODE(Add, t, NUMBER(1)), 0.5F))))

static const term gelu_erf = {TERM_NODE, "Erf", .parts = {SCALED(X, 0.70710678F)}};
static const term gelu_tanh = {
    TERM_NODE, "Tanh",
    .parts = {SCALED(NODE(Add, X, NODE(Mul, CUBE, NUMBER(0.044715F))), 0.79788456F)}};

typedef struct pattern {
    const char *type, *domain; /* Of the node that replaces it. */
    int version;
    const term *root;
} pattern;

/* A LayerNorm is also an RMSNorm of what it has centred, so it comes first. */
static const pattern patterns[] = {
    {"Gelu", "", 20, GELU(&gelu_erf)},
    {"FastGelu", CONTRIB_DOMAIN, 1, GELU(&gelu_tanh)},
    {"Swish", "", 24, NODE(Mul, X, NODE(Sigmoid, X))},
    {"HardSwish", "", 14, NODE(Mul, X, NODE(HardSigmoid, X))},
    {"LayerNormalization", "", 17, NODE(Add, WEIGHTED(OVER_RMS(CENTRED)), ANY(BIAS))},
    {"LayerNormalization", "", 17, WEIGHTED(OVER_RMS(CENTRED))},
    {"RMSNormalization", "", 23, WEIGHTED(OVER_RMS(X))},
};

/* Matching */

enum { MAX_PIECES = 16 };

typedef struct match {
    onnx_value *variables[VARIABLES];
    int_list axes; /* Of every mean. */
    onnx_node *pieces[MAX_PIECES];
    size_t piece_count;
} match;

/* Exporters round their constants: 1.4142 stands for the root of 2. */
static bool is_near(float given, float wanted, ac_type type)
{
    return fabsf(given - wanted) <= wanted * (type < AC_TYPE_F32 ? 1e-3F : 1e-5F);
}

/* A number of higher rank would add axes to the result. */
static bool is_scalar(const onnx_value *value, float *number)
{
    return value->shape.rank == 0 && is_number(value, number);
}

static bool is_piece(const match *found, const onnx_node *node)
{
    for (size_t i = 0; i < found->piece_count; i++)
        if (found->pieces[i] == node)
            return true;
    return false;
}

static bool match_variable(match *found, variable which, onnx_value *value)
{
    float epsilon;
    if (found->variables[which])
        return found->variables[which] == value;
    found->variables[which] = value;
    if (which == EPSILON)
        return is_scalar(value, &epsilon) && epsilon >= 0 && isfinite(epsilon);
    return which == INPUT ? value->type >= AC_TYPE_F16 : value->is_constant;
}

static bool match_mean(match *found, const onnx_node *node)
{
    const onnx_attribute *attribute = node_attribute(node, "axes");
    const onnx_value *input = node_input(node, 1);
    int_list axes = attribute ? attribute->ints : (int_list){0};
    if (input && input->is_constant)
        axes = input->ints;
    const int_list earlier = found->axes.at ? found->axes : axes;
    found->axes = axes;
    return axes.count > 0 && node_int(node, "keepdims", 1) && axes.count == earlier.count &&
           memcmp(axes.at, earlier.at, axes.count * sizeof *axes.at) == 0;
}

static bool match_attributes(match *found, const onnx_node *node)
{
    if (node_is(node, "HardSigmoid"))
        return is_near(node_float(node, "alpha", 0.2F), 1 / 6.0F, AC_TYPE_F32) &&
               node_float(node, "beta", 0.5F) == 0.5F;
    return !node_is(node, "ReduceMean") || match_mean(found, node);
}

/* NOLINTBEGIN(misc-no-recursion): a pattern's depth bounds it. */
static bool match_term(match *found, const term *wanted, onnx_value *value);

/* Matches two terms, of which the second may be NULL. A failure leaves `found` as it was. */
static bool match_both(match *found, const term *a, onnx_value *for_a, const term *b,
                       onnx_value *for_b)
{
    match tried = *found;
    if (!match_term(&tried, a, for_a) || (b && !match_term(&tried, b, for_b)))
        return false;
    *found = tried;
    return true;
}

static bool match_node(match *found, const term *wanted, onnx_node *node)
{
    /* Before opset 7, arithmetic had its own rules of broadcasting. */
    if (!node || *node->domain || node->is_assigned || !node_is(node, wanted->type) ||
        node_attribute(node, "broadcast") || !match_attributes(found, node))
        return false;
    if (!is_piece(found, node)) {
        if (found->piece_count == MAX_PIECES)
            return false;
        found->pieces[found->piece_count++] = node;
    }
    const term *a = wanted->parts[0], *b = wanted->parts[1];
    onnx_value *left = node_input(node, 0), *right = node_input(node, 1);
    return match_both(found, a, left, b, right) ||
           (node_is(node, "Add Mul") && match_both(found, a, right, b, left));
}

static bool match_term(match *found, const term *wanted, onnx_value *value)
{
    float number;
    if (!value)
        return false;
    switch (wanted->kind) {
    case TERM_NODE: return match_node(found, wanted, value->producer);
    case TERM_EITHER:
        return match_both(found, wanted->parts[0], value, NULL, NULL) ||
               match_term(found, wanted->parts[1], value);
    case TERM_NUMBER:
        return is_scalar(value, &number) && is_near(number, wanted->number, value->type);
    default: return match_variable(found, wanted->variable, value);
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Whether only the result of the first piece, which is the last node, is read from outside. */
static bool is_closed(const match *found)
{
    for (size_t i = 1; i < found->piece_count; i++) {
        const onnx_value *result = found->pieces[i]->outputs[0];
        if (result->is_output)
            return false;
        for (const reader *each = result->readers; each; each = each->next)
            if (!is_piece(found, each->node))
                return false;
    }
    return true;
}

/* Merging */

/* The last node takes the pattern's place. The other pieces lose their type, which drops them. */
static bool merge(onnx_model *model, const pattern *kind, const match *found)
{
    onnx_node *pieces = arena_array(&model->memory, found->piece_count, sizeof *pieces);
    onnx_value **inputs = arena_array(&model->memory, EPSILON, sizeof(onnx_value *));
    onnx_attribute *attributes = arena_array(&model->memory, 2, sizeof *attributes);
    if (!pieces || !inputs || !attributes)
        return false;
    for (size_t i = 0; i < found->piece_count; i++) {
        pieces[i] = *found->pieces[i];
        found->pieces[i]->type = NULL;
    }
    memcpy(inputs, found->variables, EPSILON * sizeof(onnx_value *));
    attributes[0] = (onnx_attribute){"axes", KIND_INTS, .ints = found->axes};
    attributes[1] = (onnx_attribute){"epsilon", .kind = KIND_FLOAT};
    const bool is_norm = is_number(found->variables[EPSILON], &attributes[1].number);

    *found->pieces[0] = (onnx_node){.name = pieces->name,
                                    .type = kind->type,
                                    .domain = kind->domain,
                                    .version = kind->version,
                                    .inputs = inputs,
                                    .outputs = pieces->outputs,
                                    .attributes = attributes,
                                    .input_count = is_norm ? EPSILON : 1,
                                    .output_count = 1,
                                    .attribute_count = is_norm ? 2 : 0,
                                    .pieces = pieces,
                                    .piece_count = found->piece_count,
                                    .group = NO_GROUP};
    return true;
}

static bool merge_at(onnx_model *model, const onnx_node *last)
{
    if (!last->type || !node_is(last, "Add Mul Div"))
        return true;
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        match found = {0};
        if (match_term(&found, patterns[i].root, last->outputs[0]) && is_closed(&found))
            return merge(model, &patterns[i], &found);
    }
    return true;
}

bool merge_patterns(onnx_model *model)
{
    /* From the end, so that a norm is found with its weight and its bias. */
    for (size_t i = model->node_count; i-- > 0;)
        if (!merge_at(model, &model->nodes[i]))
            return false;
    size_t kept = 0;
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].type)
            model->nodes[kept++] = model->nodes[i];
    model->node_count = kept;
    return model_link(model);
}
