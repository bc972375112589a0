/* Sums in which each lane of a vector belongs to another output: columns, and the channels of
 * pixels once they are parted. */
#include "cpu/neon/reduce/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/channels.h"
#include "cpu/neon/reduce/sums.h"

enum { ACCUMULATORS = 16 };

/* The accumulators for one vector of elements: two if its sums are wider, low lanes first. */
AC_INLINE ptrdiff_t halves(ac_type type)
{
    return ac_sum_type(type) == type ? 1 : 2;
}

/* The vectors of sums that a vector of elements gives. */
AC_INLINE ptrdiff_t growth(ac_type type)
{
    return ac_width_of(ac_sum_type(type)) / ac_width_of(type);
}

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

/* Puts the accumulators of `count` vectors of elements. */
AC_INLINE void put_columns(ac_type type, ptrdiff_t count, uint8_t *sums, const ac_accumulator *sum,
                           bool accumulate)
{
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count * halves(type); i++) {
        if (growth(type) == 4)
            put_widened(type, sums + 2 * i * AC_VECTOR_BYTES, &sum[i], accumulate);
        else
            ac_put_sums(type, sums + i * AC_VECTOR_BYTES, ac_sums_of(type, &sum[i]), accumulate);
    }
}

AC_INLINE ac_vector masked(ac_vector v, const ac_vector *mask)
{
    return mask ? vandq_u8(v, *mask) : v;
}

/* Sums `count` vectors side by side, of which `mask` (if any) picks the lanes. */
AC_INLINE void sum_strip(ac_type type, ptrdiff_t count, const ac_vector *mask,
                         const ac_sum_strides *strides, const uint8_t *src, ptrdiff_t rows,
                         ptrdiff_t length, uint8_t *sums, bool accumulate)
{
    ac_accumulator strip[ACCUMULATORS];
    ac_clear(strip, count * halves(type));
    do {
        const uint8_t *from = src;
        ptrdiff_t left = length;
        /* A few floats would wait on their additions, so their rows are first added in pairs. */
        for (; halves(type) == 1 && count < ACCUMULATORS && left > 2; left -= 2) {
            AC_UNROLL
            for (ptrdiff_t i = 0; i < count; i++) {
                const uint8_t *at = from + i * AC_VECTOR_BYTES;
                add_column(
                    type, &strip[i],
                    masked(ac_add_sums(type, vld1q_u8(at), vld1q_u8(at + strides->element)), mask));
            }
            from += 2 * strides->element;
        }
        do {
            AC_UNROLL
            for (ptrdiff_t i = 0; i < count; i++)
                add_column(type, &strip[i * halves(type)],
                           masked(vld1q_u8(from + i * AC_VECTOR_BYTES), mask));
            from += strides->element;
        } while (--left > 0);
        src += strides->row;
    } while (--rows > 0);

    if (accumulate) /* One branch, not one for each vector. */
        put_columns(type, count, sums, strip, true);
    else
        put_columns(type, count, sums, strip, false);
}

/* The lanes of a last vector, slid back to end with the outputs, that it should sum. Sums that are
 * stored may be stored again; those that are added to may not. */
AC_INLINE ac_vector slid_lanes(ptrdiff_t rest, bool accumulate)
{
    return ac_last_bytes(accumulate ? rest : AC_VECTOR_BYTES);
}

