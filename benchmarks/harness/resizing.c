#include "harness/resizing.h"

#include "harness/walk.h"

#include <math.h>
#include <stdlib.h>

/* Where index `i` of `m` lies among `n`. One division keeps the halves and the wholes exact. */
static double place_of(ac_resize_grid grid, double i, double m, double n)
{
    switch (grid) {
    case AC_GRID_HALF_PIXEL: return ((2 * i + 1) * n - m) / (2 * m);
    case AC_GRID_ASYMMETRIC: return i * n / m;
    default: return m <= 1 ? 0 : i * (n - 1) / (m - 1);
    }
}

static double nearest(const ac_resize_desc *desc, double place)
{
    switch (desc->rounding) {
    case AC_NEAREST_HALF_DOWN: return ceil(place - 0.5);
    case AC_NEAREST_HALF_UP: return floor(place + 0.5);
    case AC_NEAREST_FLOOR: return floor(place);
    case AC_NEAREST_CEIL: return ceil(place);
    default: return floor(desc->grid == AC_GRID_ASYMMETRIC ? place : place + 0.5);
    }
}

static double keys_kernel(double t, double a)
{
    return t < 1   ? (1 - t) * (1 + t - (a + 2) * t * t)
           : t < 2 ? a * (t - 1) * (t - 2) * (t - 2)
                   : 0;
}

/* The weight of a tap at this distance from its place, before the weights are made to sum to 1.
 * `ratio` elements of the input make one of the output. */
static double weight_of(const ac_resize_desc *desc, double distance, double ratio)
{
    const double t = desc->antialias ? distance / fmax(ratio, 1) : distance;
    const double usual_a = desc->antialias ? -0.5 : -0.75;
    switch (desc->interpolation) {
    case AC_INTERPOLATION_NEAREST: return t == 0;
    case AC_INTERPOLATION_BILINEAR: return fmax(1 - t, 0);
    case AC_INTERPOLATION_CUBIC:
        return keys_kernel(t, desc->cubic_a != 0 ? desc->cubic_a : usual_a);
    default: return fmax(fmin((ratio + 1) / 2 - t, fmin(ratio, 1)), 0); /* The overlap. */
    }
}

/* A dense tensor, part way through a resize. */
typedef struct blends {
    ac_shape shape;
    bounds *values;
    double *largest; /* The greatest magnitude that went into each. NULL for the input. */
} blends;

typedef struct tap {
    ptrdiff_t index;
    double weight;
} tap;

/* How far from its place a tap may lie. */
static double reach_of(const ac_resize_desc *desc, double ratio)
{
    const bool widens = desc->antialias || desc->interpolation == AC_INTERPOLATION_AREA;
    return 2 * (widens ? fmax(ratio, 1) : 1);
}

/* Lists the taps of index `i` of `m`, among `n` elements, and counts them. */
static size_t find_taps(const ac_resize_desc *desc, ptrdiff_t i, double m, ptrdiff_t n, tap *taps)
{
    double place = place_of(desc->grid, (double)i, m, (double)n);
    if (desc->interpolation == AC_INTERPOLATION_NEAREST)
        place = nearest(desc, place);
    const double ratio = (double)n / m;
    const double reach = reach_of(desc, ratio);
    size_t count = 0;
    double sum = 0;
    for (ptrdiff_t at = (ptrdiff_t)ceil(place - reach); (double)at < place + reach; at++) {
        const ptrdiff_t inside = at < 0 ? 0 : at < n ? at : n - 1;
        const double weight = weight_of(desc, fabs((double)at - place), ratio);
        if (weight != 0 && (at == inside || !desc->antialias)) {
            taps[count++] = (tap){inside, weight};
            sum += weight;
        }
    }
    for (size_t k = 0; k < count; k++)
        taps[k].weight /= sum;
    return count;
}

/* Blends the element `to_index` of `to`. Tap 0 is the element `first` of `from`. */
static void blend(const blends *from, ptrdiff_t first, ptrdiff_t stride, const tap *taps,
                  size_t count, const blends *to, ptrdiff_t to_index)
{
    bounds sum = {0, 0};
    double largest = 0;
    for (const tap *t = taps; t < taps + count; t++) {
        const ptrdiff_t at = first + t->index * stride;
        const bounds x = from->values[at];
        sum = add_weighted(sum, t->weight, x);
        largest = fmax(largest, from->largest ? from->largest[at] : fmax(-x.low, x.high));
    }
    to->values[to_index] = sum;
    to->largest[to_index] = largest;
}

