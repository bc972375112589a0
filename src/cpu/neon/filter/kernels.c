/* Both passes of a filter: see filter_kernels.h. */
#include "cpu/filter_kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "core/type_traits.h"
#include "cpu/neon/lanes.h"
#include "cpu/neon/narrow.h"

enum { QUARTERS = 4, MOST_VECTORS = AC_FILTER_LANES / AC_LANES };

/* TBX. GCC would copy `x` for it, and back. */
AC_INLINE void insert_bytes(ac_vector bytes, ac_vector indices, ac_lanes *x)
{
#ifdef __aarch64__
    __asm__("tbx %0.16b, {%1.16b}, %2.16b" : "+w"(*x) : "w"(bytes), "w"(indices));
#else
    *x = (ac_lanes)vqtbx1q_u8((ac_vector)*x, bytes, indices);
#endif
}

/* Loads 16 elements. For bytes, `x` must hold the bias, as it does from the load before. */
AC_INLINE void load_taps(ac_type type, const uint8_t *src, ac_lanes *x)
{
    enum { _ = UINT8_MAX };
    static const uint8_t to_second_bytes[QUARTERS][AC_VECTOR_BYTES] = {
        {_, 0, _, _, _, 1, _, _, _, 2, _, _, _, 3, _, _},
        {_, 4, _, _, _, 5, _, _, _, 6, _, _, _, 7, _, _},
        {_, 8, _, _, _, 9, _, _, _, 10, _, _, _, 11, _, _},
        {_, 12, _, _, _, 13, _, _, _, 14, _, _, _, 15, _, _}};
    AC_UNROLL
    for (ptrdiff_t q = 0; q < QUARTERS; q++) {
        const ac_vector v = vld1q_u8(src + q * ac_width_of(type) / QUARTERS * AC_VECTOR_BYTES);
        if (type == AC_TYPE_F32)
            x[q] = (ac_lanes)v;
        else if (type == AC_TYPE_F16)
            x[q] = ac_widen_float(type, v, q % 2);
        else if (type == AC_TYPE_U16)
            x[q] = vcvtq_f32_u32(q % 2 ? vmovl_high_u16((uint16x8_t)v)
                                       : vmovl_u16(vget_low_u16((uint16x8_t)v)));
        else
            insert_bytes(type == AC_TYPE_I8 ? v ^ 0x80 : v, vld1q_u8(to_second_bytes[q]), &x[q]);
    }
}

/* The bits of a biased float count 256ths of a level, and keep their order below the bias. */
AC_INLINE int16x8_t to_levels(ac_lanes low, ac_lanes high)
{
    const int16x8_t bias = vdupq_n_s16((int16_t)(((ac_bit_lanes)ac_splat(AC_BYTE_BIAS))[0] >> 8));
    return vsubq_s16(vrshrn_high_n_s32(vrshrn_n_s32((int32x4_t)low, 8), (int32x4_t)high, 8), bias);
}

/* Stores 16 elements. */
AC_INLINE void store_sums(ac_type type, const ac_lanes *sums, uint8_t *dst)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < ac_width_of(type); i++) {
        ac_vector v;
        if (type == AC_TYPE_F32)
            v = (ac_vector)sums[i];
        else if (type == AC_TYPE_F16)
            v = ac_to_f16(sums[2 * i], sums[2 * i + 1]);
        else if (type == AC_TYPE_U16)
            v = (ac_vector)vqmovn_high_u32(vqmovn_u32(vcvtaq_u32_f32(sums[2 * i])),
                                           vcvtaq_u32_f32(sums[2 * i + 1]));
        else
            v = ac_to_bytes(AC_TYPE_U8, to_levels(sums[0], sums[1]), to_levels(sums[2], sums[3]));
        vst1q_u8(dst + i * AC_VECTOR_BYTES, type == AC_TYPE_I8 ? v ^ 0x80 : v);
    }
}

/* `check` turns NaN if the sum is not finite. Adding 0 drops the sign of a zero. */
AC_INLINE ac_lanes settled(ac_lanes sum, ac_lanes first, ac_lanes *check)
{
    *check = ac_fma(sum, ac_splat(0), *check);
    return vbslq_f32(vcaltq_f32(sum - first, first * AC_SETTLING), first, sum + 0.0F);
}

AC_INLINE bool is_finite(ac_lanes check)
{
    return vmaxvq_f32(check) == 0;
}