AC_INLINE void sum_columns(ac_type type, const ac_sum_strides *strides, const uint8_t *src,
                           ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                           bool accumulate)
{
    const ptrdiff_t widest = ACCUMULATORS / halves(type);
    const ptrdiff_t bytes = outputs * ac_width_of(type);
    if (bytes < AC_VECTOR_BYTES) {
        ac_reduce_portable.types[type].sum[AC_SUM_ELEMENTS](strides, src, outputs, rows, length,
                                                            sums, accumulate);
        return;
    }
#define STRIP(count, mask, at)                                                                     \
    sum_strip(type, count, mask, strides, src + (at), rows, length, sums + (at)*growth(type),      \
              accumulate)

    ptrdiff_t at = 0;
    for (; bytes - at >= widest * AC_VECTOR_BYTES; at += widest * AC_VECTOR_BYTES)
        STRIP(widest, NULL, at);
    for (; bytes - at >= 4 * AC_VECTOR_BYTES; at += 4 * AC_VECTOR_BYTES)
        STRIP(4, NULL, at);
    if (bytes - at >= 2 * AC_VECTOR_BYTES) {
        STRIP(2, NULL, at);
        at += 2 * AC_VECTOR_BYTES;
    }
    if (bytes - at >= AC_VECTOR_BYTES) {
        STRIP(1, NULL, at);
        at += AC_VECTOR_BYTES;
    }
    if (at < bytes) {
        const ac_vector mask = slid_lanes(bytes - at, accumulate);
        STRIP(1, &mask, bytes - AC_VECTOR_BYTES);
    }
#undef STRIP
}

/* Sums one vector's worth of pixels, of which `mask` (if any) picks the lanes. */
AC_INLINE void sum_pixels(ac_type type, ptrdiff_t channels, const ac_vector *mask,
                          const uint8_t *src, ptrdiff_t rows, ptrdiff_t row_stride, uint8_t *sums,
                          bool accumulate)
{
    ac_accumulator sum[2];
    ac_clear(sum, 2);
    do {
        ac_vector v[4];
        ac_load_channels(ac_width_of(type), channels, src, v);
        AC_UNROLL
        for (ptrdiff_t c = 0; c < channels; c++)
            add_column(type, sum, masked(v[c], mask));
        src += row_stride;
    } while (--rows > 0);
    put_columns(type, 1, sums, sum, accumulate);
}

AC_INLINE void sum_pixel_line(ac_type type, ptrdiff_t channels, const uint8_t *src, ptrdiff_t bytes,
                              ptrdiff_t rows, ptrdiff_t row_stride, uint8_t *sums, bool accumulate)
{
    ptrdiff_t at = 0;
    for (; bytes - at >= AC_VECTOR_BYTES; at += AC_VECTOR_BYTES)
        sum_pixels(type, channels, NULL, src + at * channels, rows, row_stride,
                   sums + at * growth(type), accumulate);
    if (at < bytes) {
        const ac_vector mask = slid_lanes(bytes - at, accumulate);
        at = bytes - AC_VECTOR_BYTES;
        sum_pixels(type, channels, &mask, src + at * channels, rows, row_stride,
                   sums + at * growth(type), accumulate);
    }
}

AC_INLINE void sum_channels(ac_type type, const ac_sum_strides *strides, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, uint8_t *sums,
                            bool accumulate)
{
    const ptrdiff_t width = ac_width_of(type);
    const ptrdiff_t bytes = outputs * width;
    const bool vectors = bytes >= AC_VECTOR_BYTES && strides->output == length * width;
    if (vectors && length == 2 && 2 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 2, src, bytes, rows, strides->row, sums, accumulate);
    else if (vectors && length == 3 && 3 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 3, src, bytes, rows, strides->row, sums, accumulate);
    else if (vectors && length == 4 && 4 * width < AC_VECTOR_BYTES)
        sum_pixel_line(type, 4, src, bytes, rows, strides->row, sums, accumulate);
    else
        ac_reduce_portable.types[type].sum[AC_SUM_ELEMENTS](strides, src, outputs, rows, length,
                                                            sums, accumulate);
}

#define DEFINE_KERNELS(suffix, type)                                                               \
    AC_DEFINE_SUM_KERNEL(extern, ac_neon_sum_columns_##suffix, sum_columns, type)                  \
    AC_DEFINE_SUM_KERNEL(extern, ac_neon_sum_channels_##suffix, sum_channels, type)

AC_FOR_EACH_MEAN_TYPE(DEFINE_KERNELS)

#endif
