/* Moving one element of any width. A memcpy of constant size is how C spells an unaligned move. */
#ifndef AC_CPU_PORTABLE_MOVES_H
#define AC_CPU_PORTABLE_MOVES_H

#include "cpu/copy_loops.h"

#include <string.h>

AC_INLINE void ac_move_one_chunk(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    (void)width;
    memcpy(dst, src, (size_t)chunk);
}

/* For a width between one chunk and two, which then overlap. */
AC_INLINE void ac_move_two_chunks(const uint8_t *src, uint8_t *dst, ptrdiff_t width,
                                  ptrdiff_t chunk)
{
    memcpy(dst, src, (size_t)chunk);
    memcpy(dst + width - chunk, src + width - chunk, (size_t)chunk);
}

AC_INLINE void ac_move_any_width(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    (void)chunk;
    memcpy(dst, src, (size_t)width);
}

/* Expands `LOOP(move, chunk, unroll)` with the ac_element_move that suits `width`. */
#define AC_WITH_MOVE_OF(width, LOOP)                                                               \
    do {                                                                                           \
        if ((width) == 1)                                                                          \
            LOOP(ac_move_one_chunk, 1, 4);                                                         \
        else if ((width) == 2)                                                                     \
            LOOP(ac_move_one_chunk, 2, 4);                                                         \
        else if ((width) == 3)                                                                     \
            LOOP(ac_move_one_chunk, 3, 4);                                                         \
        else if ((width) == 4)                                                                     \
            LOOP(ac_move_one_chunk, 4, 4);                                                         \
        else if ((width) < 8)                                                                      \
            LOOP(ac_move_two_chunks, 4, 2);                                                        \
        else if ((width) == 8)                                                                     \
            LOOP(ac_move_one_chunk, 8, 4);                                                         \
        else if ((width) <= 16)                                                                    \
            LOOP(ac_move_two_chunks, 8, 2);                                                        \
        else if ((width) <= 32)                                                                    \
            LOOP(ac_move_two_chunks, 16, 1);                                                       \
        else if ((width) <= 64)                                                                    \
            LOOP(ac_move_two_chunks, 32, 1);                                                       \
        else                                                                                       \
            LOOP(ac_move_any_width, 0, 1);                                                         \
    } while (0)

#endif
