/* Small integer helpers for extents and strides. */
#ifndef AC_CORE_ARITHMETIC_H
#define AC_CORE_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AC_COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Rounded down, for n > 0. A constant expression if `n` is one. */
#define AC_LOG2(n) (63 - __builtin_clzll((unsigned long long)(n)))

static inline ptrdiff_t ac_min(ptrdiff_t a, ptrdiff_t b)
{
    return a < b ? a : b;
}

static inline ptrdiff_t ac_max(ptrdiff_t a, ptrdiff_t b)
{
    return a > b ? a : b;
}

/* `a` must not be PTRDIFF_MIN. */
static inline ptrdiff_t ac_abs(ptrdiff_t a)
{
    return a < 0 ? -a : a;
}

/* The absolute value of any `a`. */
static inline size_t ac_magnitude(ptrdiff_t a)
{
    return a < 0 ? 0 - (size_t)a : (size_t)a;
}

/* For a > 0 and b > 0. */
static inline ptrdiff_t ac_divide_up(ptrdiff_t a, ptrdiff_t b)
{
    return (a - 1) / b + 1;
}

/* To a multiple of `unit`, for a > 0 and unit > 0. */
static inline ptrdiff_t ac_round_up(ptrdiff_t a, ptrdiff_t unit)
{
    return ac_divide_up(a, unit) * unit;
}

/* A step of at most `limit` that cuts `extent` evenly, into multiples of `unit` if it can. */
static inline ptrdiff_t ac_even_step(ptrdiff_t extent, ptrdiff_t limit, ptrdiff_t unit)
{
    if (extent <= limit)
        return extent;
    if (limit < unit)
        return limit;
    const ptrdiff_t units = ac_divide_up(extent, unit);
    return ac_divide_up(units, ac_divide_up(units, limit / unit)) * unit;
}

/* Whether an axis of stride `outer` carries on where `extent` steps of `inner` end. */
static inline bool ac_continues(ptrdiff_t outer, ptrdiff_t extent, ptrdiff_t inner)
{
    ptrdiff_t length;
    return !__builtin_mul_overflow(extent, inner, &length) && length == outer;
}

#endif
