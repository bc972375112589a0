#include "harness/reduction.h"

#include "harness/walk.h"

#include <math.h>
#include <stdlib.h>

/* The elements that one output takes. */
typedef struct line {
    bounds *at;
    size_t count;
} line;

static bounds negated(bounds x)
{
    return (bounds){-x.high, -x.low};
}

static bounds squared(bounds x)
{
    const double least = fmax(fmax(x.low, -x.high), 0);
    const double most = fmax(-x.low, x.high);
    return (bounds){least * least, most * most};
}

static bounds highest(line x)
{
    bounds result = x.at[0];
    for (size_t i = 1; i < x.count; i++)
        result = (bounds){fmax(result.low, x.at[i].low), fmax(result.high, x.at[i].high)};
    return result;
}

/* The indices from the first to the last element that may win. One whose value is certain wins
 * every tie with those that come after it, so the search ends there. */
static bounds index_of_highest(line x, bool takes_last)
{
    const bounds top = highest(x);
    bounds result = {INFINITY, -INFINITY};
    for (size_t k = 0; k < x.count; k++) {
        const size_t i = takes_last ? x.count - 1 - k : k;
        if (x.at[i].high >= top.low)
            result = (bounds){fmin(result.low, (double)i), fmax(result.high, (double)i)};
        if (x.at[i].low == top.high)
            break;
    }
    return result;
}

/* The sum over `divisor`, give or take `tolerance` of the same of the terms' magnitudes. */
static bounds sum(line x, double divisor, double tolerance)
{
    bounds total = {0, 0};
    double magnitude = 0;
    for (size_t i = 0; i < x.count; i++) {
        total = (bounds){total.low + x.at[i].low, total.high + x.at[i].high};
        magnitude += fmax(-x.at[i].low, x.at[i].high);
    }
    const double error = magnitude * tolerance;
    return (bounds){(total.low - error) / divisor, (total.high + error) / divisor};
}

/* A deviation is a norm, so it moves by no more than the same norm of the elements' doubts. */
static bounds variance(line x, double divisor)
{
    const bounds mean = sum(x, (double)x.count, 0);
    double squares = 0;
    double doubts = 0;
    for (size_t i = 0; i < x.count; i++) {
        squares += pow((x.at[i].low - mean.low + x.at[i].high - mean.high) / 2, 2);
        doubts += pow((x.at[i].high - x.at[i].low) / 2, 2);
    }
    const bounds total =
        squared((bounds){sqrt(squares) - sqrt(doubts), sqrt(squares) + sqrt(doubts)});
    return (bounds){total.low / divisor * (1 - 1e-4), total.high / divisor * (1 + 1e-4)};
}

static double tolerance_of_sums(ac_type from, ac_type to)
{
    if (ac_type_size(from) == 8)
        return 1e-13; /* For integers, it is this file's doubles that round. */
    return from >= AC_TYPE_F16 ? 1e-5 : to == AC_TYPE_F32 ? 0x1p-23 : 0;
}

/* Before it is rounded to the output's type. It overwrites the elements. */
static bounds result_of(const ac_reduce_desc *desc, ac_type from, line x)
{
    const ac_reduction r = desc->reduction;
    for (size_t i = 0; i < x.count; i++) {
        if (r == AC_REDUCE_MIN || r == AC_REDUCE_ARGMIN)
            x.at[i] = negated(x.at[i]);
        if (r == AC_REDUCE_SUM_OF_SQUARES || r == AC_REDUCE_MEAN_OF_SQUARES)
            x.at[i] = squared(x.at[i]);
    }
    const double tolerance = tolerance_of_sums(from, desc->type);
    switch (r) {
    case AC_REDUCE_SUM:
    case AC_REDUCE_SUM_OF_SQUARES: return sum(x, 1, tolerance);
    case AC_REDUCE_MEAN:
    case AC_REDUCE_MEAN_OF_SQUARES: return sum(x, (double)x.count, tolerance);
    case AC_REDUCE_VARIANCE: return variance(x, (double)(x.count - desc->unbiased));
    case AC_REDUCE_MIN: return negated(highest(x));
    case AC_REDUCE_MAX: return highest(x);
    default: return index_of_highest(x, desc->last_index);
    }
}

static double requantized(const workload *work, double value)
{
    const ac_quantization from = work->input_info.quantization;
    const ac_quantization to = work->after_mean;
    return (value - from.zero_point) * from.scale / to.scale + to.zero_point;
}

/* The types that can be quantized round to nearest, and may take a near tie either way. */
static bounds stored(ac_type from, ac_type to, bounds y)
{
    const bool rounds = from == AC_TYPE_I8 || from == AC_TYPE_U8 || from == AC_TYPE_I16;
    const double doubt = rounds && to < AC_TYPE_F16 ? 0x1p-10 : 0;
    const ac_convert_desc cast = {.type = to, .toward_zero = !rounds};
    return conversion_bounds(AC_TYPE_F64, &cast, (affine){.scale = 1},
                             (bounds){y.low - doubt, y.high + doubt});
}

bool reduce_elements(const workload *work, size_t index, const bounds *input, bounds *output)
{
    const chain *c = &work->chain;
    const stage *s = &work->stages[index];
    const ac_tensor_info *from = chain_info(c, c->steps->at[index].sources[0]);
    const ac_reduce_desc desc =
        s->kind == AC_LAYER_MEAN ? (ac_reduce_desc){.reduction = AC_REDUCE_MEAN, .type = from->type}
                                 : c->descs[index].reduce;
    walk across = dense_walk(&s->input_shape);
    walk along = across;
    across.shape = s->output_shape;
    for (int axis = 0; axis < along.shape.rank; axis++)
        along.shape.extents[axis] /= across.shape.extents[axis];

    const line x = {calloc(count_of(&along.shape), sizeof *x.at), count_of(&along.shape)};
    if (!x.at)
        return false;
    for (size_t i = 0, count = count_of(&across.shape); i < count; i++, advance(&across)) {
        bool has_unknown = false;
        for (size_t k = 0; k < x.count; k++, advance(&along)) {
            x.at[k] = input[across.offset + along.offset];
            has_unknown = has_unknown || is_unknown(x.at[k]);
        }
        bounds y = result_of(&desc, from->type, x);
        if (from->quantization.scale != 0)
            y = (bounds){requantized(work, y.low), requantized(work, y.high)};
        output[i] = has_unknown ? (bounds){NAN, NAN} : stored(from->type, desc.type, y);
    }
    free(x.at);
    return true;
}
