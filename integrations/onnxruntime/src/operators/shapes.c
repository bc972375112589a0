/* Evaluates shape values: see model.h. Each function gives false for whatever is not plainly such a
 * value, and the node is then lowered as any other. */
#include "operators.h"

#include <string.h>

static int_list ints_at(const onnx_node *node, size_t slot)
{
    const onnx_value *input = node_input(node, slot);
    return input ? input->ints : (int_list){0};
}

static int rank_at(const onnx_node *node, size_t slot)
{
    return node->inputs[slot]->built.shape.rank;
}

/* Adds elements to the end of a list. */
static bool append(binding *list, const int64_t *elements, size_t count)
{
    const size_t start = (size_t)list->shape.extents[0];
    if (count > MAX_SHAPE_ELEMENTS - start)
        return false;
    memcpy(list->elements + start, elements, count * sizeof *elements);
    list->shape = (ac_shape){1, {(ptrdiff_t)(start + count)}};
    return true;
}

/* As Python's `whole[start:end]`. */
static bool append_range(binding *list, int_list whole, int64_t start, int64_t end)
{
    const int64_t count = (int64_t)whole.count;
    int64_t ends[] = {start, end};
    for (int64_t *each = ends; each < ends + 2; each++) {
        *each += *each < 0 ? count : 0;
        *each = *each < 0 ? 0 : (*each > count ? count : *each);
    }
    return append(list, whole.at + ends[0], ends[1] > ends[0] ? (size_t)(ends[1] - ends[0]) : 0);
}

static bool is_only_axis(int64_t axis)
{
    return axis == 0 || axis == -1;
}

/* Whether the input at `slot` is left out, or names the one axis of a list. */
static bool names_only_axis(const onnx_node *node, size_t slot)
{
    const onnx_attribute *attribute = node_attribute(node, "axes");
    const int_list axes = attribute ? attribute->ints : ints_at(node, slot);
    return !axes.at || (axes.count == 1 && is_only_axis(axes.at[0]));
}

bool evaluate_shape(const onnx_node *node, binding *result)
{
    const ac_shape *shape = &node->inputs[0]->built.shape;
    int64_t extents[AC_MAX_RANK];
    for (int axis = 0; axis < shape->rank; axis++)
        extents[axis] = shape->extents[axis];
    return append_range(result, (int_list){(size_t)shape->rank, extents},
                        node_int(node, "start", 0), node_int(node, "end", shape->rank));
}

bool evaluate_gather(const onnx_node *node, binding *result)
{
    const int_list list = ints_at(node, 0), indices = ints_at(node, 1);
    const int64_t count = (int64_t)list.count;
    if (rank_at(node, 0) != 1 || !is_only_axis(node_int(node, "axis", 0)))
        return false;
    for (size_t i = 0; i < indices.count; i++) {
        if (indices.at[i] < -count || indices.at[i] >= count)
            return false;
        result->elements[i] = list.at[ac_wrap_around(indices.at[i], count)];
    }
    result->shape = node->inputs[1]->built.shape;
    return true;
}

bool evaluate_slice(const onnx_node *node, binding *result)
{
    const int_list starts = ints_at(node, 1), ends = ints_at(node, 2), steps = ints_at(node, 4);
    return rank_at(node, 0) == 1 && starts.count == 1 && ends.count == 1 &&
           names_only_axis(node, 3) && (!steps.at || (steps.count == 1 && steps.at[0] == 1)) &&
           append_range(result, ints_at(node, 0), starts.at[0], ends.at[0]);
}

bool evaluate_concat(const onnx_node *node, binding *result)
{
    for (size_t slot = 0; slot < node->input_count; slot++) {
        const int_list list = ints_at(node, slot);
        if (!list.at || rank_at(node, slot) != 1 || !append(result, list.at, list.count))
            return false;
    }
    return is_only_axis(node_int(node, "axis", 0));
}

/* Also Cast: every result is narrowed to its output's type. */
bool evaluate_identity(const onnx_node *node, binding *result)
{
    const int_list list = ints_at(node, 0);
    memcpy(result->elements, list.at, list.count * sizeof *list.at);
    result->shape = node->inputs[0]->built.shape;
    return true;
}

bool evaluate_unsqueeze(const onnx_node *node, binding *result)
{
    return rank_at(node, 0) == 0 && names_only_axis(node, 1) &&
           append(result, ints_at(node, 0).at, 1);
}

