#include "support/oracle_resize.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fraction {
    int64_t top, bottom;
} fraction;

static int axis_at(const ac_shape *shape, const ac_resize_desc *desc, int i)
{
    return (int)((desc->axes.at[i] + shape->rank) % shape->rank);
}

/* n / m for the descriptor's axis `i`, whose extent in the input is `n`. */
static fraction ratio_of(const ac_resize_desc *desc, int i, int64_t n)
{
    if (desc->scales[i] == 0)
        return (fraction){n, desc->sizes[i]};
    int64_t power = 1;
    while (fmod((double)desc->scales[i] * (double)power, 1) != 0)
        power *= 2;
    return (fraction){power, (int64_t)((double)desc->scales[i] * (double)power)};
}

ac_shape oracle_resized_shape(const ac_shape *input, const ac_resize_desc *desc)
{
    ac_shape shape = *input;
    for (int i = 0; i < desc->axes.count; i++) {
        ptrdiff_t *extent = &shape.extents[axis_at(input, desc, i)];
        *extent = desc->scales[i] == 0 ? (ptrdiff_t)desc->sizes[i]
                                       : (ptrdiff_t)((double)*extent * (double)desc->scales[i]);
    }
    return shape;
}

/* Where index `i` of the output lies among the `n` of the input. */
static fraction place_of(ac_resize_grid grid, int64_t i, int64_t n, fraction ratio)
{
    if (grid == AC_GRID_HALF_PIXEL)
        return (fraction){(2 * i + 1) * ratio.top - ratio.bottom, 2 * ratio.bottom};
    if (grid == AC_GRID_ASYMMETRIC || i == 0)
        return (fraction){i * ratio.top, ratio.bottom};
    return (fraction){i * (n - 1) * ratio.top, n * ratio.bottom - ratio.top};
}

static int64_t nearest_to(fraction p, const ac_resize_desc *desc)
{
    if (p.top < 0)
        return 0;
    const int64_t floor = p.top / p.bottom;
    const int64_t rest = p.top % p.bottom;
    switch (desc->rounding) {
    case AC_NEAREST_FLOOR: return floor;
    case AC_NEAREST_CEIL: return floor + (rest > 0);
    case AC_NEAREST_HALF_DOWN: return floor + (2 * rest > p.bottom);
    case AC_NEAREST_HALF_UP: return floor + (2 * rest >= p.bottom);
    default: return floor + (desc->grid != AC_GRID_ASYMMETRIC && 2 * rest >= p.bottom);
    }
}

static double kernel_at(const ac_resize_desc *desc, bool is_widened, double t)
{
    if (desc->interpolation == AC_INTERPOLATION_BILINEAR)
        return t < 1 ? 1 - t : 0;
    const double usual = desc->antialias ? -0.5 : -0.75;
    const double a = desc->cubic_a == 0 ? usual : (double)desc->cubic_a;
    if (t == 1 && is_widened) /* An f32 need not hit this zero, so a NaN there may show. */
        return 1e-30;
    if (t < 1)
        return ((a + 2) * t - (a + 3)) * t * t + 1;
    return t < 2 ? a * (((t - 5) * t + 8) * t - 4) : 0;
}

/* What element `j` of the input, which may lie beyond an edge, weighs in index `i` of the output.
 * The weights do not yet add up to 1. */
static double weight_of(const ac_resize_desc *desc, int64_t n, fraction ratio, int64_t i, int64_t j)
{
    if (desc->interpolation == AC_INTERPOLATION_AREA) {
        const double end = fmin((double)((i + 1) * ratio.top), (double)((j + 1) * ratio.bottom));
        return fmax(end - fmax((double)(i * ratio.top), (double)(j * ratio.bottom)), 0);
    }
    const fraction p = place_of(desc->grid, i, n, ratio);
    if (desc->interpolation == AC_INTERPOLATION_NEAREST)
        return j == nearest_to(p, desc);
    if (desc->antialias && (j < 0 || j >= n))
        return 0;
    const fraction width = desc->antialias && ratio.top > ratio.bottom ? ratio : (fraction){1, 1};
    return kernel_at(desc, width.top > width.bottom,
                     fabs((double)(j * p.bottom - p.top)) * (double)width.bottom /
                         ((double)p.bottom * (double)width.top));
}

typedef struct tap {
    ptrdiff_t offset; /* In bytes. */
    double weight;    /* 0 ends a list. */
} tap;

/* For each index of the output on one axis, a list of taps. The lists are `pitch` apart. */
typedef struct axis_taps {
    int axis; /* -1 stands for a second axis that the resize lacks. */
    ptrdiff_t pitch;
    tap *taps;
} axis_taps;

static axis_taps list_taps(const ac_tensor_info *input, const ac_resize_desc *desc, int which)
{
    if (which == desc->axes.count) {
        tap *only = allocate_or_exit(2, sizeof *only);
        only->weight = 1;
        return (axis_taps){-1, 0, only};
    }
    const int axis = axis_at(&input->shape, desc, which);
    const int64_t n = input->shape.extents[axis];
    const int64_t m = oracle_resized_shape(&input->shape, desc).extents[axis];
    const fraction ratio = ratio_of(desc, which, n);
    const bool widens = desc->antialias || desc->interpolation == AC_INTERPOLATION_AREA;
    const int64_t reach = 2 + (widens && m > 0 ? 2 * ratio.top / ratio.bottom : 0);
    axis_taps lists = {axis, (ptrdiff_t)(2 * reach + 2), NULL};
    lists.taps = allocate_or_exit((size_t)(m * lists.pitch), sizeof(tap));
    for (int64_t i = 0; i < m; i++) {
        const fraction p = place_of(desc->grid, i, n, ratio);
        tap *list = lists.taps + i * lists.pitch;
        ptrdiff_t count = 0;
        double sum = 0;
        for (int64_t j = p.top / p.bottom - reach; j <= p.top / p.bottom + reach; j++) {
            const double weight = weight_of(desc, n, ratio, i, j);
            const int64_t inside = j < 0 ? 0 : j < n ? j : n - 1;
            if (weight != 0)
                list[count++] = (tap){(ptrdiff_t)inside * input->strides[axis], weight};
            sum += weight;
        }
        while (count > 0)
            list[--count].weight /= sum;
    }
    return lists;
}

