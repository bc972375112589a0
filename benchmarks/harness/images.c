#include "harness/images.h"

#include "harness/walk.h"

#include <math.h>

/* R, G and B as sums of Y, U and V, once those are less their zeros. */
typedef struct yuv_weights {
    double zeros[3];
    double of[3][3];
} yuv_weights;

static yuv_weights weights_of(const ac_yuv_desc *desc)
{
    static const double reds[] = {[AC_YUV_BT601] = 0.299, 0.2126, 0.2627};
    static const double blues[] = {[AC_YUV_BT601] = 0.114, 0.0722, 0.0593};
    const double red = reds[desc->matrix];
    const double blue = blues[desc->matrix];
    const double green = 1 - red - blue;
    const double y = desc->full_range ? 1 : 255.0 / 219;
    const double chroma = desc->full_range ? 1 : 255.0 / 224;
    const double u = 2 * (1 - blue) * chroma;
    const double v = 2 * (1 - red) * chroma;
    return (yuv_weights){{desc->full_range ? 0 : 16, 128, 128},
                         {{y, 0, v}, {y, -u * blue / green, -v * red / green}, {y, u, 0}}};
}

void convert_yuv(const chain *c, size_t index, leeway allowed, bounds *const *tensors,
                 bounds *output)
{
    const tensor_ref *planes = c->steps->at[index].sources;
    const yuv_weights weights = weights_of(&c->descs[index].yuv_to_rgb);
    const walk chroma = dense_walk(&chain_info(c, planes[1])->shape);
    walk luma = dense_walk(&chain_info(c, planes[0])->shape);
    for (size_t i = 0, count = count_of(&luma.shape); i < count; i++, advance(&luma)) {
        ptrdiff_t sample = 0;
        for (int axis = 0; axis < luma.shape.rank; axis++) {
            const bool is_halved = chroma.shape.extents[axis] != luma.shape.extents[axis];
            sample += (luma.index[axis] >> is_halved) * chroma.strides[axis];
        }
        bounds rgb[3] = {0};
        for (int p = 0; p < 3; p++) {
            const bounds x = tensors[chain_number(c, planes[p])][p ? sample : luma.offset];
            const bounds centred = {x.low - weights.zeros[p], x.high - weights.zeros[p]};
            for (int k = 0; k < 3; k++)
                rgb[k] = add_weighted(rgb[k], weights.of[k][p], centred);
        }
        for (int k = 0; k < 3; k++)
            *output++ = stored_bounds(AC_TYPE_U8, rgb[k], (double)allowed * WITHIN_A_LEVEL);
    }
}

/* One channel of a warp's input. Each pair is for the rows, and then for the columns. */
typedef struct plane {
    const ac_warp_desc *desc;
    leeway allowed;
    const bounds *first;
    ptrdiff_t extents[2];
    ptrdiff_t strides[2];
} plane;

static bounds pixel_at(const plane *p, const ptrdiff_t index[2])
{
    const bounds *pixel = p->first;
    for (int k = 0; k < 2; k++) {
        const ptrdiff_t last = p->extents[k] - 1;
        const ptrdiff_t inside = index[k] < 0 ? 0 : index[k] > last ? last : index[k];
        if (inside != index[k] && !p->desc->repeats_edge)
            return (bounds){p->desc->value, p->desc->value};
        pixel += inside * p->strides[k];
    }
    return *pixel;
}

/* `largest` grows to the greatest magnitude that is blended. */
static bounds sample_at(const plane *p, double row, double column, double *largest)
{
    const double top = floor(row);
    const double left = floor(column);
    bounds sum = {0, 0};
    for (int down = 0; down < 2; down++) {
        for (int right = 0; right < 2; right++) {
            const double weight = (1 - fabs(top + down - row)) * (1 - fabs(left + right - column));
            if (weight > 0) {
                const bounds x =
                    pixel_at(p, (ptrdiff_t[]){(ptrdiff_t)top + down, (ptrdiff_t)left + right});
                sum = add_weighted(sum, weight, x);
                *largest = fmax(*largest, fmax(-x.low, x.high));
            }
        }
    }
    return sum;
}

