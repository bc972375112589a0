/* cpu/lanes.h on NEON. */
#ifndef AC_CPU_NEON_LANES_H
#define AC_CPU_NEON_LANES_H

#include "cpu/lanes.h"

#include <arm_neon.h>

AC_INLINE ac_lanes ac_fma(ac_lanes a, ac_lanes b, ac_lanes c)
{
    return vfmaq_f32(c, a, b);
}

AC_INLINE ac_lanes ac_higher(ac_lanes a, ac_lanes b)
{
    return vmaxq_f32(a, b);
}

AC_INLINE ac_lanes ac_lower(ac_lanes a, ac_lanes b)
{
    return vminq_f32(a, b);
}

AC_INLINE ac_lanes ac_absolute(ac_lanes x)
{
    return vabsq_f32(x);
}

AC_INLINE ac_lanes ac_sqrt(ac_lanes x)
{
    return vsqrtq_f32(x);
}

AC_INLINE ac_lanes ac_floor(ac_lanes x)
{
    return vrndmq_f32(x);
}

AC_INLINE ac_lanes ac_ceil(ac_lanes x)
{
    return vrndpq_f32(x);
}

AC_INLINE ac_lanes ac_round(ac_lanes x)
{
    return vrndnq_f32(x);
}

AC_INLINE ac_lanes ac_to_floats(ac_int_lanes n)
{
    return vcvtq_f32_s32(n);
}

AC_INLINE ac_lanes ac_choose(ac_int_lanes mask, ac_lanes a, ac_lanes b)
{
    return vbslq_f32((uint32x4_t)mask, a, b);
}

AC_INLINE const ac_lanes *ac_reloaded(const ac_lanes *constants, ac_lanes x)
{
#ifdef __aarch64__
    __asm__("" : "+r"(constants) : "w"(x));
#else
    (void)x;
#endif
    return constants;
}

#endif
