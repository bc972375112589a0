/* Elements of any type as doubles. */
#ifndef AC_CPU_PORTABLE_ELEMENT_H
#define AC_CPU_PORTABLE_ELEMENT_H

#include "core/type_traits.h"
#include "cpu/portable/float16.h"

/* Exact, but for integers beyond 2^53. */
AC_INLINE double ac_element_value(ac_type type, const void *data, ptrdiff_t index)
{
#define READ(element)                                                                              \
    (*(element *)memcpy(&(element){0}, (const uint8_t *)data + index * ac_width_of(type),          \
                        sizeof(element)))

    switch (type) {
    case AC_TYPE_BOOL: return READ(uint8_t) != 0;
    case AC_TYPE_I8: return READ(int8_t);
    case AC_TYPE_U8: return READ(uint8_t);
    case AC_TYPE_I16: return READ(int16_t);
    case AC_TYPE_U16: return READ(uint16_t);
    case AC_TYPE_I32: return READ(int32_t);
    case AC_TYPE_U32: return READ(uint32_t);
    case AC_TYPE_I64: return (double)READ(int64_t);
    case AC_TYPE_U64: return (double)READ(uint64_t);
    case AC_TYPE_F16: return ac_f16_to_f32(READ(uint16_t));
    case AC_TYPE_BF16: return ac_bf16_to_f32(READ(uint16_t));
    case AC_TYPE_F32: return READ(float);
    default: return READ(double);
    }
#undef READ
}

/* Rounding twice can go wrong where the first lands on a tie of the second. A first rounding "to
 * odd" never does: it drops bits, and sets the last one that it keeps if any of those was set. */
static inline float ac_rounded_to_odd(double value)
{
    const float nearest = (float)value;
    if (nearest == value || __builtin_isnan(value))
        return nearest;
    const bool went_outward = __builtin_fabsf(nearest) > __builtin_fabs(value);
    return ac_float_of((ac_bits_of(nearest) - went_outward) | 1);
}

#endif
