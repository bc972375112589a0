/* From bytes to bytes in 16-bit lanes: see ac_fixed_point. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/sweeps.h"

/* The members of ac_fixed_point for each lane. */
typedef struct lines {
    ac_vector low_byte, tie_bit, tie_low_byte;
    int16x8_t multiplier[2], addend[2];
} lines;

/* A member for eight lanes. Each word holds two. */
AC_INLINE ac_vector member(const ac_lane_words *words, int half, int index)
{
    const uint32x4_t *quarters = &words->of[index / 2][2 * half];
    const ac_vector a = (ac_vector)quarters[0];
    const ac_vector b = (ac_vector)quarters[1];
    return index % 2 ? ac_odd_lanes(2, a, b) : ac_even_lanes(2, a, b);
}

AC_INLINE ac_vector byte_member(const ac_lane_words *words, int index)
{
    return ac_even_lanes(1, member(words, 0, index), member(words, 1, index));
}

AC_INLINE lines load_lines(const ac_sweep_cursor *at)
{
    const ac_lane_words words = ac_load_lane_words(at);
    return (lines){
        .low_byte = byte_member(&words, 0),
        .multiplier = {(int16x8_t)member(&words, 0, 1), (int16x8_t)member(&words, 1, 1)},
        .addend = {(int16x8_t)member(&words, 0, 2), (int16x8_t)member(&words, 1, 2)},
        .tie_bit = byte_member(&words, 3),
        .tie_low_byte = byte_member(&words, 4),
    };
}

AC_INLINE ac_vector narrowed(ac_type to, int fraction_bits, const int16x8_t *n)
{
#define NARROW(bits)                                                                               \
    if (fraction_bits == (bits))                                                                   \
        return to == AC_TYPE_I8                                                                    \
                   ? (ac_vector)vcombine_s8(vqshrn_n_s16(n[0], bits), vqshrn_n_s16(n[1], bits))    \
                   : vcombine_u8(vqshrun_n_s16(n[0], bits), vqshrun_n_s16(n[1], bits));

    AC_FOR_EACH_FRACTION_BITS(NARROW)
    __builtin_unreachable();
#undef NARROW
}

/* Takes all steps that have these constants. */
AC_INLINE void line_steps(ac_type from, ac_type to, bool has_ties, int fraction_bits,
                          const lines *k, ac_sweep_cursor *at)
{
    do {
        const ac_vector x = veorq_u8(vld1q_u8(at->src), vdupq_n_u8(from == AC_TYPE_U8 ? 0x80 : 0));
        const ac_vector low = has_ties
                                  ? vbslq_u8(vtstq_u8(x, k->tie_bit), k->tie_low_byte, k->low_byte)
                                  : k->low_byte;
        int16x8_t n[2] = {(int16x8_t)ac_zip_low(1, low, x), (int16x8_t)ac_zip_high(1, low, x)};
        AC_UNROLL
        for (int h = 0; h < 2; h++)
            n[h] = vqaddq_s16(vqdmulhq_s16(n[h], k->multiplier[h]), k->addend[h]);
        vst1q_u8(at->dst, narrowed(to, fraction_bits, n));
    } while (ac_next_step(at));
}

AC_INLINE void fixed_point(ac_type from, ac_type to, const ac_convert_args *args,
                           const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
#define STEPS(bits)                                                                                \
    if (fraction_bits == (bits) && has_ties)                                                       \
        line_steps(from, to, true, bits, &k, &at);                                                 \
    else if (fraction_bits == (bits))                                                              \
        line_steps(from, to, false, bits, &k, &at);

    const bool has_ties = args->has_ties;
    const int fraction_bits = args->fraction_bits;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        const lines k = load_lines(&at);
        AC_FOR_EACH_FRACTION_BITS(STEPS)
    } while (ac_next_constants(&at));
#undef STEPS
}

#define FOR_EACH_PAIR(X) X(I8, I8) X(I8, U8) X(U8, I8) X(U8, U8)
#define DEFINE(to, from) AC_DEFINE_PAIR_KERNEL(fixed_point, to, from)
#define CASE(to, from)   AC_PAIR_KERNEL_CASE(fixed_point, to, from)

FOR_EACH_PAIR(DEFINE)

ac_convert_kernel *ac_neon_fixed_point_kernel(const ac_convert_args *args)
{
    switch (ac_pair_of_types(args)) {
        FOR_EACH_PAIR(CASE)
    default: return NULL;
    }
}

#endif
