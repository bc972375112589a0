/* Pixels of 2 to 4 channels to one plane for each channel, and back. The last vector of a line
 * slides back to end at its last pixel. */
#include "cpu/neon/copy.h"

#if AC_HAVE_NEON

#include "cpu/neon/channels.h"

/* Splits a vector's worth of pixels, and keeps the first `kept` channels. */
AC_INLINE void split(ptrdiff_t width, ptrdiff_t channels, ptrdiff_t kept, const uint8_t *src,
                     uint8_t *dst, ptrdiff_t pitch)
{
    ac_vector v[AC_MAX_CHANNELS];
    ac_load_channels(width, channels, src, v);
    AC_UNROLL
    for (ptrdiff_t c = 0; c < channels; c++)
        if (c < 2 || c < kept)
            vst1q_u8(dst + c * pitch, v[c]);
}

AC_INLINE void join(ptrdiff_t width, ptrdiff_t channels, const uint8_t *src, ptrdiff_t pitch,
                    uint8_t *dst)
{
    ac_vector v[AC_MAX_CHANNELS];
    AC_UNROLL
    for (ptrdiff_t c = 0; c < channels; c++)
        v[c] = vld1q_u8(src + c * pitch);
    ac_store_channels(width, channels, dst, v);
}

AC_INLINE void split_lines(ptrdiff_t width, ptrdiff_t channels, ptrdiff_t kept,
                           const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                           ptrdiff_t lines, ptrdiff_t pixels)
{
    const ac_stride_pair line = args->plane;
    const ptrdiff_t pitch = args->row.dst;
    const ptrdiff_t last = pixels * width - AC_VECTOR_BYTES;
    for (; lines > 0; lines--, src += line.src, dst += line.dst) {
        for (ptrdiff_t at = 0; at < last; at += AC_VECTOR_BYTES)
            split(width, channels, kept, src + at * channels, dst + at, pitch);
        split(width, channels, kept, src + last * channels, dst + last, pitch);
    }
}

AC_INLINE void join_lines(ptrdiff_t width, ptrdiff_t channels, const ac_copy_args *args,
                          const uint8_t *src, uint8_t *dst, ptrdiff_t lines, ptrdiff_t pixels)
{
    const ac_stride_pair line = args->plane;
    const ptrdiff_t pitch = args->column.src;
    const ptrdiff_t last = pixels * width - AC_VECTOR_BYTES;
    for (; lines > 0; lines--, src += line.src, dst += line.dst) {
        for (ptrdiff_t at = 0; at < last; at += AC_VECTOR_BYTES)
            join(width, channels, src + at, pitch, dst + at * channels);
        join(width, channels, src + last, pitch, dst + last * channels);
    }
}

AC_INLINE void to_planes(ptrdiff_t width, const ac_copy_args *args, const uint8_t *src,
                         uint8_t *dst, ptrdiff_t lines, ptrdiff_t kept, ptrdiff_t pixels)
{
    if (args->column.src == 2 * width)
        split_lines(width, 2, 2, args, src, dst, lines, pixels);
    else if (args->column.src == 3 * width && kept == 3)
        split_lines(width, 3, 3, args, src, dst, lines, pixels);
    else if (args->column.src == 3 * width)
        split_lines(width, 3, 2, args, src, dst, lines, pixels);
    else
        split_lines(width, 4, kept, args, src, dst, lines, pixels);
}

AC_INLINE void from_planes(ptrdiff_t width, const ac_copy_args *args, const uint8_t *src,
                           uint8_t *dst, ptrdiff_t lines, ptrdiff_t pixels, ptrdiff_t channels)
{
    if (channels == 2)
        join_lines(width, 2, args, src, dst, lines, pixels);
    else if (channels == 3)
        join_lines(width, 3, args, src, dst, lines, pixels);
    else
        join_lines(width, 4, args, src, dst, lines, pixels);
}

void ac_neon_to_planes(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t planes,
                       ptrdiff_t rows, ptrdiff_t columns)
{
    /* If channels are dropped, a vector load of the last pixel would reach past the block. */
    const bool drops = rows * args->width < args->column.src;
    const ptrdiff_t pixels = columns - drops;
    if (rows < 2 || pixels * args->width < AC_VECTOR_BYTES) {
        ac_portable_copy_elements(args, src, dst, planes, rows, columns);
        return;
    }
    switch (args->width) {
    case 1: to_planes(1, args, src, dst, planes, rows, pixels); break;
    case 2: to_planes(2, args, src, dst, planes, rows, pixels); break;
    case 4: to_planes(4, args, src, dst, planes, rows, pixels); break;
    default: to_planes(8, args, src, dst, planes, rows, pixels); break;
    }
    if (drops)
        ac_portable_copy_elements(args, src + pixels * args->column.src, dst + pixels * args->width,
                                  planes, rows, 1);
}

void ac_neon_from_planes(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                         ptrdiff_t planes, ptrdiff_t rows, ptrdiff_t columns)
{
    if (rows * args->width < AC_VECTOR_BYTES || columns * args->width != args->row.dst) {
        ac_portable_copy_elements(args, src, dst, planes, rows, columns);
        return;
    }
    switch (args->width) {
    case 1: from_planes(1, args, src, dst, planes, rows, columns); break;
    case 2: from_planes(2, args, src, dst, planes, rows, columns); break;
    case 4: from_planes(4, args, src, dst, planes, rows, columns); break;
    default: from_planes(8, args, src, dst, planes, rows, columns); break;
    }
}

#endif
