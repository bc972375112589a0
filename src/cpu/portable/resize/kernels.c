/* Both passes of a resize, one lane at a time: see resize_kernels.h. */
#include "cpu/resize_kernels.h"

#include "cpu/portable/float16.h"
#include "cpu/portable/lanes.h"

/* A lane of a line. */
typedef union lane {
    int32_t fixed;
    float real;
} lane;

static inline lane load_element(ac_blend blend, const uint8_t *src)
{
    uint16_t half;
    float real;
    switch (blend) {
    case AC_BLEND_F32: memcpy(&real, src, sizeof real); return (lane){.real = real};
    case AC_BLEND_F16: memcpy(&half, src, sizeof half); return (lane){.real = ac_f16_to_f32(half)};
    case AC_BLEND_I8: return (lane){.fixed = *(const int8_t *)src * 256};
    default: return (lane){.fixed = *src * 256};
    }
}

AC_INLINE void store_element(ac_blend blend, lane value, uint8_t *dst)
{
    switch (blend) {
    case AC_BLEND_F32: memcpy(dst, &value.real, sizeof value.real); break;
    case AC_BLEND_F16: memcpy(dst, &(uint16_t){ac_f32_to_f16(value.real)}, 2); break;
    default: *dst = (uint8_t)((value.fixed + 128) >> 8); break;
    }
}

AC_INLINE lane load_lane(ac_blend blend, const uint8_t *line)
{
    if (!ac_blends_bytes(blend))
        return load_element(AC_BLEND_F32, line);
    uint16_t bits;
    memcpy(&bits, line, sizeof bits);
    return (lane){.fixed = blend == AC_BLEND_I8 ? (int16_t)bits : bits};
}

AC_INLINE void store_lane(ac_blend blend, lane value, uint8_t *line)
{
    if (ac_blends_bytes(blend))
        memcpy(line, &(uint16_t){(uint16_t)value.fixed}, 2);
    else
        store_element(AC_BLEND_F32, value, line);
}

AC_INLINE lane blended(ac_blend blend, lane nearer, lane farther, ac_weight weight)
{
    if (!ac_blends_bytes(blend))
        return (lane){.real = ac_fused_multiply_add(farther.real, weight.real,
                                                    nearer.real * (1 - weight.real))};
    const int32_t half_difference = (nearer.fixed - farther.fixed) >> 1;
    return (lane){.fixed = nearer.fixed + ((half_difference * weight.fixed + (1 << 14)) >> 15)};
}

/* Where an index of a step points. */
AC_INLINE const uint8_t *looked_up(const ac_resize_step *step, uint8_t index, const uint8_t *row)
{
    return row + step->windows[index / AC_VECTOR_BYTES] + index % AC_VECTOR_BYTES;
}

AC_INLINE void take_step(ac_blend blend, const ac_resize_step *step, ptrdiff_t lanes,
                         const uint8_t *row, uint8_t *line)
{
    for (ptrdiff_t i = 0; i < lanes; i++) {
        if (blend == AC_BLEND_NONE) {
            line[i] = *looked_up(step, step->nearer[i], row);
            continue;
        }
        const ptrdiff_t at = ac_blends_bytes(blend) ? 2 * i + 1 : i * ac_tensor_lane_bytes(blend);
        const ac_weight weight = ac_blends_bytes(blend)
                                     ? (ac_weight){.fixed = step->weights.fixed[i]}
                                     : (ac_weight){.real = step->weights.real[i]};
        const lane nearer = load_element(blend, looked_up(step, step->nearer[at], row));
        const lane farther = load_element(blend, looked_up(step, step->farther[at], row));
        store_lane(blend, blended(blend, nearer, farther, weight),
                   line + i * ac_line_lane_bytes(blend));
    }
}

static AC_NOINLINE void look_up(ac_blend blend, const ac_resize_step *steps, ptrdiff_t count,
                                const ac_runs *planes, const uint8_t *row, uint8_t *line)
{
    const ptrdiff_t advance = planes->lanes * ac_line_lane_bytes(blend);
    for (ptrdiff_t plane = 0; plane < planes->count; plane++)
        for (ptrdiff_t s = 0; s < count; s++)
            take_step(blend, &steps[s], planes->lanes, row + plane * planes->stride.src,
                      line + plane * planes->stride.dst + s * advance);
}

AC_INLINE void blend_run(ac_blend blend, bool is_vertical, const ac_tap_offsets *taps,
                         ptrdiff_t lanes, const uint8_t *src, uint8_t *dst)
{
    const uint8_t *nearer = src + taps->nearer;
    const uint8_t *farther = src + taps->farther;
    if (blend == AC_BLEND_NONE) {
        memcpy(dst, nearer, (size_t)lanes);
        return;
    }
    for (ptrdiff_t i = 0; i < lanes; i++) {
        const ptrdiff_t in_tensor = i * ac_tensor_lane_bytes(blend);
        const ptrdiff_t in_line = i * ac_line_lane_bytes(blend);
        const lane a = is_vertical ? load_lane(blend, nearer + in_line)
                                   : load_element(blend, nearer + in_tensor);
        const lane b = is_vertical ? load_lane(blend, farther + in_line)
                                   : load_element(blend, farther + in_tensor);
        if (is_vertical)
            store_element(blend, blended(blend, a, b, taps->weight), dst + in_tensor);
        else
            store_lane(blend, blended(blend, a, b, taps->weight), dst + in_line);
    }
}

static AC_NOINLINE void blend_runs(ac_blend blend, bool is_vertical, const ac_tap_offsets *taps,
                                   const ac_runs *runs, const uint8_t *src, uint8_t *dst)
{
    for (ptrdiff_t i = 0; i < runs->count; i++)
        blend_run(blend, is_vertical, is_vertical ? taps : taps + i, runs->lanes,
                  src + i * runs->stride.src, dst + i * runs->stride.dst);
}

/* All blends share one copy of the code, which on AArch64 is only the twin. */
#define DEFINE_KERNELS(name, blend)                                                                \
    static void look_up_##name(const ac_resize_step *steps, ptrdiff_t count,                       \
                               const ac_runs *planes, const uint8_t *row, uint8_t *line,           \
                               const ac_tap_offsets *rows)                                         \
    {                                                                                              \
        (void)rows;                                                                                \
        look_up(blend, steps, count, planes, row, line);                                           \
    }                                                                                              \
    static void pixels_##name(const ac_tap_offsets *taps, const ac_runs *runs, const uint8_t *src, \
                              uint8_t *dst)                                                        \
    {                                                                                              \
        blend_runs(blend, false, taps, runs, src, dst);                                            \
    }                                                                                              \
    static void vertical_##name(const ac_tap_offsets *taps, const ac_runs *runs,                   \
                                const uint8_t *src, uint8_t *dst)                                  \
    {                                                                                              \
        blend_runs(blend, true, taps, runs, src, dst);                                             \
    }

AC_FOR_EACH_BLEND(DEFINE_KERNELS)

#define ROW(name, blend)                                                                           \
    [blend] = {                                                                                    \
        {look_up_##name, look_up_##name}, .pixels = pixels_##name, .vertical = vertical_##name},

const ac_resize_kernels ac_resize_portable[AC_BLENDS] = {AC_FOR_EACH_BLEND(ROW)};
