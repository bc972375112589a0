#include "common/step_names.h"

#include "common/arguments.h"

/* No word may be added here: see starts_with_reserved_word(). */
static const step_name reserved[] = {
    {"permute", .type = AC_LAYER_TRANSPOSE},
    {"transpose", .type = AC_LAYER_TRANSPOSE},
    {"slice", .type = AC_LAYER_STRIDED_SLICE},
    {"strided_slice", .type = AC_LAYER_STRIDED_SLICE},
    {"unsqueeze", .type = AC_LAYER_UNSQUEEZE},
    {"expand_dims", .type = AC_LAYER_UNSQUEEZE},
    {"squeeze", .type = AC_LAYER_SQUEEZE},
    {"reshape", .type = AC_LAYER_RESHAPE},
    {"windows", .type = AC_LAYER_SLIDING_WINDOWS},
    {"sliding_window_view", .type = AC_LAYER_SLIDING_WINDOWS},
    {"sum", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_SUM},
    {"mean", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MEAN},
    {"min", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MIN},
    {"amin", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MIN},
    {"max", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MAX},
    {"amax", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MAX},
    {"sumsq", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_SUM_OF_SQUARES},
    {"meansq", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_MEAN_OF_SQUARES},
    {"var", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_VARIANCE},
    {"variance", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_VARIANCE},
    {"argmin", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_ARGMIN},
    {"argmax", .type = AC_LAYER_REDUCE, .reduction = AC_REDUCE_ARGMAX},
    {"cast", .type = AC_LAYER_CONVERT, .conversion = STEP_CAST},
    {"astype", .type = AC_LAYER_CONVERT, .conversion = STEP_CAST},
    {"normalize", .type = AC_LAYER_CONVERT, .conversion = STEP_NORMALIZE},
    {"normalise", .type = AC_LAYER_CONVERT, .conversion = STEP_NORMALIZE},
    {"quantize", .type = AC_LAYER_CONVERT, .conversion = STEP_QUANTIZE},
    {"quantise", .type = AC_LAYER_CONVERT, .conversion = STEP_QUANTIZE},
    {"dequantize", .type = AC_LAYER_CONVERT, .conversion = STEP_DEQUANTIZE},
    {"dequantise", .type = AC_LAYER_CONVERT, .conversion = STEP_DEQUANTIZE},
    {"concat", .type = AC_LAYER_CONCAT},
    {"concatenate", .type = AC_LAYER_CONCAT},
    {"pad", .type = AC_LAYER_PAD},
    {"broadcast", .type = AC_LAYER_BROADCAST},
    {"broadcast_to", .type = AC_LAYER_BROADCAST},
    {"tile", .type = AC_LAYER_TILE},
    {"resize", .type = AC_LAYER_RESIZE},
    {"gather", .type = AC_LAYER_GATHER},
    {"take", .type = AC_LAYER_GATHER},
};

