/* From sums to means, a vector of output at a time. */
#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sums.h"

/* 1.5 x 2^23. Near it, neighbouring floats are neighbouring integers, and so are their bits: adding
 * it converts either way, at twice the rate of the conversion instructions or more. */
#define MAGIC      12582912.0F
#define MAGIC_BITS 0x4b400000

/* The arguments in vectors. Each type uses a few, and the compiler drops the rest. */
typedef struct constants {
    float32x4_t high, low;
    float64x2_t wide_high, wide_low; /* The same two terms of 1 / count, for f64. */
    float64x2_t wide_factor;
    float32x4_t magic_zero_point;
    int32x4_t bias, zero_point;
} constants;

AC_INLINE constants constants_of(const ac_sum_finish *args)
{
    const float64x2_t factor = vdupq_n_f64(args->factor);
    const float64x2_t count = vdupq_n_f64((double)args->divisor);
    const float64x2_t wide_high = (float64x2_t)vsubq_u64((uint64x2_t)factor, vdupq_n_u64(1));
    return (constants){
        .high = vdupq_n_f32(args->factor_high),
        .low = vdupq_n_f32(args->factor_low),
        .wide_high = wide_high,
        .wide_low = vmulq_f64(vfmsq_f64(vdupq_n_f64(1), wide_high, count), factor),
        .magic_zero_point = vdupq_n_f32(MAGIC + (float)args->zero_point),
        .wide_factor = factor,
        .bias = vdupq_n_s32((int32_t)args->bias),
        .zero_point = vdupq_n_s32(args->zero_point),
    };
}

AC_INLINE ac_vector sums_at(const uint8_t *sums, ptrdiff_t vector)
{
    return vld1q_u8(sums + vector * AC_VECTOR_BYTES);
}

AC_INLINE float32x4_t f32_means(const constants *by, ac_vector sums)
{
    return vfmaq_f32(vmulq_f32((float32x4_t)sums, by->low), (float32x4_t)sums, by->high);
}

AC_INLINE float64x2_t f64_means(const constants *by, ac_vector sums)
{
    return vfmaq_f64(vmulq_f64((float64x2_t)sums, by->wide_low), (float64x2_t)sums, by->wide_high);
}

/* Rounds to nearest even, into the high half of each lane. A NaN here is quiet, and came from a
 * bf16 or is the default one, so its low bits are clear and it stays a NaN. */
AC_INLINE ac_vector round_to_bf16(float32x4_t v)
{
    const uint32x4_t bits = (uint32x4_t)v;
    const uint32x4_t odd = vtstq_u32(bits, vdupq_n_u32(1 << 16));
    return (ac_vector)vsubq_u32(vaddq_u32(bits, vdupq_n_u32(0x7fff)), odd);
}

/* Two means of i32, toward zero. */
AC_INLINE ac_vector i32_means(const constants *by, ac_vector sums)
{
    return (ac_vector)vcvtq_s64_f64(vmulq_f64(vcvtq_f64_s64((int64x2_t)sums), by->wide_factor));
}

/* Four requantized means, in the low halves of the lanes. */
AC_INLINE ac_vector requantize_in_f32(const constants *by, ac_vector sums)
{
    const uint32x4_t shift = vsubq_u32(vdupq_n_u32(MAGIC_BITS), (uint32x4_t)by->bias);
    const uint32x4_t shifted = vaddq_u32((uint32x4_t)sums, shift);
    const float32x4_t centred = vsubq_f32((float32x4_t)shifted, vdupq_n_f32(MAGIC));
    return (ac_vector)vfmaq_f32(by->magic_zero_point, centred, by->high);
}

AC_INLINE int64x2_t round_product(const constants *by, int64x2_t centred)
{
    return vcvtaq_s64_f64(vmulq_f64(vcvtq_f64_s64(centred), by->wide_factor));
}

/* Four requantized means, saturated to 32 bits. */
AC_INLINE int32x4_t requantize_in_f64(const constants *by, ac_vector v)
{
    const int32x4_t sums = (int32x4_t)v;
    const int64x2_t low = round_product(by, vsubl_s32(vget_low_s32(sums), vget_low_s32(by->bias)));
    const int64x2_t high = round_product(by, vsubl_high_s32(sums, by->bias));
    return vqaddq_s32(vqmovn_high_s64(vqmovn_s64(low), high), by->zero_point);
}

/* Eight, saturated to 16 bits. */
AC_INLINE int16x8_t requantize(bool in_f32, const constants *by, const uint8_t *sums)
{
    if (in_f32)
        return (int16x8_t)ac_even_lanes(2, requantize_in_f32(by, sums_at(sums, 0)),
                                        requantize_in_f32(by, sums_at(sums, 1)));
    return vqmovn_high_s32(vqmovn_s32(requantize_in_f64(by, sums_at(sums, 0))),
                           requantize_in_f64(by, sums_at(sums, 1)));
}

/* For a type that is narrower than its sums. */
AC_INLINE ac_vector finish_vector(ac_type type, bool in_f32, const constants *by,
                                  const uint8_t *sums)
{
    const uint8_t *const second_half = sums + 2 * AC_VECTOR_BYTES;
    switch (type) {
    case AC_TYPE_I8:
        return (ac_vector)vqmovn_high_s16(vqmovn_s16(requantize(in_f32, by, sums)),
                                          requantize(in_f32, by, second_half));
    case AC_TYPE_U8:
        return vqmovun_high_s16(vqmovun_s16(requantize(in_f32, by, sums)),
                                requantize(in_f32, by, second_half));
    case AC_TYPE_I16: return (ac_vector)requantize(false, by, sums);
    case AC_TYPE_I32:
        return ac_even_lanes(4, i32_means(by, sums_at(sums, 0)), i32_means(by, sums_at(sums, 1)));
    case AC_TYPE_F16:
        return (ac_vector)vcvt_high_f16_f32(vcvt_f16_f32(f32_means(by, sums_at(sums, 0))),
                                            f32_means(by, sums_at(sums, 1)));
    default:
        return ac_odd_lanes(2, round_to_bf16(f32_means(by, sums_at(sums, 0))),
                            round_to_bf16(f32_means(by, sums_at(sums, 1))));
    }
}

