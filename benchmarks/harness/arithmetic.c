#include "harness/arithmetic.h"

#include "common/arithmetic_steps.h"
#include "harness/elements.h"
#include "harness/walk.h"

#include <float.h>

static const bounds unknown = {NAN, NAN};

static bounds hull(bounds x, bounds y)
{
    if (is_unknown(x) || is_unknown(y))
        return unknown;
    return (bounds){fmin(x.low, y.low), fmax(x.high, y.high)};
}

static bounds around(double y, double error)
{
    return isinf(y) ? (bounds){y, y} : (bounds){y - error, y + error};
}

static bool holds(bounds x, double value)
{
    return x.low <= value && value <= x.high;
}

static bool is_quantized(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8 || type == AC_TYPE_I16;
}

bounds rounded_to(ac_type type, bounds x)
{
    return conversion_bounds(AC_TYPE_F64, &(ac_convert_desc){.type = type}, (affine){.scale = 1},
                             x);
}

/* A float is computed as an f32. A quantized result is within 0.52 of a step. */
static bounds stored(ac_type type, ac_quantization quantization, bounds y)
{
    if (!is_quantized(type))
        return rounded_to(type, rounded_to(AC_TYPE_F32, y));
    const double scale = quantization.scale != 0 ? quantization.scale : 1;
    return rounded_to(type, (bounds){y.low / scale + quantization.zero_point - 0.02,
                                     y.high / scale + quantization.zero_point + 0.02});
}

static double clipped(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double gated(double x, double share)
{
    return share == 0 ? 0 : x * share;
}

static double unary_value(const ac_unary_desc *desc, double x)
{
    switch (desc->function) {
    case AC_UNARY_NEG: return -x;
    case AC_UNARY_ABS: return fabs(x);
    case AC_UNARY_SQUARE: return x * x;
    case AC_UNARY_SQRT: return sqrt(x);
    case AC_UNARY_RECIPROCAL: return 1 / x;
    case AC_UNARY_RELU: return fmax(x, 0);
    case AC_UNARY_LEAKY_RELU: return x < 0 ? x * desc->alpha : x;
    case AC_UNARY_CLIP: return clipped(x, desc->min, desc->max);
    case AC_UNARY_FLOOR: return floor(x);
    case AC_UNARY_CEIL: return ceil(x);
    case AC_UNARY_ROUND: return nearbyint(x);
    case AC_UNARY_EXP: return exp(x);
    case AC_UNARY_LOG: return log(x);
    case AC_UNARY_TANH: return tanh(x);
    case AC_UNARY_SIGMOID: return sigmoid(x);
    case AC_UNARY_ERF: return erf(x);
    case AC_UNARY_RSQRT: return 1 / sqrt(x);
    case AC_UNARY_SILU: return gated(x, sigmoid(x));
    case AC_UNARY_GELU: return gated(x, erfc(-x * M_SQRT1_2) / 2);
    case AC_UNARY_GELU_TANH: return gated(x, sigmoid(sqrt(8 / M_PI) * (x + 0.044715 * x * x * x)));
    case AC_UNARY_HARDSWISH: return gated(x, clipped(x / 6 + 0.5, 0, 1));
    default: return clipped(x * desc->alpha + desc->beta, 0, 1);
    }
}

static bounds unary_at(const ac_unary_desc *desc, double x)
{
    const double y = unary_value(desc, x);
    if (desc->function < AC_UNARY_EXP)
        return (bounds){y, y};
    const double four_ulp = fmax(4 * FLT_EPSILON * fabs(y), FLT_MIN);
    const bool is_gate = desc->function >= AC_UNARY_SILU;
    return around(y, is_gate ? fmax(four_ulp, 4e-7 * fmin(fabs(x), 10)) : four_ulp);
}

/* Each function is monotonic on either side of this point. */
static double turning_point(ac_unary_function function)
{
    switch (function) {
    case AC_UNARY_SILU: return -1.2784645;
    case AC_UNARY_GELU: return -0.7517915;
    case AC_UNARY_GELU_TANH: return -0.7524614;
    case AC_UNARY_HARDSWISH: return -1.5;
    default: return 0;
    }
}

static bounds unary(const ac_unary_desc *desc, ac_type type, bounds x)
{
    const bool has_pole = desc->function == AC_UNARY_RECIPROCAL || desc->function == AC_UNARY_RSQRT;
    if (is_unknown(x) || (has_pole && holds(x, 0))) /* Bounds do not keep the sign of a zero. */
        return unknown;
    bounds y = unary_at(desc, x.low);
    if (x.low < x.high) {
        const double turn = clipped(turning_point(desc->function), x.low, x.high);
        y = hull(y, hull(unary_at(desc, turn), unary_at(desc, x.high)));
    }
    return stored(type, (ac_quantization){0}, y);
}

static double binary_value(ac_binary_function function, double a, double b)
{
    switch (function) {
    case AC_BINARY_ADD: return a + b;
    case AC_BINARY_SUB: return a - b;
    case AC_BINARY_MUL: return a * b;
    case AC_BINARY_DIV: return a / b;
    case AC_BINARY_MAXIMUM: return fmax(a, b);
    case AC_BINARY_MINIMUM: return fmin(a, b);
    case AC_BINARY_EQUAL: return a == b;
    case AC_BINARY_NOT_EQUAL: return a != b;
    case AC_BINARY_LESS: return a < b;
    case AC_BINARY_LESS_EQUAL: return a <= b;
    case AC_BINARY_GREATER: return a > b;
    default: return a >= b;
    }
}

/* But for an equality and a division by zero, the extremes lie at the corners. */
static bounds at_corners(ac_binary_function function, bounds a, bounds b)
{
    bounds result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        const double y =
            binary_value(function, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low);
        result = hull(result, around(y, 0));
    }
    return result;
}

