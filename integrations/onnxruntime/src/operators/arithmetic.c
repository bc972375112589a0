/* Operators that compute each element from one element of each operand. */
#include "operators.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The library takes narrow integers as quantized values, which saturate where ONNX's wrap. */
static bool check_arithmetic_type(graph_builder *builder, const onnx_node *node)
{
    const ac_type type = node->inputs[0]->type;
    return (type != AC_TYPE_U8 && type != AC_TYPE_I8 && type != AC_TYPE_I16) ||
           decline(builder->error, "the library's %s saturates", ac_type_name(type));
}

static bool add_unary(graph_builder *builder, const onnx_node *node, ac_unary_desc unary)
{
    return check_arithmetic_type(builder, node) && then_unary(builder, unary, start_from(node));
}

bool lower_unary(graph_builder *builder, const onnx_node *node)
{
    return add_unary(builder, node, (ac_unary_desc){.function = operator_of(node)->function});
}

bool lower_leaky_relu(graph_builder *builder, const onnx_node *node)
{
    const ac_unary_desc unary = {.function = AC_UNARY_LEAKY_RELU,
                                 .alpha = node_float(node, "alpha", 0.01F)};
    return add_unary(builder, node, unary);
}

bool lower_hard_sigmoid(graph_builder *builder, const onnx_node *node)
{
    const ac_unary_desc unary = {.function = AC_UNARY_HARDSIGMOID,
                                 .alpha = node_float(node, "alpha", 0.2F),
                                 .beta = node_float(node, "beta", 0.5F)};
    if (unary.alpha == 0 && unary.beta == 0) /* To the library, these mean its defaults. */
        return decline(builder->error, "its alpha and its beta are 0");
    return add_unary(builder, node, unary);
}

/* With no bound, ONNX clips to the finite numbers of the type. */
static bool read_bound(graph_builder *builder, const onnx_node *node, const char *name, size_t slot,
                       float sign, float *bound)
{
    const onnx_value *given = node_input(node, slot);
    const ac_type type = node->inputs[0]->type;
    const float largest = type == AC_TYPE_F32 ? FLT_MAX : type == AC_TYPE_F16 ? 65504 : 0x1.FEp127F;
    *bound = node_float(node, name, sign * largest);
    return !given || (is_number(given, bound) && !isnan(*bound)) ||
           decline(builder->error, "its `%s` is not a constant float", name);
}

bool lower_clip(graph_builder *builder, const onnx_node *node)
{
    ac_unary_desc clip = {.function = AC_UNARY_CLIP};
    return read_bound(builder, node, "min", 1, -1, &clip.min) &&
           read_bound(builder, node, "max", 2, 1, &clip.max) && add_unary(builder, node, clip);
}

/* ONNX's Gelu, and ONNX Runtime's own, some of which add a bias first. */
bool lower_gelu(graph_builder *builder, const onnx_node *node)
{
    const bool uses_tanh =
        node_is(node, "FastGelu") || strcmp(node_text(node, "approximate", "none"), "tanh") == 0;
    const ac_unary_desc gelu = {.function = uses_tanh ? AC_UNARY_GELU_TANH : AC_UNARY_GELU};
    tensor *result = start_from(node);
    return then_optional(builder, AC_BINARY_ADD, node_input(node, 1), result) &&
           then_unary(builder, gelu, result);
}

/* x * sigmoid(alpha * x), which is SiLU if alpha is 1. */
bool lower_swish(graph_builder *builder, const onnx_node *node)
{
    const float alpha = node_float(node, "alpha", node_is(node, "QuickGelu") ? 1.702F : 1);
    if (alpha == 1)
        return add_unary(builder, node, (ac_unary_desc){.function = AC_UNARY_SILU});
    const ac_layer_desc number = {.type = AC_LAYER_SCALAR,
                                  .scalar = {.type = AC_TYPE_F32, .value = {.f32 = alpha}}};
    tensor factor = {0}, *result = start_from(node);
    return ac_graph_add_layer(builder->graph, &number, NULL, &factor.layer, builder->error) ==
               AC_OK &&
           then_binary(builder, AC_BINARY_MUL, &factor, result) &&
           then_unary(builder, (ac_unary_desc){.function = AC_UNARY_SIGMOID}, result) &&
           then_binary(builder, AC_BINARY_MUL, &node->inputs[0]->built, result);
}

bool lower_pow(graph_builder *builder, const onnx_node *node)
{
    const onnx_value *base = node->inputs[0], *given = node_input(node, 1);
    float exponent = given && given->ints.count == 1 ? (float)given->ints.at[0] : 0;
    is_number(given, &exponent);
    if (!given || !given->is_constant || given->shape.rank > base->built.shape.rank ||
        (exponent != 2 && exponent != 3))
        return decline(builder->error, "its exponent is not a constant 2 or 3");
    return add_unary(builder, node, (ac_unary_desc){.function = AC_UNARY_SQUARE}) &&
           then_optional(builder, AC_BINARY_MUL, exponent == 3 ? base : NULL,
                         &node->outputs[0]->built);
}

/* Sum, Max and Min take any number of operands. */
bool lower_binary(graph_builder *builder, const onnx_node *node)
{
    const ac_binary_function function = operator_of(node)->function;
    tensor *result = start_from(node);
    for (size_t slot = 1; slot < node->input_count; slot++)
        if (!then_optional(builder, function, node->inputs[slot], result))
            return false;
    return check_arithmetic_type(builder, node);
}

bool lower_where(graph_builder *builder, const onnx_node *node)
{
    const tensor sources[] = {node->inputs[0]->built, node->inputs[1]->built,
                              node->inputs[2]->built};
    return add_layer(builder, &(ac_layer_desc){.type = AC_LAYER_SELECT}, sources, 3,
                     &node->outputs[0]->built);
}
