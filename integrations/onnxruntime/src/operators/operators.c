#include "operators.h"

#include <stdlib.h>
#include <string.h>

/* The last opset whose changes were read. A later one may give an operator a new attribute. */
enum { LAST_VERSION = 25 };

/* Both tables are sorted by type, as strcmp() orders them. */
static const onnx_operator standard[] = {
    {"Abs", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_ABS},
    {"Add", 7, 2, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_ADD,
     .evaluate = evaluate_arithmetic},
    {"ArgMax", 1, 1, WORK_FIND_INDEX, .lower = lower_arg_extreme},
    {"ArgMin", 1, 1, WORK_FIND_INDEX, .lower = lower_arg_extreme},
    {"AveragePool", 7, 1, WORK_POOL, .lower = lower_average_pool},
    {"Cast", 6, 1, WORK_CONVERT, .lower = lower_cast, .evaluate = evaluate_identity},
    {"Ceil", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_CEIL},
    {"Clip", 6, 1, WORK_ARITHMETIC, .lower = lower_clip},
    {"Concat", 4, SIZE_MAX, WORK_COPY, .lower = lower_concat, .evaluate = evaluate_concat},
    {"DepthToSpace", 1, 1, WORK_TRANSPOSE, .lower = lower_depth_to_space},
    {"DequantizeLinear", 10, 3, WORK_CONVERT, .lower = lower_dequantize},
    {"Div", 7, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_DIV,
     .evaluate = evaluate_arithmetic},
    {"Equal", 7, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_EQUAL,
     .evaluate = evaluate_arithmetic},
    {"Erf", 9, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_ERF},
    {"Exp", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_EXP},
    {"Expand", 8, 1, WORK_COPY, .lower = lower_expand},
    {"Flatten", 1, 1, WORK_NONE, .lower = lower_flatten},
    {"Floor", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_FLOOR},
    {"Gather", 1, 2, WORK_COPY, .lower = lower_gather, .evaluate = evaluate_gather},
    {"Gelu", 20, 1, WORK_ACTIVATION, .lower = lower_gelu},
    {"GlobalAveragePool", 1, 1, WORK_REDUCE, .lower = lower_global_pool},
    {"GlobalMaxPool", 1, 1, WORK_REDUCE, .lower = lower_global_pool},
    {"Greater", 7, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_GREATER,
     .evaluate = evaluate_arithmetic},
    {"GreaterOrEqual", 12, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_GREATER_EQUAL,
     .evaluate = evaluate_arithmetic},
    {"HardSigmoid", 6, 1, WORK_ARITHMETIC, .lower = lower_hard_sigmoid},
    {"HardSwish", 14, 1, WORK_HARD_SWISH, .lower = lower_unary, .function = AC_UNARY_HARDSWISH},
    {"Identity", 1, 1, WORK_NONE, .lower = lower_identity, .evaluate = evaluate_identity},
    {"InstanceNormalization", 6, 3, WORK_EVEN, .lower = lower_instance_norm},
    {"LayerNormalization", 1, 3, WORK_NORM, .lower = lower_norm, .function = AC_ROWWISE_LAYER_NORM},
    {"LeakyRelu", 6, 1, WORK_ARITHMETIC, .lower = lower_leaky_relu},
    {"Less", 7, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_LESS,
     .evaluate = evaluate_arithmetic},
    {"LessOrEqual", 12, 2, WORK_EVEN, .lower = lower_binary, .function = AC_BINARY_LESS_EQUAL,
     .evaluate = evaluate_arithmetic},
    {"Log", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_LOG},
    {"LogSoftmax", 1, 1, WORK_SOFTMAX, .lower = lower_softmax, .function = AC_ROWWISE_LOG_SOFTMAX},
    {"LpNormalization", 1, 1, WORK_ARITHMETIC, .lower = lower_lp_norm},
    {"Max", 8, SIZE_MAX, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_MAXIMUM,
     .evaluate = evaluate_arithmetic},
    {"MaxPool", 1, 1, WORK_POOL, .lower = lower_max_pool},
    {"Min", 8, SIZE_MAX, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_MINIMUM,
     .evaluate = evaluate_arithmetic},
    {"Mod", 10, 2, WORK_ARITHMETIC, .evaluate = evaluate_arithmetic},
    {"Mul", 7, 2, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_MUL,
     .evaluate = evaluate_arithmetic},
    {"Neg", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_NEG},
    {"Pad", 11, 1, WORK_COPY, .lower = lower_pad},
    {"Pow", 7, 1, WORK_ARITHMETIC, .lower = lower_pow},
    {"QuantizeLinear", 10, 3, WORK_CONVERT, .lower = lower_quantize},
    {"RMSNormalization", 23, 2, WORK_NORM, .lower = lower_norm, .function = AC_ROWWISE_RMS_NORM},
    {"Reciprocal", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_RECIPROCAL},
    {"ReduceMax", 1, 1, WORK_REDUCE, .lower = lower_reduce},
    {"ReduceMean", 1, 1, WORK_REDUCE, .lower = lower_reduce},
    {"ReduceMin", 1, 1, WORK_REDUCE, .lower = lower_reduce},
    {"ReduceSum", 1, 1, WORK_REDUCE, .lower = lower_reduce},
    {"ReduceSumSquare", 1, 1, WORK_REDUCE, .lower = lower_reduce},
    {"Relu", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_RELU},
    {"Reshape", 5, 1, WORK_NONE, .lower = lower_reshape, .evaluate = evaluate_reshape},
    {"Resize", 11, 1, WORK_RESIZE, .lower = lower_resize},
    {"Round", 11, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_ROUND},
    {"Shape", 1, 1, WORK_NONE, .evaluate = evaluate_shape},
    {"Sigmoid", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_SIGMOID},
    {"SimplifiedLayerNormalization", 1, 2, WORK_NORM, .lower = lower_norm,
     .function = AC_ROWWISE_RMS_NORM},
    {"Slice", 1, 1, WORK_COPY, .lower = lower_slice, .evaluate = evaluate_slice},
    {"Softmax", 1, 1, WORK_SOFTMAX, .lower = lower_softmax, .function = AC_ROWWISE_SOFTMAX},
    {"SpaceToDepth", 1, 1, WORK_TRANSPOSE, .lower = lower_space_to_depth},
    {"Split", 2, 1, WORK_COPY, .lower = lower_split},
    {"Sqrt", 6, 1, WORK_EVEN, .lower = lower_unary, .function = AC_UNARY_SQRT},
    {"Squeeze", 1, 1, WORK_NONE, .lower = lower_squeeze, .evaluate = evaluate_squeeze},
    {"Sub", 7, 2, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_SUB,
     .evaluate = evaluate_arithmetic},
    {"Sum", 8, SIZE_MAX, WORK_ARITHMETIC, .lower = lower_binary, .function = AC_BINARY_ADD,
     .evaluate = evaluate_arithmetic},
    {"Swish", 24, 1, WORK_ACTIVATION, .lower = lower_swish},
    {"Tanh", 6, 1, WORK_ARITHMETIC, .lower = lower_unary, .function = AC_UNARY_TANH},
    {"Tile", 6, 1, WORK_COPY, .lower = lower_tile},
    {"TopK", 1, 1, WORK_TOP_K, .lower = lower_top_k},
    {"Transpose", 1, 1, WORK_TRANSPOSE, .lower = lower_transpose},
    {"Unsqueeze", 1, 1, WORK_NONE, .lower = lower_unsqueeze, .evaluate = evaluate_unsqueeze},
    {"Where", 9, 3, WORK_ARITHMETIC, .lower = lower_where, .evaluate = evaluate_arithmetic},
};