bool evaluate_squeeze(const onnx_node *node, binding *result)
{
    const int_list list = ints_at(node, 0);
    if (rank_at(node, 0) != 1 || list.count != 1 || !names_only_axis(node, 1))
        return false;
    result->elements[0] = list.at[0];
    return true;
}

bool evaluate_reshape(const onnx_node *node, binding *result)
{
    const int_list list = ints_at(node, 0), shape = ints_at(node, 1);
    return shape.count == 1 && (shape.at[0] == -1 || shape.at[0] == (int64_t)list.count) &&
           append(result, list.at, list.count);
}

/* `x` has an element of each input. Sums and products wrap. */
static bool compute(const onnx_node *node, const int64_t *x, int64_t *result)
{
    const bool is_mod = node_is(node, "Mod");
    const ac_binary_function function = is_mod ? AC_BINARY_DIV : operator_of(node)->function;
    if (function == AC_BINARY_DIV && x[1] <= 0)
        return false;
    const uint64_t a = (uint64_t)x[0], b = (uint64_t)x[1];
    switch (function) {
    case AC_BINARY_ADD: *result = (int64_t)(a + b); break;
    case AC_BINARY_SUB: *result = (int64_t)(a - b); break;
    case AC_BINARY_MUL: *result = (int64_t)(a * b); break;
    case AC_BINARY_DIV:
        if (is_mod)
            *result = node_int(node, "fmod", 0) ? x[0] % x[1] : ac_wrap_around(x[0], x[1]);
        else
            *result = x[0] / x[1];
        break;
    case AC_BINARY_MAXIMUM: *result = x[0] > x[1] ? x[0] : x[1]; break;
    case AC_BINARY_MINIMUM: *result = x[0] < x[1] ? x[0] : x[1]; break;
    case AC_BINARY_EQUAL: *result = x[0] == x[1]; break;
    case AC_BINARY_LESS: *result = x[0] < x[1]; break;
    case AC_BINARY_LESS_EQUAL: *result = x[0] <= x[1]; break;
    case AC_BINARY_GREATER: *result = x[0] > x[1]; break;
    case AC_BINARY_GREATER_EQUAL: *result = x[0] >= x[1]; break;
    default: *result = x[0] ? x[1] : x[2]; /* Where. */
    }
    return true;
}

bool evaluate_arithmetic(const onnx_node *node, binding *result)
{
    if (node->input_count != (node_is(node, "Where") ? 3 : 2))
        return false;
    size_t count = 1;
    for (size_t slot = 0; slot < node->input_count; slot++) {
        const int_list list = ints_at(node, slot);
        if (!list.at || (list.count != 1 && count != 1 && list.count != count))
            return false;
        count = list.count == 1 ? count : list.count;
        result->shape.rank |= rank_at(node, slot);
    }
    result->shape.extents[0] = result->shape.rank ? (ptrdiff_t)count : 0;
    for (size_t i = 0; i < count; i++) {
        int64_t x[3] = {0};
        for (size_t slot = 0; slot < node->input_count; slot++)
            x[slot] = ints_at(node, slot).at[ints_at(node, slot).count == 1 ? 0 : i];
        if (!compute(node, x, &result->elements[i]))
            return false;
    }
    return true;
}

static bool reads_only_shape_values(const onnx_node *node)
{
    for (size_t slot = 0; slot < node->input_count; slot++) {
        const onnx_value *input = node->inputs[slot];
        if (input && (!input->ints.at || input->ints.count > MAX_SHAPE_ELEMENTS ||
                      input->built.shape.rank > 1))
            return false;
    }
    return true;
}

bool evaluate_shape_value(const onnx_node *node, evaluation *evaluate)
{
    onnx_value *output = node->outputs[0];
    const ac_type type = output->type;
    output->ints = (int_list){0};
    if (!evaluate || (type != AC_TYPE_BOOL && type != AC_TYPE_I32 && type != AC_TYPE_I64) ||
        (evaluate != evaluate_shape && !reads_only_shape_values(node)))
        return false;
    binding result = {0};
    if (!evaluate(node, &result))
        return false;

    const size_t count = (size_t)ac_shape_elements(&result.shape);
    for (size_t i = 0; i < count; i++) {
        const int64_t wide = result.elements[i];
        const int64_t narrow = type == AC_TYPE_BOOL ? wide != 0 : (int32_t)wide;
        output->built_elements[i] = type == AC_TYPE_I64 ? wide : narrow;
    }
    output->built = (tensor){.shape = result.shape};
    output->ints = (int_list){count, output->built_elements};
    return true;
}
