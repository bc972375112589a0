#include "fusions.h"

/* How many edges are followed. It is enough for an attention's mask: Unsqueeze, Unsqueeze, Cast,
 * Sub, Mul, Add, Softmax. */
enum { REACH = 6 };

#define PRODUCTS "MatMul Gemm FusedMatMul"
#define MOVES    "Transpose Reshape Squeeze Unsqueeze Slice Split Concat Pad Resize MaxPool"
#define QUANTIZED                                                                                  \
    "QuantizeLinear DequantizeLinear DynamicQuantizeLinear QLinearConv QLinearMatMul QLinearAdd "  \
    "QLinearMul QLinearConcat QLinearAveragePool QLinearGlobalAveragePool QLinearLeakyRelu "       \
    "QLinearSigmoid ConvInteger MatMulInteger"

/* Whether a path of at most `reach` edges leads from the node to one of `targets`, and passes only
 * nodes of the types `through`. */
/* NOLINTNEXTLINE(misc-no-recursion): `reach` bounds the depth. */
static bool leads_to(const onnx_node *node, const char *targets, const char *through, int reach)
{
    const onnx_node *next = NULL;
    for (size_t slot = 0; reach > 0 && slot < node->output_count; slot++) {
        const onnx_value *output = node->outputs[slot];
        for (const reader *each = output ? output->readers : NULL; each; each = each->next) {
            if (each->node == next) /* A Concat may read all of a Split's hundred outputs. */
                continue;
            next = each->node;
            if (node_is(next, targets) ||
                (node_is(next, through) && leads_to(next, targets, through, reach - 1)))
                return true;
        }
    }
    return false;
}

static bool feeds(const onnx_node *node, const char *targets)
{
    return leads_to(node, targets, "", 1);
}

/* The same backward, along first inputs. */
static bool comes_from(const onnx_node *node, const char *targets, const char *through)
{
    for (int step = 0; step < REACH; step++) {
        const onnx_value *input = node_input(node, 0);
        node = input ? input->producer : NULL;
        if (!node || node_is(node, targets))
            return node != NULL;
        if (!node_is(node, through))
            break;
    }
    return false;
}

static bool is_in_product(const onnx_node *node)
{
    return (node_is(node, "Transpose") && leads_to(node, PRODUCTS, "Cast Mul Div", REACH)) ||
           (node_is(node, "Cast") && comes_from(node, "Transpose", "") && feeds(node, PRODUCTS)) ||
           (node_is(node, "Cast") && comes_from(node, "MatMulInteger", ""));
}

/* Its means, and the casts around it that a model in mixed precision has. */
static bool is_in_normalization(const onnx_node *node)
{
    if (node_is(node, "ReduceMean"))
        return feeds(node, "Sub") || leads_to(node, "Sqrt", "Add", 2);
    return node_is(node, "Cast") && (feeds(node, "Pow") || leads_to(node, "Pow", "Sub", 2) ||
                                     (comes_from(node, "Div", "") && feeds(node, "Mul")));
}

/* Its heads as they are split and joined, its cache of keys and values, and its mask. */
static bool is_in_attention(const onnx_node *node)
{
    if (node_is(node, "Transpose") && comes_from(node, "Softmax", "MatMul Cast"))
        return true;
    if (node_is(node, "Reshape") && comes_from(node, "Softmax", "Transpose MatMul Cast"))
        return true;
    if (node_is(node, "Split Reshape Transpose Concat") &&
        leads_to(node, "MatMul", "Reshape Transpose Concat Mul Div", 4) &&
        leads_to(node, "Softmax", "Reshape Transpose Concat Mul Div MatMul Where Add Sub", 8))
        return true;
    return node_is(node, "Unsqueeze Cast Slice Expand") &&
           leads_to(node, "Add Where", "Unsqueeze Cast Slice Sub Mul", REACH) &&
           leads_to(node, "Softmax", "Unsqueeze Cast Slice Sub Mul Add Where", REACH);
}

static bool is_in_embedding(const onnx_node *node)
{
    return node_is(node, "Gather") && leads_to(node, "LayerNormalization", "Add", 3);
}

/* DequantizeLinear, an operator and QuantizeLinear become one operator on bytes. Convolutions of
 * bytes then change to NHWC, and the transposes for that cancel through the nodes between. */
static bool is_quantized(const onnx_node *node)
{
    if (node_is(node, QUANTIZED))
        return true;
    const bool is_after = comes_from(node, QUANTIZED, MOVES);
    const bool is_before = leads_to(node, QUANTIZED, MOVES, REACH);
    return is_before ||
           (is_after && (ac_type_size(node->inputs[0]->type) == 1 || node_is(node, "Transpose")));
}

/* ONNX Runtime computes most operators of f16 in f32, and removes the casts between neighbours. */
static bool is_half(const onnx_node *node)
{
    return node->inputs[0]->type == AC_TYPE_F16 || node->outputs[0]->type == AC_TYPE_F16;
}

const char *later_fusion(const onnx_node *node)
{
    if (is_in_product(node))
        return "ONNX Runtime may fold it into a matrix product";
    if (is_in_normalization(node))
        return "ONNX Runtime may fuse it into a layer normalization";
    if (is_in_attention(node))
        return "ONNX Runtime may fuse it into an attention";
    if (is_in_embedding(node))
        return "ONNX Runtime may fuse it into an embedding";
    if (is_quantized(node))
        return "ONNX Runtime may fuse it with quantized operators";
    if (is_half(node))
        return "ONNX Runtime may keep its f16 tensors in f32";
    return NULL;
}
