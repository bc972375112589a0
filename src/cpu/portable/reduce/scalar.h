/* The arithmetic of a mean, one element at a time. With a constant type, each function inlines to
 * the few instructions of that type. */
#ifndef AC_CPU_PORTABLE_REDUCE_SCALAR_H
#define AC_CPU_PORTABLE_REDUCE_SCALAR_H

#include "cpu/portable/float16.h"
#include "cpu/reduce_kernels.h"

/* Adds the element at `src` to `sums[i]`. */
AC_INLINE void ac_add_element(ac_type type, void *sums, ptrdiff_t i, const void *src)
{
    switch (type) {
    case AC_TYPE_I8: ((int32_t *)sums)[i] += *(const int8_t *)src; break;
    case AC_TYPE_U8: ((int32_t *)sums)[i] += *(const uint8_t *)src; break;
    case AC_TYPE_I16: ((int32_t *)sums)[i] += *(const int16_t *)src; break;
    case AC_TYPE_I32: ((int64_t *)sums)[i] += *(const int32_t *)src; break;
    case AC_TYPE_F16: ((float *)sums)[i] += ac_f16_to_f32(*(const uint16_t *)src); break;
    case AC_TYPE_BF16: ((float *)sums)[i] += ac_bf16_to_f32(*(const uint16_t *)src); break;
    case AC_TYPE_F32: ((float *)sums)[i] += *(const float *)src; break;
    default: ((double *)sums)[i] += *(const double *)src; break;
    }
}

/* Adds `terms[j]` to `sums[i]`, both of them sums of `type`. */
AC_INLINE void ac_add_sum(ac_type type, void *sums, ptrdiff_t i, const void *terms, ptrdiff_t j)
{
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: ((int32_t *)sums)[i] += ((const int32_t *)terms)[j]; break;
    case AC_TYPE_I64: ((int64_t *)sums)[i] += ((const int64_t *)terms)[j]; break;
    case AC_TYPE_F32: ((float *)sums)[i] += ((const float *)terms)[j]; break;
    default: ((double *)sums)[i] += ((const double *)terms)[j]; break;
    }
}

/* Adds the second half of `count` sums to the first, again and again, until `kept` are left.
 *
 * The terms go through a local group, which tells a compiler that it may vectorise. `restrict`
 * would too, but GCC 12 then takes the halves of different rounds for disjoint. */
AC_INLINE void ac_halve_sums(ac_type type, void *sums, ptrdiff_t count, ptrdiff_t kept)
{
    const ptrdiff_t width = ac_width_of(ac_sum_type(type));
    while (count > kept) {
        count /= 2;
        union {
            int32_t i32[4];
            int64_t i64[2];
            float f32[4];
            double f64[2];
        } group;
        const ptrdiff_t size = (ptrdiff_t)sizeof group / width;
        ptrdiff_t first = 0;
        for (; count - first >= size; first += size) {
            memcpy(&group, (uint8_t *)sums + (count + first) * width, sizeof group);
            for (ptrdiff_t i = 0; i < size; i++)
                ac_add_sum(type, sums, first + i, &group, i);
        }
        for (; first < count; first++)
            ac_add_sum(type, sums, first, sums, count + first);
    }
}

AC_INLINE double ac_float_sum(ac_type type, const void *sums, ptrdiff_t i)
{
    return type == AC_TYPE_F64 ? ((const double *)sums)[i] : (double)((const float *)sums)[i];
}

AC_INLINE int64_t ac_integer_sum(ac_type type, const void *sums, ptrdiff_t i)
{
    return type == AC_TYPE_I32 ? ((const int64_t *)sums)[i] : ((const int32_t *)sums)[i];
}

AC_INLINE void ac_store_float_mean(ac_type type, const ac_finish_args *finish_args, double sum,
                                   void *dst)
{
    const float mean = (float)(sum * finish_args->factor);
    switch (type) {
    case AC_TYPE_F16: *(uint16_t *)dst = ac_f32_to_f16(mean); break;
    case AC_TYPE_BF16: *(uint16_t *)dst = ac_f32_to_bf16(mean); break;
    case AC_TYPE_F32: *(float *)dst = mean; break;
    default: *(double *)dst = sum / (double)finish_args->count; break;
    }
}

/* Rounds half away from zero, and saturates to `low`..`high`. */
AC_INLINE int32_t ac_requantize(const ac_finish_args *finish_args, int64_t sum, int32_t low,
                                int32_t high)
{
    const int64_t centred = sum - finish_args->bias;
    const int64_t magnitude = centred < 0 ? -centred : centred;
    int32_t steps;
    if (finish_args->requantization == AC_REQUANTIZE_DIVIDE) {
        steps = (int32_t)((magnitude + finish_args->count / 2) / finish_args->count);
    } else {
        const bool narrow = finish_args->requantization == AC_REQUANTIZE_F32;
        const double scaled =
            (double)magnitude * (narrow ? (double)finish_args->factor_high : finish_args->factor);
        steps = scaled < high - low ? (int32_t)(scaled + 0.5) : high - low;
    }
    const int32_t mean = finish_args->zero_point + (centred < 0 ? -steps : steps);
    return mean < low ? low : mean > high ? high : mean;
}

AC_INLINE void ac_store_integer_mean(ac_type type, const ac_finish_args *finish_args, int64_t sum,
                                     void *dst)
{
    if (type == AC_TYPE_I8)
        *(int8_t *)dst = (int8_t)ac_requantize(finish_args, sum, INT8_MIN, INT8_MAX);
    else if (type == AC_TYPE_U8)
        *(uint8_t *)dst = (uint8_t)ac_requantize(finish_args, sum, 0, UINT8_MAX);
    else if (type == AC_TYPE_I16)
        *(int16_t *)dst = (int16_t)ac_requantize(finish_args, sum, INT16_MIN, INT16_MAX);
    else
        *(int32_t *)dst = (int32_t)(sum / finish_args->count);
}

#endif
