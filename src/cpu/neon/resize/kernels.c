/* Both passes of a resize: see resize_kernels.h. */
#include "cpu/resize_kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/vector.h"

/* What a blend adds to `nearer`, for bytes. */
AC_INLINE uint16x8_t correction(ac_blend blend, ac_vector nearer, ac_vector farther,
                                ac_vector weights)
{
    const int16x8_t half_difference =
        blend == AC_BLEND_I8 ? vhsubq_s16((int16x8_t)nearer, (int16x8_t)farther)
                             : (int16x8_t)vhsubq_u16((uint16x8_t)nearer, (uint16x8_t)farther);
    return (uint16x8_t)vqrdmulhq_s16(half_difference, (int16x8_t)weights);
}

/* Blends the lanes of a line. */
AC_INLINE ac_vector blended(ac_blend blend, ac_vector nearer, ac_vector farther, ac_vector weights)
{
    if (blend == AC_BLEND_NONE)
        return nearer;
    if (ac_blends_bytes(blend))
        return (ac_vector)vaddq_u16((uint16x8_t)nearer,
                                    correction(blend, nearer, farther, weights));
    const float32x4_t rest = vsubq_f32(vdupq_n_f32(1), (float32x4_t)weights);
    return (ac_vector)vfmaq_f32(vmulq_f32((float32x4_t)nearer, rest), (float32x4_t)farther,
                                (float32x4_t)weights);
}

AC_INLINE ac_vector widened_if_f16(ac_blend blend, ac_vector v)
{
    return blend == AC_BLEND_F16 ? (ac_vector)vcvt_f32_f16(vget_low_f16((float16x8_t)v)) : v;
}

/* Looks two vectors of indices up in one pair, in place. */
AC_INLINE void look_up_twice(uint8x16x2_t pair, ac_vector *first, ac_vector *second)
{
/* GCC 12 would copy the pair for each TBL. */
#if defined(__aarch64__) && defined(__GNUC__) && __GNUC__ == 12
    __asm__("tbl %0.16b, {%S2.16b, %T2.16b}, %3.16b\n\t"
            "tbl %1.16b, {%S2.16b, %T2.16b}, %4.16b"
            : "=&w"(*first), "=w"(*second)
            : "w"(pair), "w"(*first), "w"(*second));
#else
    *first = vqtbl2q_u8(pair, *first);
    *second = vqtbl2q_u8(pair, *second);
#endif
}

AC_INLINE ac_vector take_step(ac_blend blend, ptrdiff_t windows, const ac_resize_step *step,
                              const uint8_t *row)
{
    const ac_vector loaded[2] = {vld1q_u8(row + step->windows[0]),
                                 vld1q_u8(row + step->windows[windows - 1])};
    ac_vector nearer = vld1q_u8(step->nearer);
    ac_vector farther = vld1q_u8(step->farther);
    if (windows == 2 && blend != AC_BLEND_NONE) {
        look_up_twice((uint8x16x2_t){{loaded[0], loaded[1]}}, &nearer, &farther);
    } else {
        nearer = ac_look_up(loaded, windows, nearer);
        farther = ac_look_up(loaded, windows, farther);
    }
    return blended(blend, widened_if_f16(blend, nearer), widened_if_f16(blend, farther),
                   vld1q_u8((const uint8_t *)&step->weights));
}

/* A fused step of u8 or f32. The bytes are the low half of the result. */
AC_INLINE ac_vector take_fused_step(ac_blend blend, ptrdiff_t windows, const ac_resize_step *step,
                                    const uint8_t *nearer, const uint8_t *farther,
                                    ac_vector weights)
{
    const ac_vector a = take_step(blend, windows, step, nearer);
    const ac_vector b = take_step(blend, windows, step, farther);
    if (blend == AC_BLEND_F32)
        return blended(blend, a, b, weights);
    return vcombine_u8(vraddhn_u16((uint16x8_t)a, correction(blend, a, b, weights)), vdup_n_u8(0));
}

AC_INLINE ac_vector take_average(const ac_resize_step *step, const uint8_t *nearer,
                                 const uint8_t *farther)
{
    const ac_vector pairs = vld1q_u8(step->nearer);
    const ac_vector a = vqtbl1q_u8(vld1q_u8(nearer + step->windows[0]), pairs);
    const ac_vector b = vqtbl1q_u8(vld1q_u8(farther + step->windows[0]), pairs);
    return vcombine_u8(vrshrn_n_u16(vpadalq_u8(vpaddlq_u8(a), b), 2), vdup_n_u8(0));
}

