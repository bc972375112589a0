/* Sums in which each lane of a vector belongs to another output: columns, and the channels of
 * pixels once they are parted. */
#include "cpu/neon/reduce.h"

#if AC_HAVE_NEON

#include "cpu/neon/channels.h"
#include "cpu/neon/sums.h"

enum { ACCUMULATORS = 16 };

/* The running sums of one vector of elements, in lanes twice as wide but for f32 and f64. */
typedef struct column {
    ac_vector low, high;
} column;

AC_INLINE bool widens(ac_type type)
{
    return ac_sum_type(type) != type;
}

/* The vectors of sums that a vector of elements gives. */
AC_INLINE ptrdiff_t growth(ac_type type)
{
    return ac_width_of(ac_sum_type(type)) / ac_width_of(type);
}

AC_INLINE column add_column(ac_type type, column sum, ac_vector v)
{
#define ADD_WIDE(suffix, wide, narrow)                                                             \
    (column)                                                                                       \
    {                                                                                              \
        (ac_vector) vaddw_##suffix((wide)sum.low, vget_low_##suffix((narrow)v)),                   \
            (ac_vector)vaddw_high_##suffix((wide)sum.high, (narrow)v)                              \
    }

    switch (type) {
    case AC_TYPE_I8: return ADD_WIDE(s8, int16x8_t, int8x16_t);
    case AC_TYPE_U8: return ADD_WIDE(u8, uint16x8_t, uint8x16_t);
    case AC_TYPE_I16: return ADD_WIDE(s16, int32x4_t, int16x8_t);
    case AC_TYPE_I32: return ADD_WIDE(s32, int64x2_t, int32x4_t);
    case AC_TYPE_F16:
    case AC_TYPE_BF16:
        return (column){ac_add_sums(type, sum.low, ac_widen_float(type, v, false)),
                        ac_add_sums(type, sum.high, ac_widen_float(type, v, true))};
    default: return (column){ac_add_sums(type, sum.low, v), sum.high};
    }
#undef ADD_WIDE
}

/* Puts the 16-bit sums of an 8-bit type as 32-bit sums. */
AC_INLINE void put_widened(ac_type type, uint8_t *sums, ac_vector v, bool accumulate)
{
    const ac_vector top = type == AC_TYPE_I8 ? (ac_vector)vcltzq_s16((int16x8_t)v) : ac_zeros();
    ac_put_sums(type, sums, ac_zip_low(2, v, top), accumulate);
    ac_put_sums(type, sums + AC_VECTOR_BYTES, ac_zip_high(2, v, top), accumulate);
}

AC_INLINE void put_column(ac_type type, uint8_t *sums, column sum, bool accumulate)
{
    if (growth(type) == 4) {
        put_widened(type, sums, sum.low, accumulate);
        put_widened(type, sums + 2 * AC_VECTOR_BYTES, sum.high, accumulate);
        return;
    }
    ac_put_sums(type, sums, sum.low, accumulate);
    if (widens(type))
        ac_put_sums(type, sums + AC_VECTOR_BYTES, sum.high, accumulate);
}

/* Sums `count` vectors side by side, of which `mask` (if any) picks the lanes. */
AC_INLINE void sum_strip(ac_type type, ptrdiff_t count, const ac_vector *mask,
                         const ac_sum_strides *strides, const uint8_t *src, ptrdiff_t rows,
                         ptrdiff_t length, uint8_t *sums, bool accumulate)
{
    column strip[ACCUMULATORS];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        strip[i] = (column){ac_zeros(), ac_zeros()};
    do {
        const uint8_t *from = src;
        ptrdiff_t left = length;
        do {
            AC_UNROLL
            for (ptrdiff_t i = 0; i < count; i++) {
                const ac_vector v = vld1q_u8(from + i * AC_VECTOR_BYTES);
                strip[i] = add_column(type, strip[i], mask ? vandq_u8(v, *mask) : v);
            }
            from += strides->element;
        } while (--left > 0);
        src += strides->row;
    } while (--rows > 0);

    if (accumulate) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            put_column(type, sums + i * growth(type) * AC_VECTOR_BYTES, strip[i], true);
    } else {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            put_column(type, sums + i * growth(type) * AC_VECTOR_BYTES, strip[i], false);
    }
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
    const ptrdiff_t widest = widens(type) ? ACCUMULATORS / 2 : ACCUMULATORS;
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
    column sum = {ac_zeros(), ac_zeros()};
    do {
        ac_vector v[4];
        ac_load_channels(ac_width_of(type), channels, src, v);
        AC_UNROLL
        for (ptrdiff_t c = 0; c < channels; c++)
            sum = add_column(type, sum, mask ? vandq_u8(v[c], *mask) : v[c]);
        src += row_stride;
    } while (--rows > 0);
    put_column(type, sums, sum, accumulate);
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
