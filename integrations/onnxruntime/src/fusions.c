#include "fusions.h"

#include "leads.h"
#include "operators/operators.h"

enum { REACH = 6 }; /* How many edges are followed. */

#define PRODUCTS    "MatMul Gemm FusedMatMul"
#define ACTIVATIONS "Relu LeakyRelu Clip Sigmoid HardSigmoid Tanh"
#define MOVES       "Transpose Reshape Squeeze Unsqueeze Slice Split Concat Pad Resize MaxPool"
#define QUANTIZED                                                                                  \
    "QuantizeLinear DequantizeLinear QLinearConv QLinearMatMul QLinearAdd QLinearMul "             \
    "QLinearConcat QLinearAveragePool QLinearGlobalAveragePool QLinearLeakyRelu QLinearSigmoid "   \
    "ConvInteger MatMulInteger"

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

/* The same backward, along the first two inputs. */
/* NOLINTNEXTLINE(misc-no-recursion): `reach` bounds the depth. */
static bool comes_from(const onnx_node *node, const char *targets, const char *through, int reach)
{
    for (size_t slot = 0; reach > 0 && slot < 2; slot++) {
        const onnx_node *before = producer_at(node, slot);
        if (before &&
            (node_is(before, targets) ||
             (node_is(before, through) && comes_from(before, targets, through, reach - 1))))
            return true;
    }
    return false;
}

static bool has_one_reader(const onnx_value *value)
{
    return !value->is_output && !value->readers->next;
}

/* The node of one of `types` whose result only this node reads, or NULL. */
static const onnx_node *alone_after(const onnx_node *node, const char *types)
{
    for (size_t slot = 0; slot < operand_count(node); slot++) {
        const onnx_value *input = node->inputs[slot];
        if (input && input->producer && node_is(input->producer, types) && has_one_reader(input))
            return input->producer;
    }
    return NULL;
}

/* Convolutions and matrix products */

static bool is_residual(const onnx_node *node)
{
    return node_is(node, "Add") && alone_after(node, "Conv");
}

static bool is_in_convolution(const onnx_node *node)
{
    if (!node_is(node, ACTIVATIONS))
        return is_residual(node);
    const onnx_node *sum = alone_after(node, "Add");
    return alone_after(node, "Conv") || (sum && is_residual(sum));
}

static bool is_scaling(const onnx_node *node)
{
    float number;
    return node_is(node, "Mul Div") &&
           (is_number(node->inputs[1], &number) || is_number(node->inputs[0], &number));
}

/* A product reads its operand's last two axes either way round, and a first axis of rows. So it
 * absorbs [0,1,3,2], [1,2,0,3] and [1,2,3,0]: the axes before the last two stay in order. */
static bool is_swap(const onnx_node *node)
{
    const onnx_attribute *perm = node_attribute(node, "perm");
    if (!node_is(node, "Transpose") || !leads_to(node, PRODUCTS, "Cast Mul Div", 3))
        return false;
    if (!perm || perm->ints.count < 3)
        return true;
    const int64_t *order = perm->ints.at;
    for (size_t i = 1; i + 2 < perm->ints.count; i++)
        if (order[i] != order[i - 1] + 1)
            return false;
    return order[0] <= 1;
}

/* Whether a pass that computes will read the node's result, and so can do its work on the way. */
static bool precedes_arithmetic(const onnx_node *node)
{
    for (const reader *each = node->outputs[0]->readers; each; each = each->next) {
        const onnx_operator *op = operator_of(each->node);
        if (op && op->work != WORK_NONE && !moves_data(each->node))
            return true;
    }
    return false;
}

static bool is_bias(const onnx_node *node)
{
    return node_is(node, "Add") && alone_after(node, "MatMul MatMulNBits") &&
           (node->inputs[0]->is_constant || node->inputs[1]->is_constant);
}

