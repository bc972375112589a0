/* The cost of conversions, reductions and resizes, and which of them are no faster here. */
#include "rates.h"

#include "operators/operators.h"

#include <string.h>

/* For each element that is read, and for each that is written. */
typedef struct arithmetic_cost {
    cost_estimate per_input, per_output;
} arithmetic_cost;

static const arithmetic_cost widening = {{0, 0}, {.ours = 0.6, .theirs = 1.7}};
static const arithmetic_cost narrowing = {{0, 0}, {.ours = 1.3, .theirs = 0.6}};
static const arithmetic_cost reducing = {{.ours = 0.7, .theirs = 0.85}, {.ours = 16, .theirs = 28}};
static const arithmetic_cost indexing = {{.ours = 5, .theirs = 6}, {.ours = 10, .theirs = 35}};
static const arithmetic_cost blending = {{.ours = 28, .theirs = 0}, {.ours = 14, .theirs = 25}};
static const arithmetic_cost repeating = {{0, 0}, {.ours = 1.1, .theirs = 1.5}};

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_U8 || type == AC_TYPE_I8;
}

/* The figures hold for the rows and columns of NCHW, with rows of at least this many elements. */
enum { NARROWEST_RESIZE = 8 };

static const arithmetic_cost *resizing(const onnx_node *node)
{
    const ac_shape *from = &node->inputs[0]->built.shape, *to = &node->outputs[0]->built.shape;
    if (from->rank != 4 || from->extents[0] != to->extents[0] || from->extents[1] != to->extents[1])
        return NULL;
    if (to->extents[3] < NARROWEST_RESIZE)
        return NULL;
    if (strcmp(node_text(node, "mode", "nearest"), "nearest") != 0)
        return &blending;
    for (int axis = 2; axis < 4; axis++)
        if (from->extents[axis] == 0 || to->extents[axis] % from->extents[axis] != 0)
            return NULL;
    const char *grid = node_text(node, "coordinate_transformation_mode", "half_pixel");
    const char *rounding = node_text(node, "nearest_mode", "round_prefer_floor");
    const bool repeats = strcmp(grid, "asymmetric") == 0
                             ? strcmp(rounding, "floor") == 0
                             : strstr(grid, "half_pixel") && strstr(rounding, "round_prefer");
    return repeats ? &repeating : NULL;
}

/* NULL where the library is not reliably the faster. */
static const arithmetic_cost *arithmetic_of(const onnx_node *node)
{
    const ac_type from = node->inputs[0]->type, to = node->outputs[0]->type;
    const bool is_float = from == AC_TYPE_F32;
    switch (operator_of(node)->work) {
    case WORK_CONVERT:
        if (is_byte(from) && to == AC_TYPE_F32)
            return &widening;
        return is_float && is_byte(to) ? &narrowing : NULL;
    case WORK_REDUCE: return is_float ? &reducing : NULL;
    case WORK_FIND_INDEX: return is_float || is_byte(from) ? &indexing : NULL;
    case WORK_RESIZE: return is_float ? resizing(node) : NULL;
    default: return NULL;
    }
}

const char *slower_kernel(const onnx_node *node)
{
    const work_kind work = operator_of(node)->work;
    if (work == WORK_NONE || work == WORK_COPY || work == WORK_TRANSPOSE)
        return NULL;
    if (!has_neon())
        return "without NEON, ONNX Runtime's arithmetic is faster";
    return arithmetic_of(node) ? NULL : "ONNX Runtime's kernel for this case may be faster";
}

void add_arithmetic(cost_estimate *total, const onnx_node *node)
{
    const arithmetic_cost *cost = arithmetic_of(node);
    if (!cost)
        return;
    add(total, cost->per_input, elements_of(node->inputs[0]));
    add(total, cost->per_output, elements_of(node->outputs[0]));
}