AC_INLINE void clamp(const ac_sum_ending *ending, ptrdiff_t count, ac_lanes *sums)
{
    if (ending->clamps) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            sums[i] = ac_clamp(sums[i], ending->lowest, ending->highest);
    }
}

AC_INLINE void load_row(ac_type type, ptrdiff_t vectors, const uint8_t *src, ac_lanes *x)
{
    AC_OPAQUE(src);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < vectors; i += QUARTERS)
        load_taps(type, src + i * AC_LANES * ac_width_of(type), x + i);
}

AC_INLINE void store_row(ac_type type, ptrdiff_t vectors, const ac_lanes *sums, uint8_t *dst)
{
    AC_OPAQUE(dst);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < vectors; i += QUARTERS)
        store_sums(type, sums + i, dst + i * AC_LANES * ac_width_of(type));
}

/* The last step slides back. */
AC_INLINE bool weigh_rows(ac_type from, ac_type to, const ac_weighted_rows *rows, ptrdiff_t lanes,
                          uint8_t *dst)
{
    /* Eight sums hide the latency of an addition. The rarer types save the code. */
    const bool is_usual = from == AC_TYPE_U8 || to == AC_TYPE_U8 || from == to;
    const ptrdiff_t vectors = is_usual ? MOST_VECTORS : QUARTERS;
    const ac_weighted_rows r = *rows; /* Which the stores cannot alias. */
    ac_lanes check = ac_splat(0);
    ac_lanes x[MOST_VECTORS];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < vectors; i++)
        x[i] = ac_splat(AC_BYTE_BIAS);
    for (ptrdiff_t done = 0; done < lanes; done += vectors * AC_LANES) {
        const ptrdiff_t lane = ac_min(done, lanes - vectors * AC_LANES);
        const ptrdiff_t at = lane * ac_width_of(from);
        uint8_t *const to_lane = dst + lane * ac_width_of(to);
        load_row(from, vectors, r.first + at, x);
        if (r.count == 1 && is_usual && from != to) {
            store_row(to, vectors, x, to_lane);
            continue;
        }
        ac_lanes sums[MOST_VECTORS];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < vectors; i++)
            sums[i] = x[i] * r.weights[0];
        const uint8_t *row = r.first;
        for (ptrdiff_t k = 1; k < r.count; k++) {
            row = from == AC_TYPE_F32 ? ac_next_row(&r, row) : row + r.pitch;
            const float weight = r.weights[k * AC_FILTER_GROUP];
            load_row(from, vectors, row + at, x);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < vectors; i++)
                sums[i] = vfmaq_n_f32(sums[i], x[i], weight);
        }
        if (ac_is_float(from) && ac_is_float(to) && r.ending.settles) {
            load_row(from, vectors, r.first + at, x);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < vectors; i++)
                sums[i] = settled(sums[i], x[i], &check);
        }
        if (!ac_is_float(from))
            clamp(&r.ending, vectors, sums);
        store_row(to, vectors, sums, to_lane);
    }
    return !ac_is_float(from) || !ac_is_float(to) || is_finite(check);
}

static bool vertical(const ac_weighted_rows *rows, ptrdiff_t lanes, uint8_t *dst)
{
#define EITHER_WAY(type)                                                                           \
    case type:                                                                                     \
        return rows->to == (type) ? weigh_rows(AC_TYPE_F32, type, rows, lanes, dst)                \
                                  : weigh_rows(type, AC_TYPE_F32, rows, lanes, dst)

    switch (rows->from == AC_TYPE_F32 ? rows->to : rows->from) {
        EITHER_WAY(AC_TYPE_U8);
        EITHER_WAY(AC_TYPE_I8);
        EITHER_WAY(AC_TYPE_U16);
        EITHER_WAY(AC_TYPE_F16);
    default: return weigh_rows(AC_TYPE_F32, AC_TYPE_F32, rows, lanes, dst);
    }
#undef EITHER_WAY
}

/* GCC would load each lane by itself. */
AC_INLINE ac_lanes load_weights(const void *src)
{
    ac_lanes weights = ac_load_lanes(src);
#ifdef __aarch64__
    __asm__("" : "+w"(weights));
#endif
    return weights;
}

