#include "likeness.h"

#include "operators/operators.h"

#include <string.h>

/* Numbers a partition's inputs, and then its nodes' outputs. Any other value gets SIZE_MAX. */
static size_t number_of(const partition *part, const onnx_value *value)
{
    size_t number = place_in(part->inputs, value);
    if (number < part->inputs.count)
        return number;
    for (size_t i = 0; i < part->node_count; i++) {
        const onnx_node *node = part->nodes[i];
        if (node == value->producer)
            return number + place_in((value_list){node->outputs, node->output_count}, value);
        number += node->output_count;
    }
    return SIZE_MAX;
}

static bool constants_equal(const onnx_value *a, const onnx_value *b)
{
    return a->data && b->data && ac_shape_equal(&a->shape, &b->shape) &&
           memcmp(a->data, b->data, (size_t)ac_shape_elements(&a->shape) * ac_type_size(a->type)) ==
               0;
}

/* `is_parameter` says that the node reads the value while it is lowered. */
static bool values_alike(const partition *one, const onnx_value *a, const partition *other,
                         const onnx_value *b, bool is_parameter)
{
    if (!a || !b)
        return a == b;
    const size_t number = number_of(one, a);
    if (number != number_of(other, b) || a->type != b->type || a->is_shape != b->is_shape ||
        a->is_constant != b->is_constant)
        return false;
    const bool is_compiled_in = number == SIZE_MAX || (is_parameter && a->is_constant);
    return !is_compiled_in || constants_equal(a, b);
}

static bool attributes_equal(const onnx_attribute *a, const onnx_attribute *b)
{
    if (!b || a->kind != b->kind || a->number != b->number || a->ints.count != b->ints.count)
        return false;
    if (a->kind == KIND_TEXT)
        return strcmp(a->text, b->text) == 0;
    return a->ints.count == 0 ||
           memcmp(a->ints.at, b->ints.at, a->ints.count * sizeof *a->ints.at) == 0;
}

static bool nodes_alike(const partition *one, const onnx_node *a, const partition *other,
                        const onnx_node *b)
{
    if (strcmp(a->type, b->type) != 0 || strcmp(a->domain, b->domain) != 0 ||
        a->version != b->version || a->input_count != b->input_count ||
        a->output_count != b->output_count || a->attribute_count != b->attribute_count)
        return false;
    for (size_t i = 0; i < a->attribute_count; i++)
        if (!attributes_equal(&a->attributes[i], node_attribute(b, a->attributes[i].name)))
            return false;
    const size_t operands = operand_count(a);
    for (size_t slot = 0; slot < a->input_count; slot++)
        if (!values_alike(one, a->inputs[slot], other, b->inputs[slot], slot >= operands))
            return false;
    for (size_t slot = 0; slot < a->output_count; slot++)
        if (!values_alike(one, a->outputs[slot], other, b->outputs[slot], false))
            return false;
    return true;
}

bool are_alike(const partition *one, const partition *other)
{
    if (one->node_count != other->node_count || one->inputs.count != other->inputs.count ||
        one->outputs.count != other->outputs.count)
        return false;
    for (size_t i = 0; i < one->node_count; i++)
        if (!nodes_alike(one, one->nodes[i], other, other->nodes[i]))
            return false;
    for (size_t i = 0; i < one->outputs.count; i++)
        if (number_of(one, one->outputs.at[i]) != number_of(other, other->outputs.at[i]))
            return false;
    return true;
}