/* What ONNX Runtime's fusions leave in a model that it has optimised and saved. */
static const onnx_operator contributed[] = {
    {"BiasGelu", 1, 2, WORK_ACTIVATION, .lower = lower_gelu},
    {"FastGelu", 1, 2, WORK_ACTIVATION, .lower = lower_gelu},
    {"Gelu", 1, 1, WORK_ACTIVATION, .lower = lower_gelu},
    {"QuickGelu", 1, 1, WORK_ACTIVATION, .lower = lower_swish},
    {"SkipLayerNormalization", 1, 5, WORK_NORM, .lower = lower_skip_norm,
     .function = AC_ROWWISE_LAYER_NORM},
    {"SkipSimplifiedLayerNormalization", 1, 4, WORK_NORM, .lower = lower_skip_norm,
     .function = AC_ROWWISE_RMS_NORM},
};

static int compare_type(const void *type, const void *entry)
{
    return strcmp(type, ((const onnx_operator *)entry)->type);
}

#define SEARCH(table, type)                                                                        \
    bsearch(type, table, sizeof(table) / sizeof *(table), sizeof *(table), compare_type)

const onnx_operator *operator_of(const onnx_node *node)
{
    if (!*node->domain)
        return SEARCH(standard, node->type);
    return strcmp(node->domain, CONTRIB_DOMAIN) == 0 ? SEARCH(contributed, node->type) : NULL;
}

size_t operand_count(const onnx_node *node)
{
    const size_t most = operator_of(node)->operands;
    return node->input_count < most ? node->input_count : most;
}

static bool check_type(const onnx_value *value, ac_error *error)
{
    return value->type != AC_TYPE_UNKNOWN ||
           decline(error, "the library lacks the type of \"%s\"", value->name);
}

static bool check_rank(const onnx_value *value, ac_error *error)
{
    const int rank = value->samples[SMALL_SAMPLE].shape.rank;
    if (rank == AC_UNKNOWN_RANK)
        return decline(error, "\"%s\" is a scalar, or its rank is not known", value->name);
    return rank <= AC_MAX_RANK ||
           decline(error, "\"%s\" has rank %d, above %d", value->name, rank, AC_MAX_RANK);
}

bool check_node(const onnx_node *node, ac_error *error)
{
    const int first = operator_of(node)->first_version;
    if (node->version < first || node->version > LAST_VERSION)
        return decline(error, "it is of opset %d, not of %d to %d", node->version, first,
                       LAST_VERSION);
    if (!node_input(node, 0) || node->output_count == 0 || !node->outputs[0])
        return decline(error, "its first input or output is left out");

    for (size_t i = 0; i < operand_count(node); i++) {
        const onnx_value *input = node->inputs[i];
        if (input && !(check_type(input, error) && check_rank(input, error)))
            return false;
    }
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !check_type(node->outputs[i], error))
            return false;
    return true;
}
