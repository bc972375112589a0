/* y = (x - offset) x scale in f32, between the types that models use. */
#include "cpu/neon/convert/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/convert/decode.h"
#include "cpu/neon/narrow.h"

/* Adding 1.5 x 2^23 leaves no bits for a fraction, so the fused operation rounds just once. Adding
 * 0 leaves the fraction, for a store to cut off. */
AC_INLINE float32x4_t rounded_product(float32x4_t a, float32x4_t b, bool toward_zero)
{
    const float32x4_t big = vdupq_n_f32(toward_zero ? 0 : 0x1.8p23F);
    return vsubq_f32(vfmaq_f32(big, a, b), big);
}

/* fcvtzs saturates, and gives 0 for a NaN. */
AC_INLINE void store_narrow_integers(ac_type to, const float32x4_t *v, const int32x4_t *zero_point,
                                     uint8_t *dst)
{
    int16x8_t halves[2];
    AC_UNROLL
    for (int h = 0; h < 2; h++) {
        const int32x4_t a = vcvtq_s32_f32(v[2 * h]);
        const int32x4_t b = vcvtq_s32_f32(v[2 * h + 1]);
        const int32x4_t *zero = zero_point + 2 * h;
        halves[h] = to == AC_TYPE_I16 ? ac_to_i16(vqaddq_s32(a, zero[0]), vqaddq_s32(b, zero[1]))
                                      : vqaddq_s16(ac_to_i16(a, b), ac_to_i16(zero[0], zero[1]));
    }
    if (to == AC_TYPE_I16) {
        vst1q_u8(dst, (ac_vector)halves[0]);
        vst1q_u8(dst + AC_VECTOR_BYTES, (ac_vector)halves[1]);
    } else {
        vst1q_u8(dst, ac_to_bytes(to, halves[0], halves[1]));
    }
}

AC_INLINE void store(ac_type to, bool toward_zero, const ac_affine_lanes *k, const float32x4_t *v,
                     uint8_t *dst)
{
    if (ac_is_narrow_integer(to)) {
        store_narrow_integers(to, v, k->zero_point, dst);
        return;
    }
    AC_UNROLL
    for (int i = 0; i < ac_width_of(to); i++) {
        const ac_vector encoded = to == AC_TYPE_F16    ? ac_to_f16(v[2 * i], v[2 * i + 1])
                                  : to == AC_TYPE_BF16 ? ac_to_bf16(v[2 * i], v[2 * i + 1])
                                  : to == AC_TYPE_F32  ? (ac_vector)v[i]
                                  : toward_zero        ? (ac_vector)vcvtq_s32_f32(v[i])
                                                       : (ac_vector)vcvtnq_s32_f32(v[i]);
        vst1q_u8(dst + i * AC_VECTOR_BYTES, encoded);
    }
}

AC_INLINE void convert_step(ac_type from, ac_type to, bool subtracts, bool multiplies,
                            bool toward_zero, const ac_affine_lanes *k, ac_biased *biased,
                            const ac_sweep_cursor *at)
{
    float32x4_t v[AC_QUARTERS];
    ac_load_differences(from, subtracts, k, at->src, biased, v);
    AC_UNROLL
    for (int q = 0; q < AC_QUARTERS; q++) {
        if (ac_is_narrow_integer(to) && multiplies)
            v[q] = rounded_product(v[q], k->scale[q], toward_zero);
        else if (multiplies)
            v[q] = vmulq_f32(v[q], k->scale[q]);
    }
    store(to, toward_zero, k, v, at->dst);
}

/* Takes all steps that have these constants. */
AC_INLINE void convert_steps(ac_type from, ac_type to, bool subtracts, bool multiplies,
                             bool toward_zero, const ac_affine_lanes *k, ac_biased *biased,
                             ac_sweep_cursor *at)
{
    do
        convert_step(from, to, subtracts, multiplies, toward_zero, k, biased, at);
    while (ac_next_step(at));
}

/* Weights have short rows with a scale each, so this loads only the constants that change. */
AC_INLINE void dequantize(ac_type from, ac_type to, ac_sweep_cursor *at)
{
    ac_biased biased = ac_biased_zeros();
    ac_affine_lanes k;
    ac_load_affine_lanes(to, true, at, &k);
    /* Only the commonest pair repays the code of another loop. */
    if (from == AC_TYPE_I8 && to == AC_TYPE_F32 && ac_is_row_of_scales(at->sweeps)) {
        const float *scales = at->sweeps->constants[1].values;
        do
            convert_step(from, to, false, true, true, &k, &biased, at);
        while (ac_next_scales(&scales, at, &k));
        return;
    }
    do
        convert_steps(from, to, false, true, true, &k, &biased, at);
    while (ac_next_affine_lanes(to, at, &k));
}

/* A loop for each of the usual forms. To an integer, those are to quantize and to cast. Models
 * seldom pair a narrow integer with bf16, or i16 with f16, so there the full form serves for all.
 */
AC_INLINE void affine(ac_type from, ac_type to, const ac_convert_args *args,
                      const ac_sweeps *sweeps, const uint8_t *src, uint8_t *dst)
{
    const bool subtracts = args->subtracts;
    const bool is_rare =
        (ac_is_integer(from) && to == AC_TYPE_BF16) || (from == AC_TYPE_I16 && to == AC_TYPE_F16) ||
        (from == AC_TYPE_BF16 && ac_is_integer(to)) || (from == AC_TYPE_F16 && to == AC_TYPE_I16);
    const bool is_cast = !is_rare && !subtracts && !args->multiplies;
    const bool toward_zero = args->toward_zero;
    ac_sweep_cursor at = ac_first_step(sweeps, src, dst);
    if (ac_width_of(from) == 1 && ac_is_float(to) && !is_rare && !is_cast && !subtracts) {
        dequantize(from, to, &at);
        return;
    }
    do {
        ac_biased biased = ac_biased_zeros();
        ac_affine_lanes k;
        ac_load_affine_lanes(to, true, &at, &k);
        if (is_cast && (ac_is_float(to) || (ac_is_float(from) && toward_zero)))
            convert_steps(from, to, false, false, true, &k, &biased, &at);
        else if (to == AC_TYPE_I32) /* Any arithmetic would be in f64. */
            convert_steps(from, to, false, false, toward_zero, &k, &biased, &at);
        else if (ac_is_integer(to))
            convert_steps(from, to, subtracts, true, toward_zero, &k, &biased, &at);
        else if (subtracts || is_rare)
            convert_steps(from, to, true, true, true, &k, &biased, &at);
        else
            convert_steps(from, to, false, true, true, &k, &biased, &at);
    } while (ac_next_constants(&at));
}

// clang-format off
#define FROM_ALL(X, to) AC_FROM_NARROW_INTEGERS(X, to) AC_FROM_FLOATS(X, to)
#define FOR_EACH_PAIR(X)                                                                           \
    FROM_ALL(X, I8) FROM_ALL(X, U8) FROM_ALL(X, I16)                                               \
    FROM_ALL(X, F16) FROM_ALL(X, BF16) FROM_ALL(X, F32) X(F32, I32) X(I32, F32)
// clang-format on
#define DEFINE(to, from) AC_DEFINE_PAIR_KERNEL(affine, to, from)
#define CASE(to, from)   AC_PAIR_KERNEL_CASE(affine, to, from)

FOR_EACH_PAIR(DEFINE)

ac_convert_kernel *ac_neon_affine_kernel(const ac_convert_args *args)
{
    switch (ac_pair_of_types(args)) {
        FOR_EACH_PAIR(CASE)
    default: return NULL;
    }
}

#endif
