/* Vectors of sums, for the types of ac_mean(). The type must be a constant once inlined. */
#ifndef AC_CPU_NEON_REDUCE_SUMS_H
#define AC_CPU_NEON_REDUCE_SUMS_H

#include "cpu/neon/narrow.h"
#include "cpu/neon/vector.h"
#include "cpu/reduce_kernels.h"

/* A running sum, of which a kernel uses one member. Were it kept as plain bytes, GCC would hold it
 * in two registers, and copy it on every turn of a loop. */
typedef struct ac_accumulator {
    int16x8_t i16;
    uint16x8_t u16;
    int32x4_t i32;
    uint32x4_t u32;
    int64x2_t i64;
    float32x4_t f32, f32_high;
    float64x2_t f64;
} ac_accumulator;

AC_INLINE void ac_clear(ac_accumulator *sums, ptrdiff_t count)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++) {
        sums[i].i16 = vdupq_n_s16(0);
        sums[i].u16 = vdupq_n_u16(0);
        sums[i].i32 = vdupq_n_s32(0);
        sums[i].u32 = vdupq_n_u32(0);
        sums[i].i64 = vdupq_n_s64(0);
        sums[i].f32 = sums[i].f32_high = vdupq_n_f32(0);
        sums[i].f64 = vdupq_n_f64(0);
    }
}

/* Clears the lanes of a sum that are clear in `mask`. */
AC_INLINE void ac_keep_lanes(ac_accumulator *sum, ac_vector mask)
{
    sum->i16 &= (int16x8_t)mask;
    sum->u16 &= (uint16x8_t)mask;
    sum->i32 &= (int32x4_t)mask;
    sum->u32 &= (uint32x4_t)mask;
    sum->i64 &= (int64x2_t)mask;
    sum->f32 = (float32x4_t)vandq_u8((ac_vector)sum->f32, mask);
    sum->f32_high = (float32x4_t)vandq_u8((ac_vector)sum->f32_high, mask);
    sum->f64 = (float64x2_t)vandq_u8((ac_vector)sum->f64, mask);
}

/* The member that has ac_sum_type(type), as a vector of sums. */
AC_INLINE ac_vector ac_sums_of(ac_type type, const ac_accumulator *sum)
{
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: return (ac_vector)sum->i32;
    case AC_TYPE_I64: return (ac_vector)sum->i64;
    case AC_TYPE_F32: return (ac_vector)sum->f32;
    default: return (ac_vector)sum->f64;
    }
}

/* A mask that keeps the last 0 to 16 bytes of a vector. A cleared lane adds nothing in
 * any type, whatever it held. */
AC_INLINE ac_vector ac_last_bytes(ptrdiff_t count)
{
    static const uint64_t ramp[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    return vld1q_u8((const uint8_t *)ramp + count);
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

/* The accumulators for one vector of elements: two if its sums are wider, low lanes first. */
AC_INLINE ptrdiff_t ac_halves(ac_type type)
{
    return ac_sum_type(type) == type ? 1 : 2;
}

/* The vectors of sums that a vector of elements gives. */
AC_INLINE ptrdiff_t ac_growth(ac_type type)
{
    return ac_width_of(ac_sum_type(type)) / ac_width_of(type);
}

/* XORed with bytes of `type`, it makes them unsigned: those of i8 move up by 128. */
AC_INLINE ac_vector ac_unsigned_flip(ac_type type)
{
    return vdupq_n_u8(type == AC_TYPE_I8 ? 0x80 : 0);
}

/* Adds the squares of the low or the high half of 16 unsigned bytes to two of four accumulators,
 * lane by lane; or if they may go `in_any_order`, to one of two. */
AC_INLINE void ac_add_byte_squares(ac_accumulator *sum, ac_vector v, ptrdiff_t half,
                                   bool in_any_order)
{
    const uint16x8_t squares =
        half ? vmull_high_u8(v, v) : vmull_u8(vget_low_u8(v), vget_low_u8(v));
    if (in_any_order) {
        sum[half].u32 = vpadalq_u16(sum[half].u32, squares);
    } else {
        sum[2 * half].u32 = vaddw_u16(sum[2 * half].u32, vget_low_u16(squares));
        sum[2 * half + 1].u32 = vaddw_high_u16(sum[2 * half + 1].u32, squares);
    }
}

/* Stores four results, or `count` if that is fewer. Only those of 8 bytes go on into `high`. */
AC_INLINE void ac_store_four(ptrdiff_t width, uint8_t *dst, ac_vector low, ac_vector high,
                             ptrdiff_t count)
{
    if (count >= 4) {
        ac_store_part(dst, low, width < 4 ? 4 * width : AC_VECTOR_BYTES, 0);
        if (width == 8)
            vst1q_u8(dst + AC_VECTOR_BYTES, high);
        return;
    }
    ac_store_part(dst, low, width, 0);
    if (count > 1)
        ac_store_part(dst + width, low, width, 1);
    if (count > 2)
        ac_store_part(dst + 2 * width, width == 8 ? high : low, width, width == 8 ? 0 : 2);
}

/* Stores a vector of sums, or adds it to those that are there. */
AC_INLINE void ac_put_sums(ac_type type, uint8_t *sums, ac_vector v, bool accumulate)
{
    vst1q_u8(sums, accumulate ? ac_add_sums(type, vld1q_u8(sums), v) : v);
}

#endif
