#include "harness/resizing.h"

#include "harness/walk.h"

#include <math.h>

/* Where index `i` of `m` lies among `n`. One division keeps the halves and the wholes exact. */
static double place_of(ac_resize_grid grid, double i, double m, double n)
{
    switch (grid) {
    case AC_GRID_HALF_PIXEL: return ((2 * i + 1) * n - m) / (2 * m);
    case AC_GRID_ASYMMETRIC: return i * n / m;
    default: return m == 1 ? 0 : i * (n - 1) / (m - 1);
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

/* One element of the output, before it is rounded. `largest` is the greatest magnitude in it. */
static bounds blend(const ac_resize_desc *desc, const walk *from, const walk *to,
                    const bounds *input, double *largest)
{
    double places[AC_MAX_RANK];
    for (int axis = 0; axis < to->shape.rank; axis++)
        places[axis] = (double)to->index[axis];
    int axes[AC_MAX_RESIZED_AXES];
    for (int k = 0; k < desc->axes.count; k++) {
        const int axis = axes[k] = (int)ac_wrap_around(desc->axes.at[k], to->shape.rank);
        const double n = (double)from->shape.extents[axis];
        const double place = place_of(desc->grid, places[axis], (double)desc->sizes[k], n);
        const bool is_nearest = desc->interpolation == AC_INTERPOLATION_NEAREST;
        places[axis] = fmin(fmax(is_nearest ? nearest(desc, place) : place, 0), n - 1);
    }
    ptrdiff_t first = 0;
    for (int axis = 0; axis < to->shape.rank; axis++)
        first += (ptrdiff_t)places[axis] * from->strides[axis];

    bounds result = {0, 0};
    *largest = 0;
    for (unsigned corner = 0; corner < 1U << desc->axes.count; corner++) {
        ptrdiff_t offset = first;
        double weight = 1;
        for (int k = 0; k < desc->axes.count; k++) {
            const double fraction = places[axes[k]] - floor(places[axes[k]]);
            weight *= corner >> k & 1 ? fraction : 1 - fraction;
            offset += corner >> k & 1 ? from->strides[axes[k]] : 0;
        }
        if (weight > 0) {
            const bounds x = input[offset];
            result = (bounds){result.low + weight * x.low, result.high + weight * x.high};
            *largest = fmax(*largest, fmax(-x.low, x.high));
        }
    }
    return result;
}

void resize_elements(const workload *work, size_t index, const bounds *input, bounds *output)
{
    const ac_resize_desc *desc = &work->chain.descs[index].resize;
    const ac_convert_desc cast = {
        .type = chain_info(&work->chain, (tensor_ref){REF_STEP, index})->type};
    const walk from = dense_walk(&work->stages[index].input_shape);
    walk to = dense_walk(&work->stages[index].output_shape);
    for (size_t i = 0, count = count_of(&to.shape); i < count; i++, advance(&to)) {
        double largest;
        const bounds y = output[i] = blend(desc, &from, &to, input, &largest);
        if (desc->interpolation == AC_INTERPOLATION_NEAREST)
            continue;
        const double error = cast.type < AC_TYPE_F16 ? 1 + 0x1p-30 : 1e-6 * largest;
        output[i] = conversion_bounds(AC_TYPE_F64, &cast, (affine){.scale = 1},
                                      (bounds){y.low - error, y.high + error});
    }
}
