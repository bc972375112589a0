/* Axes as callers give them, turned into axes that exist. `name` is the argument's name. */
#ifndef AC_OPERATORS_AXES_H
#define AC_OPERATORS_AXES_H

#include "core/checks.h"
#include "core/error.h"

#include <arm_compute/shape.h>

#include <inttypes.h>

typedef enum ac_repeats { AC_REFUSE_REPEATS, AC_ALLOW_REPEATS } ac_repeats;

static inline bool ac_has_bit(uint32_t set, int bit)
{
    return (set >> bit) & 1U;
}

static inline ac_status ac_check_axis_count(const ac_axes *axes, const char *name, ac_error *error)
{
    if (axes->count < 0 || axes->count > AC_MAX_AXES)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s: count %d is not in 0 to %d", name, axes->count,
                       AC_MAX_AXES);
    return axes->count == 0 ? AC_CHECK_UNCOUNTED(axes, at, count, name, error) : AC_OK;
}

/* Counts `given` from the outermost of `rank` axes, and adds it to the bit set `*seen`. */
static inline ac_status ac_take_axis(int64_t given, int rank, ac_repeats repeats, const char *name,
                                     uint32_t *seen, int *axis, ac_error *error)
{
    if (given < -rank || given >= rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s: axis %" PRId64 " is out of range for rank %d",
                       name, given, rank);
    *axis = (int)(given < 0 ? given + rank : given);
    if (repeats == AC_REFUSE_REPEATS && ac_has_bit(*seen, *axis))
        return AC_FAIL(error, AC_ERROR_INVALID, "%s: axis %" PRId64 " is repeated", name, given);
    *seen |= 1U << *axis;
    return AC_OK;
}

/* Counts a descriptor's one axis from the outermost of `rank`. */
ac_status ac_resolve_axis(int64_t given, int rank, const char *name, int *axis, ac_error *error);

/* The axes of a list as a bit set. `rank` is at most 32. */
ac_status ac_axis_set(const ac_axes *axes, int rank, ac_repeats repeats, const char *name,
                      uint32_t *set, ac_error *error);

#endif