/* Adds to each sum its pixel's tap at `offset`, by its lane of the weights. */
AC_INLINE void add_taps(const uint8_t *const *firsts, ptrdiff_t offset, const uint8_t *table,
                        ac_lanes *sums)
{
    const ac_lanes weights = load_weights(table);
    sums[0] = vfmaq_laneq_f32(sums[0], ac_load_lanes(firsts[0] + offset), weights, 0);
    sums[1] = vfmaq_laneq_f32(sums[1], ac_load_lanes(firsts[1] + offset), weights, 1);
    sums[2] = vfmaq_laneq_f32(sums[2], ac_load_lanes(firsts[2] + offset), weights, 2);
    sums[3] = vfmaq_laneq_f32(sums[3], ac_load_lanes(firsts[3] + offset), weights, 3);
}

/* Four taps of each pixel of a group, as a vector for each tap. */
AC_INLINE void load_transposed(const uint8_t *const *firsts, ptrdiff_t offset, ac_vector *taps)
{
    AC_UNROLL
    for (int j = 0; j < AC_FILTER_GROUP; j++)
        taps[j] = vld1q_u8(firsts[j] + offset);
    ac_zip_rounds(4, taps, AC_FILTER_GROUP, AC_FILTER_GROUP, false);
}

/* For one channel whose taps follow each other: each pixel of a group has a lane. The taps are
 * whole vectors, and a rest of 1 to 4. */
static AC_NOINLINE bool weigh_plane(const ac_weighted_columns *columns, const uint8_t *src,
                                    uint8_t *dst)
{
    const ac_weighted_columns c = *columns; /* Which the stores cannot alias. */
    const ptrdiff_t rest = (c.taps - 1) % AC_LANES + 1;
    const ptrdiff_t whole_bytes = (c.taps - rest) * 4;
    ac_lanes check = ac_splat(0);
    const ac_pixel_group *group = c.table;
    for (ptrdiff_t g = 0; g < c.groups; g++) {
        const uint8_t *firsts[AC_FILTER_GROUP];
        AC_UNROLL
        for (int j = 0; j < AC_FILTER_GROUP; j++) {
            firsts[j] = src + group->src[j];
            AC_OPAQUE(firsts[j]);
        }
        const ac_group_weights *weights = group->weights;
        ac_vector taps[AC_LANES];
        load_transposed(firsts, 0, taps);
        const ac_lanes first = (ac_lanes)taps[0];
        ac_lanes sum = first * vld1q_f32(weights[0]);
        for (ptrdiff_t done = 0; done != whole_bytes; weights += AC_LANES) {
            AC_UNROLL
            for (int k = 1; k < AC_LANES; k++)
                sum = ac_fma((ac_lanes)taps[k], vld1q_f32(weights[k]), sum);
            load_transposed(firsts, done += AC_VECTOR_BYTES, taps);
            sum = ac_fma((ac_lanes)taps[0], vld1q_f32(weights[AC_LANES]), sum);
        }
        AC_UNROLL
        for (int k = 1; k < AC_LANES; k++)
            if (k < rest)
                sum = ac_fma((ac_lanes)taps[k], vld1q_f32(weights[k]), sum);
        if (c.ending.settles)
            sum = settled(sum, first, &check);
        clamp(&c.ending, 1, &sum);
        vst1q_u8(dst + g * AC_VECTOR_BYTES, (ac_vector)sum);
        group = (const ac_pixel_group *)(weights + rest);
    }
    return is_finite(check);
}

