/* Rows that each repeat one element: a fill, or a broadcast along the innermost axis. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/vector.h"

enum { UNROLL = 4 };

/* The TBL indices that repeat an element from its byte `phase` on. The element comes as two
 * vectors, which hold its first `part` bytes and its last. */
AC_INLINE ac_vector repeating_indices(ptrdiff_t width, ptrdiff_t part, ptrdiff_t phase)
{
    const ac_vector ramp = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ac_vector bytes = vaddq_u8(ramp, vdupq_n_u8((uint8_t)phase));
    /* Modulo the width, by long division: a subtraction that wraps around gives the larger. */
    for (ptrdiff_t multiple = width * (AC_VECTOR_BYTES / part); multiple >= width; multiple /= 2)
        bytes = vminq_u8(bytes, vsubq_u8(bytes, vdupq_n_u8((uint8_t)multiple)));
    const ac_vector in_last = vcgeq_u8(bytes, vdupq_n_u8((uint8_t)part));
    const ac_vector shift = vdupq_n_u8((uint8_t)(AC_VECTOR_BYTES - (width - part)));
    return vaddq_u8(bytes, vandq_u8(in_last, shift));
}

/* Stores `v` every `step` bytes from `to` on, while it starts before `end`. */
AC_INLINE void store_until(uint8_t *to, const uint8_t *end, ptrdiff_t step, ac_vector v)
{
    for (; end - to > (UNROLL - 1) * step; to += UNROLL * step) {
        AC_UNROLL
        for (int i = 0; i < UNROLL; i++)
            vst1q_u8(to + i * step, v);
    }
    for (; to < end; to += step)
        vst1q_u8(to, v);
}

/* `part` is the largest power of two up to the width, and with `exact` it is the width. */
AC_INLINE void repeat(ptrdiff_t part, bool exact, const ac_copy_args *args, const uint8_t *src,
                      uint8_t *dst, ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t width = exact ? part : args->width;
    const ac_pair matrix = args->batch;
    const ac_pair row = args->row;
    /* Each store starts at an element, but for the last, which ends with the row. */
    const ptrdiff_t step = AC_VECTOR_BYTES / width * width;
    const ptrdiff_t last = columns * width - AC_VECTOR_BYTES;
    const ac_vector indices = repeating_indices(width, part, 0);
    const ac_vector last_indices = repeating_indices(width, part, last % width);

    for (; batch > 0; batch--, src += matrix.src, dst += matrix.dst) {
        for (ptrdiff_t r = 0; r < rows; r++) {
            const uint8_t *from = src + r * row.src;
            uint8_t *to = dst + r * row.dst;
            const ac_vector element[2] = {ac_load_part(from, part),
                                          ac_load_part(from + width - part, part)};
            const ac_vector v = ac_look_up(element, exact ? 1 : 2, indices);
            store_until(to, to + last, step, v);
            vst1q_u8(to + last, exact ? v : ac_look_up(element, 2, last_indices));
        }
    }
}

void ac_neon_repeat(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                    ptrdiff_t rows, ptrdiff_t columns)
{
#define REPEAT(part, exact) repeat(part, exact, args, src, dst, batch, rows, columns)

    switch (args->width) {
    case 1: REPEAT(1, true); break;
    case 2: REPEAT(2, true); break;
    case 3: REPEAT(2, false); break;
    case 4: REPEAT(4, true); break;
    case 5:
    case 6:
    case 7: REPEAT(4, false); break;
    case 8: REPEAT(8, true); break;
    case 16: REPEAT(16, true); break;
    default: REPEAT(8, false); break;
    }
#undef REPEAT
}

#endif
