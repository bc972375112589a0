/* Each result is worked out alone, from a view of its terms. A mean is one reduction among them. */
#include "support/oracle.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* One result to find: what is taken, of which terms, and how it is stored. */
typedef struct question {
    const ac_reduce_desc *desc;
    test_tensor terms;
    int64_t count; /* Of the terms. */
    ac_type type;
    ac_quantization quantization;
} question;

/* The best answer, and the least and the greatest that the promise allows. */
typedef struct answer {
    double best, low, high;
    bool sign_counts; /* Also that of a zero. */
    bool has_bits;    /* An integer that f64 might not hold is given by `bits` instead. */
    uint64_t bits;
} answer;

static answer exactly(double value)
{
    return (answer){.best = value, .low = value, .high = value};
}

static answer within(double error, double value)
{
    return (answer){.best = value, .low = value - error, .high = value + error};
}

static bool is_one_of(const ac_reduce_desc *desc, ac_reduction a, ac_reduction b)
{
    return desc->reduction == a || desc->reduction == b;
}

static bool finds_index(const ac_reduce_desc *desc)
{
    return is_one_of(desc, AC_REDUCE_ARGMIN, AC_REDUCE_ARGMAX);
}

static bool sums_squares(const ac_reduce_desc *desc)
{
    return is_one_of(desc, AC_REDUCE_SUM_OF_SQUARES, AC_REDUCE_MEAN_OF_SQUARES);
}

/* What the total is divided by. */
static int64_t divisor_of(const question *asked)
{
    if (is_one_of(asked->desc, AC_REDUCE_SUM, AC_REDUCE_SUM_OF_SQUARES))
        return 1;
    return asked->count - asked->desc->unbiased;
}

static double scale_of(ac_quantization quantization)
{
    return quantization.scale == 0 ? 1 : quantization.scale;
}

/* The input's scale to a power, in units of the output's. */
static double scale_ratio(const question *asked, bool squared)
{
    const double scale = scale_of(asked->terms.info.quantization);
    return (squared ? scale * scale : scale) / scale_of(asked->quantization);
}

static double round_to(const question *asked, double value)
{
    if (!element_is_float(asked->type))
        return fmin(
            fmax(round(value) + asked->quantization.zero_point, element_lowest(asked->type)),
            element_highest(asked->type));
    union {
        uint16_t half;
        float single;
        double wide;
    } element;
    element_store(asked->type, &element, value);
    return element_load(asked->type, &element);
}

/* Turns an answer in units of the output's scale into one of the output's elements. */
static answer encoded(const question *asked, answer real)
{
    real.best = round_to(asked, real.best);
    real.low = round_to(asked, real.low);
    real.high = round_to(asked, real.high);
    return real;
}

/* Sums of floats. */

typedef struct float_total {
    double sum;       /* Of the finite terms, */
    double lost;      /* what rounding took from it, */
    double magnitude; /* and the sum of their sizes. */
    double infinite;  /* The plain sum of the other terms. */
} float_total;

/* The power of two that brings the largest finite term near 1. In that unit no sum overflows, and
 * no square that matters underflows. */
static int exponent_of(const test_tensor *terms)
{
    if (terms->info.type != AC_TYPE_F64) /* The others are far from the limits of f64. */
        return 0;
    double peak = 0;
    FOR_EACH_ELEMENT (cursor, terms) {
        const double size = fabs(element_load(terms->info.type, cursor.element));
        peak = isfinite(size) && size > peak ? size : peak;
    }
    return peak > 0 ? ilogb(peak) : 0;
}

/* Adds up each term's distance from `centre`, or its square, in units of 2^`exponent`. Knuth's
 * two-sum carries some 100 bits, and unlike long double it is quick under an emulator. */
static float_total add_floats(const test_tensor *terms, int exponent, double centre, bool squares)
{
    float_total total = {0};
    FOR_EACH_ELEMENT (cursor, terms) {
        const double value = element_load(terms->info.type, cursor.element);
        const double distance = (exponent ? ldexp(value, -exponent) : value) - centre;
        const double term = squares ? distance * distance : distance;
        if (!isfinite(distance)) {
            total.infinite += term;
            continue;
        }
        const double sum = total.sum + term;
        const double taken = sum - total.sum;
        total.lost += (total.sum - (sum - taken)) + (term - taken);
        total.sum = sum;
        total.magnitude += fabs(term);
    }
    return total;
}

