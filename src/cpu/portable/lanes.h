/* cpu/lanes.h in plain C, with nothing from libm. */
#ifndef AC_CPU_PORTABLE_LANES_H
#define AC_CPU_PORTABLE_LANES_H

#include "cpu/lanes.h"

/* lanes.c has those that are too long to repeat. */
float ac_fused_multiply_add(float a, float b, float c); /* a x b + c, rounded once. */
ac_lanes ac_portable_fma(ac_lanes a, ac_lanes b, ac_lanes c);
ac_lanes ac_portable_sqrt(ac_lanes x);

AC_INLINE ac_lanes ac_fma(ac_lanes a, ac_lanes b, ac_lanes c)
{
    return ac_portable_fma(a, b, c);
}

AC_INLINE ac_lanes ac_choose(ac_int_lanes mask, ac_lanes a, ac_lanes b)
{
    return (ac_lanes)((mask & (ac_int_lanes)a) | (~mask & (ac_int_lanes)b));
}

/* Where neither is below the other, they are equal or one is NaN. The OR of their bits is then the
 * lower zero, or a NaN. */
AC_INLINE ac_lanes ac_lower(ac_lanes a, ac_lanes b)
{
    return (ac_lanes)(((ac_int_lanes)a & ~(b < a)) | ((ac_int_lanes)b & ~(a < b)));
}

AC_INLINE ac_lanes ac_higher(ac_lanes a, ac_lanes b)
{
    return -ac_lower(-a, -b);
}

AC_INLINE ac_lanes ac_absolute(ac_lanes x)
{
    return (ac_lanes)((ac_int_lanes)x & INT32_MAX);
}

AC_INLINE ac_lanes ac_sqrt(ac_lanes x)
{
    return ac_portable_sqrt(x);
}

/* From 2^23 on, a float has no fraction. */
AC_INLINE ac_lanes ac_round(ac_lanes x)
{
    const ac_lanes size = ac_absolute(x);
    return ac_choose(size < 0x1p23F, ac_with_sign_of(size + 0x1p23F - 0x1p23F, x), x);
}

AC_INLINE ac_lanes ac_floor(ac_lanes x)
{
    const ac_lanes nearest = ac_round(x);
    return ac_choose(nearest > x, nearest - 1.0F, nearest);
}

AC_INLINE ac_lanes ac_ceil(ac_lanes x)
{
    return -ac_floor(-x);
}

AC_INLINE ac_lanes ac_to_floats(ac_int_lanes n)
{
    return __builtin_convertvector(n, ac_lanes);
}

AC_INLINE const ac_lanes *ac_reloaded(const ac_lanes *constants, ac_lanes x)
{
    (void)x;
    return constants;
}

#endif
