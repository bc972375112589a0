#include "support/oracle_resize.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int axis_at(const ac_shape *shape, const ac_resize_desc *desc, int i)
{
    return (int)((desc->axes.at[i] + shape->rank) % shape->rank);
}

ac_shape oracle_resized_shape(const ac_shape *input, const ac_resize_desc *desc)
{
    ac_shape shape = *input;
    for (int i = 0; i < desc->axes.count; i++)
        shape.extents[axis_at(input, desc, i)] = (ptrdiff_t)desc->sizes[i];
    return shape;
}

typedef struct fraction {
    int64_t top, bottom;
} fraction;

/* Where index `i` of `m` lies among `n`, clamped. */
static fraction place_of(ac_resize_grid grid, int64_t i, int64_t n, int64_t m)
{
    fraction p = {i * n, m};
    if (grid == AC_GRID_HALF_PIXEL)
        p = (fraction){(2 * i + 1) * n - m, 2 * m};
    if (grid == AC_GRID_ALIGN_CORNERS)
        p = m == 1 ? (fraction){0, 1} : (fraction){i * (n - 1), m - 1};
    if (p.top < 0)
        return (fraction){0, 1};
    return p.top > (n - 1) * p.bottom ? (fraction){n - 1, 1} : p;
}

static int64_t rounded(fraction p, const ac_resize_desc *desc)
{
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

/* How far a result may be from the exact one, given the largest magnitude that it blends. */
static double tolerance(ac_type type, double exact, double largest)
{
    if (type == AC_TYPE_F32)
        return 1e-6 * largest;
    if (type == AC_TYPE_F16)
        return 1e-6 * largest + fmax(0x1p-11 * fabs(exact), 0x1p-25);
    return 0.52;
}

static bool accepts_element(const test_tensor *input, const ac_resize_desc *desc,
                            const tensor_cursor *result)
{
    const ac_tensor_info *info = &input->info;
    const bool is_linear = desc->interpolation == AC_INTERPOLATION_BILINEAR;
    ptrdiff_t at[AC_MAX_RANK];
    memcpy(at, result->at, sizeof at);
    double beyond[2] = {0, 0}; /* The weight of the next element on each axis. */
    ptrdiff_t strides[2] = {0, 0};
    for (int i = 0; i < desc->axes.count; i++) {
        const int axis = axis_at(&info->shape, desc, i);
        const fraction p =
            place_of(desc->grid, at[axis], info->shape.extents[axis], desc->sizes[i]);
        at[axis] = (ptrdiff_t)(is_linear ? p.top / p.bottom : rounded(p, desc));
        beyond[i] = (double)(p.top % p.bottom) / (double)p.bottom;
        strides[i] = info->strides[axis];
    }
    const unsigned char *first = input->data;
    for (int axis = 0; axis < info->shape.rank; axis++)
        first += at[axis] * info->strides[axis];
    if (!is_linear)
        return memcmp(result->element, first, element_size(info->type)) == 0;

    double exact = 0;
    double largest = 0;
    for (int y = 0; y <= (beyond[0] > 0); y++) {
        for (int x = 0; x <= (beyond[1] > 0); x++) {
            const double tap = element_load(info->type, first + y * strides[0] + x * strides[1]);
            exact += tap * (y ? beyond[0] : 1 - beyond[0]) * (x ? beyond[1] : 1 - beyond[1]);
            largest = fmax(largest, fabs(tap));
        }
    }
    const double actual = element_load(info->type, result->element);
    if (!isfinite(exact))
        return actual == exact || (isnan(actual) && isnan(exact));
    return fabs(actual - exact) <= tolerance(info->type, exact, largest);
}

bool oracle_accepts_resize(const test_tensor *input, const ac_resize_desc *desc,
                           const test_tensor *output)
{
    const ac_shape shape = oracle_resized_shape(&input->info.shape, desc);
    bool right = shapes_match(&output->info.shape, &shape);
    ptrdiff_t index = 0;
    for (tensor_cursor at = cursor_start(output); right && at.element; cursor_advance(&at)) {
        right = accepts_element(input, desc, &at);
        if (!right)
            printf("Element %td of the resize is wrong: %.9g\n", index,
                   element_load(output->info.type, at.element));
        index++;
    }
    if (!right) {
        print_info("input", &input->info);
        print_info("output", &output->info);
    }
    return right;
}
