/* The portable copy kernels. A memcpy of constant size is how C spells an unaligned move. */
#include "cpu/copy_loops.h"

#include <string.h>

AC_INLINE void move_one_chunk(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    (void)width;
    memcpy(dst, src, (size_t)chunk);
}

/* For a width between one chunk and two, which then overlap. */
AC_INLINE void move_two_chunks(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    memcpy(dst, src, (size_t)chunk);
    memcpy(dst + width - chunk, src + width - chunk, (size_t)chunk);
}

AC_INLINE void move_any_width(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk)
{
    (void)chunk;
    memcpy(dst, src, (size_t)width);
}

static void copy_elements(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                          ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
#define MOVE(move, chunk, unroll)                                                                  \
    ac_for_each_element(move, chunk, unroll, args, src, dst, batch, rows, columns)

    const ptrdiff_t width = args->width;
    if (width == 1)
        MOVE(move_one_chunk, 1, 4);
    else if (width == 2)
        MOVE(move_one_chunk, 2, 4);
    else if (width == 3)
        MOVE(move_one_chunk, 3, 4);
    else if (width == 4)
        MOVE(move_one_chunk, 4, 4);
    else if (width < 8)
        MOVE(move_two_chunks, 4, 2);
    else if (width == 8)
        MOVE(move_one_chunk, 8, 4);
    else if (width <= 16)
        MOVE(move_two_chunks, 8, 2);
    else if (width <= 32)
        MOVE(move_two_chunks, 16, 1);
    else if (width <= 64)
        MOVE(move_two_chunks, 32, 1);
    else
        MOVE(move_any_width, 0, 1);
#undef MOVE
}

static void copy_by_memcpy(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                           ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    const size_t bytes = (size_t)(columns * args->width);
    for (ptrdiff_t p = 0; p < batch; p++)
        for (ptrdiff_t r = 0; r < rows; r++)
            memcpy(dst + p * args->batch.dst + r * args->row.dst,
                   src + p * args->batch.src + r * args->row.src, bytes);
}

const ac_copy_kernels ac_copy_portable = {
    {
        [AC_COPY_ELEMENTS] = copy_elements,
        [AC_COPY_MEMCPY] = copy_by_memcpy,
    },
};
