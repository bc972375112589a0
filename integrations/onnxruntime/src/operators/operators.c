#include "operators.h"

#include <string.h>

/* The last opset whose changes were read. A later one may give an operator a new attribute. */
enum { LAST_VERSION = 25 };

static const onnx_operator operators[] = {
    {"ArgMax", 1, 1, WORK_FIND_INDEX, lower_arg_extreme},
    {"ArgMin", 1, 1, WORK_FIND_INDEX, lower_arg_extreme},
    {"AveragePool", 7, 1, WORK_POOL, lower_average_pool},
    {"Cast", 6, 1, WORK_CONVERT, lower_cast},
    {"Concat", 4, SIZE_MAX, WORK_COPY, lower_concat},
    {"DepthToSpace", 1, 1, WORK_TRANSPOSE, lower_depth_to_space},
    {"DequantizeLinear", 10, 3, WORK_CONVERT, lower_dequantize},
    {"Expand", 8, 1, WORK_COPY, lower_expand},
    {"Flatten", 1, 1, WORK_NONE, lower_flatten},
    {"Gather", 1, 2, WORK_COPY, lower_gather},
    {"GlobalAveragePool", 1, 1, WORK_REDUCE, lower_global_pool},
    {"GlobalMaxPool", 1, 1, WORK_REDUCE, lower_global_pool},
    {"Identity", 1, 1, WORK_NONE, lower_identity},
    {"MaxPool", 1, 1, WORK_POOL, lower_max_pool},
    {"Pad", 11, 1, WORK_COPY, lower_pad},
    {"QuantizeLinear", 10, 3, WORK_CONVERT, lower_quantize},
    {"ReduceMax", 1, 1, WORK_REDUCE, lower_reduce},
    {"ReduceMean", 1, 1, WORK_REDUCE, lower_reduce},
    {"ReduceMin", 1, 1, WORK_REDUCE, lower_reduce},
    {"ReduceSum", 1, 1, WORK_REDUCE, lower_reduce},
    {"ReduceSumSquare", 1, 1, WORK_REDUCE, lower_reduce},
    {"Reshape", 5, 1, WORK_NONE, lower_reshape},
    {"Resize", 11, 1, WORK_RESIZE, lower_resize},
    {"Slice", 1, 1, WORK_COPY, lower_slice},
    {"SpaceToDepth", 1, 1, WORK_TRANSPOSE, lower_space_to_depth},
    {"Split", 2, 1, WORK_COPY, lower_split},
    {"Squeeze", 1, 1, WORK_NONE, lower_squeeze},
    {"Tile", 6, 1, WORK_COPY, lower_tile},
    {"Transpose", 1, 1, WORK_TRANSPOSE, lower_transpose},
    {"Unsqueeze", 1, 1, WORK_NONE, lower_unsqueeze},
};

const onnx_operator *operator_of(const onnx_node *node)
{
    for (size_t i = 0; node->is_standard && i < sizeof operators / sizeof *operators; i++)
        if (strcmp(operators[i].type, node->type) == 0)
            return &operators[i];
    return NULL;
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
    const int rank = value->shape.rank;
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
