/* Four f32 side by side, so that one source serves two backends and gives them the same bits.
 *
 * A kernel's file includes cpu/neon/lanes.h or cpu/portable/lanes.h, and then code that is written
 * on the names below. C's operators work on each lane, round as IEEE says, and take a plain number
 * on either side. A cast between the three types keeps the bits. A comparison gives a *mask*, an
 * ac_int_lanes whose lanes are all ones or all zeros. */
#ifndef AC_CPU_LANES_H
#define AC_CPU_LANES_H

#include "core/compiler.h"

#include <arm_compute/api.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { AC_LANES = 4 };

typedef float ac_lanes __attribute__((vector_size(16)));
typedef int32_t ac_int_lanes __attribute__((vector_size(16)));
typedef uint32_t ac_bit_lanes __attribute__((vector_size(16)));

/* Each backend defines these. */

AC_INLINE ac_lanes ac_fma(ac_lanes a, ac_lanes b, ac_lanes c); /* a x b + c, rounded once. */
AC_INLINE ac_lanes ac_higher(ac_lanes a, ac_lanes b); /* NaN if either is, and -0 is below +0. */
AC_INLINE ac_lanes ac_lower(ac_lanes a, ac_lanes b);  /* Likewise. */
AC_INLINE ac_lanes ac_absolute(ac_lanes x);
AC_INLINE ac_lanes ac_sqrt(ac_lanes x);
AC_INLINE ac_lanes ac_floor(ac_lanes x);
AC_INLINE ac_lanes ac_ceil(ac_lanes x);
AC_INLINE ac_lanes ac_round(ac_lanes x); /* Ties go to even. */
AC_INLINE ac_lanes ac_to_floats(ac_int_lanes n);
/* The bits of `a` where the mask has ones, and else those of `b`. */
AC_INLINE ac_lanes ac_choose(ac_int_lanes mask, ac_lanes a, ac_lanes b);
/* Gives `constants` back, but has them loaded anew for each `x`. NEON's fused multiply-add
 * overwrites its addend, and a load renews that without taking a vector pipe as a move would. */
AC_INLINE const ac_lanes *ac_reloaded(const ac_lanes *constants, ac_lanes x);

/* The initializer of a constant that is the same in each lane. */
// clang-format off
#define AC_IN_EACH_LANE(value) {value, value, value, value}
// clang-format on

AC_INLINE ac_lanes ac_splat(float value)
{
    return (ac_lanes)AC_IN_EACH_LANE(value);
}

/* No address need be aligned. */
AC_INLINE ac_lanes ac_load_lanes(const void *src)
{
    ac_lanes x;
    __builtin_memcpy(&x, src, sizeof x);
    return x;
}

AC_INLINE void ac_store_lanes(void *dst, ac_lanes x)
{
    __builtin_memcpy(dst, &x, sizeof x);
}

AC_INLINE ac_lanes ac_with_sign_of(ac_lanes magnitude, ac_lanes x)
{
    return ac_choose((ac_int_lanes)AC_IN_EACH_LANE(INT32_MAX), magnitude, x);
}

AC_INLINE ac_lanes ac_clamp(ac_lanes x, float lowest, float highest)
{
    return ac_lower(ac_higher(x, ac_splat(lowest)), ac_splat(highest));
}

/* c[0] + c[1] x + ... + c[degree] x^degree, by Horner's rule. */
AC_INLINE ac_lanes ac_polynomial(ac_lanes x, const ac_lanes *c, int degree)
{
    ac_lanes sum = c[degree];
    c = ac_reloaded(c, x);
    AC_UNROLL
    for (int i = degree - 1; i >= 0; i--)
        sum = ac_fma(sum, x, c[i]);
    return sum;
}

#endif
