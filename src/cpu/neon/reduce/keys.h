/* Vectors of keys, as order.h defines them, and the ways to compare them. */
#ifndef AC_CPU_NEON_REDUCE_KEYS_H
#define AC_CPU_NEON_REDUCE_KEYS_H

#include "core/arithmetic.h"
#include "cpu/neon/reduce/sums.h"

/* Each has a kernel of its own, in which it is a constant. */
typedef enum ac_comparison {
    /* An instruction compares these as they are: a float's key is then the float. */
    AC_MAX_OF_U8,
    AC_MAX_OF_I8,
    AC_MAX_OF_F32,
    AC_MIN_OF_F32,
    /* These take any order of their width, at one to seven more instructions for a vector. */
    AC_KEYS_OF_8,
    AC_KEYS_OF_16,
    AC_KEYS_OF_32,
    AC_FLIPPED_F64, /* Only floats, which are negated for a min. */
} ac_comparison;

AC_INLINE ptrdiff_t ac_compared_width(ac_comparison how)
{
    switch (how) {
    case AC_MAX_OF_U8:
    case AC_MAX_OF_I8:
    case AC_KEYS_OF_8: return 1;
    case AC_KEYS_OF_16: return 2;
    case AC_FLIPPED_F64: return 8;
    default: return 4;
    }
}

AC_INLINE bool ac_is_direct(ac_comparison how)
{
    return how < AC_KEYS_OF_8;
}

AC_DEFINE_BY_WIDTH(ac_add_lanes, vaddq)
AC_DEFINE_BY_WIDTH(ac_subtract_lanes, vsubq)
AC_DEFINE_BY_WIDTH(ac_share_a_bit, vtstq)
AC_DEFINE_BY_WIDTH(ac_is_above, vcgtq)
AC_DEFINE_BY_WIDTH(ac_is_equal, vceqq)

/* What turns elements into the keys of a min or a max, and back. A key is (element ^ flip) - nans,
 * with a flip for either sign. */
typedef struct ac_key_maker {
    ac_comparison how;
    bool keys_floats; /* A constant. Without it, a key is only flipped. */
    ac_vector sign, if_positive, if_negative, nans;
} ac_key_maker;

/* The keys are those of ac_key_of(), XORed with `complement`: all of their bits, or none. */
AC_INLINE ac_key_maker ac_key_maker_of(ac_comparison how, bool keys_floats,
                                       const ac_key_masks *masks, uint64_t complement)
{
    const ptrdiff_t width = ac_compared_width(how);
    /* The key of 0, before its NaNs are subtracted, shows which bits a positive element flips. A
     * negative float flips those of its magnitude the other way. */
    const uint64_t flip =
        (keys_floats ? ac_key_of(width, masks, 0) + masks->nans : masks->flip) ^ complement;
    return (ac_key_maker){how,
                          keys_floats,
                          ac_repeat_bits(width, masks->sign),
                          ac_repeat_bits(width, flip),
                          ac_repeat_bits(width, flip ^ (masks->sign - 1)),
                          ac_repeat_bits(width, complement ? 0 - masks->nans : masks->nans)};
}

AC_INLINE ac_vector ac_flip_for(ac_key_maker by, ac_vector elements)
{
    return vbslq_u8(ac_share_a_bit(ac_compared_width(by.how), elements, by.sign), by.if_negative,
                    by.if_positive);
}

AC_INLINE ac_vector ac_to_keys(ac_key_maker by, ac_vector elements)
{
    if (!by.keys_floats)
        return ac_is_direct(by.how) ? elements : elements ^ by.if_positive;
    return ac_subtract_lanes(ac_compared_width(by.how), elements ^ ac_flip_for(by, elements),
                             by.nans);
}

AC_INLINE ac_vector ac_to_elements(ac_key_maker by, ac_vector keys)
{
    if (!by.keys_floats)
        return ac_to_keys(by, keys);
    const ac_vector flipped = ac_add_lanes(ac_compared_width(by.how), keys, by.nans);
    /* Both flips do the same to the sign bit. */
    return flipped ^ ac_flip_for(by, flipped ^ by.if_positive);
}

/* The best keys so far, of which a kernel uses one member: see ac_accumulator. */
typedef struct ac_best {
    uint8x16_t u8;
    int8x16_t i8;
    uint16x8_t u16;
    uint32x4_t u32;
    float32x4_t f32;
    float64x2_t f64;
} ac_best;