AC_INLINE ac_vector weights_of(ac_blend blend, const ac_tap_offsets *taps)
{
    return ac_blends_bytes(blend) ? (ac_vector)vdupq_n_s16(taps->weight.fixed)
                                  : (ac_vector)vdupq_n_f32(taps->weight.real);
}

typedef enum lookup { PLAIN, FUSED, AVERAGE } lookup;

AC_INLINE void look_up(ac_blend blend, lookup form, ptrdiff_t windows, const ac_resize_step *steps,
                       ptrdiff_t count, const ac_runs *planes, const uint8_t *src, uint8_t *line,
                       const ac_tap_offsets *rows)
{
    const ac_runs p = *planes; /* Which the stores cannot alias. */
    const ac_tap_offsets taps = form == PLAIN ? (ac_tap_offsets){0} : *rows;
    const ac_vector weights = weights_of(blend, &taps);
    const ptrdiff_t lane = form == PLAIN ? ac_line_lane_bytes(blend) : ac_tensor_lane_bytes(blend);
    const ptrdiff_t stored = AC_VECTOR_BYTES / ac_line_lane_bytes(blend) * lane;
    const ptrdiff_t at_once = form == FUSED ? 1 : AC_STEPS_AT_ONCE;
    AC_ASSUME(p.count > 0);
    for (ptrdiff_t plane = 0; plane < p.count; plane++) {
        const uint8_t *nearer = src + plane * p.stride.src + taps.nearer;
        const uint8_t *farther = src + plane * p.stride.src + taps.farther;
        uint8_t *dst = line + plane * p.stride.dst;
        const ac_resize_step *step = steps;
        do {
            ac_vector results[AC_STEPS_AT_ONCE];
            AC_UNROLL
            for (ptrdiff_t i = 0; i < at_once; i++)
                results[i] = form == PLAIN   ? take_step(blend, windows, step + i, nearer)
                             : form == FUSED ? take_fused_step(blend, windows, step + i, nearer,
                                                               farther, weights)
                                             : take_average(step + i, nearer, farther);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < at_once; i++)
                ac_store_part(dst + i * p.lanes * lane, results[i], stored, 0);
            dst += at_once * p.lanes * lane;
            step += at_once;
        } while (step != steps + count);
    }
}

/* Loads a tensor's elements as one vector of a line. */
AC_INLINE ac_vector load_widened(ac_blend blend, const uint8_t *src)
{
    if (ac_blends_bytes(blend))
        return (ac_vector)vshll_n_u8(vld1_u8(src), 8);
    return widened_if_f16(blend, ac_load_part(src, blend == AC_BLEND_F16 ? 8 : 16));
}

/* Blends one vector of the output from two lines. */
AC_INLINE ac_vector blended_and_narrowed(ac_blend blend, const uint8_t *nearer,
                                         const uint8_t *farther, ac_vector weights)
{
    const ac_vector a = vld1q_u8(nearer);
    const ac_vector b = vld1q_u8(farther);
    if (ac_line_lane_bytes(blend) == ac_tensor_lane_bytes(blend))
        return blended(blend, a, b, weights);
    const ac_vector next_a = vld1q_u8(nearer + AC_VECTOR_BYTES);
    const ac_vector next_b = vld1q_u8(farther + AC_VECTOR_BYTES);
    if (blend == AC_BLEND_F16)
        return (ac_vector)vcvt_high_f16_f32(
            vcvt_f16_f32((float32x4_t)blended(blend, a, b, weights)),
            (float32x4_t)blended(blend, next_a, next_b, weights));
    return vraddhn_high_u16(vraddhn_u16((uint16x8_t)a, correction(blend, a, b, weights)),
                            (uint16x8_t)next_a, correction(blend, next_a, next_b, weights));
}

typedef enum pass { HORIZONTAL, VERTICAL } pass;

/* The bytes that a pass reads from each tap, for a vector that it writes. */
AC_INLINE ptrdiff_t bytes_read(ac_blend blend, pass which)
{
    const ptrdiff_t growth = ac_line_lane_bytes(blend) / ac_tensor_lane_bytes(blend);
    return which == VERTICAL ? AC_VECTOR_BYTES * growth : AC_VECTOR_BYTES / growth;
}

AC_INLINE void blend_vectors(ac_blend blend, pass which, ptrdiff_t count, const uint8_t *nearer,
                             const uint8_t *farther, ac_vector weights, uint8_t *dst)
{
    ac_vector results[4];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint8_t *a = nearer + i * bytes_read(blend, which);
        const uint8_t *b = farther + i * bytes_read(blend, which);
        results[i] = which == VERTICAL
                         ? blended_and_narrowed(blend, a, b, weights)
                         : blended(blend, load_widened(blend, a), load_widened(blend, b), weights);
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        vst1q_u8(dst + i * AC_VECTOR_BYTES, results[i]);
}