typedef struct resampler {
    const test_tensor *input;
    const ac_resize_desc *desc;
    axis_taps earlier, later;
} resampler;

static resampler resampler_create(const test_tensor *input, const ac_resize_desc *desc)
{
    const axis_taps a = list_taps(&input->info, desc, 0);
    const axis_taps b = list_taps(&input->info, desc, 1);
    return a.axis < b.axis ? (resampler){input, desc, a, b} : (resampler){input, desc, b, a};
}

static void resampler_free(resampler *self)
{
    free(self->earlier.taps);
    free(self->later.taps);
}

static const tap *taps_at(const axis_taps *lists, const ptrdiff_t *at)
{
    return lists->axis < 0 ? lists->taps : lists->taps + at[lists->axis] * lists->pitch;
}

/* The input's element at `at` on the other axes, and at 0 on those that are resized. */
static const unsigned char *origin_at(const resampler *self, const ptrdiff_t *at)
{
    const ac_tensor_info *info = &self->input->info;
    const unsigned char *origin = self->input->data;
    for (int axis = 0; axis < info->shape.rank; axis++)
        if (axis != self->earlier.axis && axis != self->later.axis)
            origin += at[axis] * info->strides[axis];
    return origin;
}

static double clamped(ac_type type, double value)
{
    return element_is_float(type) ? value
                                  : fmin(fmax(value, element_lowest(type)), element_highest(type));
}

typedef struct blend {
    double exact;
    double largest; /* Of the magnitudes that have any weight. NaN counts as infinite. */
} blend;

/* An f32 may hold a tiny weight as 0, so what is not finite need not show through one. */
static void add_tap(blend *sum, double weight, blend term)
{
    if (isfinite(term.exact) || fabs(weight) > 1e-6)
        sum->exact += weight * term.exact;
    if (term.largest > sum->largest)
        sum->largest = term.largest;
}

static blend blend_at(const resampler *self, const ptrdiff_t *at)
{
    const ac_type type = self->input->info.type;
    const unsigned char *origin = origin_at(self, at);
    blend result = {0, 0};
    for (const tap *y = taps_at(&self->earlier, at); y->weight != 0; y++) {
        blend line = {0, 0};
        for (const tap *x = taps_at(&self->later, at); x->weight != 0; x++) {
            const double value = element_load(type, origin + y->offset + x->offset);
            add_tap(&line, x->weight, (blend){value, isnan(value) ? HUGE_VAL : fabs(value)});
        }
        if (self->desc->antialias)
            line.exact = clamped(type, line.exact);
        add_tap(&result, y->weight, line);
    }
    result.exact = clamped(type, result.exact);
    return result;
}

test_tensor oracle_resize(const test_tensor *input, const ac_resize_desc *desc)
{
    test_tensor result = tensor_dense(AC_TYPE_F64, oracle_resized_shape(&input->info.shape, desc));
    resampler self = resampler_create(input, desc);
    FOR_EACH_ELEMENT (cursor, &result)
        element_store(AC_TYPE_F64, cursor.element, blend_at(&self, cursor.at).exact);
    resampler_free(&self);
    return result;
}

static bool accepts_element(const resampler *self, const tensor_cursor *result)
{
    const ac_type type = self->input->info.type;
    const ac_resize_desc *desc = self->desc;
    if (desc->interpolation == AC_INTERPOLATION_NEAREST)
        return memcmp(result->element,
                      origin_at(self, result->at) + taps_at(&self->earlier, result->at)->offset +
                          taps_at(&self->later, result->at)->offset,
                      element_size(type)) == 0;

    const blend wanted = blend_at(self, result->at);
    const double actual = element_load(type, result->element);
    const bool is_plain_linear =
        desc->interpolation == AC_INTERPOLATION_BILINEAR && !desc->antialias;
    if (!element_is_float(type))
        return fabs(actual - wanted.exact) <= (is_plain_linear && type != AC_TYPE_U16 ? 0.52 : 0.8);
    if (!isfinite(wanted.exact) && is_plain_linear)
        return actual == wanted.exact || (isnan(actual) && isnan(wanted.exact));
    if (!isfinite(wanted.exact))
        return !isfinite(actual);
    const double bound = (is_plain_linear ? 1e-6 : 1e-5) * wanted.largest;
    return isinf(bound) ||
           element_rounds_from(type, actual, wanted.exact - bound, wanted.exact + bound);
}

bool oracle_accepts_resize(const test_tensor *input, const ac_resize_desc *desc,
                           const test_tensor *output)
{
    const ac_shape shape = oracle_resized_shape(&input->info.shape, desc);
    bool right = shapes_match(&output->info.shape, &shape);
    resampler self = resampler_create(input, desc);
    ptrdiff_t index = 0;
    for (tensor_cursor at = cursor_start(output); right && at.element; cursor_advance(&at)) {
        right = accepts_element(&self, &at);
        if (!right)
            (void)fprintf(stderr, "element %td of the resize is %.9g, not %.9g\n", index,
                          element_load(output->info.type, at.element),
                          blend_at(&self, at.at).exact);
        index++;
    }
    resampler_free(&self);
    if (!right) {
        print_info("input", &input->info);
        print_info("output", &output->info);
    }
    return right;
}
