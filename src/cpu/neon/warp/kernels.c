/* Bilinear samples along a line: see warp_kernels.h. The scalar pipes find each pixel's address,
 * while the vector pipes blend the pixels before. */
#include "cpu/warp_kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "core/type_traits.h"
#include "cpu/neon/narrow.h"

/* Gives the address of a pixel's first tap, and moves on to the next pixel. */
AC_INLINE const uint8_t *next_taps(const ac_warp_run *r, const uint8_t *src, int64_t *place)
{
    AC_UNROLL
    for (int k = 0; k < 2; k++) {
        int32_t index = (int32_t)(place[k] >> AC_PLACE_BITS);
        int32_t stride = r->strides[k];
        AC_OPAQUE(index); /* A multiplication of 64 bits would take three times as long. */
        AC_OPAQUE(stride);
        src += (ptrdiff_t)index * stride;
        place[k] += r->step[k];
        AC_OPAQUE(src);
        AC_OPAQUE(place[k]);
    }
    return src;
}

/* Moves a last step of so many `lanes` back, so that it is whole. */
AC_INLINE void slide(const ac_warp_run *r, ptrdiff_t lanes, ptrdiff_t *first, int64_t *place)
{
    const ptrdiff_t beyond = *first + lanes - r->count;
    if (__builtin_expect(beyond > 0, 0)) {
        *first -= beyond;
        place[0] -= beyond * r->step[0];
        place[1] -= beyond * r->step[1];
    }
}

/* What the fractions of four pixels, from pixel `first` on, have more than that of pixel 0. */
AC_INLINE uint32x4_t ramp(int64_t step, uint32_t first)
{
    return (uint32x4_t){first, first + 1, first + 2, first + 3} * (uint32_t)step;
}

/* The windows of 8 pixels in one row become 8 half vectors: of their first bytes, their second
 * bytes, and so on. */
typedef struct windows {
    ac_vector at[AC_WARP_WINDOW / 2];
} windows;

/* 256 x the blends of two bytes of the windows, and the half that rounds in the end. */
AC_INLINE uint16x8_t blend_across(const windows *w, ptrdiff_t first, ptrdiff_t second,
                                  ac_vector weights)
{
    const ac_vector a = w->at[first / 2];
    const ac_vector b = w->at[second / 2];
    const ac_vector half = vdupq_n_u8(128);
    const uint16x8_t rest =
        first % 2
            ? vmlsl_high_u8((uint16x8_t)ac_zip_high(1, half, a), a, weights)
            : vmlsl_u8((uint16x8_t)ac_zip_low(1, half, a), vget_low_u8(a), vget_low_u8(weights));
    return second % 2 ? vmlal_high_u8(rest, b, weights)
                      : vmlal_u8(rest, vget_low_u8(b), vget_low_u8(weights));
}

AC_INLINE void warp_bytes(ptrdiff_t pixel, const ac_warp_run *run, const uint8_t *src, uint8_t *dst)
{
    const ac_warp_run r = *run; /* Which the stores cannot alias. */
    const ac_vector sign = vdupq_n_u8(r.type == AC_TYPE_I8 ? 0x80 : 0);
    const ac_vector mask = vdupq_n_u8((uint8_t)(r.fraction_mask >> 24));
    const uint32x4_t ramps[2][2] = {{ramp(r.step[0], 0), ramp(r.step[0], 4)},
                                    {ramp(r.step[1], 0), ramp(r.step[1], 4)}};
    int64_t place[2] = {r.place[0], r.place[1]};
    for (ptrdiff_t i = 0; i < r.count; i += AC_WARP_LANES) {
        slide(&r, AC_WARP_LANES, &i, place);
        ac_vector fractions[2];
        AC_UNROLL
        for (int k = 0; k < 2; k++) {
            const uint32x4_t start = vdupq_n_u32((uint32_t)place[k]);
            fractions[k] = mask & ac_odd_lanes(2, (ac_vector)(start + ramps[k][0]),
                                               (ac_vector)(start + ramps[k][1]));
        }
        const ac_vector across = ac_odd_lanes(1, fractions[0], fractions[0]);
        const uint16x8_t down = vshrq_n_u16((uint16x8_t)fractions[1], 8);
        const uint16x8_t up = vsubq_u16(vdupq_n_u16(256), down);

        windows rows[2];
        AC_UNROLL
        for (int pair = 0; pair < AC_WARP_LANES / 2; pair++) {
            const uint8_t *even = next_taps(&r, src, place);
            const uint8_t *odd = next_taps(&r, src, place);
            AC_UNROLL
            for (ptrdiff_t row = 0; row < 2; row++)
                rows[row].at[pair] = ac_zip_low(1, ac_load_part(even + row * r.strides[1], 8),
                                                ac_load_part(odd + row * r.strides[1], 8));
        }
        AC_UNROLL
        for (int row = 0; row < 2; row++) {
            ac_zip_rounds(2, rows[row].at, AC_WARP_WINDOW / 2, AC_WARP_WINDOW / 2, false);
            AC_UNROLL
            for (ptrdiff_t v = 0; v < pixel; v++)
                rows[row].at[v] ^= sign;
        }
        AC_UNROLL
        for (ptrdiff_t c = 0; c < pixel; c++) {
            if (c > 0 && c >= r.channels)
                break;
            const uint16x8_t a = blend_across(&rows[0], c, pixel + c, across);
            const uint16x8_t b = blend_across(&rows[1], c, pixel + c, across);
            const uint32x4_t first = vmlal_u16(vmull_u16(vget_low_u16(a), vget_low_u16(up)),
                                               vget_low_u16(b), vget_low_u16(down));
            const uint32x4_t last = vmlal_high_u16(vmull_high_u16(a, up), b, down);
            const ac_vector levels = ac_odd_lanes(2, (ac_vector)first, (ac_vector)last);
            ac_store_part(dst + c * r.channel_pitch + i, ac_even_lanes(1, levels, levels) ^ sign, 8,
                          0);
        }
    }
}