static bounds compared(ac_binary_function function, bounds a, bounds b)
{
    const bounds y = at_corners(function, a, b);
    const bool may_be_equal = a.low <= b.high && b.low <= a.high;
    return may_be_equal ? hull(y, around(binary_value(function, 0, 0), 0)) : y;
}

/* Of i32 or i64. A double is exact below 2^53, and beyond that nothing is checked. */
static bounds whole(ac_binary_function function, ac_type type, bounds a, bounds b)
{
    const bool is_certain = a.low == a.high && b.low == b.high;
    if (function == AC_BINARY_DIV && holds(b, 0))
        return b.low == b.high ? (bounds){0, 0} : unknown;
    if (function == AC_BINARY_MUL && type == AC_TYPE_I32 && is_certain)
        return around((int32_t)(uint32_t)((int64_t)a.low * (int64_t)b.low), 0);
    const bounds y = at_corners(function, a, b);
    const bounds all = hull(y, hull(a, b));
    if (fmax(-all.low, all.high) >= 0x1p53)
        return unknown;
    return conversion_bounds(AC_TYPE_I64, &(ac_convert_desc){.type = type, .wrap = true},
                             (affine){.scale = 1}, (bounds){trunc(y.low), trunc(y.high)});
}

static bounds dequantized(ac_quantization quantization, bounds x)
{
    const double scale = quantization.scale != 0 ? quantization.scale : 1;
    return (bounds){(x.low - quantization.zero_point) * scale,
                    (x.high - quantization.zero_point) * scale};
}

static bounds binary(const step *s, ac_type type, bounds a, bounds b)
{
    const ac_binary_desc *desc = &s->desc.binary;
    if (is_unknown(a) || is_unknown(b))
        return unknown;
    if (is_comparison(desc->function))
        return compared(desc->function, a, b);
    if (type == AC_TYPE_I32 || type == AC_TYPE_I64)
        return whole(desc->function, type, a, b);
    a = dequantized(s->operands[0], a);
    b = dequantized(s->operands[1], b);
    if (desc->function == AC_BINARY_DIV && holds(b, 0))
        return unknown;
    return stored(type, desc->quantization, at_corners(desc->function, a, b));
}

static bounds selected(bounds condition, bounds a, bounds b)
{
    return condition.low > 0 ? a : condition.high == 0 ? b : hull(a, b);
}

void compute_elements(const chain *c, size_t index, bounds *const *tensors, bounds *output)
{
    enum { MOST_OPERANDS = 3 };
    const step *s = &c->steps->at[index];
    const ac_shape *shape = &chain_info(c, (tensor_ref){REF_STEP, index})->shape;
    const ac_type type = chain_info(c, s->sources[0])->type;

    bounds number = unknown;
    if (has_number_operand(s)) {
        const ac_scalar_desc *n = &c->numbers[index];
        number = around(element_at(n->type, ac_element_member(&n->value, n->type), 0), 0);
        if (s->desc.type == AC_LAYER_SELECT)
            number = rounded_to(type, number);
    }
    bounds x[MOST_OPERANDS] = {number, number, number};
    walk from[MOST_OPERANDS];
    for (size_t k = 0; k < s->source_count; k++)
        from[k] = broadcast_walk(&chain_info(c, s->sources[k])->shape, shape);

    for (size_t i = 0, count = count_of(shape); i < count; i++) {
        for (size_t k = 0; k < s->source_count; advance(&from[k++]))
            x[k] = tensors[chain_number(c, s->sources[k])][from[k].offset];
        output[i] = s->desc.type == AC_LAYER_UNARY    ? unary(&s->desc.unary, type, x[0])
                    : s->desc.type == AC_LAYER_BINARY ? binary(s, type, x[0], x[1])
                                                      : selected(x[1], x[0], x[2]);
    }
}