/* The limits of the type in which floats are summed. */
typedef struct accumulator {
    double error, tiniest, highest;
} accumulator;

static accumulator accumulator_of(const question *asked)
{
    return asked->terms.info.type == AC_TYPE_F64 ? (accumulator){1e-13, DBL_TRUE_MIN, DBL_MAX}
                                                 : (accumulator){1e-5, FLT_TRUE_MIN, FLT_MAX};
}

/* Multiplies an answer by 2^`exponent`, and allows it `slack` more on each side. */
static answer unscaled(answer scaled, int exponent, double slack)
{
    return (answer){.best = ldexp(scaled.best, exponent),
                    .low = ldexp(scaled.low, exponent) - slack,
                    .high = ldexp(scaled.high, exponent) + slack};
}

static answer sum_floats(const question *asked)
{
    const bool squares = sums_squares(asked->desc);
    const int exponent = exponent_of(&asked->terms);
    const float_total total = add_floats(&asked->terms, exponent, 0, squares);
    if (total.infinite != 0 || total.magnitude == 0)
        return exactly(total.infinite);
    const accumulator limits = accumulator_of(asked);
    const double divisor = (double)divisor_of(asked);
    const answer sum = unscaled(
        within(limits.error * (total.magnitude / divisor), (total.sum + total.lost) / divisor),
        (1 + squares) * exponent, (1 + squares) * limits.tiniest);
    const bool narrows =
        element_size(asked->type) < (asked->terms.info.type == AC_TYPE_F64 ? 8 : 4);
    const bool may_overflow = fmax(-sum.low, sum.high) > limits.highest;
    return narrows || may_overflow ? encoded(asked, sum) : sum;
}

static answer find_variance(const question *asked)
{
    const int exponent = exponent_of(&asked->terms);
    const float_total total = add_floats(&asked->terms, exponent, 0, false);
    if (total.infinite != 0)
        return exactly(NAN);
    const double count = (double)asked->count;
    const double mean = (total.sum + total.lost) / count;
    const float_total missed = add_floats(&asked->terms, exponent, mean, false);
    const float_total squares = add_floats(&asked->terms, exponent, mean, true);
    const double miss = missed.sum + missed.lost; /* By the rounding of the mean. */
    const double exact = (squares.sum + squares.lost - miss * (miss / count)) /
                         (double)divisor_of(asked) * scale_ratio(asked, true);
    const double slack = element_is_float(asked->type) ? 4 * accumulator_of(asked).tiniest : 0;
    answer variance = unscaled(within(1e-4 * exact, exact), 2 * exponent, slack);
    variance.low = fmax(variance.low, 0);
    return encoded(asked, variance);
}

/* Sums of integers. */

/* high x 2^32 + low, since 32-bit targets have no integer of 128 bits. */
typedef struct wide_integer {
    int64_t high, low;
} wide_integer;

static const int64_t two_to_32 = INT64_C(1) << 32;

/* Brings `low` into 0 to 2^32 - 1. */
static wide_integer carried(wide_integer value)
{
    const int64_t low = value.low & (two_to_32 - 1);
    return (wide_integer){value.high + (value.low - low) / two_to_32, low};
}

static wide_integer load_integer(ac_type type, const void *element)
{
    if (type == AC_TYPE_U64) {
        const uint64_t value = *(const uint64_t *)element;
        return (wide_integer){(int64_t)(value >> 32), (uint32_t)value};
    }
    return carried((wide_integer){.low = type == AC_TYPE_I64
                                             ? *(const int64_t *)element
                                             : (int64_t)element_load(type, element)});
}

/* The integer of `type` that is nearest to plus or minus `size`. */
static answer saturated(ac_type type, bool negative, wide_integer size)
{
    const bool is_signed = element_lowest(type) < 0;
    const uint64_t highest = UINT64_MAX >> (64 - 8 * element_size(type) + is_signed);
    const uint64_t most = !negative ? highest : is_signed ? highest + 1 : 0;
    uint64_t bits = (uint64_t)size.high << 32 | (uint64_t)size.low;
    if (size.high >= two_to_32 || bits > most)
        bits = most;
    return (answer){.has_bits = true, .bits = negative ? 0 - bits : bits};
}

