/* From bytes to bytes in 16-bit lanes: see ac_fixed_point. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/sweeps.h"

/* The members of ac_fixed_point for eight lanes. */
typedef struct half_step {
    int16x8_t low_byte, multiplier, addend, shift, tie_mask, tie_bits;
} half_step;

/* Each word holds two members. */
AC_INLINE int16x8_t member(const ac_lane_words *words, int half, int index)
{
    const uint32x4_t *quarters = &words->of[index / 2][2 * half];
    const ac_vector a = (ac_vector)quarters[0];
    const ac_vector b = (ac_vector)quarters[1];
    return (int16x8_t)(index % 2 ? ac_odd_lanes(2, a, b) : ac_even_lanes(2, a, b));
}

AC_INLINE half_step half_of(const ac_lane_words *words, int half)
{
    return (half_step){member(words, half, 0), member(words, half, 1), member(words, half, 2),
                       member(words, half, 3), member(words, half, 4), member(words, half, 5)};
}

/* Leaves y in the high byte of each lane. */
AC_INLINE ac_vector line(const half_step *k, bool has_ties, ac_vector x)
{
    int16x8_t n = vqaddq_s16(vqdmulhq_s16((int16x8_t)x, k->multiplier), k->addend);
    if (has_ties)
        n = vqsubq_s16(n, (int16x8_t)vceqq_s16(vandq_s16(n, k->tie_mask), k->tie_bits));
    return (ac_vector)vqshlq_s16(n, k->shift);
}

AC_INLINE void fixed_point(bool has_ties, const ac_convert_args *args, const ac_sweeps *sweeps,
                           const uint8_t *src, uint8_t *dst)
{
    const ac_vector flip_in = vdupq_n_u8(args->from == AC_TYPE_U8 ? 0x80 : 0);
    const ac_vector flip_out = vdupq_n_u8(args->to == AC_TYPE_U8 ? 0x80 : 0);
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        const ac_lane_words words = ac_load_lane_words(&at);
        const half_step low = half_of(&words, 0);
        const half_step high = half_of(&words, 1);
        const ac_vector low_bytes =
            ac_even_lanes(1, (ac_vector)low.low_byte, (ac_vector)high.low_byte);
        do {
            const ac_vector x = veorq_u8(vld1q_u8(at.src), flip_in);
            const ac_vector y = ac_odd_lanes(1, line(&low, has_ties, ac_zip_low(1, low_bytes, x)),
                                             line(&high, has_ties, ac_zip_high(1, low_bytes, x)));
            vst1q_u8(at.dst, veorq_u8(y, flip_out));
        } while (ac_next_step(&at));
    } while (ac_next_constants(&at));
}

void ac_neon_fixed_point(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                         uint8_t *dst)
{
    if (args->has_ties)
        fixed_point(true, args, sweeps, src, dst);
    else
        fixed_point(false, args, sweeps, src, dst);
}

#endif
