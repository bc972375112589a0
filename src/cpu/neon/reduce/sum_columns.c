/* Sums in which each lane of a vector belongs to another output: columns, and the channels of
 * pixels once they are parted. */
#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/channels.h"
#include "cpu/neon/reduce/sums.h"

enum { WIDEST_STRIP = 8 }; /* Vectors. With their accumulators they nearly fill the registers. */

AC_INLINE void add_column(ac_type type, ac_accumulator *sum, ac_vector v)
{
#define ADD_WIDENED(member, suffix, vector)                                                        \
    sum[0].member = vaddw_##suffix(sum[0].member, vget_low_##suffix((vector)v));                   \
    sum[1].member = vaddw_high_##suffix(sum[1].member, (vector)v)

    switch (type) {
    case AC_TYPE_I8: ADD_WIDENED(i16, s8, int8x16_t); break;
    case AC_TYPE_U8: ADD_WIDENED(u16, u8, uint8x16_t); break;
    case AC_TYPE_I16: ADD_WIDENED(i32, s16, int16x8_t); break;
    case AC_TYPE_I32: ADD_WIDENED(i64, s32, int32x4_t); break;
    case AC_TYPE_F32: sum->f32 += (float32x4_t)v; break;
    case AC_TYPE_F64: sum->f64 += (float64x2_t)v; break;
    default:
        sum[0].f32 += ac_widen_float(type, v, false);
        sum[1].f32 += ac_widen_float(type, v, true);
        break;
    }
#undef ADD_WIDENED
}

/* Puts the 16-bit sums of an 8-bit type as two vectors of 32-bit sums. */
AC_INLINE void put_widened(ac_type type, void *sums, const ac_accumulator *sum, bool accumulate)
{
    int32_t *const to = sums;
    int32x4_t low = accumulate ? vld1q_s32(to) : vdupq_n_s32(0);
    int32x4_t high = accumulate ? vld1q_s32(to + 4) : vdupq_n_s32(0);
    if (type == AC_TYPE_I8) {
        low = vaddw_s16(low, vget_low_s16(sum->i16));
        high = vaddw_high_s16(high, sum->i16);
    } else {
        low = (int32x4_t)vaddw_u16((uint32x4_t)low, vget_low_u16(sum->u16));
        high = (int32x4_t)vaddw_high_u16((uint32x4_t)high, sum->u16);
    }
    vst1q_s32(to, low);
    vst1q_s32(to + 4, high);
}

/* Puts the accumulators of one vector of elements. */
AC_INLINE void put_column(ac_type type, uint8_t *sums, const ac_accumulator *sum, bool accumulate)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < ac_halves(type); i++) {
        if (ac_growth(type) == 4)
            put_widened(type, sums + 2 * i * AC_VECTOR_BYTES, &sum[i], accumulate);
        else
            ac_put_sums(type, sums + i * AC_VECTOR_BYTES, ac_sums_of(type, &sum[i]), accumulate);
    }
}

/* A last vector slides back to end with the outputs. Sums that are stored may be stored again, but
 * those that are added to may not. So this clears all but the sums of its last `fresh` bytes. */
AC_INLINE void keep_fresh(ac_type type, ac_accumulator *sum, ptrdiff_t fresh)
{
    const ac_vector mask = ac_last_bytes(fresh);
    if (ac_halves(type) == 1) {
        ac_keep_lanes(sum, mask);
    } else {
        ac_keep_lanes(&sum[0], ac_zip_low(1, mask, mask));
        ac_keep_lanes(&sum[1], ac_zip_high(1, mask, mask));
    }
}

/* Vectors that are summed side by side, each in accumulators of its own. */
typedef struct strip {
    ptrdiff_t count;   /* A constant. */
    ptrdiff_t spacing; /* From one to the next, in bytes. */
    ptrdiff_t last;    /* Where the last one lies, which may have slid back. */
} strip;

AC_INLINE ptrdiff_t place_in(strip s, ptrdiff_t i)
{
    return i == s.count - 1 ? s.last : i * s.spacing;
}

