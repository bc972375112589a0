/* Conversions between f32 and the two 16-bit floats, in integer arithmetic that vectorises. */
#ifndef AC_CPU_PORTABLE_FLOAT16_H
#define AC_CPU_PORTABLE_FLOAT16_H

#include <arm_compute/api.h>

#include <stdint.h>
#include <string.h>

enum {
    AC_F32_INFINITY = 0x7f800000,
    AC_F16_REBIAS = (127 - 15) << 23,       /* The difference of the exponent biases. */
    AC_F16_MIN_NORMAL = (127 - 14) << 23,   /* 2^-14 as an f32. */
    AC_F16_BEYOND_RANGE = (127 + 16) << 23, /* 2^16 as an f32. */
};

AC_INLINE uint32_t ac_bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

AC_INLINE float ac_float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Drops the `count` low bits, rounding to nearest even. */
AC_INLINE uint32_t ac_round_off(uint32_t bits, int count)
{
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

AC_INLINE float ac_f16_to_f32(uint16_t half)
{
    const uint32_t exponent = half & 0x7c00U;
    const uint32_t if_subnormal = 0U - (exponent == 0);
    const uint32_t if_special = 0U - (exponent == 0x7c00);
    /* A subnormal is read with a leading 1, which the subtraction takes away again. */
    const uint32_t bits = ((half & 0x7fffU) << 13) + AC_F16_REBIAS + (if_special & AC_F16_REBIAS) +
                          (if_subnormal & 1U << 23);
    const float magnitude = ac_float_of(bits) - ac_float_of(if_subnormal & AC_F16_MIN_NORMAL);
    return ac_float_of(ac_bits_of(magnitude) | (half & 0x8000U) << 16);
}

AC_INLINE uint16_t ac_f32_to_f16(float value)
{
    const uint32_t magnitude = ac_bits_of(value) & 0x7fffffff;
    uint32_t half;
    if (magnitude >= AC_F16_BEYOND_RANGE)
        half = magnitude > AC_F32_INFINITY ? 0x7e00 : 0x7c00;
    else if (magnitude >= AC_F16_MIN_NORMAL)
        half = ac_round_off(magnitude - AC_F16_REBIAS, 13);
    else /* The last place of 0.5 in f32 is that of an f16 subnormal, so the addition rounds. */
        half = ac_bits_of(ac_float_of(magnitude) + 0.5F) - ac_bits_of(0.5F);
    return (uint16_t)(half | (ac_bits_of(value) >> 16 & 0x8000));
}

AC_INLINE float ac_bf16_to_f32(uint16_t half)
{
    return ac_float_of((uint32_t)half << 16);
}

AC_INLINE uint16_t ac_f32_to_bf16(float value)
{
    const uint32_t bits = ac_bits_of(value);
    return (uint16_t)((bits & 0x7fffffff) > AC_F32_INFINITY ? 0x7fc0 : ac_round_off(bits, 16));
}

#endif
