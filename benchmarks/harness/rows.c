#include "harness/rows.h"

#include "common/row_steps.h"
#include "harness/arithmetic.h"
#include "harness/walk.h"

#include <float.h>
#include <stdlib.h>

#define TOLERANCE 1e-5

typedef struct element {
    bounds value;
    size_t index; /* In its row. */
} element;

/* Each function below replaces the values by its results. */
typedef struct row {
    element *at;
    size_t count;
} row;

static void fill(row x, bounds value)
{
    for (size_t i = 0; i < x.count; i++)
        x.at[i].value = value;
}

static void softmax(const ac_rowwise_desc *desc, row x)
{
    double top = -INFINITY;
    for (size_t i = 0; i < x.count; i++)
        top = fmax(top, x.at[i].value.high);
    const bool is_log = desc->function == AC_ROWWISE_LOG_SOFTMAX;
    if (top == -INFINITY && desc->safe) {
        fill(x, is_log ? (bounds){top, top} : (bounds){0, 0});
        return;
    }
    bounds total = {0, 0};
    for (size_t i = 0; i < x.count; i++) {
        total.low += exp(x.at[i].value.low - top);
        total.high += exp(x.at[i].value.high - top);
    }
    for (size_t i = 0; i < x.count; i++) {
        bounds *v = &x.at[i].value;
        const bounds y = {v->low - top - log(total.high), v->high - top - log(total.low)};
        const double relative = is_log ? TOLERANCE : FLT_EPSILON; /* Of rounding x - max. */
        *v = (bounds){y.low * (1 + relative) - TOLERANCE, y.high * (1 - relative) + TOLERANCE};
        if (!is_log)
            *v = (bounds){exp(v->low) < FLT_MIN ? 0 : exp(v->low), exp(v->high)};
    }
}

static void subtract_mean(row x)
{
    bounds total = {0, 0};
    for (size_t i = 0; i < x.count; i++)
        total = (bounds){total.low + x.at[i].value.low, total.high + x.at[i].value.high};
    for (size_t i = 0; i < x.count; i++) {
        x.at[i].value.low -= total.high / (double)x.count;
        x.at[i].value.high -= total.low / (double)x.count;
    }
}

static double divisor_of(const ac_rowwise_desc *desc, double squares, size_t count)
{
    return desc->function == AC_ROWWISE_L2_NORM ? fmax(sqrt(squares), desc->eps)
                                                : sqrt(squares / (double)count + desc->eps);
}

static void normalize(const ac_rowwise_desc *desc, row x)
{
    const bool is_centred = desc->function == AC_ROWWISE_LAYER_NORM;
    if (is_centred)
        subtract_mean(x);
    bounds squares = {0, 0};
    for (size_t i = 0; i < x.count; i++) {
        const bounds v = x.at[i].value;
        squares.low += pow(fmax(fmax(v.low, -v.high), 0), 2);
        squares.high += pow(fmax(-v.low, v.high), 2);
    }
    const double least = divisor_of(desc, squares.low, x.count);
    const double most = divisor_of(desc, squares.high, x.count);
    for (size_t i = 0; i < x.count; i++) {
        bounds *v = &x.at[i].value;
        const bounds y = {v->low / (v->low < 0 ? least : most),
                          v->high / (v->high < 0 ? most : least)};
        *v = (bounds){y.low - TOLERANCE * (is_centred + fabs(y.low)),
                      y.high + TOLERANCE * (is_centred + fabs(y.high))};
    }
}

static int by_highest_first(const void *left, const void *right)
{
    const element *a = left;
    const element *b = right;
    if (a->value.high != b->value.high)
        return a->value.high > b->value.high ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool surely_precedes(element a, element b)
{
    return a.value.low > b.value.high || (a.value.low == b.value.high && a.index < b.index);
}

/* Sorted by their upper bounds, the element of rank r is at most the r-th of those, and at least
 * the lowest of the lower bounds up to there. */
static void top_k(const ac_top_k_desc *desc, row x)
{
    for (size_t i = 0; desc->smallest && i < x.count; i++)
        x.at[i].value = (bounds){-x.at[i].value.high, -x.at[i].value.low};
    qsort(x.at, x.count, sizeof *x.at, by_highest_first);

    element lowest = {{INFINITY, INFINITY}, 0}; /* The last that an earlier one may be. */
    for (size_t r = 0; r < (size_t)desc->k; r++) {
        const element e = x.at[r];
        const bool is_sure = (r == 0 || surely_precedes(lowest, e)) &&
                             (r + 1 == x.count || surely_precedes(e, x.at[r + 1]));
        if (e.value.low < lowest.value.low ||
            (e.value.low == lowest.value.low && e.index > lowest.index))
            lowest = e;
        if (desc->indices)
            x.at[r].value = is_sure ? (bounds){(double)e.index, (double)e.index}
                                    : (bounds){0, (double)x.count - 1};
        else
            x.at[r].value = desc->smallest ? (bounds){-e.value.high, -lowest.value.low}
                                           : (bounds){lowest.value.low, e.value.high};
    }
}

static void compute_row(const ac_layer_desc *desc, ac_type type, row x)
{
    for (size_t i = 0; i < x.count; i++) {
        if (is_unknown(x.at[i].value)) {
            fill(x, (bounds){NAN, NAN});
            return;
        }
    }
    if (desc->type == AC_LAYER_TOP_K) {
        top_k(&desc->top_k, x);
        return;
    }
    (is_softmax(desc->rowwise.function) ? softmax : normalize)(&desc->rowwise, x);
    for (size_t i = 0; i < x.count; i++)
        x.at[i].value = rounded_to(type, x.at[i].value);
}

/* Visits either the axes of a row or all the others. */
static walk walk_of(const ac_shape *shape, const ac_axes *row_axes, bool is_along_row)
{
    walk result = dense_walk(shape);
    for (int axis = 0; axis < shape->rank; axis++) {
        bool is_of_row = false;
        for (int i = 0; i < row_axes->count; i++)
            is_of_row = is_of_row || row_axes->at[i] == axis;
        if (is_of_row != is_along_row)
            result.shape.extents[axis] = 1;
    }
    return result;
}

bool compute_rows(const workload *work, size_t index, const bounds *input, bounds *output)
{
    const stage *s = &work->stages[index];
    const ac_type type = chain_info(&work->chain, (tensor_ref){REF_STEP, index})->type;
    walk from_row = walk_of(&s->input_shape, &s->axes, false);
    walk from = walk_of(&s->input_shape, &s->axes, true);
    walk to_row = walk_of(&s->output_shape, &s->axes, false);
    walk to = walk_of(&s->output_shape, &s->axes, true);
    const row x = {calloc(count_of(&from.shape), sizeof *x.at), count_of(&from.shape)};
    if (!x.at)
        return false;
    for (size_t rows = count_of(&from_row.shape); rows-- > 0;
         advance(&from_row), advance(&to_row)) {
        for (size_t i = 0; i < x.count; i++, advance(&from))
            x.at[i] = (element){input[from_row.offset + from.offset], i};
        compute_row(&work->chain.descs[index], type, x);
        for (size_t i = 0, count = count_of(&to.shape); i < count; i++, advance(&to))
            output[to_row.offset + to.offset] = x.at[i].value;
    }
    free(x.at);
    return true;
}