static answer sum_integers(const question *asked)
{
    const ac_tensor_info *input = &asked->terms.info;
    const bool squares = sums_squares(asked->desc);
    wide_integer sum = {0};
    FOR_EACH_ELEMENT (cursor, &asked->terms) {
        const wide_integer term = load_integer(input->type, cursor.element);
        if (element_is_quantizable(input->type)) {
            const int64_t centred =
                term.high * two_to_32 + term.low - input->quantization.zero_point;
            sum.low += squares ? centred * centred : centred;
        } else {
            sum = (wide_integer){sum.high + term.high, sum.low + term.low};
        }
    }
    sum = carried(sum);
    const int64_t divisor = divisor_of(asked);
    if (element_is_quantizable(input->type) || asked->type == AC_TYPE_F32) {
        /* A quantized sum stays far below 2^53, so a quotient is a tie in f64 only if it is one. */
        const double ratio = scale_ratio(asked, squares);
        const double real = ((double)sum.high * 0x1p32 + (double)sum.low) / (double)divisor * ratio;
        if (asked->type == AC_TYPE_F32) /* With its rounding, that is one last place. */
            return encoded(asked, within(0x1p-24 * fabs(real), real));
        return encoded(asked, within(ratio == 1 ? 0 : 0x1p-10 + 0x1p-50 * fabs(real), real));
    }
    const bool negative = sum.high < 0;
    const wide_integer size = negative ? carried((wide_integer){-sum.high, -sum.low}) : sum;
    const int64_t rest = size.high % divisor * two_to_32 + size.low;
    return saturated(asked->type, negative, (wide_integer){size.high / divisor, rest / divisor});
}

/* Extremes, and where they are. */

/* Positive if `a` is above `b`, negative if it is below. Neither is a NaN. */
static int compare(ac_type type, const void *a, const void *b, bool zeros_differ)
{
    const double x = element_load(type, a);
    const double y = element_load(type, b);
    if (x != y)
        return x > y ? 1 : -1;
    if (element_is_float(type))
        return zeros_differ ? !signbit(x) - !signbit(y) : 0;
    const wide_integer i = load_integer(type, a);
    const wide_integer j = load_integer(type, b);
    if (i.high != j.high)
        return i.high > j.high ? 1 : -1;
    return (i.low > j.low) - (i.low < j.low);
}

/* The index of the term that wins; there must be one. */
static ptrdiff_t find_winner(const question *asked)
{
    const ac_type type = asked->terms.info.type;
    const int direction = is_one_of(asked->desc, AC_REDUCE_MAX, AC_REDUCE_ARGMAX) ? 1 : -1;
    const void *best = asked->terms.data;
    ptrdiff_t winner = 0;
    ptrdiff_t index = 0;
    FOR_EACH_ELEMENT (cursor, &asked->terms) {
        const bool is_nan = isnan(element_load(type, cursor.element));
        const bool best_is_nan = isnan(element_load(type, best));
        const int lead = is_nan || best_is_nan ? is_nan - best_is_nan
                                               : direction * compare(type, cursor.element, best,
                                                                     !finds_index(asked->desc));
        if (lead > 0 || (lead == 0 && asked->desc->last_index)) {
            best = cursor.element;
            winner = index;
        }
        index++;
    }
    return winner;
}