/* Adds one row of a strip, or with `is_pair` two. */
AC_INLINE void add_row(ac_type type, strip s, const uint8_t *first, const uint8_t *second,
                       bool is_pair, ac_accumulator *sum)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < s.count; i++) {
        ac_vector v = vld1q_u8(first + place_in(s, i));
        if (is_pair)
            v = ac_add_sums(type, v, vld1q_u8(second + place_in(s, i)));
        add_column(type, &sum[i * ac_halves(type)], v);
    }
}

AC_INLINE void sum_strip(ac_type type, strip s, const ac_reduce_args *args, const uint8_t *src,
                         ptrdiff_t rows, ptrdiff_t length, ac_accumulator *sum)
{
    /* A few floats would wait on their additions, so their rows are first added in pairs. Wide
     * strips do the same, so that a column's sum does not depend on its strip. */
    const bool in_pairs = ac_halves(type) == 1;
    ac_clear(sum, s.count * ac_halves(type));
    do {
        const uint8_t *from = src;
        ptrdiff_t left = length;
        if (in_pairs) {
            for (; left > 1; left -= 2, from += 2 * args->element)
                add_row(type, s, from, from + args->element, true, sum);
            if (left > 0)
                add_row(type, s, from, from, false, sum);
        } else if (s.count == 1) { /* Its loop would cost as much as its additions. */
            for (; left > 3; left -= 4, from += 4 * args->element) {
                AC_UNROLL
                for (ptrdiff_t i = 0; i < 4; i++)
                    add_row(type, s, from + i * args->element, from, false, sum);
            }
            for (; left > 0; left--, from += args->element)
                add_row(type, s, from, from, false, sum);
        } else {
            do {
                add_row(type, s, from, from, false, sum);
                from += args->element;
            } while (--left > 0);
        }
        src += args->row;
    } while (--rows != 0);
}

AC_INLINE void put_strip(ac_type type, strip s, uint8_t *sums, const ac_accumulator *sum,
                         bool accumulate)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < s.count; i++)
        put_column(type, sums + place_in(s, i) * ac_growth(type), &sum[i * ac_halves(type)],
                   accumulate);
}

AC_INLINE void sum_neighbours(ac_type type, strip s, const ac_reduce_args *args, const uint8_t *src,
                              ptrdiff_t rows, ptrdiff_t length, uint8_t *sums, bool accumulate)
{
    ac_accumulator sum[2 * WIDEST_STRIP];
    /* Most windows are 3 wide, and a loop over so few would cost a third as much as its additions.
     */
    if (ac_halves(type) == 1 && s.count == WIDEST_STRIP && length == 3)
        sum_strip(type, s, args, src, rows, 3, sum);
    else
        sum_strip(type, s, args, src, rows, length, sum);
    if (accumulate) { /* One branch, not one for each vector. */
        keep_fresh(type, &sum[(s.count - 1) * ac_halves(type)],
                   s.last - (s.count - 2) * AC_VECTOR_BYTES);
        put_strip(type, s, sums, sum, true);
    } else {
        put_strip(type, s, sums, sum, false);
    }
}

AC_INLINE void sum_columns(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                           ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                           bool accumulate)
{
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t bytes = outputs * ac_width_of(type);
#define STRIP(count, last)                                                                         \
    sum_neighbours(type, (strip){count, AC_VECTOR_BYTES, last}, &args, src + at, rows, length,     \
                   sums + at * ac_growth(type), accumulate)

    ptrdiff_t at = 0;
    for (; bytes - at >= WIDEST_STRIP * AC_VECTOR_BYTES; at += WIDEST_STRIP * AC_VECTOR_BYTES)
        STRIP(WIDEST_STRIP, (WIDEST_STRIP - 1) * AC_VECTOR_BYTES);
    if (bytes - at >= 4 * AC_VECTOR_BYTES) {
        STRIP(4, 3 * AC_VECTOR_BYTES);
        at += 4 * AC_VECTOR_BYTES;
    }
    if (at == bytes)
        return;
    const ptrdiff_t last = bytes - at - AC_VECTOR_BYTES;
    if (last > 2 * AC_VECTOR_BYTES)
        STRIP(4, last);
    else if (last > AC_VECTOR_BYTES)
        STRIP(3, last);
    else if (last > 0)
        STRIP(2, last);
    else
        STRIP(1, last);
#undef STRIP
}

