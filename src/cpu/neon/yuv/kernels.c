/* YUV to RGB, 16 columns at a time: see yuv_kernels.h. */
#include "cpu/yuv_kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/vector.h"

enum { STEP = AC_YUV_LANES, SAMPLES = 8 };

typedef struct constants {
    int16x4_t factors;
    ac_vector luma_scale;
    uint16x8_t luma_offset;
    /* Eight samples lie within the 8 bytes at the first one, and the 8 that end with the last. */
    ptrdiff_t second_half;
    ac_vector to_high_bytes;
} constants;

/* Eight samples as 256 x (c - 128). */
AC_INLINE int16x8_t load_chroma(const constants *k, const uint8_t *src)
{
    const ac_vector halves[] = {ac_load_part(src, SAMPLES),
                                ac_load_part(src + k->second_half, SAMPLES)};
    return veorq_s16((int16x8_t)ac_look_up(halves, 2, k->to_high_bytes), vdupq_n_s16(INT16_MIN));
}

/* What eight samples add to each channel. */
AC_INLINE int16x8x3_t chroma_terms(const constants *k, const uint8_t *u, const uint8_t *v)
{
    const int16x8_t blueness = load_chroma(k, u);
    const int16x8_t redness = load_chroma(k, v);
    return (int16x8x3_t){{vqrdmulhq_lane_s16(redness, k->factors, 0),
                          vaddq_s16(vqrdmulhq_lane_s16(blueness, k->factors, 1),
                                    vqrdmulhq_lane_s16(redness, k->factors, 2)),
                          vqrdmulhq_lane_s16(blueness, k->factors, 3)}};
}

AC_INLINE ac_vector to_levels(int16x8_t low, int16x8_t high)
{
    return vqrshrun_high_n_s16(vqrshrun_n_s16(low, 6), high, 6);
}

/* Rounds the sums of each channel, and stores them as packed pixels. */
AC_INLINE void store_pixels(const int16x8_t *low, const int16x8_t *high, uint8_t *dst)
{
/* GCC would copy each channel into the three registers that ST3 takes, some of them twice. */
#if defined(__aarch64__) && !defined(__clang__)
    /* These are outputs and not clobbers, since GCC 15 may put an input in a clobbered one. */
    register ac_vector red __asm__("v29");
    register ac_vector green __asm__("v30");
    register ac_vector blue __asm__("v31");
    __asm__("sqrshrun v29.8b, %4.8h, #6\n\tsqrshrun2 v29.16b, %7.8h, #6\n\t"
            "sqrshrun v30.8b, %5.8h, #6\n\tsqrshrun2 v30.16b, %8.8h, #6\n\t"
            "sqrshrun v31.8b, %6.8h, #6\n\tsqrshrun2 v31.16b, %9.8h, #6\n\t"
            "st3 {v29.16b - v31.16b}, %0"
            : "=Q"(*(uint8_t(*)[AC_YUV_CHANNELS * STEP]) dst), "=&w"(red), "=&w"(green), "=&w"(blue)
            : "w"(low[0]), "w"(low[1]), "w"(low[2]), "w"(high[0]), "w"(high[1]), "w"(high[2]));
#else
    vst3q_u8(dst, ((uint8x16x3_t){{to_levels(low[0], high[0]), to_levels(low[1], high[1]),
                                   to_levels(low[2], high[2])}}));
#endif
}

/* Makes 16 pixels from their luma, and the terms of their two halves. */
AC_INLINE void convert_step(const constants *k, const int16x8x3_t *terms, const uint8_t *y,
                            ptrdiff_t channel_pitch, bool is_packed, uint8_t *dst)
{
    const ac_vector luma = vld1q_u8(y);
    const int16x8_t low = (int16x8_t)vhsubq_u16(
        vmull_u8(vget_low_u8(luma), vget_low_u8(k->luma_scale)), k->luma_offset);
    const int16x8_t high =
        (int16x8_t)vhsubq_u16(vmull_high_u8(luma, k->luma_scale), k->luma_offset);
    int16x8_t sums[2][AC_YUV_CHANNELS];
    AC_UNROLL
    for (int c = 0; c < AC_YUV_CHANNELS; c++) {
        sums[0][c] = vqaddq_s16(low, terms[0].val[c]);
        sums[1][c] = vqaddq_s16(high, terms[1].val[c]);
        if (!is_packed)
            vst1q_u8(dst + c * channel_pitch, to_levels(sums[0][c], sums[1][c]));
    }
    if (is_packed)
        store_pixels(sums[0], sums[1], dst);
}

/* The last step slides back. */
AC_INLINE void convert_steps(bool is_halved, bool is_packed, const constants *k,
                             const ac_yuv_rows *rows, ptrdiff_t columns, const uint8_t *y,
                             const uint8_t *u, const uint8_t *v, uint8_t *dst)
{
    const ac_yuv_rows r = *rows; /* Which the stores cannot alias. */
    for (ptrdiff_t done = 0; done < columns; done += STEP) {
        const ptrdiff_t i = ac_min(done, columns - STEP);
        const ptrdiff_t at = (i >> is_halved) * r.chroma_step;
        int16x8x3_t terms[2] = {chroma_terms(k, u + at, v + at)};
        if (is_halved) {
            AC_UNROLL
            for (int c = 0; c < AC_YUV_CHANNELS; c++) {
                terms[1].val[c] = vzip2q_s16(terms[0].val[c], terms[0].val[c]);
                terms[0].val[c] = vzip1q_s16(terms[0].val[c], terms[0].val[c]);
            }
        } else {
            const ptrdiff_t next = at + (ptrdiff_t)SAMPLES * r.chroma_step;
            terms[1] = chroma_terms(k, u + next, v + next);
        }
        uint8_t *const to = dst + i * (is_packed ? AC_YUV_CHANNELS : 1);
        convert_step(k, terms, y + i, r.channel_pitch, is_packed, to);
        if (r.count > 1)
            convert_step(k, terms, y + r.luma_pitch + i, r.channel_pitch, is_packed,
                         to + r.dst_pitch);
    }
}

void ac_yuv_neon(const ac_yuv_rows *rows, ptrdiff_t columns, const uint8_t *y, const uint8_t *u,
                 const uint8_t *v, uint8_t *dst)
{
    enum { _ = UINT8_MAX };
    static const uint8_t to_high_bytes[][AC_VECTOR_BYTES] = {
        {_, 0, _, 1, _, 2, _, 3, _, 4, _, 5, _, 6, _, 7},
        {_, 0, _, 2, _, 4, _, 6, _, 17, _, 19, _, 21, _, 23}};
    const constants k = {{rows->red, rows->green_u, rows->green_v, rows->blue},
                         vdupq_n_u8((uint8_t)rows->luma_scale),
                         vdupq_n_u16(rows->luma_offset),
                         (ptrdiff_t)(rows->chroma_step - 1) * (SAMPLES - 1),
                         vld1q_u8(to_high_bytes[rows->chroma_step - 1])};
    if (rows->shift && rows->channel_pitch)
        convert_steps(true, false, &k, rows, columns, y, u, v, dst);
    else if (rows->shift)
        convert_steps(true, true, &k, rows, columns, y, u, v, dst);
    else if (rows->channel_pitch)
        convert_steps(false, false, &k, rows, columns, y, u, v, dst);
    else
        convert_steps(false, true, &k, rows, columns, y, u, v, dst);
}

#endif