static answer find_extreme(const question *asked)
{
    const ac_tensor_info *input = &asked->terms.info;
    const bool lowest = asked->desc->reduction == AC_REDUCE_MAX; /* If there are no terms. */
    const void *winner = asked->count ? tensor_element(&asked->terms, find_winner(asked)) : NULL;
    if (element_is_float(input->type)) {
        const double limit = lowest ? -INFINITY : INFINITY;
        answer extreme = exactly(winner ? element_load(input->type, winner) : limit);
        extreme.sign_counts = true;
        return encoded(asked, extreme);
    }
    if (!element_is_quantizable(input->type) && asked->type == input->type) {
        answer extreme = saturated(input->type, lowest, (wide_integer){.high = two_to_32});
        if (winner)
            memcpy(&extreme.bits, winner, element_size(input->type));
        return extreme;
    }
    const double limit = lowest ? element_lowest(input->type) : element_highest(input->type);
    const double stored = winner ? element_load(input->type, winner) : limit;
    const double zero_point = input->quantization.zero_point;
    const double ratio = scale_ratio(asked, false);
    const double error = /* As in convert.h. Otherwise it is f64's own, on 64-bit integers. */
        ratio == 1 ? 0x1p-50 * fabs(stored) : 0x1p-21 * (fabs(stored) + fabs(zero_point)) * ratio;
    return encoded(asked, within(error, (stored - zero_point) * ratio));
}

static answer answer_to(const question *asked)
{
    if (finds_index(asked->desc))
        return exactly((double)find_winner(asked));
    if (is_one_of(asked->desc, AC_REDUCE_MIN, AC_REDUCE_MAX))
        return find_extreme(asked);
    if (divisor_of(asked) <= 0)
        return exactly(element_is_float(asked->type) ? (double)NAN
                                                     : asked->quantization.zero_point);
    if (asked->desc->reduction == AC_REDUCE_VARIANCE)
        return find_variance(asked);
    return element_is_float(asked->terms.info.type) ? sum_floats(asked) : sum_integers(asked);
}

/* Whole tensors. */

bool oracle_has_reduction(ac_reduction reduction, ac_type from, ac_type to)
{
    const ac_reduce_desc desc = {.reduction = reduction};
    const bool is_variance = reduction == AC_REDUCE_VARIANCE;
    const bool is_wide = to == AC_TYPE_I32 || to == AC_TYPE_I64;
    if (from == AC_TYPE_BOOL || (unsigned)reduction > AC_REDUCE_ARGMAX ||
        ((sums_squares(&desc) || is_variance) && !element_is_float(from) && element_size(from) > 1))
        return false;
    if (finds_index(&desc))
        return to != AC_TYPE_BOOL && !element_is_float(to);
    return to == from || to == AC_TYPE_F32 ||
           (is_wide && !element_is_float(from) && !is_variance &&
            !is_one_of(&desc, AC_REDUCE_MIN, AC_REDUCE_MAX));
}

/* The input, with its axes parted into those of the results and those of each result's terms. */
typedef struct questions {
    ac_shape shape;     /* Of the output. */
    test_tensor firsts; /* Each result's first term. */
    question each;
} questions;

static void append_axis(ac_tensor_info *info, ptrdiff_t extent, ptrdiff_t stride)
{
    info->strides[info->shape.rank] = stride;
    info->shape.extents[info->shape.rank++] = extent;
}

/* False if the call is an error. */
static bool ask(const test_tensor *input, const ac_reduce_desc *desc, ac_type type,
                ac_quantization quantization, questions *all)
{
    const ac_tensor_info *info = &input->info;
    int reduced[AC_MAX_RANK] = {0};
    if (!oracle_has_reduction(desc->reduction, info->type, type) ||
        (desc->type != AC_TYPE_UNKNOWN && desc->type != type) ||
        (desc->unbiased && desc->reduction != AC_REDUCE_VARIANCE) ||
        (finds_index(desc) ? desc->axes.count != 1 : desc->last_index) ||
        !oracle_count_axes(&desc->axes, info->shape.rank, reduced))
        return false;

    test_tensor terms = *input;
    terms.info.shape.rank = 0;
    *all = (questions){.firsts = terms};
    const bool is_empty = shape_count(&info->shape) == 0; /* Its strides may lead anywhere. */
    for (int axis = 0; axis < info->shape.rank; axis++) {
        const ptrdiff_t extent = info->shape.extents[axis];
        reduced[axis] += desc->axes.count == 0 && !desc->empty_means_none;
        append_axis(reduced[axis] ? &terms.info : &all->firsts.info, extent,
                    is_empty ? 0 : info->strides[axis]);
        if (!reduced[axis] || desc->keep_dims)
            all->shape.extents[all->shape.rank++] = reduced[axis] ? 1 : extent;
    }
    all->each = (question){desc, terms, shape_count(&terms.info.shape), type, quantization};
    return !finds_index(desc) ||
           (all->each.count > 0 && (double)(all->each.count - 1) <= element_highest(type));
}