AC_INLINE void ac_set_best(ac_best *best, ac_vector keys)
{
    best->u8 = keys;
    best->i8 = (int8x16_t)keys;
    best->u16 = (uint16x8_t)keys;
    best->u32 = (uint32x4_t)keys;
    best->f32 = (float32x4_t)keys;
    best->f64 = (float64x2_t)keys;
}

AC_INLINE ac_vector ac_keys_in(ac_comparison how, const ac_best *best)
{
    switch (how) {
    case AC_MAX_OF_U8:
    case AC_KEYS_OF_8: return best->u8;
    case AC_MAX_OF_I8: return (ac_vector)best->i8;
    case AC_KEYS_OF_16: return (ac_vector)best->u16;
    case AC_KEYS_OF_32: return (ac_vector)best->u32;
    case AC_FLIPPED_F64: return (ac_vector)best->f64;
    default: return (ac_vector)best->f32;
    }
}

/* Defines `name(how, a, b)` from the intrinsics for a max and a min. FMAX and FMIN give a NaN if
 * they get one, and put -0 below +0. */
#define AC_DEFINE_BY_COMPARISON(name, max, min)                                                    \
    AC_INLINE ac_vector name(ac_comparison how, ac_vector a, ac_vector b)                          \
    {                                                                                              \
        switch (how) {                                                                             \
        case AC_MAX_OF_I8: return (ac_vector)max##_s8((int8x16_t)a, (int8x16_t)b);                 \
        case AC_MAX_OF_F32: return (ac_vector)max##_f32((float32x4_t)a, (float32x4_t)b);           \
        case AC_MIN_OF_F32: return (ac_vector)min##_f32((float32x4_t)a, (float32x4_t)b);           \
        case AC_KEYS_OF_16: return (ac_vector)max##_u16((uint16x8_t)a, (uint16x8_t)b);             \
        case AC_KEYS_OF_32: return (ac_vector)max##_u32((uint32x4_t)a, (uint32x4_t)b);             \
        case AC_FLIPPED_F64: return (ac_vector)max##_f64((float64x2_t)a, (float64x2_t)b);          \
        default: return max##_u8(a, b);                                                            \
        }                                                                                          \
    }

AC_DEFINE_BY_COMPARISON(ac_better, vmaxq, vminq)            /* Lane by lane. */
AC_DEFINE_BY_COMPARISON(ac_better_of_pairs, vpmaxq, vpminq) /* Of neighbours in `a`, then in `b`. */

AC_INLINE void ac_improve(ac_comparison how, ac_best *best, ac_vector keys)
{
    ac_set_best(best, ac_better(how, ac_keys_in(how, best), keys));
}

/* Lane by lane, of a power of two of accumulators, which it uses up. */
AC_INLINE ac_vector ac_best_of_all(ac_comparison how, ac_best *best, ptrdiff_t count)
{
    AC_UNROLL
    for (ptrdiff_t i = count - 1; i > 0; i--) /* The second half into the first, again and again. */
        ac_improve(how, &best[i - (1 << AC_LOG2(i))], ac_keys_in(how, &best[i]));
    return ac_keys_in(how, best);
}

/* The best lane of each of four vectors, in the first four lanes. They are not of f64. */
AC_INLINE ac_vector ac_best_of_each(ac_comparison how, const ac_vector *v)
{
    ac_vector best = ac_better_of_pairs(how, ac_better_of_pairs(how, v[0], v[1]),
                                        ac_better_of_pairs(how, v[2], v[3]));
    const int rounds = AC_LOG2(4 / ac_compared_width(how));
    AC_UNROLL
    for (int round = 0; round < rounds; round++)
        best = ac_better_of_pairs(how, best, best);
    return best;
}

/* The key that no other is worse than. */
AC_INLINE ac_vector ac_worst_keys(ac_comparison how)
{
    switch (how) {
    case AC_MAX_OF_I8: return (ac_vector)vdupq_n_s8(INT8_MIN);
    case AC_MAX_OF_F32: return (ac_vector)vdupq_n_f32(-__builtin_inff());
    case AC_MIN_OF_F32: return (ac_vector)vdupq_n_f32(__builtin_inff());
    case AC_FLIPPED_F64: return (ac_vector)vdupq_n_f64(-__builtin_inf());
    default: return vdupq_n_u8(0);
    }
}

#endif