/* A vector from each of four runs at a time. The last vector of a run, and the last four runs,
 * slide back. */
AC_INLINE void sum_narrow_columns(ac_type type, const ac_reduce_args *given, const uint8_t *src,
                                  ptrdiff_t runs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                                  bool accumulate)
{
    enum { RUNS = 4 };
    (void)accumulate;
    const ac_reduce_args args = *given; /* Which the stores cannot alias. */
    const ptrdiff_t bytes = args.run_lanes * ac_width_of(type);
    const ptrdiff_t pitch = args.run_pitch * ac_width_of(ac_sum_type(type));
    const strip s = {RUNS, args.output, (RUNS - 1) * args.output};
    for (ptrdiff_t run = 0; run < runs; run += RUNS) {
        run = ac_min(run, runs - RUNS);
        const uint8_t *const from = src + run * args.output;
        uint8_t *const to = sums + run * pitch;
        for (ptrdiff_t at = 0; at < bytes; at += AC_VECTOR_BYTES) {
            at = ac_min(at, bytes - AC_VECTOR_BYTES);
            ac_accumulator sum[2 * RUNS];
            sum_strip(type, s, &args, from + at, rows, length, sum);
            AC_UNROLL
            for (ptrdiff_t i = 0; i < RUNS; i++)
                put_column(type, to + at * ac_growth(type) + i * pitch, &sum[i * ac_halves(type)],
                           false);
        }
    }
}

/* Sums one vector's worth of pixels. */
AC_INLINE void sum_pixels(ac_type type, ptrdiff_t channels, const uint8_t *src, ptrdiff_t rows,
                          ptrdiff_t row_stride, ac_accumulator *sum)
{
    ac_clear(sum, 2);
    do {
        ac_vector v[4];
        ac_load_channels(ac_width_of(type), channels, src, v);
        AC_UNROLL
        for (ptrdiff_t c = 0; c < channels; c++)
            add_column(type, sum, v[c]);
        src += row_stride;
    } while (--rows != 0);
}

AC_INLINE void sum_pixel_line(ac_type type, ptrdiff_t channels, const uint8_t *src, ptrdiff_t bytes,
                              ptrdiff_t rows, ptrdiff_t row_stride, uint8_t *sums, bool accumulate)
{
    ptrdiff_t fresh = AC_VECTOR_BYTES;
    ptrdiff_t left = bytes - AC_VECTOR_BYTES; /* After the vector that comes next. */
    for (;;) {
        do {
            ac_accumulator sum[2];
            sum_pixels(type, channels, src, rows, row_stride, sum);
            if (__builtin_expect(accumulate, 0))
                keep_fresh(type, sum, fresh);
            put_column(type, sums, sum, accumulate);
            src += channels * AC_VECTOR_BYTES;
            sums += ac_growth(type) * AC_VECTOR_BYTES;
            left -= AC_VECTOR_BYTES;
        } while (__builtin_expect(left >= 0, 1));
        AC_OPAQUE(left); /* Or GCC would keep its value from the turn before, too. */
        if (left == -AC_VECTOR_BYTES)
            return;
        src += left * channels;
        sums += left * ac_growth(type);
        fresh = AC_VECTOR_BYTES + left;
        left = 0;
    }
}

AC_INLINE void sum_channels(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                            bool accumulate)
{
    const ptrdiff_t width = ac_width_of(type);
    const ptrdiff_t bytes = outputs * width;
    if (length == 2 && 2 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 2, src, bytes, rows, args->row, sums, accumulate);
    else if (length == 3 && 3 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 3, src, bytes, rows, args->row, sums, accumulate);
    else if (4 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 4, src, bytes, rows, args->row, sums, accumulate);
}

#define DEFINE_KERNELS(suffix, type)                                                               \
    AC_DEFINE_REDUCE_KERNEL(extern, ac_neon_sum_columns_##suffix, sum_columns, type)               \
    AC_DEFINE_REDUCE_KERNEL(extern, ac_neon_sum_narrow_columns_##suffix, sum_narrow_columns, type) \
    AC_DEFINE_REDUCE_KERNEL(extern, ac_neon_sum_channels_##suffix, sum_channels, type)

AC_FOR_EACH_MEAN_TYPE(DEFINE_KERNELS)

#endif