/* A place may be 1/256 of a pixel off. A blend is linear between the pixels' centres, so it has its
 * extremes at the ends of that span or at a centre within it. Lists and counts those. */
static int extreme_places(const plane *p, int k, double place, double places[3])
{
    const double near = fmin(fmax(place, -2), (double)p->extents[k] + 1); /* NaN gives -2. */
    places[0] = near - (double)p->allowed * 0x1p-8;
    places[1] = near + (double)p->allowed * 0x1p-8;
    places[2] = round(near);
    if (p->desc->interpolation != AC_INTERPOLATION_NEAREST)
        return places[2] > places[0] && places[2] < places[1] ? 3 : 2;
    places[0] = floor(places[0] + 0.5);
    places[1] = floor(places[1] + 0.5);
    return places[0] < places[1] ? 2 : 1;
}

static bounds warped(const plane *p, ac_type type, double row, double column)
{
    double rows[3];
    double columns[3];
    const int row_count = extreme_places(p, 0, row, rows);
    const int column_count = extreme_places(p, 1, column, columns);
    bounds all = {INFINITY, -INFINITY};
    double largest = 0;
    for (int i = 0; i < row_count * column_count; i++) {
        const bounds y = sample_at(p, rows[i % row_count], columns[i / row_count], &largest);
        if (is_unknown(y))
            return y;
        all = (bounds){fmin(all.low, y.low), fmax(all.high, y.high)};
    }
    if (p->desc->interpolation == AC_INTERPOLATION_NEAREST)
        return stored_bounds(type, all, 0);
    return stored_bounds(
        type, all, (double)p->allowed * (type < AC_TYPE_F16 ? WITHIN_A_LEVEL : 1e-5 * largest));
}

/* False if an earlier step leaves the matrix uncertain. */
static bool read_matrix(const bounds *numbers, ac_affine *matrix)
{
    for (int i = 0; i < 6; i++) {
        if (numbers[i].low < numbers[i].high)
            return false;
        matrix->at[i / 3][i % 3] = (float)numbers[i].low;
    }
    return true;
}

static double place_of(const float *terms, ptrdiff_t row, ptrdiff_t column)
{
    return terms[0] * (double)column + terms[1] * (double)row + terms[2];
}

void warp_elements(const chain *c, size_t index, leeway allowed, bounds *const *tensors,
                   bounds *output)
{
    const tensor_ref *sources = c->steps->at[index].sources;
    const ac_warp_desc *desc = &c->descs[index].warp;
    const ac_tensor_info *input = chain_info(c, sources[0]);
    walk to =
        dense_walk(&input->shape); /* Over one image of the output, with the input's offsets. */
    plane p = {.desc = desc, .allowed = allowed};
    int axes[2];
    for (int k = 0; k < 2; k++) {
        axes[k] = desc->axes.count ? (int)ac_wrap_around(desc->axes.at[k], to.shape.rank) : k;
        p.extents[k] = to.shape.extents[axes[k]];
        p.strides[k] = to.strides[axes[k]];
        to.shape.extents[axes[k]] = (ptrdiff_t)desc->sizes[k];
        to.strides[axes[k]] = 0;
    }
    const size_t count = count_of(&to.shape);
    const size_t images = count_of(&chain_info(c, (tensor_ref){REF_STEP, index})->shape) / count;
    for (size_t image = 0; image < images; image++) {
        ac_affine matrix = desc->matrix;
        const bool is_known =
            !desc->takes_matrices ||
            read_matrix(tensors[chain_number(c, sources[1])] + 6 * image, &matrix);
        for (size_t i = 0; i < count; i++, advance(&to)) {
            const ptrdiff_t row = to.index[axes[0]];
            const ptrdiff_t column = to.index[axes[1]];
            p.first = tensors[chain_number(c, sources[0])] + to.offset;
            *output++ = is_known ? warped(&p, input->type, place_of(matrix.at[1], row, column),
                                          place_of(matrix.at[0], row, column))
                                 : (bounds){NAN, NAN};
        }
    }
}
