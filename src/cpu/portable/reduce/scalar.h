/* The arithmetic of sums and means, one element at a time. With a constant type, each function
 * inlines to the few instructions of that type. */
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

AC_INLINE double ac_float_sum(ac_type type, const void *sums, ptrdiff_t i)
{
    return type == AC_TYPE_F64 ? ((const double *)sums)[i] : (double)((const float *)sums)[i];
}

AC_INLINE int64_t ac_integer_sum(ac_type type, const void *sums, ptrdiff_t i)
{
    return type == AC_TYPE_I32 ? ((const int64_t *)sums)[i] : ((const int32_t *)sums)[i];
}

/* A mean may take the place of sums of another type, so it is stored as bytes. */
#define AC_STORE(dst, type, value) memcpy(dst, &(type){value}, sizeof(type))

AC_INLINE void ac_store_float_mean(ac_type type, const ac_sum_finish *args, double sum, void *dst)
{
    const float mean = (float)(sum * args->factor);
    switch (type) {
    case AC_TYPE_F16: AC_STORE(dst, uint16_t, ac_f32_to_f16(mean)); break;
    case AC_TYPE_BF16: AC_STORE(dst, uint16_t, ac_f32_to_bf16(mean)); break;
    case AC_TYPE_F32: AC_STORE(dst, float, mean); break;
    default: AC_STORE(dst, double, sum / (double)args->divisor); break;
    }
}

/* Rounds half away from zero, and saturates to `low`..`high`. */
AC_INLINE int32_t ac_requantize(const ac_sum_finish *args, int64_t sum, int32_t low, int32_t high)
{
    const int64_t centred = sum - args->bias;
    const int64_t magnitude = centred < 0 ? -centred : centred;
    int32_t steps;
    if (args->divides) {
        const int64_t quotient = (magnitude + args->divisor / 2) / args->divisor;
        steps = quotient < high - low ? (int32_t)quotient : high - low;
    } else {
        const double halves = 2 * (double)magnitude * args->factor;
        steps = halves < 2 * (high - low) ? ((int32_t)halves + 1) / 2 : high - low;
    }
    const int32_t mean = args->zero_point + (centred < 0 ? -steps : steps);
    return mean < low ? low : mean > high ? high : mean;
}

AC_INLINE void ac_store_integer_mean(ac_type type, const ac_sum_finish *args, int64_t sum,
                                     void *dst)
{
    if (type == AC_TYPE_I8)
        AC_STORE(dst, int8_t, (int8_t)ac_requantize(args, sum, INT8_MIN, INT8_MAX));
    else if (type == AC_TYPE_U8)
        AC_STORE(dst, uint8_t, (uint8_t)ac_requantize(args, sum, 0, UINT8_MAX));
    else if (type == AC_TYPE_I16)
        AC_STORE(dst, int16_t, (int16_t)ac_requantize(args, sum, INT16_MIN, INT16_MAX));
    else
        AC_STORE(dst, int32_t, (int32_t)(sum / args->divisor));
}

/* The sum of integers of type `from` as an f32, i32 or i64. */
static inline void ac_store_cast_sum(ac_type from, ac_type to, const ac_sum_finish *args,
                                     int64_t sum, void *dst)
{
    const int64_t centred = sum - args->bias;
    const double product = (double)centred * args->factor;
    if (to == AC_TYPE_F32) {
        AC_STORE(dst, float, (float)product);
        return;
    }
    int64_t result;
    if (args->divides) {
        const int64_t half = from == AC_TYPE_I32 ? 0 : args->divisor / 2;
        result = (centred + (centred < 0 ? -half : half)) / args->divisor;
    } else if (__builtin_fabs(product) < 0x1p63) {
        result = (int64_t)product;
        result += (int64_t)(2 * (product - (double)result)); /* Half away from zero. */
    } else {
        result = product < 0 ? INT64_MIN : INT64_MAX;
    }
    if (to == AC_TYPE_I64)
        AC_STORE(dst, int64_t, result);
    else
        AC_STORE(dst, int32_t,
                 result < INT32_MIN   ? INT32_MIN
                 : result > INT32_MAX ? INT32_MAX
                                      : (int32_t)result);
}

#endif