/* Writes `bytes`, four vectors at a time and then one. The last slides back. */
AC_INLINE void blend_run(ac_blend blend, pass which, const uint8_t *nearer, const uint8_t *farther,
                         ac_vector weights, uint8_t *dst, ptrdiff_t bytes)
{
    const ptrdiff_t read = bytes_read(blend, which);
    for (; bytes >= 4 * AC_VECTOR_BYTES; bytes -= 4 * AC_VECTOR_BYTES) {
        blend_vectors(blend, which, 4, nearer, farther, weights, dst);
        nearer += 4 * read;
        farther += 4 * read;
        dst += 4 * AC_VECTOR_BYTES;
    }
    for (ptrdiff_t done = 0; done < bytes; done += AC_VECTOR_BYTES) {
        const ptrdiff_t to = ac_min(done, bytes - AC_VECTOR_BYTES);
        const ptrdiff_t from = read < AC_VECTOR_BYTES ? to >> 1 : to * (read / AC_VECTOR_BYTES);
        blend_vectors(blend, which, 1, nearer + from, farther + from, weights, dst + to);
    }
}

AC_INLINE void blend_runs(ac_blend blend, pass which, const ac_tap_offsets *taps,
                          const ac_runs *runs, const uint8_t *src, uint8_t *dst)
{
    const ac_runs r = *runs; /* Which the stores cannot alias. */
    AC_ASSUME(r.count > 0);
    const ptrdiff_t bytes =
        r.lanes * (which == VERTICAL ? ac_tensor_lane_bytes(blend) : ac_line_lane_bytes(blend));
    const ac_tap_offsets shared = *taps;
    for (ptrdiff_t i = 0; i < r.count; i++) {
        const ac_tap_offsets *tap = which == VERTICAL ? &shared : taps + i;
        const uint8_t *from = which == VERTICAL ? src + i * r.stride.src : src;
        blend_run(blend, which, from + tap->nearer, from + tap->farther, weights_of(blend, tap),
                  dst + i * r.stride.dst, bytes);
    }
}

#define DEFINE_LOOKUP(function, blend, form, windows)                                              \
    static void function(const ac_resize_step *steps, ptrdiff_t count, const ac_runs *planes,      \
                         const uint8_t *src, uint8_t *line, const ac_tap_offsets *rows)            \
    {                                                                                              \
        look_up(blend, form, windows, steps, count, planes, src, line, rows);                      \
    }

#define DEFINE_BLEND(function, blend, which)                                                       \
    static void function(const ac_tap_offsets *taps, const ac_runs *runs, const uint8_t *src,      \
                         uint8_t *dst)                                                             \
    {                                                                                              \
        blend_runs(blend, which, taps, runs, src, dst);                                            \
    }

#define DEFINE_KERNELS(name, blend)                                                                \
    DEFINE_LOOKUP(look_up_1_##name, blend, PLAIN, 1)                                               \
    DEFINE_LOOKUP(look_up_2_##name, blend, PLAIN, 2)                                               \
    DEFINE_BLEND(pixels_##name, blend, HORIZONTAL)                                                 \
    DEFINE_BLEND(vertical_##name, blend, VERTICAL)

AC_FOR_EACH_BLEND(DEFINE_KERNELS)

/* Only the types in which images are usually shrunk are fused. */
DEFINE_LOOKUP(fused_1_u8, AC_BLEND_U8, FUSED, 1)
DEFINE_LOOKUP(fused_2_u8, AC_BLEND_U8, FUSED, 2)
DEFINE_LOOKUP(fused_2_f32, AC_BLEND_F32, FUSED, 2)
DEFINE_LOOKUP(average_u8, AC_BLEND_U8, AVERAGE, 1)

#define KERNELS(name)                                                                              \
    .lookup = {look_up_1_##name, look_up_2_##name}, .pixels = pixels_##name,                       \
    .vertical = vertical_##name

const ac_resize_kernels ac_resize_neon[AC_BLENDS] = {
    [AC_BLEND_NONE] = {KERNELS(none)},
    [AC_BLEND_U8] = {KERNELS(u8), .fused = {fused_1_u8, fused_2_u8}, .average = average_u8},
    [AC_BLEND_I8] = {KERNELS(i8)},
    [AC_BLEND_F16] = {KERNELS(f16)},
    [AC_BLEND_F32] = {KERNELS(f32), .fused = {fused_2_f32, fused_2_f32}},
};

#endif