static answer answer_next(questions *all, tensor_cursor *first)
{
    all->each.terms.data = first->element;
    cursor_advance(first);
    return answer_to(&all->each);
}

test_tensor oracle_reduce(const test_tensor *input, const ac_reduce_desc *desc,
                          ac_quantization output)
{
    const ac_type usual = finds_index(desc) ? AC_TYPE_I64 : input->info.type;
    const ac_type type = desc->type == AC_TYPE_UNKNOWN ? usual : desc->type;
    if (type != input->info.type || finds_index(desc))
        output = (ac_quantization){0};
    questions all;
    if (!ask(input, desc, type, output, &all))
        return (test_tensor){.data = NULL};
    test_tensor result = tensor_dense(type, all.shape);
    result.info.quantization = output;
    tensor_cursor first = cursor_start(&all.firsts);
    FOR_EACH_ELEMENT (cursor, &result) {
        const answer right = answer_next(&all, &first);
        if (right.has_bits)
            memcpy(cursor.element, &right.bits, element_size(type));
        else if (type == AC_TYPE_I64 && right.best >= 0x1p63)
            *(int64_t *)cursor.element = INT64_MAX;
        else
            element_store(type, cursor.element, right.best);
    }
    return result;
}

static bool allows(const answer *right, ac_type type, const void *element)
{
    if (right->has_bits)
        return memcmp(element, &right->bits, element_size(type)) == 0;
    const double value = element_load(type, element);
    if (isnan(right->best))
        return isnan(value);
    return value >= right->low && value <= right->high &&
           (!right->sign_counts || !signbit(value) == !signbit(right->best));
}

static bool values_acceptable(questions *all, const test_tensor *output)
{
    const ac_type type = output->info.type;
    tensor_cursor first = cursor_start(&all->firsts);
    ptrdiff_t index = 0;
    FOR_EACH_ELEMENT (cursor, output) {
        answer right = answer_next(all, &first);
        if (!allows(&right, type, cursor.element)) {
            (void)fprintf(stderr, "result %td is %.17g, outside %.17g to %.17g, or not bits %llx\n",
                          index, element_load(type, cursor.element), right.low, right.high,
                          (unsigned long long)right.bits);
            return false;
        }
        index++;
    }
    return true;
}

bool oracle_accepts_reduce(const test_tensor *input, const ac_reduce_desc *desc,
                           const test_tensor *output)
{
    questions all;
    if (ask(input, desc, output->info.type, output->info.quantization, &all) &&
        shapes_match(&output->info.shape, &all.shape) && values_acceptable(&all, output))
        return true;
    print_info("input", &input->info);
    (void)fprintf(stderr, "reduction %d ", (int)desc->reduction);
    print_info("is not", &output->info);
    return false;
}

static bool has_mean(ac_type type)
{
    return element_is_float(type) || element_is_quantizable(type) || type == AC_TYPE_I32;
}

ac_reduce_desc reduction_like(const ac_mean_desc *desc, ac_reduction reduction)
{
    return (ac_reduce_desc){.reduction = reduction,
                            .axes = desc->axes,
                            .keep_dims = desc->keep_dims,
                            .empty_means_none = desc->empty_means_none};
}

test_tensor oracle_mean(const test_tensor *input, const ac_mean_desc *desc, ac_quantization output)
{
    const ac_reduce_desc mean = reduction_like(desc, AC_REDUCE_MEAN);
    return has_mean(input->info.type) ? oracle_reduce(input, &mean, output)
                                      : (test_tensor){.data = NULL};
}

bool oracle_accepts_mean(const test_tensor *input, const ac_mean_desc *desc,
                         const test_tensor *output)
{
    const ac_reduce_desc mean = reduction_like(desc, AC_REDUCE_MEAN);
    return has_mean(input->info.type) && output->info.type == input->info.type &&
           oracle_accepts_reduce(input, &mean, output);
}
