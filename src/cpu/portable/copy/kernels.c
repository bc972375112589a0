/* The portable copy kernels. */
#include "cpu/portable/moves.h"

static void copy_elements(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                          ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    /* NEON leaves it long loops only of single bytes. */
#define MOVE(move, chunk, unroll)                                                                  \
    ac_for_each_element(move, chunk, AC_HAVE_NEON && (chunk) > 1 ? 1 : (unroll), loops, src, dst)

    const ac_element_loops loops = ac_element_loops_of(args, batch, rows, columns);
    AC_WITH_MOVE_OF(args->width, MOVE);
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
