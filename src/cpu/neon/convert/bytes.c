/* The patterns from bytes to bytes. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/sweeps.h"

#include <string.h>

enum { AT_ONCE = 4 }; /* The steps that a short kernel takes together, to repay its loop. */

/* One of the sweep's constants, in two vectors of 16-bit lanes. */
AC_INLINE void load_halves(const ac_sweep_cursor *at, int index, int16x8_t *halves)
{
    uint32x4_t words[AC_QUARTERS];
    ac_load_constant(at, index, words);
    AC_UNROLL
    for (int h = 0; h < 2; h++)
        halves[h] =
            (int16x8_t)ac_even_lanes(2, (ac_vector)words[2 * h], (ac_vector)words[2 * h + 1]);
}

AC_INLINE ac_vector load_bytes(const ac_sweep_cursor *at, int index)
{
    int16x8_t halves[2];
    load_halves(at, index, halves);
    return ac_even_lanes(1, (ac_vector)halves[0], (ac_vector)halves[1]);
}

static void addend(const ac_convert_args *args, const ac_sweeps *sweeps, const uint8_t *src,
                   uint8_t *dst)
{
    (void)args;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        const ac_vector k = load_bytes(&at, 0);
        do {
            AC_FOR_EACH_GROUP (&at, AT_ONCE) {
                ac_vector x[AT_ONCE];
                AC_UNROLL
                for (int s = 0; s < AT_ONCE; s++)
                    x[s] = vld1q_u8(at.src + s * at.step.src);
                AC_UNROLL
                for (int s = 0; s < AT_ONCE; s++)
                    vst1q_u8(at.dst + s * at.step.dst, vaddq_u8(x[s], k));
            }
            ac_end_groups(&at);
            vst1q_u8(at.dst, vaddq_u8(vld1q_u8(at.src), k));
        } while (ac_next_step(&at));
    } while (ac_next_constants(&at));
}

typedef struct lines {
    ac_vector low_byte;
    int16x8_t multiplier[2], addend[2];
} lines;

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
AC_INLINE void line_steps(ac_type from, ac_type to, int fraction_bits, const lines *k,
                          ac_sweep_cursor *at)
{
    do {
        const ac_vector x = veorq_u8(vld1q_u8(at->src), vdupq_n_u8(from == AC_TYPE_U8 ? 0x80 : 0));
        int16x8_t n[2] = {(int16x8_t)ac_zip_low(1, k->low_byte, x),
                          (int16x8_t)ac_zip_high(1, k->low_byte, x)};
        AC_UNROLL
        for (int h = 0; h < 2; h++)
            n[h] = vqaddq_s16(vqdmulhq_s16(n[h], k->multiplier[h]), k->addend[h]);
        vst1q_u8(at->dst, narrowed(to, fraction_bits, n));
    } while (ac_next_step(at));
}

AC_INLINE void line(ac_type from, ac_type to, const ac_convert_args *args, const ac_sweeps *sweeps,
                    const uint8_t *src, uint8_t *dst)
{
#define STEPS(bits)                                                                                \
    if (fraction_bits == (bits))                                                                   \
        line_steps(from, to, bits, &k, &at);

    const int fraction_bits = args->fraction_bits;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        lines k = {.low_byte = load_bytes(&at, 0)};
        load_halves(&at, 1, k.multiplier);
        load_halves(&at, 2, k.addend);
        AC_FOR_EACH_FRACTION_BITS(STEPS)
    } while (ac_next_constants(&at));
#undef STEPS
}

/* Looks up one step or two. If the two tables of `by_high` are alike, one lookup serves both. */
AC_INLINE void look_up(ac_type to, int count, bool are_alike, uint8x16x2_t by_low,
                       uint8x16x2_t carries, const ac_vector *by_high, const ac_sweep_cursor *at)
{
    ac_vector y[2];
    AC_UNROLL
    for (int s = 0; s < count; s++) {
        const ac_vector x = vld1q_u8(at->src + s * at->step.src);
        const ac_vector high = vshrq_n_u8(x, 5);
        const ac_vector low = vandq_u8(x, vdupq_n_u8(31));
        const ac_vector carry = vshlq_u8(vqtbl2q_u8(carries, low), (int8x16_t)high);
        y[s] = vsraq_n_u8(vqtbl2q_u8(by_low, low), carry, 7);
        AC_UNROLL
        for (int i = 0; i < 2; i++) {
            const int8x16_t more = (int8x16_t)vqtbl1q_u8(by_high[are_alike ? 0 : i], high);
            y[s] = to == AC_TYPE_I8 ? (ac_vector)vqaddq_s8((int8x16_t)y[s], more)
                                    : vsqaddq_u8(y[s], more);
        }
    }
    AC_UNROLL
    for (int s = 0; s < count; s++)
        vst1q_u8(at->dst + s * at->step.dst, y[s]);
}

AC_INLINE void split_table(ac_type from, ac_type to, const ac_convert_args *args,
                           const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    (void)from;
    (void)args;
    const ac_split_table *table = sweeps->constants[0].values;
    const uint8x16x2_t by_low = vld1q_u8_x2(table->by_low);
    const uint8x16x2_t carries = vld1q_u8_x2(table->carries);
    const ac_vector by_high[] = {(ac_vector)vld1q_s8(table->by_high[0]),
                                 (ac_vector)vld1q_s8(table->by_high[1])};
    const bool are_alike = memcmp(table->by_high[0], table->by_high[1], AC_VECTOR_BYTES) == 0;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    do {
        if (are_alike) {
            AC_FOR_EACH_GROUP (&at, 2)
                look_up(to, 2, true, by_low, carries, by_high, &at);
        }
        ac_end_groups(&at);
        look_up(to, 1, false, by_low, carries, by_high, &at);
    } while (ac_next_step(&at));
}

#define FOR_EACH_PAIR(X) X(I8, I8) X(I8, U8) X(U8, I8) X(U8, U8)
#define DEFINE(to, from) AC_DEFINE_PAIR_KERNEL(line, to, from)
#define CASE(to, from)   AC_PAIR_KERNEL_CASE(line, to, from)

FOR_EACH_PAIR(DEFINE)
AC_DEFINE_PAIR_KERNEL(split_table, I8, U8)
AC_DEFINE_PAIR_KERNEL(split_table, U8, U8)

ac_convert_kernel *ac_neon_bytes_kernel(ac_convert_pattern pattern, const ac_convert_args *args)
{
    if (pattern == AC_CONVERT_ADDEND)
        return addend;
    if (pattern == AC_CONVERT_SPLIT_TABLE) /* It takes any input as unsigned. */
        return args->to == AC_TYPE_I8 ? split_table_U8_to_I8 : split_table_U8_to_U8;
    switch (ac_pair_of_types(args)) {
        FOR_EACH_PAIR(CASE)
    default: return NULL;
    }
}

#endif
