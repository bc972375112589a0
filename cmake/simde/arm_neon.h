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

#endif
