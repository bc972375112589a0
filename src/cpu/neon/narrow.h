/* Narrowing two vectors into one, rounded or saturated, and the way back for 16-bit floats. */
#ifndef AC_CPU_NEON_NARROW_H
#define AC_CPU_NEON_NARROW_H

#include "cpu/neon/vector.h"

#include <arm_compute/tensor.h>

/* Eight floats to nearest even. A high half goes up if its low half is above 0x8000, or is that and
 * the high half is odd. */
AC_INLINE ac_vector ac_to_bf16(float32x4_t a, float32x4_t b)
{
    const uint16x8_t low = (uint16x8_t)ac_even_lanes(2, (ac_vector)a, (ac_vector)b);
    const uint16x8_t high = (uint16x8_t)ac_odd_lanes(2, (ac_vector)a, (ac_vector)b);
    const uint16x8_t odd = vandq_u16(high, vdupq_n_u16(1));
    const uint16x8_t goes_up = vcgtq_u16(vorrq_u16(low, odd), vdupq_n_u16(0x8000));
    const ac_vector is_number =
        ac_even_lanes(2, (ac_vector)vceqq_f32(a, a), (ac_vector)vceqq_f32(b, b));
    return vornq_u8((ac_vector)vsubq_u16(high, goes_up), is_number);
}

AC_INLINE ac_vector ac_to_f16(float32x4_t a, float32x4_t b)
{
    return (ac_vector)vcvt_high_f16_f32(vcvt_f16_f32(a), b);
}

AC_INLINE int16x8_t ac_to_i16(int32x4_t a, int32x4_t b)
{
    return vqmovn_high_s32(vqmovn_s32(a), b);
}

/* Sixteen lanes of i16, saturated to i8 or u8. */
AC_INLINE ac_vector ac_to_bytes(ac_type type, int16x8_t low, int16x8_t high)
{
    return type == AC_TYPE_I8 ? (ac_vector)vqmovn_high_s16(vqmovn_s16(low), high)
                              : vqmovun_high_s16(vqmovun_s16(low), high);
}

/* The low or the high half of a vector of f16 or bf16, as f32. */
AC_INLINE float32x4_t ac_widen_float(ac_type type, ac_vector v, bool high)
{
    if (type == AC_TYPE_BF16)
        return (float32x4_t)(high ? ac_zip_high(2, vdupq_n_u8(0), v)
                                  : ac_zip_low(2, vdupq_n_u8(0), v));
    const float16x8_t halves = (float16x8_t)v;
    return high ? vcvt_high_f32_f16(halves) : vcvt_f32_f16(vget_low_f16(halves));
}

#endif
