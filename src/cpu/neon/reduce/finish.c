/* From 32-bit sums to means, a vector of output at a time. The last one slides back to the end. */
#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

/* 1.5 x 2^23. Near it, neighbouring floats are neighbouring integers, and so are their bits: adding
 * it converts either way, at twice the rate of the conversion instructions or more. */
#define MAGIC      12582912.0F
#define MAGIC_BITS 0x4b400000

typedef struct factors {
    float32x4_t high, low;
    int32x4_t before, after; /* What takes a sum to the bits of a float, and those to an output. */
} factors;

AC_INLINE float32x4_t scale_floats(const factors *by, const uint8_t *sums)
{
    const float32x4_t sum = (float32x4_t)vld1q_u8(sums);
    return vfmaq_f32(vmulq_f32(sum, by->low), sum, by->high);
}

/* Rounds to nearest even, into the high half of each lane. A NaN here is quiet, and came from a
 * bf16 or is the default one, so its low bits are clear and it stays a NaN. */
AC_INLINE ac_vector round_to_bf16(float32x4_t v)
{
    const uint32x4_t bits = (uint32x4_t)v;
    const uint32x4_t odd = vtstq_u32(bits, vdupq_n_u32(1 << 16));
    return (ac_vector)vsubq_u32(vaddq_u32(bits, vdupq_n_u32(0x7fff)), odd);
}

/* Eight requantized means, saturated to 16 bits. A product too large for the magic number only
 * moves further out, so it saturates the right way too. */
AC_INLINE int16x8_t requantize(const factors *by, const uint8_t *sums)
{
    const float32x4_t magic = vdupq_n_f32(MAGIC);
    int32x4_t means[2];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 2; i++) {
        const int32x4_t sum = (int32x4_t)vld1q_u8(sums + i * AC_VECTOR_BYTES);
        const float32x4_t centred = vsubq_f32((float32x4_t)vaddq_s32(sum, by->before), magic);
        means[i] = vqsubq_s32((int32x4_t)vfmaq_f32(magic, centred, by->high), by->after);
    }
    return vqmovn_high_s32(vqmovn_s32(means[0]), means[1]);
}

AC_INLINE ac_vector finish_vector(ac_type type, const factors *by, const uint8_t *sums)
{
    switch (type) {
    case AC_TYPE_I8:
        return (ac_vector)vqmovn_high_s16(vqmovn_s16(requantize(by, sums)),
                                          requantize(by, sums + 2 * AC_VECTOR_BYTES));
    case AC_TYPE_U8:
        return vqmovun_high_s16(vqmovun_s16(requantize(by, sums)),
                                requantize(by, sums + 2 * AC_VECTOR_BYTES));
    case AC_TYPE_F16:
        return (ac_vector)vcvt_high_f16_f32(vcvt_f16_f32(scale_floats(by, sums)),
                                            scale_floats(by, sums + AC_VECTOR_BYTES));
    case AC_TYPE_BF16:
        return ac_odd_lanes(2, round_to_bf16(scale_floats(by, sums)),
                            round_to_bf16(scale_floats(by, sums + AC_VECTOR_BYTES)));
    default: return (ac_vector)scale_floats(by, sums);
    }
}

AC_INLINE void finish(ac_type type, const ac_finish_args *finish_args, const uint8_t *sums,
                      ptrdiff_t count, uint8_t *dst, ptrdiff_t stride)
{
    const ptrdiff_t growth = 4 / ac_width_of(type);
    const ptrdiff_t last = count * ac_width_of(type) - AC_VECTOR_BYTES;
    if (last < 0) {
        ac_reduce_portable.types[type].finish(finish_args, sums, count, dst, stride);
        return;
    }
    const factors by = {vdupq_n_f32(finish_args->factor_high), vdupq_n_f32(finish_args->factor_low),
                        vdupq_n_s32(MAGIC_BITS - (int32_t)finish_args->bias),
                        vdupq_n_s32(MAGIC_BITS - finish_args->zero_point)};
    for (ptrdiff_t at = 0; at < last; at += AC_VECTOR_BYTES)
        vst1q_u8(dst + at, finish_vector(type, &by, sums + at * growth));
    vst1q_u8(dst + last, finish_vector(type, &by, sums + last * growth));
}

AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_i8, finish, AC_TYPE_I8)
AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_u8, finish, AC_TYPE_U8)
AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_f16, finish, AC_TYPE_F16)
AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_bf16, finish, AC_TYPE_BF16)
AC_DEFINE_FINISH_KERNEL(extern, ac_neon_finish_f32, finish, AC_TYPE_F32)

#endif
