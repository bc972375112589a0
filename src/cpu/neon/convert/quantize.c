/* The affine pattern to the nearest 8-bit integer, for values that are no more than 32,767 steps
 * from zero. That spares it the conversions and most of the saturation, which are half of the work.
 *
 * The last bit of a float from 2 to 4 is worth 2^-22. So with n as the rounded product,
 *
 *     (2 + 2^-7) + x x (scale x 2^-22)    has the bits    0x4000 | 32768 + n
 *
 * A NaN, or an n that is further out, sets another bit of the high half. The kernel looks for one
 * at its end, and then lets the general kernel do it all again. It never runs in place, since its
 * input is wider than its output. (The sum can also be 0, whose low half saturates as it should.)
 */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/decode.h"

enum { START_BITS = 0x40008000, EXPECTED_BITS = 0x4000ffff };

#define FOUR(x) x, x, x, x
static const uint32_t starts[AC_OP_LANES] = {FOUR(FOUR(START_BITS))};

/* The constants as the kernel takes them. */
typedef struct quantizer {
    const ac_affine_lanes *k;
    const uint32_t *starts;
    float32x4_t scale[AC_QUARTERS];
    uint16x8_t excess[2]; /* Of a low half over the result, if that were unsigned. */
} quantizer;

/* Takes `count` steps side by side, which gives an in-order core work while it waits for a load.
 * `seen` gathers the bits of all sums. */
AC_INLINE void quantize_some(ac_type from, ac_type to, bool subtracts, int count, quantizer *by,
                             const ac_sweep_cursor *at, uint32x4_t *seen)
{
    float32x4_t v[2][AC_QUARTERS];
    ac_biased biased = ac_biased_zeros();
    AC_UNROLL
    for (int s = 0; s < count; s++)
        ac_load_differences(from, subtracts, by->k, at->src + s * at->step.src, &biased, v[s]);
    AC_UNROLL
    for (int s = 0; s < count; s++) {
        /* fmla overwrites its addend. A load renews that, and leaves the vector pipes free. */
        AC_OPAQUE(by->starts);
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++)
            v[s][q] = vfmaq_f32((float32x4_t)vld1q_u32(by->starts + 4 * q), v[s][q], by->scale[q]);
    }
    ac_vector bytes[2];
    AC_UNROLL
    for (int s = 0; s < count; s++) {
        uint16x8_t halves[2];
        AC_UNROLL
        for (int h = 0; h < 2; h++) {
            const ac_vector a = (ac_vector)v[s][2 * h];
            const ac_vector b = (ac_vector)v[s][2 * h + 1];
            seen[h] = vorrq_u32(seen[h], (uint32x4_t)vorrq_u8(a, b));
            halves[h] = vqsubq_u16((uint16x8_t)ac_even_lanes(2, a, b), by->excess[h]);
        }
        bytes[s] = veorq_u8(vqmovn_high_u16(vqmovn_u16(halves[0]), halves[1]),
                            vdupq_n_u8(to == AC_TYPE_I8 ? 0x80 : 0));
    }
    AC_UNROLL
    for (int s = 0; s < count; s++)
        vst1q_u8(at->dst + s * at->step.dst, bytes[s]);
}

/* Takes all steps that have these constants. */
AC_INLINE void quantize_steps(ac_type from, ac_type to, bool subtracts, const ac_affine_lanes *k,
                              ac_sweep_cursor *at, uint32x4_t *seen)
{
    quantizer by = {.k = k, .starts = starts};
    AC_UNROLL
    for (int q = 0; q < AC_QUARTERS; q++)
        by.scale[q] = vmulq_n_f32(k->scale[q], 0x1p-22F);
    AC_UNROLL
    for (int h = 0; h < 2; h++)
        by.excess[h] = vsubq_u16(vdupq_n_u16((uint16_t)(32768 + ac_lowest(to))),
                                 (uint16x8_t)ac_even_lanes(2, (ac_vector)k->zero_point[2 * h],
                                                           (ac_vector)k->zero_point[2 * h + 1]));
    do {
        AC_FOR_EACH_GROUP (at, 2)
            quantize_some(from, to, subtracts, 2, &by, at, seen);
        ac_end_groups(at);
        quantize_some(from, to, subtracts, 1, &by, at, seen);
    } while (ac_next_step(at));
}

AC_INLINE void quantize(ac_type from, ac_type to, const ac_convert_args *args,
                        const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    const bool subtracts = args->subtracts;
    uint32x4_t seen[2] = {vdupq_n_u32(0), vdupq_n_u32(0)};
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    ac_affine_lanes k;
    ac_load_affine_lanes(to, true, &at, &k);
    do {
        if (subtracts)
            quantize_steps(from, to, true, &k, &at, seen);
        else
            quantize_steps(from, to, false, &k, &at, seen);
    } while (ac_next_affine_lanes(to, &at, &k));

    if (vmaxvq_u32(vbicq_u32(vorrq_u32(seen[0], seen[1]), vdupq_n_u32(EXPECTED_BITS))) != 0)
        ac_neon_affine_kernel(args)(args, sweeps, src, dst);
}

#define FOR_EACH_PAIR(X) AC_FROM_FLOATS(X, I8) X(I8, I16) AC_FROM_FLOATS(X, U8) X(U8, I16)
#define DEFINE(to, from) AC_DEFINE_PAIR_KERNEL(quantize, to, from)
#define CASE(to, from)   AC_PAIR_KERNEL_CASE(quantize, to, from)

FOR_EACH_PAIR(DEFINE)

ac_convert_kernel *ac_neon_quantize_kernel(const ac_convert_args *args)
{
    switch (ac_pair_of_types(args)) {
        FOR_EACH_PAIR(CASE)
    default: return NULL;
    }
}

#endif
