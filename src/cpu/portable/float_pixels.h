/* One element of an image of f16 or f32, for the scalar code of the filter and the warp. */
#ifndef AC_CPU_PORTABLE_FLOAT_PIXELS_H
#define AC_CPU_PORTABLE_FLOAT_PIXELS_H

#include "cpu/bits.h"
#include "cpu/portable/float16.h"

#include <arm_compute/tensor.h>

AC_INLINE float ac_load_float_pixel(ac_type type, const uint8_t *src)
{
    return type == AC_TYPE_F16 ? ac_f16_to_f32((uint16_t)ac_load_bits(2, src))
                               : ac_float_of((uint32_t)ac_load_bits(4, src));
}

AC_INLINE void ac_store_float_pixel(ac_type type, float value, uint8_t *dst)
{
    if (type == AC_TYPE_F16)
        ac_store_bits(2, dst, ac_f32_to_f16(value));
    else
        ac_store_bits(4, dst, ac_bits_of(value));
}

#endif
