#include "core/padding.h"

#include "core/error.h"

/* Widens the axis of `shape` that lies `from_end` places from its end. */
static ac_status pad_axis(ac_shape *shape, int from_end, ptrdiff_t before, ptrdiff_t after,
                          const char *sides, ac_error *error)
{
    if (before < 0 || after < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "padding %s is %td and %td, and cannot be negative",
                       sides, before, after);
    if (before == 0 && after == 0)
        return AC_OK;
    if (shape->rank < from_end)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "padding %s is %td and %td, but rank %d has no such axis", sides, before,
                       after, shape->rank);
    ptrdiff_t *extent = &shape->extents[shape->rank - from_end];
    if (__builtin_add_overflow(*extent, before, extent) ||
        __builtin_add_overflow(*extent, after, extent))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "padding %s is %td and %td, which overflows",
                       sides, before, after);
    return AC_OK;
}

ac_status ac_pad_shape(ac_shape *shape, const ac_border *padding, ac_error *error)
{
    AC_TRY(pad_axis(shape, 1, padding->left, padding->right, "left and right", error));
    return pad_axis(shape, 2, padding->top, padding->bottom, "top and bottom", error);
}
