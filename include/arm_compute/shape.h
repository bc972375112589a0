/** @file
 *  Shapes, coordinates and lists of axes. Axes count from the outermost, as in NumPy.
 *
 *  Here and in the descriptors, a list has a count or a rank, and entries past it are ignored. But
 *  if that is 0, the entries must be zeros too: `{.at = {1}}` has forgotten its count, and any call
 *  that returns a status refuses it as #AC_ERROR_INVALID. */
#ifndef AC_SHAPE_H
#define AC_SHAPE_H

#include <arm_compute/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AC_MAX_RANK 8  /**< The most axes that a tensor has. */
#define AC_MAX_AXES 16 /**< The longest #ac_axes: room for every axis, counted from both ends. */

/** The extents of a tensor: `{3, {480, 640, 3}}`. Rank 0 is a scalar. */
typedef struct ac_shape {
    int rank;                       /**< 0 to #AC_MAX_RANK. */
    ptrdiff_t extents[AC_MAX_RANK]; /**< Each 0 or more. */
} ac_shape;

/** A position in a tensor, in elements. */
typedef struct ac_coordinates {
    int rank;                  /**< 0 to #AC_MAX_RANK. */
    ptrdiff_t at[AC_MAX_RANK]; /**< The index on each axis. */
} ac_coordinates;

/** A list or an order of axes: `{2, {1, -1}}`. Operators add the rank to a negative one. */
typedef struct ac_axes {
    int count;               /**< 0 to #AC_MAX_AXES. */
    int64_t at[AC_MAX_AXES]; /**< The axes. */
} ac_axes;

/** @cond */
#ifdef __cplusplus
extern "C++" {
template <typename List, typename Entry, typename... Given>
constexpr List ac_private_list(Given... entries)
{
    return List{static_cast<int>(sizeof...(entries)), {static_cast<Entry>(entries)...}};
}
}
#define AC_PRIVATE_LIST(list, entry, ...) (ac_private_list<list, entry>(__VA_ARGS__))
#else
/* C has no empty array, so a 0 goes before the entries. A list that is too long keeps its count,
 * for which any call refuses it. */
#define AC_PRIVATE_LIST(list, entry, ...)                                                          \
    ac_private_make_##list((const entry[]){0, __VA_ARGS__} + 1,                                    \
                           (int)(sizeof((const entry[]){0, __VA_ARGS__}) / sizeof(entry)) - 1)

AC_INLINE ac_shape ac_private_make_ac_shape(const ptrdiff_t *extents, int rank)
{
    ac_shape shape = {rank, {0}};
    for (int i = 0; i < rank && i < AC_MAX_RANK; i++)
        shape.extents[i] = extents[i];
    return shape;
}

AC_INLINE ac_axes ac_private_make_ac_axes(const int64_t *at, int count)
{
    ac_axes axes = {count, {0}};
    for (int i = 0; i < count && i < AC_MAX_AXES; i++)
        axes.at[i] = at[i];
    return axes;
}
#endif
/** @endcond */

/** The #ac_shape with these extents, which it counts, in C and in C++: `AC_SHAPE(480, 640, 3)`, or
 *  `AC_SHAPE()` for a scalar. Each is evaluated once. It is a value and has no address: for a
 *  call that takes a pointer, put it in a variable. */
#define AC_SHAPE(...) AC_PRIVATE_LIST(ac_shape, ptrdiff_t, __VA_ARGS__)

/** Likewise an #ac_axes: `AC_AXES(1, -1)`, or `AC_AXES()` for an empty list. */
#define AC_AXES(...) AC_PRIVATE_LIST(ac_axes, int64_t, __VA_ARGS__)

/** Fills `shape` from 64-bit extents, the form in which frameworks hold them. A rank above
 *  #AC_MAX_RANK is #AC_ERROR_UNSUPPORTED, and an extent beyond `ptrdiff_t` #AC_ERROR_OVERFLOW. A
 *  negative extent is kept, for whatever takes the shape to judge. */
AC_API ac_status ac_shape_from_int64(const int64_t *extents, size_t rank, ac_shape *shape,
                                     ac_error *error);

/** The number of elements, or -1 if the rank or an extent is out of range or the product of the
 *  extents that are not 0 overflows. */
AC_API ptrdiff_t ac_shape_elements(const ac_shape *shape);

/** Whether two shapes have the same rank and extents. Both ranks must be in range. */
AC_API bool ac_shape_equal(const ac_shape *a, const ac_shape *b);

/** @name Reordering
 *  Entry `i` of the result is entry `order->at[i]` of the argument, and the result has
 *  `order->count` entries. `order` must have at most #AC_MAX_RANK entries. A negative one has
 *  the argument's rank added, and must then be 0 or more.
 *  @{ */

/** Reorders a shape. An entry past its rank reads as 1. */
AC_API ac_shape ac_permute_shape(const ac_shape *shape, const ac_axes *order);

/** Reorders coordinates. An entry past their rank reads as 0. */
AC_API ac_coordinates ac_permute_coordinates(const ac_coordinates *coordinates,
                                             const ac_axes *order);

/** Reorders `rank` strides into `result`, which may be `strides` itself. An entry past the rank
 *  reads as 0. */
AC_API void ac_permute_strides(const ptrdiff_t *strides, int rank, const ac_axes *order,
                               ptrdiff_t *result);
/** @} */

/** The order that undoes `order`, which must name each of its `count` axes once, counted from
 *  either end. It turns the mapping of Arm NN's Permute into an order for ac_permute(). */
AC_API ac_axes ac_inverse_order(const ac_axes *order);

/** The row-major index, in elements, of `coordinates`, which must lie inside `shape`. */
AC_API ptrdiff_t ac_coords2index(const ac_shape *shape, const ac_coordinates *coordinates);

/** The coordinates of the row-major `index`, which must be below the number of elements. */
AC_API ac_coordinates ac_index2coords(const ac_shape *shape, ptrdiff_t index);

/** The remainder of `x` in 0 to `m - 1`. `m` must be positive. */
AC_INLINE int64_t ac_wrap_around(int64_t x, int64_t m)
{
    const int64_t remainder = x % m;
    return remainder < 0 ? remainder + m : remainder;
}

/** ac_wrap_around() on each entry. It checks no range. `rank` must be positive unless the list is
 *  empty. */
AC_API ac_axes ac_convert_negative_axis(const ac_axes *axes, int rank);

#endif
