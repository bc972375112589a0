/* Vectors of sums, for each type that has a mean. The type must be a constant once inlined. */
#ifndef AC_CPU_NEON_SUMS_H
#define AC_CPU_NEON_SUMS_H

#include "cpu/neon/vector.h"
#include "cpu/reduce_kernels.h"

AC_INLINE ac_vector ac_zeros(void)
{
    return vdupq_n_u8(0);
}

/* Masks that keep the first, or the last, 0 to 16 bytes of a vector. A cleared lane adds nothing in
 * any type, whatever it held. */
AC_INLINE ac_vector ac_last_bytes(ptrdiff_t count)
{
    static const uint64_t ramp[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    return vld1q_u8((const uint8_t *)ramp + count);
}

AC_INLINE ac_vector ac_first_bytes(ptrdiff_t count)
{
    return vmvnq_u8(ac_last_bytes(AC_VECTOR_BYTES - count));
}

/* Adds two vectors of ac_sum_type(type). */
AC_INLINE ac_vector ac_add_sums(ac_type type, ac_vector a, ac_vector b)
{
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: return (ac_vector)vaddq_u32((uint32x4_t)a, (uint32x4_t)b);
    case AC_TYPE_I64: return (ac_vector)vaddq_u64((uint64x2_t)a, (uint64x2_t)b);
    case AC_TYPE_F32: return (ac_vector)vaddq_f32((float32x4_t)a, (float32x4_t)b);
    default: return (ac_vector)vaddq_f64((float64x2_t)a, (float64x2_t)b);
    }
}

/* Adds the neighbouring lanes of two such vectors: those of `a`, then those of `b`. */
AC_INLINE ac_vector ac_add_pairs(ac_type type, ac_vector a, ac_vector b)
{
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: return (ac_vector)vpaddq_u32((uint32x4_t)a, (uint32x4_t)b);
    case AC_TYPE_I64: return (ac_vector)vpaddq_u64((uint64x2_t)a, (uint64x2_t)b);
    case AC_TYPE_F32: return (ac_vector)vpaddq_f32((float32x4_t)a, (float32x4_t)b);
    default: return (ac_vector)vpaddq_f64((float64x2_t)a, (float64x2_t)b);
    }
}

/* The low or the high half of a vector of f16 or bf16, as f32. */
AC_INLINE ac_vector ac_widen_float(ac_type type, ac_vector v, bool high)
{
    if (type == AC_TYPE_BF16)
        return high ? ac_zip_high(2, ac_zeros(), v) : ac_zip_low(2, ac_zeros(), v);
    const float16x8_t halves = (float16x8_t)v;
    return (ac_vector)(high ? vcvt_high_f32_f16(halves) : vcvt_f32_f16(vget_low_f16(halves)));
}

/* Stores a vector of sums, or adds it to those that are there. */
AC_INLINE void ac_put_sums(ac_type type, uint8_t *sums, ac_vector v, bool accumulate)
{
    vst1q_u8(sums, accumulate ? ac_add_sums(type, vld1q_u8(sums), v) : v);
}

#endif