/* It takes two groups at a time, for eight sums. An odd last group is taken twice. */
static AC_NOINLINE bool weigh_pixels(const ac_weighted_columns *columns, const uint8_t *src,
                                     uint8_t *dst)
{
    enum { PIXELS = 2 * AC_FILTER_GROUP };
    const ac_weighted_columns c = *columns; /* Which the stores cannot alias. */
    const ptrdiff_t group_bytes = ac_group_bytes(c.taps);
    ac_lanes check = ac_splat(0);
    /* From the last vector of channels, whose spare lanes the first then overwrites. */
    for (ptrdiff_t at = (c.channels - 1) / AC_LANES * AC_VECTOR_BYTES; at >= 0;
         at -= AC_VECTOR_BYTES) {
        const uint8_t *from = src + at;
        uint8_t *to = dst + at;
        AC_OPAQUE(from);
        AC_OPAQUE(to);
        const uint8_t *table = (const uint8_t *)c.table;
        for (ptrdiff_t left = c.groups; left > 0; left -= 2, table += 2 * group_bytes) {
            const ac_pixel_group *const groups[] = {
                (const ac_pixel_group *)table,
                (const ac_pixel_group *)(left > 1 ? table + group_bytes : table)};
            const uint8_t *firsts[PIXELS];
            ac_lanes sums[PIXELS];
            AC_UNROLL
            for (int j = 0; j < PIXELS; j++) {
                const ac_pixel_group *group = groups[j / AC_FILTER_GROUP];
                firsts[j] = from + group->src[j % AC_FILTER_GROUP];
                AC_OPAQUE(firsts[j]);
                sums[j] =
                    ac_load_lanes(firsts[j]) * vld1q_f32(group->weights[0])[j % AC_FILTER_GROUP];
            }
            for (ptrdiff_t tap = c.stride, weights = sizeof **groups + AC_VECTOR_BYTES;
                 weights != group_bytes; tap += c.stride, weights += AC_VECTOR_BYTES) {
                AC_OPAQUE(weights);
                AC_UNROLL
                for (ptrdiff_t g = 0; g < 2; g++)
                    add_taps(firsts + g * AC_FILTER_GROUP, tap,
                             (const uint8_t *)groups[g] + weights, sums + g * AC_FILTER_GROUP);
            }
            if (c.ending.settles) {
                __asm__("" ::: "memory"); /* Or the first taps would be kept in eight registers. */
                AC_UNROLL
                for (int j = 0; j < PIXELS; j++)
                    sums[j] = settled(sums[j], ac_load_lanes(firsts[j]), &check);
            }
            clamp(&c.ending, PIXELS, sums);
            AC_UNROLL
            for (int j = 0; j < PIXELS; j++)
                vst1q_u8(to + groups[j / AC_FILTER_GROUP]->dst[j % AC_FILTER_GROUP],
                         (ac_vector)sums[j]);
        }
    }
    return is_finite(check);
}

static bool horizontal(const ac_weighted_columns *columns, const uint8_t *src, uint8_t *dst)
{
    if (columns->stride != 4)
        return weigh_pixels(columns, src, dst);
    return weigh_plane(columns, src, dst);
}

/* Pairs of bytes are added down the rows, and then neighbouring sums until each is a bin's. */
AC_INLINE void average_bins(const uint8_t *src, ptrdiff_t pitch, ptrdiff_t rows, ptrdiff_t columns,
                            ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t step = AC_BINNED_BYTES / columns;
    const int16x8_t shift = vdupq_n_s16((int16_t)-AC_LOG2(rows * columns));
    for (ptrdiff_t done = 0; done < count; done += step) {
        const ptrdiff_t first = ac_min(done, count - step);
        const uint8_t *row = src + first * columns;
        uint16x8_t sums[QUARTERS];
        AC_UNROLL
        for (ptrdiff_t q = 0; q < QUARTERS; q++)
            sums[q] = vpaddlq_u8(vld1q_u8(row + q * AC_VECTOR_BYTES));
        for (ptrdiff_t r = 1; r < rows; r++) {
            row += pitch;
            AC_UNROLL
            for (ptrdiff_t q = 0; q < QUARTERS; q++)
                sums[q] = vpadalq_u8(sums[q], vld1q_u8(row + q * AC_VECTOR_BYTES));
        }
        if (columns >= 4) {
            sums[0] = vpaddq_u16(sums[0], sums[1]);
            sums[1] = vpaddq_u16(sums[2], sums[3]);
        }
        if (columns == 8)
            sums[0] = sums[1] = vpaddq_u16(sums[0], sums[1]);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < step; i += AC_VECTOR_BYTES)
            ac_store_part(dst + first + i,
                          ac_even_lanes(1, (ac_vector)vrshlq_u16(sums[i / 8], shift),
                                        (ac_vector)vrshlq_u16(sums[i / 8 + 1], shift)),
                          ac_min(step, AC_VECTOR_BYTES), 0);
    }
}

static void bins(const uint8_t *src, ptrdiff_t pitch, ptrdiff_t rows, ptrdiff_t columns,
                 ptrdiff_t count, uint8_t *dst)
{
    if (columns == 2)
        average_bins(src, pitch, rows, 2, count, dst);
    else if (columns == 4)
        average_bins(src, pitch, rows, 4, count, dst);
    else
        average_bins(src, pitch, rows, 8, count, dst);
}

const ac_filter_kernels ac_filter_neon = {vertical, horizontal, bins};

#endif