void ac_warp_bytes_neon(const ac_warp_run *run, const uint8_t *src, uint8_t *dst)
{
    switch (run->strides[0]) {
    case 1: warp_bytes(1, run, src, dst); break;
    case 2: warp_bytes(2, run, src, dst); break;
    case 3: warp_bytes(3, run, src, dst); break;
    default: warp_bytes(4, run, src, dst); break;
    }
}

enum { FLOAT_LANES = 4 };

AC_INLINE float32x4_t load_taps(ptrdiff_t width, const uint8_t *const *pixels, ptrdiff_t offset)
{
    ac_vector v = ac_load_part(pixels[0] + offset, width);
    AC_UNROLL
    for (int lane = 1; lane < FLOAT_LANES; lane++)
        v = ac_insert_part(v, pixels[lane] + offset, width, lane);
    return width == 2 ? vcvt_f32_f16(vget_low_f16((float16x8_t)v)) : (float32x4_t)v;
}

/* ac_blend_floats() on each lane. */
AC_INLINE float32x4_t blend_lanes(float32x4_t first, float32x4_t second, float32x4_t weight)
{
    const uint32x4_t keeps = vorrq_u32(vceqzq_f32(weight), vceqq_f32(first, second));
    return vbslq_f32(keeps, first, first * (vdupq_n_f32(1) - weight) + second * weight);
}

AC_INLINE void warp_floats(ptrdiff_t width, const ac_warp_run *run, const uint8_t *src,
                           uint8_t *dst)
{
    const ac_warp_run r = *run; /* Which the stores cannot alias. */
    const uint32x4_t mask = vdupq_n_u32(r.fraction_mask);
    int64_t place[2] = {r.place[0], r.place[1]};
    for (ptrdiff_t i = 0; i < r.count; i += FLOAT_LANES) {
        slide(&r, FLOAT_LANES, &i, place);
        float32x4_t weights[2];
        AC_UNROLL
        for (int k = 0; k < 2; k++)
            weights[k] = vcvtq_n_f32_u32(
                vandq_u32(vaddq_u32(vdupq_n_u32((uint32_t)place[k]), ramp(r.step[k], 0)), mask),
                AC_PLACE_BITS);
        const uint8_t *pixels[FLOAT_LANES];
        AC_UNROLL
        for (int lane = 0; lane < FLOAT_LANES; lane++)
            pixels[lane] = next_taps(&r, src, place);
        for (ptrdiff_t c = 0; c < r.channels; c++) {
            float32x4_t rows[2];
            AC_UNROLL
            for (int row = 0; row < 2; row++) {
                const ptrdiff_t at = c * r.channel_stride + (ptrdiff_t)row * r.strides[1];
                rows[row] = blend_lanes(load_taps(width, pixels, at),
                                        load_taps(width, pixels, at + r.strides[0]), weights[0]);
            }
            const float32x4_t result = blend_lanes(rows[0], rows[1], weights[1]);
            ac_store_part(dst + c * r.channel_pitch + i * width,
                          width == 2 ? ac_to_f16(result, result) : (ac_vector)result,
                          FLOAT_LANES * width, 0);
        }
    }
}

void ac_warp_floats_neon(const ac_warp_run *run, const uint8_t *src, uint8_t *dst)
{
    if (run->type == AC_TYPE_F16)
        warp_floats(2, run, src, dst);
    else
        warp_floats(4, run, src, dst);
}

#endif