/* Stores the first `bytes` of a vector, which are whole elements and not all of it. */
AC_INLINE void store_first(ptrdiff_t width, uint8_t *dst, ac_vector v, ptrdiff_t bytes)
{
#define STORE(part)                                                                                \
    if (width <= (part) && (bytes & (part))) {                                                     \
        ac_store_part(dst + (bytes & -2 * (part)), v, part, 0);                                    \
        v = vextq_u8(v, v, part);                                                                  \
    }

    STORE(8) STORE(4) STORE(2) STORE(1)
#undef STORE
}

AC_INLINE void finish_as(ac_type type, bool in_f32, const ac_finish_args *args, const uint8_t *sums,
                         ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t width = ac_width_of(type);
    const ptrdiff_t growth = ac_width_of(ac_sum_type(type)) / width;
    const ptrdiff_t last = count * width - AC_VECTOR_BYTES;
    const constants by = constants_of(&args->sum);
    /* The last vector slides back. It goes first, while no mean has replaced its sums. */
    const ac_vector last_means =
        finish_vector(type, in_f32, &by, sums + (last > 0 ? last * growth : 0));
    if (last < 0) {
        store_first(width, dst, last_means, count * width);
        return;
    }
    uint8_t *const end = dst + last;
    for (; dst < end; dst += AC_VECTOR_BYTES, sums += growth * AC_VECTOR_BYTES)
        vst1q_u8(dst, finish_vector(type, in_f32, &by, sums));
    vst1q_u8(end, last_means);
}

/* Gives the means of `count` vectors of f32 or f64 sums. It adds products of the sums to `seen`,
 * which takes one instruction for two vectors, and is not finite if any of them is not. */
AC_INLINE void divide(ac_type type, const constants *by, int count, ac_vector *v,
                      ac_accumulator *seen)
{
    AC_UNROLL
    for (int i = 0; i < count; i += 2) {
        const ac_vector other = v[(i + 1) % count];
        seen->f32 = vfmaq_f32(seen->f32, (float32x4_t)v[i], (float32x4_t)other);
        seen->f64 = vfmaq_f64(seen->f64, (float64x2_t)v[i], (float64x2_t)other);
    }
    AC_UNROLL
    for (int i = 0; i < count; i++)
        v[i] =
            type == AC_TYPE_F32 ? (ac_vector)f32_means(by, v[i]) : (ac_vector)f64_means(by, v[i]);
}

AC_INLINE bool finish_and_check(ac_type type, const ac_finish_args *args, const uint8_t *sums,
                                ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t width = ac_width_of(type);
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    const constants by = constants_of(&args->sum);
    ac_accumulator seen;
    ac_clear(&seen, 1);
    ac_vector v[4];
    for (; count >= 4 * lanes; count -= 4 * lanes, sums += sizeof v, dst += sizeof v) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < 4; i++)
            v[i] = sums_at(sums, i);
        divide(type, &by, 4, v, &seen);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < 4; i++)
            vst1q_u8(dst + i * AC_VECTOR_BYTES, v[i]);
    }
    for (; count >= lanes; count -= lanes, sums += sizeof *v, dst += sizeof *v) {
        *v = sums_at(sums, 0);
        divide(type, &by, 1, v, &seen);
        vst1q_u8(dst, *v);
    }
    for (; count > 0; count--, sums += width, dst += width) {
        *v = type == AC_TYPE_F32 ? (ac_vector)vld1q_dup_f32((const void *)sums)
                                 : (ac_vector)vld1q_dup_f64((const void *)sums);
        divide(type, &by, 1, v, &seen);
        ac_store_part(dst, *v, width, 0);
    }
    /* x - x is 0, unless x is infinite or NaN. */
    const uint32x4_t differences = type == AC_TYPE_F32 ? (uint32x4_t)vsubq_f32(seen.f32, seen.f32)
                                                       : (uint32x4_t)vsubq_f64(seen.f64, seen.f64);
    return vgetq_lane_u64((uint64x2_t)vpmaxq_u32(differences, differences), 0) == 0;
}

AC_NOINLINE bool ac_neon_checked_finish_f32(const ac_finish_args *args, const void *sums,
                                            ptrdiff_t count, uint8_t *dst)
{
    return finish_and_check(AC_TYPE_F32, args, sums, count, dst);
}

AC_NOINLINE bool ac_neon_checked_finish_f64(const ac_finish_args *args, const void *sums,
                                            ptrdiff_t count, uint8_t *dst)
{
    return finish_and_check(AC_TYPE_F64, args, sums, count, dst);
}

AC_INLINE void finish(ac_type type, const ac_finish_args *args, const uint8_t *sums,
                      ptrdiff_t count, uint8_t *dst)
{
    if (type == AC_TYPE_F32)
        ac_neon_checked_finish_f32(args, sums, count, dst);
    else if (type == AC_TYPE_F64)
        ac_neon_checked_finish_f64(args, sums, count, dst);
    else if (ac_width_of(type) == 1 && args->sum.fits_f32)
        finish_as(type, true, args, sums, count, dst);
    else
        finish_as(type, false, args, sums, count, dst);
}

#define DEFINE_KERNEL(suffix, type)                                                                \
    AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_##suffix, finish, type)

AC_FOR_EACH_MEAN_TYPE(DEFINE_KERNEL)

#endif
