#include <arm_compute/shape.h>

#include "core/error.h"

#include <inttypes.h>
#include <string.h>

ac_status ac_shape_from_int64(const int64_t *extents, size_t rank, ac_shape *shape, ac_error *error)
{
    AC_REQUIRE(shape, error);
    if (rank > AC_MAX_RANK)
        return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "rank %zu is above the limit of %d", rank,
                       AC_MAX_RANK);
    if (rank > 0)
        AC_REQUIRE(extents, error);
    ac_shape result = {.rank = (int)rank};
    for (size_t axis = 0; axis < rank; axis++) {
        result.extents[axis] = (ptrdiff_t)extents[axis];
        if (result.extents[axis] != extents[axis])
            return AC_FAIL(error, AC_ERROR_OVERFLOW, "extent %" PRId64 " on axis %zu overflows",
                           extents[axis], axis);
    }
    *shape = result;
    return AC_OK;
}

ptrdiff_t ac_shape_elements(const ac_shape *shape)
{
    if (shape->rank < 0 || shape->rank > AC_MAX_RANK)
        return -1;
    ptrdiff_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < shape->rank; axis++) {
        const ptrdiff_t extent = shape->extents[axis];
        if (extent == 0)
            empty = true;
        else if (extent < 0 || __builtin_mul_overflow(product, extent, &product))
            return -1;
    }
    return empty ? 0 : product;
}

bool ac_shape_equal(const ac_shape *a, const ac_shape *b)
{
    if (a->rank != b->rank)
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (a->extents[axis] != b->extents[axis])
            return false;
    return true;
}

static int64_t from_start(int64_t axis, int rank)
{
    return axis < 0 ? axis + rank : axis;
}

static void reorder(const ptrdiff_t *values, int rank, ptrdiff_t past_rank, const ac_axes *order,
                    ptrdiff_t *result)
{
    for (int i = 0; i < order->count; i++)
        result[i] = order->at[i] < rank ? values[from_start(order->at[i], rank)] : past_rank;
}

ac_shape ac_permute_shape(const ac_shape *shape, const ac_axes *order)
{
    ac_shape result = {.rank = order->count};
    reorder(shape->extents, shape->rank, 1, order, result.extents);
    return result;
}

ac_coordinates ac_permute_coordinates(const ac_coordinates *coordinates, const ac_axes *order)
{
    ac_coordinates result = {.rank = order->count};
    reorder(coordinates->at, coordinates->rank, 0, order, result.at);
    return result;
}

void ac_permute_strides(const ptrdiff_t *strides, int rank, const ac_axes *order, ptrdiff_t *result)
{
    ptrdiff_t reordered[AC_MAX_RANK];
    reorder(strides, rank, 0, order, reordered);
    memcpy(result, reordered, (size_t)order->count * sizeof *result);
}

ac_axes ac_inverse_order(const ac_axes *order)
{
    ac_axes inverse = *order; /* Entries that lack their count stay, for an operator to refuse. */
    for (int i = 0; i < order->count; i++)
        inverse.at[from_start(order->at[i], order->count)] = i;
    return inverse;
}

ptrdiff_t ac_coords2index(const ac_shape *shape, const ac_coordinates *coordinates)
{
    ptrdiff_t index = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        index = index * shape->extents[axis] + coordinates->at[axis];
    return index;
}

ac_coordinates ac_index2coords(const ac_shape *shape, ptrdiff_t index)
{
    ac_coordinates coordinates = {.rank = shape->rank};
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        coordinates.at[axis] = index % shape->extents[axis];
        index /= shape->extents[axis];
    }
    return coordinates;
}

ac_axes ac_convert_negative_axis(const ac_axes *axes, int rank)
{
    ac_axes result = *axes; /* Entries that lack their count stay, for an operator to refuse. */
    for (int i = 0; i < axes->count; i++)
        result.at[i] = ac_wrap_around(axes->at[i], rank);
    return result;
}