/* A scale is free in a product, unless that has one row: it then loses its kernel for vectors. */
static bool is_free_scale(const onnx_node *node)
{
    if (!is_scaling(node))
        return false;
    if (!alone_after(node, "MatMul"))
        return leads_to(node, "MatMul", "", 1);
    const ac_shape *shape = &node->outputs[0]->samples[SMALL_SAMPLE].shape;
    const bool has_one_row = shape->rank >= 2 && shape->extents[shape->rank - 2] == 1;
    return !has_one_row || !precedes_arithmetic(node);
}

static bool is_in_product(const onnx_node *node)
{
    repeated_matrices found;
    if (is_swap(node))
        return !has_neon() || !find_repeated_matrices(node, &found);
    if (node_is(node, "Cast Mul Add") && comes_from(node, "MatMulInteger", "Cast Mul", 3))
        return true;
    if (node_is(node, "Cast"))
        return alone_after(node, "Transpose") && leads_to(node, PRODUCTS, "", 1);
    return (node_is(node, ACTIVATIONS) && alone_after(node, "Gemm")) || is_free_scale(node) ||
           (is_bias(node) && !precedes_arithmetic(node));
}

/* Attention */

/* ONNX Runtime knows BERT's and GPT-2's, up to opset 13, by how they split their heads. */
static bool splits_fusable_heads(const onnx_node *node)
{
    return node_is(node, "Reshape") && node->version <= 13 &&
           comes_from(node, "Add Split", "", 1) &&
           leads_to(node, "Softmax", "Transpose Concat MatMul Div Mul Sub Add Where", REACH + 2);
}

/* Its fusion reaches from the softmax on to the residual Add, and back to the norm before the
 * projections and to the embeddings. So this marks all that lies a few nodes after the heads, and
 * all that those follow from through fewer than `PRODUCTS_BACK` matrix products. */
bool mark_attentions(onnx_model *model)
{
    enum { NODES_ON = 12, PRODUCTS_BACK = 2 };
    onnx_node *nodes = model->nodes;
    int *on = arena_array(&model->memory, model->node_count, sizeof *on);
    int *back = arena_array(&model->memory, model->node_count, sizeof *back);
    if (!on || !back)
        return false;

    for (size_t i = 0; i < model->node_count; i++) {
        if (splits_fusable_heads(&nodes[i]))
            on[i] = NODES_ON;
        for (size_t slot = 0; slot < nodes[i].input_count; slot++) {
            const onnx_node *before = producer_at(&nodes[i], slot);
            if (before && on[before - nodes] > on[i] + 1 && !node_is(before, "LayerNormalization"))
                on[i] = on[before - nodes] - 1;
        }
    }
    for (size_t i = model->node_count; i-- > 0;) {
        if (on[i] > 0)
            back[i] = PRODUCTS_BACK;
        nodes[i].is_in_attention = back[i] > 0;
        for (size_t slot = 0; slot < nodes[i].input_count; slot++) {
            const onnx_node *before = producer_at(&nodes[i], slot);
            const int left = before ? back[i] - node_is(before, PRODUCTS) : 0;
            if (left > 0 && left > back[before - nodes])
                back[before - nodes] = left;
        }
    }
    return true;
}

/* Types */

/* DequantizeLinear, an operator and QuantizeLinear become one operator on bytes. Convolutions of
 * bytes then change to NHWC, and the transposes for that cancel through the nodes between. */
static bool is_quantized(const onnx_node *node)
{
    if (node_is(node, QUANTIZED))
        return true;
    const bool is_after = comes_from(node, QUANTIZED " DynamicQuantizeLinear", MOVES, REACH);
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
    if (is_in_convolution(node))
        return "ONNX Runtime may fold it into a convolution";
    if (node->is_in_attention)
        return "ONNX Runtime may fuse it into an attention";
    if (is_in_product(node))
        return "ONNX Runtime may fold it into a matrix product";
    if (is_quantized(node))
        return "ONNX Runtime may fuse it with quantized operators";
    if (is_half(node))
        return "ONNX Runtime may keep its f16 tensors in f32";
    return NULL;
}
