/* Stands in for the compiler's <arm_neon.h> on x86-64. It needs SIMDe 0.8, and a CPU with F16C. */
#ifndef AC_SIMDE_ARM_NEON_H
#define AC_SIMDE_ARM_NEON_H

/* NEON loads and stores lanes of any width at any address, and so does the host. */
#pragma clang attribute push(__attribute__((no_sanitize("alignment"))), apply_to = function)
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>
#pragma clang attribute pop

#include <immintrin.h>

/* SIMDe keeps vectors of f16 in a struct, which cannot be cast. */
#undef vget_low_f16
#undef vcvt_f32_f16
#undef vcvt_high_f32_f16
#undef vcvt_f16_f32
#undef vcvt_high_f16_f32
#define float16x8_t               __m128i
#define vget_low_f16(h)           (h)
#define vcvt_f32_f16(h)           ((float32x4_t)_mm_cvtph_ps(h))
#define vcvt_high_f32_f16(h)      ((float32x4_t)_mm_cvtph_ps(_mm_unpackhi_epi64(h, h)))
#define vcvt_f16_f32(f)           _mm_cvtps_ph((__m128)(f), 0)
#define vcvt_high_f16_f32(low, f) _mm_unpacklo_epi64(low, vcvt_f16_f32(f))

/* SIMDe's do not saturate, and turn a NaN into the least integer. */
#undef vcvtnq_s64_f64
#define vcvtnq_s64_f64(f) vcvtq_s64_f64((float64x2_t)_mm_round_pd((__m128d)(f), _MM_FROUND_NINT))
#undef vcvtnq_s32_f32
#define vcvtnq_s32_f32(f) vcvtq_s32_f32((float32x4_t)_mm_round_ps((__m128)(f), _MM_FROUND_NINT))

/* SIMDe's shifts a mask out of a signed integer, which UBSan reports. */
#undef vshrq_n_u8
#undef vsraq_n_u8
#define vshrq_n_u8(a, n)    ((uint8x16_t)(a) >> (n))
#define vsraq_n_u8(a, b, n) ((a) + vshrq_n_u8(b, n))

/* SIMDe's shifts a negative number to the left, which UBSan reports. */
static inline int16x8_t ac_simde_qdmulh(int16x8_t a, int16x8_t b)
{
    const int32x4_t low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
    const int32x4_t high = vmull_s16(vget_high_s16(a), vget_high_s16(b));
    return vcombine_s16(vqmovn_s32(vshrq_n_s32(low, 15)), vqmovn_s32(vshrq_n_s32(high, 15)));
}
#undef vqdmulhq_s16
#define vqdmulhq_s16 ac_simde_qdmulh

/* So do these two. */
static inline int32x4_t ac_simde_qrdmulh(int32x4_t a, int32x4_t b)
{
    const int64x2_t low = vmull_s32(vget_low_s32(a), vget_low_s32(b)) + (1 << 30);
    const int64x2_t high = vmull_s32(vget_high_s32(a), vget_high_s32(b)) + (1 << 30);
    return vcombine_s32(vqmovn_s64(low >> 31), vqmovn_s64(high >> 31));
}
#undef vqrdmulhq_s32
#undef vshll_n_s8
#define vqrdmulhq_s32    ac_simde_qrdmulh
#define vshll_n_s8(a, n) vmulq_n_s16(vmovl_s8(a), 1 << (n))

/* FMAX and FMIN give a NaN if they get one, and put -0 below +0. SIMDe's keep one rule or neither.
 * Of equal numbers, the AND of the bits is the greater and the OR is the less. */
#define AC_SIMDE_EXTREME(name, vector, bits, beats, tie)                                           \
    static inline vector name(vector a, vector b)                                                  \
    {                                                                                              \
        const bits keeps_a = (bits)(a beats b) | (bits)(a != a);                                   \
        const bits equal = (bits)(a == b);                                                         \
        const bits best = ((bits)a & keeps_a) | ((bits)b & ~keeps_a);                              \
        return (vector)((best & ~equal) | (((bits)a tie(bits) b) & equal));                        \
    }
AC_SIMDE_EXTREME(ac_simde_max_f32, float32x4_t, uint32x4_t, >, &)
AC_SIMDE_EXTREME(ac_simde_min_f32, float32x4_t, uint32x4_t, <, |)
AC_SIMDE_EXTREME(ac_simde_max_f64, float64x2_t, uint64x2_t, >, &)
#undef vmaxq_f32
#undef vminq_f32
#undef vmaxq_f64
#undef vpmaxq_f32
#undef vpminq_f32
#undef vpmaxq_f64
#undef vmaxvq_f32
#undef vminvq_f32
#define vmaxq_f32        ac_simde_max_f32
#define vminq_f32        ac_simde_min_f32
#define vmaxq_f64        ac_simde_max_f64
#define vpmaxq_f32(a, b) vmaxq_f32(vuzp1q_f32(a, b), vuzp2q_f32(a, b))
#define vpminq_f32(a, b) vminq_f32(vuzp1q_f32(a, b), vuzp2q_f32(a, b))
#define vpmaxq_f64(a, b) vmaxq_f64(vuzp1q_f64(a, b), vuzp2q_f64(a, b))
#define vmaxvq_f32(v)    vpmaxq_f32(vpmaxq_f32(v, v), v)[0]
#define vminvq_f32(v)    vpminq_f32(vpminq_f32(v, v), v)[0]

/* SIMDe's multiplies and then adds, which rounds twice. */
#undef vfmaq_laneq_f32
#define vfmaq_laneq_f32(a, b, v, lane) vfmaq_n_f32(a, b, (v)[lane])

#endif