/* Resizes the descriptor's axis `k`. `to` needs free_blends(), even after a failure. */
static bool resize_axis(const ac_resize_desc *desc, int k, const ac_shape *final_shape,
                        const blends *from, blends *to)
{
    const int axis = (int)ac_wrap_around(desc->axes.at[k], from->shape.rank);
    const ptrdiff_t n = from->shape.extents[axis];
    const ptrdiff_t extent = final_shape->extents[axis];
    const double m = desc->scales[k] > 0 ? (double)n * desc->scales[k] : (double)extent;
    *to = (blends){.shape = from->shape};
    to->shape.extents[axis] = extent;
    to->values = calloc(count_of(&to->shape), sizeof *to->values);
    to->largest = calloc(count_of(&to->shape), sizeof *to->largest);
    tap *taps = calloc((size_t)(2 * reach_of(desc, (double)n / m)) + 2, sizeof *taps);
    const bool has_memory = to->values && to->largest && taps;

    const ptrdiff_t stride = dense_walk(&from->shape).strides[axis];
    const ptrdiff_t outer = ac_shape_elements(&from->shape) / (n * stride);
    for (ptrdiff_t i = 0; has_memory && i < extent; i++) {
        const size_t count = find_taps(desc, i, m, n, taps);
        for (ptrdiff_t o = 0; o < outer; o++)
            for (ptrdiff_t j = 0; j < stride; j++)
                blend(from, o * n * stride + j, stride, taps, count, to,
                      (o * extent + i) * stride + j);
    }
    free(taps);
    return has_memory;
}

static void free_blends(blends *b)
{
    free(b->values);
    free(b->largest);
}

static void clamp_all(const blends *b, bounds range)
{
    for (bounds *x = b->values, *end = x + count_of(&b->shape); x < end; x++)
        if (!is_unknown(*x))
            *x = (bounds){fmin(fmax(x->low, range.low), range.high),
                          fmin(fmax(x->high, range.low), range.high)};
}

/* Before a result is rounded. `largest` is the greatest magnitude that went into it. */
static double promised_error(const ac_resize_desc *desc, ac_type type, double largest)
{
    const bool is_plain = desc->interpolation == AC_INTERPOLATION_BILINEAR && !desc->antialias;
    if (type >= AC_TYPE_F16)
        return (is_plain ? 1e-6 : 1e-5) * largest;
    return WITHIN_A_LEVEL + (is_plain ? 0.5 : 0);
}

bool resize_elements(const workload *work, size_t index, leeway allowed, const bounds *input,
                     bounds *output)
{
    const ac_resize_desc *desc = &work->chain.descs[index].resize;
    const ac_tensor_info *info = chain_info(&work->chain, (tensor_ref){REF_STEP, index});
    const int rank = info->shape.rank;
    const bool has_two = desc->axes.count == 2;
    const int later =
        has_two && ac_wrap_around(desc->axes.at[1], rank) > ac_wrap_around(desc->axes.at[0], rank);

    const blends source = {work->stages[index].input_shape, (bounds *)input, NULL};
    blends passes[2] = {0};
    bool ok = resize_axis(desc, later, &info->shape, &source, &passes[0]);
    if (ok && desc->antialias && info->type < AC_TYPE_F16)
        clamp_all(&passes[0], range_of(info->type));
    ok = ok && (!has_two || resize_axis(desc, !later, &info->shape, &passes[0], &passes[1]));
    const blends *result = &passes[has_two];
    for (size_t i = 0, count = count_of(&info->shape); ok && i < count; i++)
        output[i] = desc->interpolation == AC_INTERPOLATION_NEAREST
                        ? result->values[i]
                        : stored_bounds(info->type, result->values[i],
                                        (double)allowed *
                                            promised_error(desc, info->type, result->largest[i]));
    free_blends(&passes[0]);
    free_blends(&passes[1]);
    return ok;
}
