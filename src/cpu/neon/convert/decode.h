/* The first half of the affine kernels: a step of any type as 16 floats, less their offsets. */
#ifndef AC_CPU_NEON_CONVERT_DECODE_H
#define AC_CPU_NEON_CONVERT_DECODE_H

#include "cpu/neon/convert/sweeps.h"

typedef struct ac_affine_lanes {
    float32x4_t offset[AC_QUARTERS], scale[AC_QUARTERS];
    int32x4_t zero_point[AC_QUARTERS];
} ac_affine_lanes;

AC_INLINE bool ac_is_narrow_integer(ac_type type)
{
    return ac_is_integer(type) && ac_width_of(type) <= 2;
}

/* Loads `all` constants of a sweep, or else those that it does not share with the one before. */
AC_INLINE void ac_load_affine_lanes(ac_type to, bool all, const ac_sweep_cursor *at,
                                    ac_affine_lanes *k)
{
    AC_UNROLL
    for (int index = 0; index < AC_CONVERT_CONSTANTS; index++) {
        if ((index == 2 && !ac_is_narrow_integer(to)) ||
            (!all && at->sweeps->constants[index].spacing == 0))
            continue;
        uint32x4_t words[AC_QUARTERS];
        ac_load_constant(at, index, words);
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++) {
            if (index == 0)
                k->offset[q] = (float32x4_t)words[q];
            else if (index == 1)
                k->scale[q] = (float32x4_t)words[q];
            else
                k->zero_point[q] = vcvtq_s32_f32((float32x4_t)words[q]);
        }
    }
}

/* Moves on to the constants of the next sweep; false if there is none. */
AC_INLINE bool ac_next_affine_lanes(ac_type to, const ac_sweep_cursor *at, ac_affine_lanes *k)
{
    if (!ac_next_constants(at))
        return false;
    ac_load_affine_lanes(to, false, at, k);
    return true;
}

/* Whether each sweep is one step, and only the scales change: a row with a scale for each column.
 * There the usual search for new constants would cost as much as the step. */
AC_INLINE bool ac_is_row_of_scales(const ac_sweeps *sweeps)
{
    return sweeps->steps == 1 && sweeps->constants[1].spacing == AC_OP_LANES &&
           (sweeps->constants[0].spacing | sweeps->constants[2].spacing) == 0;
}

/* Moves on in such a row, from the step that has `*scales`; false after the last. */
AC_INLINE bool ac_next_scales(const float **scales, ac_sweep_cursor *at, ac_affine_lanes *k)
{
    if (--at->sweeps_left == 0)
        return false;
    at->src += at->step.src + at->gap.src;
    at->dst += at->step.dst + at->gap.dst;
    *scales += AC_OP_LANES;
    AC_UNROLL
    for (int q = 0; q < AC_QUARTERS; q++)
        k->scale[q] = vld1q_f32(*scales + 4 * q);
    return true;
}

/* Makes 32-bit lanes of 16-bit ones, with `low` below `high`. */
AC_INLINE void ac_zip_halves(ac_vector low, ac_vector high, float32x4_t *v)
{
    v[0] = (float32x4_t)ac_zip_low(2, low, high);
    v[1] = (float32x4_t)ac_zip_high(2, low, high);
}

/* The float 2^23 + x has the integer x in its low bits. So a shuffle and one subtraction convert
 * it, which is cheaper than scvtf, and a whole offset comes free. A signed integer is first moved
 * up by half its range, by a flip of its top bit.
 *
 * A kernel keeps these from step to step, since tbx replaces their low bytes and leaves the rest.
 */
typedef struct ac_biased {
    float32x4_t at[AC_QUARTERS];
} ac_biased;

AC_INLINE ac_biased ac_biased_zeros(void)
{
    const float32x4_t zeros = vdupq_n_f32(0x1p23F);
    return (ac_biased){{zeros, zeros, zeros, zeros}};
}

AC_INLINE void ac_load_biased(ac_type from, const uint8_t *src, ac_biased *biased)
{
    if (from == AC_TYPE_I16) {
        const ac_vector flip = (ac_vector)vdupq_n_u16(0x8000);
        AC_UNROLL
        for (int h = 0; h < 2; h++)
            ac_zip_halves(veorq_u8(vld1q_u8(src + h * AC_VECTOR_BYTES), flip),
                          (ac_vector)vdupq_n_u16(0x4b00), biased->at + 2 * h);
        return;
    }
    const ac_vector bytes = veorq_u8(vld1q_u8(src), vdupq_n_u8(from == AC_TYPE_I8 ? 0x80 : 0));
    AC_UNROLL
    for (uint32_t q = 0; q < AC_QUARTERS; q++) {
        const uint32x4_t indices = (uint32x4_t){0, 1, 2, 3} + (0xffffff00 + 4 * q);
        biased->at[q] =
            (float32x4_t)vqtbx1q_u8((ac_vector)biased->at[q], bytes, (ac_vector)indices);
    }
}

AC_INLINE void ac_load_floats(ac_type from, const uint8_t *src, float32x4_t *v)
{
    AC_UNROLL
    for (int i = 0; i < ac_width_of(from); i++) {
        const ac_vector loaded = vld1q_u8(src + i * AC_VECTOR_BYTES);
        if (from == AC_TYPE_F16) {
            v[2 * i] = vcvt_f32_f16(vget_low_f16((float16x8_t)loaded));
            v[2 * i + 1] = vcvt_high_f32_f16((float16x8_t)loaded);
        } else if (from == AC_TYPE_BF16) {
            ac_zip_halves(vdupq_n_u8(0), loaded, v + 2 * i);
        } else {
            v[i] = from == AC_TYPE_I32 ? vcvtq_f32_s32((int32x4_t)loaded) : (float32x4_t)loaded;
        }
    }
}

/* v = x - offset. */
AC_INLINE void ac_load_differences(ac_type from, bool subtracts, const ac_affine_lanes *k,
                                   const uint8_t *src, ac_biased *biased, float32x4_t *v)
{
    if (ac_is_narrow_integer(from)) {
        const float32x4_t bias = vdupq_n_f32(0x1p23F - (float)ac_lowest(from));
        ac_load_biased(from, src, biased);
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++)
            v[q] = vsubq_f32(biased->at[q], subtracts ? bias : vaddq_f32(bias, k->offset[q]));
    } else {
        ac_load_floats(from, src, v);
    }
    if (subtracts) {
        AC_UNROLL
        for (int q = 0; q < AC_QUARTERS; q++)
            v[q] = vsubq_f32(v[q], k->offset[q]);
    }
}

#endif