static const step_name unreserved[] = {
    {"neg", .type = AC_LAYER_UNARY, .unary = AC_UNARY_NEG},
    {"negative", .type = AC_LAYER_UNARY, .unary = AC_UNARY_NEG},
    {"abs", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ABS},
    {"absolute", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ABS},
    {"fabs", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ABS},
    {"square", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SQUARE},
    {"sqrt", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SQRT},
    {"reciprocal", .type = AC_LAYER_UNARY, .unary = AC_UNARY_RECIPROCAL},
    {"relu", .type = AC_LAYER_UNARY, .unary = AC_UNARY_RELU},
    {"leaky_relu", .type = AC_LAYER_UNARY, .unary = AC_UNARY_LEAKY_RELU},
    {"leakyrelu", .type = AC_LAYER_UNARY, .unary = AC_UNARY_LEAKY_RELU},
    {"clip", .type = AC_LAYER_UNARY, .unary = AC_UNARY_CLIP},
    {"clamp", .type = AC_LAYER_UNARY, .unary = AC_UNARY_CLIP},
    {"floor", .type = AC_LAYER_UNARY, .unary = AC_UNARY_FLOOR},
    {"ceil", .type = AC_LAYER_UNARY, .unary = AC_UNARY_CEIL},
    {"round", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ROUND},
    {"rint", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ROUND},
    {"around", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ROUND},
    {"exp", .type = AC_LAYER_UNARY, .unary = AC_UNARY_EXP},
    {"log", .type = AC_LAYER_UNARY, .unary = AC_UNARY_LOG},
    {"tanh", .type = AC_LAYER_UNARY, .unary = AC_UNARY_TANH},
    {"sigmoid", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SIGMOID},
    {"expit", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SIGMOID},
    {"erf", .type = AC_LAYER_UNARY, .unary = AC_UNARY_ERF},
    {"rsqrt", .type = AC_LAYER_UNARY, .unary = AC_UNARY_RSQRT},
    {"silu", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SILU},
    {"swish", .type = AC_LAYER_UNARY, .unary = AC_UNARY_SILU},
    {"gelu", .type = AC_LAYER_UNARY, .unary = AC_UNARY_GELU},
    {"hardswish", .type = AC_LAYER_UNARY, .unary = AC_UNARY_HARDSWISH},
    {"hard_swish", .type = AC_LAYER_UNARY, .unary = AC_UNARY_HARDSWISH},
    {"hardsigmoid", .type = AC_LAYER_UNARY, .unary = AC_UNARY_HARDSIGMOID},
    {"hard_sigmoid", .type = AC_LAYER_UNARY, .unary = AC_UNARY_HARDSIGMOID},
    {"add", .type = AC_LAYER_BINARY, .binary = AC_BINARY_ADD},
    {"sub", .type = AC_LAYER_BINARY, .binary = AC_BINARY_SUB},
    {"subtract", .type = AC_LAYER_BINARY, .binary = AC_BINARY_SUB},
    {"mul", .type = AC_LAYER_BINARY, .binary = AC_BINARY_MUL},
    {"multiply", .type = AC_LAYER_BINARY, .binary = AC_BINARY_MUL},
    {"div", .type = AC_LAYER_BINARY, .binary = AC_BINARY_DIV},
    {"divide", .type = AC_LAYER_BINARY, .binary = AC_BINARY_DIV},
    {"maximum", .type = AC_LAYER_BINARY, .binary = AC_BINARY_MAXIMUM},
    {"minimum", .type = AC_LAYER_BINARY, .binary = AC_BINARY_MINIMUM},
    {"equal", .type = AC_LAYER_BINARY, .binary = AC_BINARY_EQUAL},
    {"eq", .type = AC_LAYER_BINARY, .binary = AC_BINARY_EQUAL},
    {"not_equal", .type = AC_LAYER_BINARY, .binary = AC_BINARY_NOT_EQUAL},
    {"ne", .type = AC_LAYER_BINARY, .binary = AC_BINARY_NOT_EQUAL},
    {"less", .type = AC_LAYER_BINARY, .binary = AC_BINARY_LESS},
    {"lt", .type = AC_LAYER_BINARY, .binary = AC_BINARY_LESS},
    {"less_equal", .type = AC_LAYER_BINARY, .binary = AC_BINARY_LESS_EQUAL},
    {"le", .type = AC_LAYER_BINARY, .binary = AC_BINARY_LESS_EQUAL},
    {"greater", .type = AC_LAYER_BINARY, .binary = AC_BINARY_GREATER},
    {"gt", .type = AC_LAYER_BINARY, .binary = AC_BINARY_GREATER},
    {"greater_equal", .type = AC_LAYER_BINARY, .binary = AC_BINARY_GREATER_EQUAL},
    {"ge", .type = AC_LAYER_BINARY, .binary = AC_BINARY_GREATER_EQUAL},
    {"where", .type = AC_LAYER_SELECT},
    {"softmax", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_SOFTMAX},
    {"log_softmax", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_LOG_SOFTMAX},
    {"logsoftmax", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_LOG_SOFTMAX},
    {"layer_norm", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_LAYER_NORM},
    {"layernorm", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_LAYER_NORM},
    {"rms_norm", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_RMS_NORM},
    {"rmsnorm", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_RMS_NORM},
    {"l2_norm", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_L2_NORM},
    {"l2_normalize", .type = AC_LAYER_ROWWISE, .rowwise = AC_ROWWISE_L2_NORM},
    {"topk", .type = AC_LAYER_TOP_K},
    {"top_k", .type = AC_LAYER_TOP_K},
    {"yuv_to_rgb", .type = AC_LAYER_YUV_TO_RGB},
    {"yuv2rgb", .type = AC_LAYER_YUV_TO_RGB},
    {"warp", .type = AC_LAYER_WARP},
};

static const step_name *scan_among(scanner *text, const step_name *known, int count)
{
    for (int i = 0; i < count; i++)
        if (scan_word(text, known[i].name))
            return &known[i];
    return NULL;
}

const step_name *scan_step_name(scanner *text)
{
    const step_name *found = scan_among(text, reserved, COUNT_OF(reserved));
    return found ? found : scan_among(text, unreserved, COUNT_OF(unreserved));
}

bool starts_with_reserved_word(scanner text)
{
    return scan_among(&text, reserved, COUNT_OF(reserved));
}
