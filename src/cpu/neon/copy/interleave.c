/* Pixels of a few channels to one plane for each channel, and back. Unlike a square tile, these
 * spend nothing on lanes that hold no channel. The last step of a line slides back to its end. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/channels.h"

/* Splits one step's pixels, and keeps the first `kept` channels. */
AC_INLINE void split(ptrdiff_t width, ptrdiff_t channels, ptrdiff_t kept, const uint8_t *src,
                     uint8_t *dst, ptrdiff_t pitch)
{
    const ptrdiff_t each = ac_vectors_per_channel(channels);
    ac_vector v[AC_MAX_ZIPPED];
    ac_load_channels(width, channels, src, v);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < channels * each; i++)
        if (i / each < 2 || i / each < kept)
            vst1q_u8(dst + i / each * pitch + i % each * AC_VECTOR_BYTES, v[i]);
}

AC_INLINE void join(ptrdiff_t width, ptrdiff_t channels, const uint8_t *src, ptrdiff_t pitch,
                    uint8_t *dst)
{
    const ptrdiff_t each = ac_vectors_per_channel(channels);
    ac_vector v[AC_MAX_ZIPPED];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < channels * each; i++)
        v[i] = vld1q_u8(src + i / each * pitch + i % each * AC_VECTOR_BYTES);
    ac_store_channels(width, channels, dst, v);
}

/* Deinterleaves lines of pixels into `kept` planes, or interleaves planes into them. */
AC_INLINE void regroup(ptrdiff_t width, ptrdiff_t channels, bool splits, ptrdiff_t kept,
                       const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t lines,
                       ptrdiff_t pixels)
{
    const ac_pair line = args->batch;
    const ptrdiff_t pitch = splits ? args->row.dst : args->column.src;
    const ptrdiff_t step = ac_vectors_per_channel(channels) * AC_VECTOR_BYTES;
    const ac_pair pace = {splits ? channels : 1, splits ? 1 : channels};
    const ptrdiff_t last = pixels * width - step;
    for (; lines > 0; lines--, src += line.src, dst += line.dst) {
        const uint8_t *from = src;
        uint8_t *to = dst;
        for (ptrdiff_t left = last;; left = 0) {
            do {
                if (splits)
                    split(width, channels, kept, from, to, pitch);
                else
                    join(width, channels, from, pitch, to);
                from += step * pace.src;
                to += step * pace.dst;
                left -= step;
            } while (left >= 0);
            if (left == -step)
                break;
            from += left * pace.src;
            to += left * pace.dst;
        }
    }
}

typedef void regrouper(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t lines,
                       ptrdiff_t pixels, ptrdiff_t kept);

/* Expands `X(width, channels)` up to ac_max_channels(width). */
// clang-format off
#define FOR_EACH_PIXEL(X)                                                                          \
    X(1, 2) X(1, 3) X(1, 4) X(1, 5) X(1, 6) X(1, 7) X(1, 8) X(1, 9) X(1, 10) X(1, 11) X(1, 12)     \
    X(2, 2) X(2, 3) X(2, 4) X(2, 5) X(2, 6)                                                        \
    X(4, 2) X(4, 3) X(4, 4)                                                                        \
    X(8, 2) X(8, 3) X(8, 4)
// clang-format on

#define DEFINE_REGROUPERS(width, channels)                                                         \
    static void split_##width##x##channels(const ac_copy_args *args, const uint8_t *src,           \
                                           uint8_t *dst, ptrdiff_t lines, ptrdiff_t pixels,        \
                                           ptrdiff_t kept)                                         \
    {                                                                                              \
        regroup(width, channels, true, kept, args, src, dst, lines, pixels);                       \
    }                                                                                              \
    static void join_##width##x##channels(const ac_copy_args *args, const uint8_t *src,            \
                                          uint8_t *dst, ptrdiff_t lines, ptrdiff_t pixels,         \
                                          ptrdiff_t kept)                                          \
    {                                                                                              \
        regroup(width, channels, false, kept, args, src, dst, lines, pixels);                      \
    }

FOR_EACH_PIXEL(DEFINE_REGROUPERS)

#define TABLE_ENTRY(width, channels)                                                               \
    [AC_LOG2(width)][channels] = {split_##width##x##channels, join_##width##x##channels},

static const struct {
    regrouper *split, *join;
} regroupers[4][13] = {FOR_EACH_PIXEL(TABLE_ENTRY)};

AC_INLINE void split_one_pixel(ptrdiff_t width, const ac_copy_args *args, const uint8_t *src,
                               uint8_t *dst, ptrdiff_t lines, ptrdiff_t kept)
{
    const ac_pair line = args->batch;
    const ptrdiff_t pitch = args->row.dst;
    for (; lines > 0; lines--, src += line.src, dst += line.dst)
        for (ptrdiff_t c = 0; c < kept; c++)
            __builtin_memcpy(dst + c * pitch, src + c * width, (size_t)width);
}

void ac_neon_deinterleave(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                          ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t width = args->width;
    const ptrdiff_t channels = args->column.src >> AC_LOG2(width);
    /* If channels are left out, a vector load of the last pixel would reach past the block. */
    const ptrdiff_t pixels = columns - (rows < channels);
    regroupers[AC_LOG2(width)][channels].split(args, src, dst, batch, pixels, rows);
    if (pixels == columns)
        return;
    src += pixels * args->column.src;
    dst += pixels * width;
    switch (width) {
    case 1: split_one_pixel(1, args, src, dst, batch, rows); break;
    case 2: split_one_pixel(2, args, src, dst, batch, rows); break;
    case 4: split_one_pixel(4, args, src, dst, batch, rows); break;
    default: split_one_pixel(8, args, src, dst, batch, rows); break;
    }
}

void ac_neon_interleave(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                        ptrdiff_t rows, ptrdiff_t columns)
{
    regroupers[AC_LOG2(args->width)][columns].join(args, src, dst, batch, rows, columns);
}

#endif
