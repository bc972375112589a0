/* Runs too short to repay a call to memcpy. A run that is not a whole number of chunks ends with a
 * chunk that overlaps the one before, so there is no tail to branch on. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/copy_loops.h"
#include "cpu/neon/vector.h"

/* Moves 8, 16, 32 or 64 bytes. */
AC_INLINE void move_chunk(const uint8_t *src, uint8_t *dst, ptrdiff_t chunk)
{
    if (chunk < AC_VECTOR_BYTES) {
        vst1_u8(dst, vld1_u8(src));
        return;
    }
    ac_vector v[4];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < chunk / AC_VECTOR_BYTES; i++)
        v[i] = vld1q_u8(src + i * AC_VECTOR_BYTES);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < chunk / AC_VECTOR_BYTES; i++)
        vst1q_u8(dst + i * AC_VECTOR_BYTES, v[i]);
}

AC_INLINE void move_exactly(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    (void)width;
    move_chunk(src, dst, chunk);
}

/* One chunk, and one of half the size up to the end. */
AC_INLINE void move_and_half(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    move_chunk(src, dst, chunk);
    move_chunk(src + width - chunk / 2, dst + width - chunk / 2, chunk / 2);
}

AC_INLINE void move_twice(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    move_chunk(src, dst, chunk);
    move_chunk(src + width - chunk, dst + width - chunk, chunk);
}

/* Whole lines, and a last chunk that covers the rest. The first lines do without a loop, whose
 * set-up would cost as much as one of them. */
AC_INLINE void move_lines(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    enum { FIRST_LINES_BYTES = 3 * AC_LINE_BYTES };
    const ptrdiff_t last = width - chunk;
    AC_UNROLL
    for (ptrdiff_t at = 0; at < FIRST_LINES_BYTES; at += AC_LINE_BYTES)
        if (at == 0 || at < last)
            move_chunk(src + at, dst + at, AC_LINE_BYTES);
    uint8_t *to = dst + FIRST_LINES_BYTES;
    for (const uint8_t *from = src + FIRST_LINES_BYTES; from < src + last;
         from += AC_LINE_BYTES, to += AC_LINE_BYTES)
        move_chunk(from, to, AC_LINE_BYTES);
    src += last;
    dst += last;
    AC_OPAQUE(src); /* A vector's load or store is slower with an offset in a register. */
    AC_OPAQUE(dst);
    move_chunk(src, dst, chunk);
}

void ac_neon_short_runs(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                        ptrdiff_t rows, ptrdiff_t columns)
{
#define MOVE(move, chunk, unroll) ac_for_each_element(move, chunk, unroll, loops, src, dst)

    const ac_element_loops loops = ac_element_loops_of(args, batch, rows, columns);
    const ptrdiff_t width = args->width;
    const ptrdiff_t rest = (width - 1) % AC_LINE_BYTES + 1;
    if (width == 8)
        MOVE(move_exactly, 8, 4);
    else if (width < 16)
        MOVE(move_twice, 8, 4);
    else if (width == 16)
        MOVE(move_exactly, 16, 4);
    else if (width <= 32)
        MOVE(move_twice, 16, 2);
    else if (width <= 48)
        MOVE(move_and_half, 32, 2);
    else if (width <= 64)
        MOVE(move_twice, 32, 1);
    else if (rest <= 16)
        MOVE(move_lines, 16, 1);
    else if (rest <= 32)
        MOVE(move_lines, 32, 1);
    else
        MOVE(move_lines, 64, 1);
#undef MOVE
}

#endif
