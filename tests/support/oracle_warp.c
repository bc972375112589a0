#include "support/oracle_warp.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { X, Y };

/* One channel of the input. */
typedef struct plane {
    const ac_warp_desc *desc;
    ac_type type;
    const unsigned char *origin;
    ptrdiff_t extents[2], strides[2];
} plane;

static double pixel_at(const plane *image, double x, double y)
{
    const double at[] = {x, y};
    const unsigned char *pixel = image->origin;
    for (int k = X; k <= Y; k++) {
        const double inside = fmin(fmax(at[k], 0), (double)(image->extents[k] - 1));
        if (inside != at[k] && !image->desc->repeats_edge)
            return element_rounded(image->type, (double)image->desc->value);
        pixel += (ptrdiff_t)inside * image->strides[k];
    }
    return element_load(image->type, pixel);
}

static bool is_nearest(const plane *image, double x, double y, const void *element)
{
    const double wanted = pixel_at(image, floor(x + 0.5), floor(y + 0.5));
    const double actual = element_load(image->type, element);
    return isnan(wanted) ? isnan(actual) : actual == wanted;
}

/* The blends at some places. */
typedef struct blends {
    double least, most; /* Of those that are finite. */
    double largest;     /* Of the magnitudes that have weight in them. */
    bool has_special;   /* Whether any is not finite. */
} blends;

static void add_blend(const plane *image, double x, double y, blends *seen)
{
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double column = floor(x) + (corner & 1);
        const double row = floor(y) + (corner >> 1);
        const double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        if (weight == 0)
            continue;
        const double value = pixel_at(image, column, row);
        sum += weight * value;
        if (isfinite(value))
            seen->largest = fmax(seen->largest, fabs(value));
    }
    if (isfinite(sum)) {
        seen->least = fmin(seen->least, sum);
        seen->most = fmax(seen->most, sum);
    } else {
        seen->has_special = true;
    }
}

static bool is_among(const blends *seen, ac_type type, double actual)
{
    if (!isfinite(actual))
        return seen->has_special;
    const double bound = element_is_float(type) ? 1e-5 * seen->largest : 0.02;
    return element_rounds_from(type, actual, seen->least - bound, seen->most + bound);
}

/* A coordinate, and how far from it the library's may be. */
typedef struct coordinate {
    double at, slack;
} coordinate;

/* A blend is linear between whole numbers, so its extremes over the slack lie among these. */
enum { CANDIDATES = 4 };

static double candidate(coordinate c, int which)
{
    const double whole = floor(c.at + 0.5);
    const double all[CANDIDATES] = {c.at, c.at - c.slack, c.at + c.slack,
                                    fabs(whole - c.at) <= c.slack ? whole : c.at};
    return all[which];
}

static bool accepts_place(const plane *image, coordinate x, coordinate y, const void *element)
{
    blends seen = {HUGE_VAL, -HUGE_VAL, 0, false};
    for (int i = 0; i < CANDIDATES * CANDIDATES; i++) {
        const double column = candidate(x, i % CANDIDATES);
        const double row = candidate(y, (i + i / CANDIDATES) % CANDIDATES);
        if (image->desc->interpolation == AC_INTERPOLATION_NEAREST) {
            if (is_nearest(image, column, row, element))
                return true;
            continue;
        }
        add_blend(image, column, row, &seen);
        if (is_among(&seen, image->type, element_load(image->type, element)))
            return true;
    }
    return false;
}

/* Sixteenths of ordinary sizes give exact places in any arithmetic, so they get no slack. */
static bool is_exact(double entry)
{
    return fabs(entry) <= 1024 && 16 * entry == floor(16 * entry);
}

/* False if huge terms cancel, so that even f64 does not tell where the place is. */
static bool find_coordinate(const float *row, ptrdiff_t x, ptrdiff_t y, coordinate *result)
{
    const double terms[] = {(double)row[0] * (double)x, (double)row[1] * (double)y, row[2]};
    const double at = terms[0] + terms[1] + terms[2];
    const double doubt = 0x1p-50 * (fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2]));
    const double far = 2.0 * AC_MAX_WARPED_EXTENT;
    *result = (coordinate){isnan(at) ? -far : fmin(fmax(at, -far), far),
                           is_exact(row[0]) && is_exact(row[1]) && is_exact(row[2]) ? 0 : 0x1p-8};
    return !isfinite(at) || doubt < 0x1p-12 || fabs(at) > far + doubt;
}

static ac_affine matrix_at(const test_tensor *matrices, const ptrdiff_t *at)
{
    const int batch_rank = matrices->info.shape.rank - 2;
    const ptrdiff_t *strides = matrices->info.strides;
    const unsigned char *first = matrices->data;
    for (int axis = 0; axis < batch_rank; axis++)
        first += at[axis] * strides[axis];
    ac_affine matrix;
    for (int i = 0; i < 6; i++)
        memcpy(&matrix.at[i / 3][i % 3],
               first + i / 3 * strides[batch_rank] + i % 3 * strides[batch_rank + 1],
               sizeof(float));
    return matrix;
}

bool oracle_accepts_warp(const test_tensor *inputs, const ac_warp_desc *desc,
                         const test_tensor *output)
{
    const ac_tensor_info *info = &inputs[0].info;
    const int rank = info->shape.rank;
    ac_shape shape = desc->takes_matrices ? inputs[1].info.shape : (ac_shape){.rank = 2};
    const int batch_rank = shape.rank -= 2;
    for (int axis = 0; axis < rank; axis++)
        shape.extents[shape.rank++] = info->shape.extents[axis];
    plane image = {.desc = desc, .type = info->type};
    int axes[2];
    for (int k = X; k <= Y; k++) {
        axes[k] = desc->axes.count ? (int)((desc->axes.at[1 - k] + rank) % rank) : 1 - k;
        image.extents[k] = info->shape.extents[axes[k]];
        image.strides[k] = info->strides[axes[k]];
        shape.extents[batch_rank + axes[k]] = (ptrdiff_t)desc->sizes[1 - k];
    }
    if (!shapes_match(&output->info.shape, &shape))
        return false;

    FOR_EACH_ELEMENT (result, output) {
        const ptrdiff_t *at = result.at + batch_rank;
        image.origin = inputs[0].data;
        for (int axis = 0; axis < rank; axis++)
            if (axis != axes[X] && axis != axes[Y])
                image.origin += at[axis] * info->strides[axis];
        const ac_affine m = desc->takes_matrices ? matrix_at(&inputs[1], result.at) : desc->matrix;
        coordinate x, y;
        if (!find_coordinate(m.at[X], at[axes[X]], at[axes[Y]], &x) ||
            !find_coordinate(m.at[Y], at[axes[X]], at[axes[Y]], &y) ||
            accepts_place(&image, x, y, result.element))
            continue;
        (void)fprintf(stderr, "pixel (%td, %td) of the warp, from (%.9g, %.9g), is not %.9g\n",
                      at[axes[X]], at[axes[Y]], x.at, y.at,
                      element_load(image.type, result.element));
        for (int k = X; k <= Y; k++)
            (void)fprintf(stderr, "matrix: %.9g %.9g %.9g\n", (double)m.at[k][0],
                          (double)m.at[k][1], (double)m.at[k][2]);
        return false;
    }
    return true;
}
