#include "support/oracle.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The elements of one mean, summed. */
typedef struct total {
    int64_t integer;
    double sum;       /* Of the finite floats, */
    double lost;      /* what rounding took from it, */
    double magnitude; /* and the sum of their sizes. */
    double infinite;  /* The plain sum of the other floats. */
} total;

typedef struct reduction {
    ac_shape shape;
    int64_t count; /* The elements in each mean. */
    total *totals;
} reduction;

/* Knuth's two-sum carries some 100 bits, and unlike long double it is quick under an emulator. */
static void add_float(total *to, double value)
{
    if (!isfinite(value)) {
        to->infinite += value;
        return;
    }
    const double sum = to->sum + value;
    const double taken = sum - to->sum;
    to->lost += (to->sum - (sum - taken)) + (value - taken);
    to->sum = sum;
    to->magnitude += fabs(value);
}

static bool reduce(const test_tensor *input, const ac_mean_desc *desc, reduction *result)
{
    const ac_type type = input->info.type;
    const ac_shape *from = &input->info.shape;
    const bool is_float = element_is_float(type);
    int reduced[AC_MAX_RANK] = {0};
    if (!(is_float || element_is_quantizable(type) || type == AC_TYPE_I32) ||
        !oracle_count_axes(&desc->axes, from->rank, reduced))
        return false;

    *result = (reduction){.count = 1};
    for (int axis = 0; axis < from->rank; axis++) {
        reduced[axis] += desc->axes.count == 0 && !desc->empty_means_none;
        if (reduced[axis])
            result->count *= from->extents[axis];
        if (!reduced[axis] || desc->keep_dims)
            result->shape.extents[result->shape.rank++] = reduced[axis] ? 1 : from->extents[axis];
    }
    result->totals = allocate_or_exit((size_t)shape_count(&result->shape), sizeof(total));
    FOR_EACH_ELEMENT (cursor, input) {
        ptrdiff_t index = 0;
        for (int axis = 0; axis < from->rank; axis++)
            if (!reduced[axis])
                index = index * from->extents[axis] + cursor.at[axis];
        const double value = element_load(type, cursor.element);
        if (is_float)
            add_float(&result->totals[index], value);
        else
            result->totals[index].integer += (int64_t)value;
    }
    return true;
}

/* The best answer, and the least and greatest that the promise allows. */
typedef struct answer {
    double best;
    double low;
    double high;
    bool anything; /* The sum overflows, so nothing is promised. */
} answer;

static answer exactly(double value)
{
    return (answer){value, value, value, false};
}

static double round_to(ac_type type, double value)
{
    uint16_t bits;
    if (element_size(type) != sizeof bits)
        return value;
    element_store(type, &bits, value);
    return element_load(type, &bits);
}

static answer float_mean(ac_type type, const total *of, int64_t count)
{
    if (count == 0)
        return exactly(NAN);
    const bool wide = type == AC_TYPE_F64;
    answer mean = exactly(of->infinite);
    if (of->infinite == 0) {
        mean.best = (of->sum + of->lost) / (double)count;
        const double bound = (wide ? 1e-13 : 1e-5) * (of->magnitude / (double)count) +
                             (wide ? DBL_TRUE_MIN : FLT_TRUE_MIN);
        mean.low = round_to(type, mean.best - bound);
        mean.high = round_to(type, mean.best + bound);
    }
    mean.anything = of->magnitude > (wide ? DBL_MAX : FLT_MAX);
    return mean;
}

static double scale_of(ac_quantization quantization)
{
    return quantization.scale == 0 ? 1 : quantization.scale;
}

static double saturate(ac_type type, double value)
{
    return fmin(fmax(value, element_lowest(type)), element_highest(type));
}

static answer quantized_mean(const ac_tensor_info *input, ac_quantization output, int64_t sum,
                             int64_t count)
{
    if (count == 0)
        return exactly(output.zero_point);
    const int64_t centred = sum - count * input->quantization.zero_point;
    if (scale_of(input->quantization) == scale_of(output)) {
        const int64_t nearest = (2 * centred + (centred < 0 ? -count : count)) / (2 * count);
        return exactly(saturate(input->type, (double)(nearest + output.zero_point)));
    }
    const double mean =
        (double)centred / (double)count * scale_of(input->quantization) / scale_of(output);
    return (answer){saturate(input->type, round(mean) + output.zero_point),
                    saturate(input->type, round(mean - 0x1p-10) + output.zero_point),
                    saturate(input->type, round(mean + 0x1p-10) + output.zero_point), false};
}

static answer mean_of(const ac_tensor_info *input, ac_quantization output, const total *of,
                      int64_t count)
{
    if (element_is_float(input->type))
        return float_mean(input->type, of, count);
    if (input->type != AC_TYPE_I32)
        return quantized_mean(input, output, of->integer, count);
    const int64_t truncated = count ? of->integer / count : 0;
    return exactly((double)truncated);
}

test_tensor oracle_mean(const test_tensor *input, const ac_mean_desc *desc, ac_quantization output)
{
    reduction sums;
    if (!reduce(input, desc, &sums))
        return (test_tensor){.data = NULL};
    test_tensor result = tensor_dense(input->info.type, sums.shape);
    result.info.quantization = output;
    const total *next = sums.totals;
    FOR_EACH_ELEMENT (cursor, &result)
        element_store(input->info.type, cursor.element,
                      mean_of(&input->info, output, next++, sums.count).best);
    free(sums.totals);
    return result;
}

static bool values_acceptable(const ac_tensor_info *input, const reduction *sums,
                              const test_tensor *output)
{
    ptrdiff_t index = 0;
    FOR_EACH_ELEMENT (cursor, output) {
        const answer mean =
            mean_of(input, output->info.quantization, &sums->totals[index], sums->count);
        const double value = element_load(input->type, cursor.element);
        if (!mean.anything &&
            !(isnan(mean.best) ? isnan(value) : value >= mean.low && value <= mean.high)) {
            (void)fprintf(stderr, "mean %td is %.17g, outside %.17g to %.17g\n", index, value,
                          mean.low, mean.high);
            return false;
        }
        index++;
    }
    return true;
}

bool oracle_accepts_mean(const test_tensor *input, const ac_mean_desc *desc,
                         const test_tensor *output)
{
    reduction sums = {.totals = NULL};
    const bool accepted = reduce(input, desc, &sums) && output->info.type == input->info.type &&
                          shapes_match(&output->info.shape, &sums.shape) &&
                          values_acceptable(&input->info, &sums, output);
    if (!accepted) {
        print_info("input", &input->info);
        print_info("not its mean", &output->info);
    }
    free(sums.totals);
    return accepted;
}
