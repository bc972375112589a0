#include "support/oracle_arithmetic.h"

#include "support/oracle_placement.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static double higher(double a, double b)
{
    return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b;
}

static double lower(double a, double b)
{
    return -higher(-a, -b);
}

static double clip(double x, double lowest, double highest)
{
    return lower(higher(x, lowest), highest);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

/* The product's limit where x is -inf. */
static double gated(double x, double gate)
{
    return gate == 0 ? 0 : x * gate;
}

double oracle_unary(const ac_unary_desc *desc, double x)
{
    const double root_of_8_over_pi = 1.5957691216057308;
    const bool has_line = desc->alpha != 0 || desc->beta != 0;
    switch (desc->function) {
    case AC_UNARY_NEG: return -x;
    case AC_UNARY_ABS: return fabs(x);
    case AC_UNARY_SQUARE: return x * x;
    case AC_UNARY_SQRT: return sqrt(x);
    case AC_UNARY_RECIPROCAL: return 1 / x;
    case AC_UNARY_RELU: return higher(x, 0);
    case AC_UNARY_LEAKY_RELU: return x < 0 ? x * desc->alpha : x;
    case AC_UNARY_CLIP: return clip(x, desc->min, desc->max);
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
    case AC_UNARY_GELU: return gated(x, erfc(-x / sqrt(2)) / 2);
    case AC_UNARY_GELU_TANH:
        return gated(x, sigmoid(root_of_8_over_pi * (x + 0.044715 * x * x * x)));
    case AC_UNARY_HARDSWISH: return gated(x, clip(x / 6 + 0.5, 0, 1));
    default: return clip(has_line ? x * desc->alpha + desc->beta : x / 6 + 0.5, 0, 1);
    }
}

double oracle_binary(ac_binary_function function, double a, double b)
{
    switch (function) {
    case AC_BINARY_ADD: return a + b;
    case AC_BINARY_SUB: return a - b;
    case AC_BINARY_MUL: return a * b;
    case AC_BINARY_DIV: return a / b;
    case AC_BINARY_MAXIMUM: return higher(a, b);
    case AC_BINARY_MINIMUM: return lower(a, b);
    case AC_BINARY_EQUAL: return a == b;
    case AC_BINARY_NOT_EQUAL: return a != b;
    case AC_BINARY_LESS: return a < b;
    case AC_BINARY_LESS_EQUAL: return a <= b;
    case AC_BINARY_GREATER: return a > b;
    default: return a >= b;
    }
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The unit of oracle_unary_error(), for a finite result. */
static double unit_of(const ac_unary_desc *desc, double x, double exact)
{
    const double size = fabs(exact) > FLT_MIN ? fabs(exact) : FLT_MIN;
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits &= (uint64_t)0x7ff << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    const double absolute = desc->function >= AC_UNARY_SILU ? 1e-7 * lower(fabs(x), 10) : 0;
    return higher(power * FLT_EPSILON, absolute);
}

static bool is_in_range(ac_unary_function function, double y)
{
    if (function == AC_UNARY_SIGMOID || function == AC_UNARY_HARDSIGMOID)
        return y >= 0 && y <= 1;
    return function == AC_UNARY_TANH || function == AC_UNARY_ERF ? fabs(y) <= 1 : !isnan(y);
}

double oracle_unary_error(const ac_unary_desc *desc, float x, float y)
{
    const double exact = oracle_unary(desc, x);
    const float rounded = (float)exact;
    if (desc->function < AC_UNARY_EXP || !isfinite(rounded))
        return is_same(rounded, y) ? 0 : INFINITY;
    if (!is_in_range(desc->function, y) || (isinf(x) && y != rounded))
        return INFINITY;
    return y == 0 && fabs(exact) < FLT_MIN ? 0 : fabs(y - exact) / unit_of(desc, x, exact);
}

/* A tensor as it is broadcast to a shape. */
static test_tensor broadcast_to(const test_tensor *tensor, const ac_shape *shape)
{
    test_tensor view = {.info = tensor->info, .data = tensor->data};
    view.info.shape = *shape;
    for (int a = shape->rank - 1, own = tensor->info.shape.rank - 1; a >= 0; a--, own--)
        view.info.strides[a] =
            own >= 0 && tensor->info.shape.extents[own] != 1 ? tensor->info.strides[own] : 0;
    return view;
}

static double rounded_to(ac_type type, double value)
{
    uint64_t element;
    element_store(type, &element, value);
    return element_load(type, &element);
}

/* Whether an element is what some real value from `low` to `high` gives, rounded to f32 and then to
 * its float type, or within 0.52 of a step. NaN gives the zero point. */
static bool lies_between(const ac_tensor_info *info, const void *element, double low, double high)
{
    const double y = element_load(info->type, element);
    if (element_is_float(info->type)) {
        const bool is_exact = is_same(low, high);
        low = rounded_to(info->type, (float)low);
        high = rounded_to(info->type, (float)high);
        return is_exact ? is_same(low, y) : y >= low && y <= high;
    }
    const double scale = info->quantization.scale != 0 ? info->quantization.scale : 1;
    const double zero = info->quantization.zero_point;
    const double lowest = element_lowest(info->type);
    const double highest = element_highest(info->type);
    return isnan(low) ? y == zero
                      : y >= clip(low / scale + zero, lowest, highest) - 0.52 &&
                            y <= clip(high / scale + zero, lowest, highest) + 0.52;
}

static bool accepts_unary(const ac_unary_desc *desc, float x, const ac_tensor_info *info,
                          const void *element)
{
    if (info->type == AC_TYPE_F32)
        return oracle_unary_error(desc, x, (float)element_load(AC_TYPE_F32, element)) <= 4;
    const double exact = oracle_unary(desc, x);
    const double rounded = (float)exact;
    if (desc->function < AC_UNARY_EXP || !isfinite(rounded))
        return lies_between(info, element, rounded, rounded);
    const double bound = fabs(exact) < FLT_MIN ? 2 * FLT_MIN : 0;
    const double slack = higher(bound, 4 * unit_of(desc, x, exact));
    return lies_between(info, element, exact - slack, exact + slack);
}

bool oracle_accepts_unary(const test_tensor *input, const ac_unary_desc *desc,
                          const test_tensor *output)
{
    tensor_cursor in = cursor_start(input);
    FOR_EACH_ELEMENT (out, output) {
        const float x = (float)oracle_decode(&input->info, in.element);
        if (!accepts_unary(desc, x, &output->info, out.element)) {
            fprintf(stderr, "unary function %d of %.9g is %.9g, but gave %.9g\n", desc->function, x,
                    oracle_unary(desc, x), oracle_decode(&output->info, out.element));
            print_info("output", &output->info);
            return false;
        }
        cursor_advance(&in);
    }
    return true;
}

static int64_t load_integer(ac_type type, const void *element)
{
    int64_t value;
    if (type != AC_TYPE_I64)
        return (int64_t)element_load(type, element);
    memcpy(&value, element, sizeof value);
    return value;
}

static uint64_t integer_result(ac_binary_function function, int64_t a, int64_t b)
{
    switch (function) {
    case AC_BINARY_ADD: return (uint64_t)a + (uint64_t)b;
    case AC_BINARY_SUB: return (uint64_t)a - (uint64_t)b;
    case AC_BINARY_MUL: return (uint64_t)a * (uint64_t)b;
    case AC_BINARY_DIV: return b == 0 ? 0 : b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
    case AC_BINARY_MAXIMUM: return (uint64_t)(a > b ? a : b);
    case AC_BINARY_MINIMUM: return (uint64_t)(a < b ? a : b);
    default: return (uint64_t)oracle_binary(function, (a > b), (a < b));
    }
}

static bool accepts_binary(ac_binary_function function, const tensor_cursor *a,
                           const tensor_cursor *b, const tensor_cursor *out)
{
    const ac_type type = a->info->type;
    if (type == AC_TYPE_I32 || type == AC_TYPE_I64) {
        const uint64_t wanted = integer_result(function, load_integer(type, a->element),
                                               load_integer(type, b->element));
        const uint64_t wrong = wanted ^ (uint64_t)load_integer(out->info->type, out->element);
        return (type == AC_TYPE_I32 ? (uint32_t)wrong : wrong) == 0;
    }
    const double exact = oracle_binary(function, oracle_decode(a->info, a->element),
                                       oracle_decode(b->info, b->element));
    return out->info->type == AC_TYPE_BOOL ? *out->element == exact
                                           : lies_between(out->info, out->element, exact, exact);
}

bool oracle_accepts_binary(const test_tensor *a, const test_tensor *b, ac_binary_function function,
                           const test_tensor *output)
{
    const test_tensor views[] = {broadcast_to(a, &output->info.shape),
                                 broadcast_to(b, &output->info.shape)};
    tensor_cursor in[] = {cursor_start(&views[0]), cursor_start(&views[1])};
    FOR_EACH_ELEMENT (out, output) {
        if (!accepts_binary(function, &in[0], &in[1], &out)) {
            fprintf(stderr, "binary function %d of %.9g and %.9g gave %.9g\n", function,
                    oracle_decode(&a->info, in[0].element), oracle_decode(&b->info, in[1].element),
                    oracle_decode(&output->info, out.element));
            print_info("a", &a->info);
            print_info("b", &b->info);
            print_info("output", &output->info);
            return false;
        }
        cursor_advance(&in[0]);
        cursor_advance(&in[1]);
    }
    return true;
}

bool oracle_accepts_select(const test_tensor *condition, const test_tensor *a, const test_tensor *b,
                           const test_tensor *output)
{
    const ac_tensor_info *info = &output->info;
    const test_tensor views[] = {broadcast_to(condition, &info->shape),
                                 broadcast_to(a, &info->shape), broadcast_to(b, &info->shape)};
    tensor_cursor in[] = {cursor_start(&views[0]), cursor_start(&views[1]),
                          cursor_start(&views[2])};
    FOR_EACH_ELEMENT (out, output) {
        const tensor_cursor *taken = &in[*in[0].element ? 1 : 2];
        const double real = oracle_decode(taken->info, taken->element);
        if (taken->info->type == info->type
                ? memcmp(taken->element, out.element, element_size(info->type)) != 0
                : !lies_between(info, out.element, real, real)) {
            fprintf(stderr, "a select of %.9g gave %.9g\n", real, oracle_decode(info, out.element));
            print_info("output", info);
            return false;
        }
        for (int k = 0; k < 3; k++)
            cursor_advance(&in[k]);
    }
    return true;
}

ac_unary_desc random_unary(test_random *random, ac_unary_function function)
{
    ac_unary_desc desc = {.function = function};
    if (function == AC_UNARY_LEAKY_RELU)
        desc.alpha = (float)(2 * random_real(random));
    if (function == AC_UNARY_HARDSIGMOID && random_one_in(random, 2)) {
        desc.alpha = (float)(1.5 + random_real(random));
        desc.beta = (float)random_real(random);
    }
    if (function == AC_UNARY_CLIP) {
        desc.min = random_one_in(random, 4) ? -INFINITY : (float)(random_real(random) - 0.8);
        desc.max = random_one_in(random, 4) ? INFINITY : (float)(random_real(random) + 0.8);
    }
    return desc;
}
