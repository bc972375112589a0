/* Bilinear samples along a line: see warp_kernels.h. The scalar pipes find each pixel's address,
 * while the vector pipes blend the pixels before. */
#include "cpu/warp_kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "core/type_traits.h"
#include "cpu/neon/vector.h"

/* Gives the address of a pixel's first tap, and moves on to the next pixel. */
AC_INLINE const uint8_t *next_taps(const ac_warp_run *r, const uint8_t *src, int64_t *place)
{
    AC_UNROLL
    for (int k = 0; k < 2; k++) {
        src += (ptrdiff_t)(int32_t)(place[k] >> AC_PLACE_BITS) * r->strides[k];
        place[k] += r->step[k];
        AC_OPAQUE(place[k]);
    }
    return src;
}

/* What the fractions of four pixels, from pixel `first` on, have more than that of pixel 0. */
AC_INLINE uint32x4_t ramp(int64_t step, uint32_t first)
{
    return vmulq_n_u32((uint32x4_t){first, first + 1, first + 2, first + 3}, (uint32_t)step);
}

/* From 8 first taps and then 8 second ones: 256 x their blends, and the half that rounds. */
AC_INLINE uint16x8_t blend_across(ac_vector taps, ac_vector weights)
{
    const uint16x8_t first = (uint16x8_t)ac_zip_low(1, vdupq_n_u8(128), taps);
    return vmlal_high_u8(vmlsl_u8(first, vget_low_u8(taps), vget_low_u8(weights)), taps, weights);
}

void ac_warp_bytes_neon(const ac_warp_run *run, const uint8_t *src, uint8_t *dst)
{
    const ac_warp_run r = *run; /* Which the stores cannot alias. */
    const ptrdiff_t low = ac_min(r.strides[0], 0) + ac_min((r.channels - 1) * r.channel_stride, 0);
    const ac_vector windows = {0, 8, 16, 24, 32, 40, 48, 56, 0, 8, 16, 24, 32, 40, 48, 56};
    const ac_vector first_channel = vaddq_u8(
        windows, vcombine_u8(vdup_n_u8((uint8_t)-low), vdup_n_u8((uint8_t)(r.strides[0] - low))));
    const ac_vector next_channel = vdupq_n_u8((uint8_t)r.channel_stride);
    const ac_vector sign = vdupq_n_u8(r.type == AC_TYPE_I8 ? 0x80 : 0);
    const ac_vector mask = (ac_vector)vdupq_n_u16((uint16_t)(r.fraction_mask >> 16));
    const uint32x4_t ramps[2][2] = {{ramp(r.step[0], 0), ramp(r.step[0], 4)},
                                    {ramp(r.step[1], 0), ramp(r.step[1], 4)}};
    for (ptrdiff_t done = 0; done < r.count; done += AC_WARP_LANES) {
        const ptrdiff_t i = ac_min(done, r.count - AC_WARP_LANES);
        int64_t place[2] = {r.place[0] + i * r.step[0], r.place[1] + i * r.step[1]};
        ac_vector fractions[2];
        AC_UNROLL
        for (int k = 0; k < 2; k++) {
            const uint32x4_t start = vdupq_n_u32((uint32_t)place[k]);
            fractions[k] = vandq_u8(mask, ac_odd_lanes(2, (ac_vector)vaddq_u32(start, ramps[k][0]),
                                                       (ac_vector)vaddq_u32(start, ramps[k][1])));
        }
        const ac_vector across = ac_odd_lanes(1, fractions[0], fractions[0]);
        const uint16x8_t down = vshrq_n_u16((uint16x8_t)fractions[1], 8);
        const uint16x8_t up = vsubq_u16(vdupq_n_u16(256), down);

        uint8x16x4_t upper;
        uint8x16x4_t lower;
        AC_UNROLL
        for (int pair = 0; pair < AC_WARP_LANES / 2; pair++) {
            const uint8_t *even = next_taps(&r, src + low, place);
            const uint8_t *odd = next_taps(&r, src + low, place);
            upper.val[pair] = vcombine_u8(vld1_u8(even), vld1_u8(odd));
            lower.val[pair] =
                vcombine_u8(vld1_u8(even + r.strides[1]), vld1_u8(odd + r.strides[1]));
        }
        ac_vector indices = first_channel;
        for (ptrdiff_t c = 0; c < r.channels; c++, indices = vaddq_u8(indices, next_channel)) {
            const uint16x8_t a = blend_across(veorq_u8(vqtbl4q_u8(upper, indices), sign), across);
            const uint16x8_t b = blend_across(veorq_u8(vqtbl4q_u8(lower, indices), sign), across);
            const uint32x4_t first = vmlal_u16(vmull_u16(vget_low_u16(a), vget_low_u16(up)),
                                               vget_low_u16(b), vget_low_u16(down));
            const uint32x4_t last = vmlal_high_u16(vmull_high_u16(a, up), b, down);
            const ac_vector levels = ac_odd_lanes(2, (ac_vector)first, (ac_vector)last);
            vst1_u8(dst + c * r.plane + i,
                    veor_u8(vmovn_u16((uint16x8_t)levels), vget_low_u8(sign)));
        }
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
    for (ptrdiff_t done = 0; done < r.count; done += FLOAT_LANES) {
        const ptrdiff_t i = ac_min(done, r.count - FLOAT_LANES);
        int64_t place[2] = {r.place[0] + i * r.step[0], r.place[1] + i * r.step[1]};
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
            uint8_t *const to = dst + c * r.plane + i * width;
            if (width == 2)
                vst1_u8(to, (uint8x8_t)vcvt_f16_f32(result));
            else
                vst1q_u8(to, (ac_vector)result);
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
