/* The loop nest of the kernels that move one element at a time, for any backend. */
#ifndef AC_CPU_COPY_LOOPS_H
#define AC_CPU_COPY_LOOPS_H

#include "core/compiler.h"
#include "cpu/copy_kernels.h"

/* Moves one element of `width` bytes in chunks of a constant size. */
typedef void ac_element_move(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk);

enum { AC_SWEEPS_AHEAD = 8, AC_PAGE_BYTES = 4096 };

/* The bytes that a sweep streams through on one side, if that is a short run with a long jump to
 * the next, which a CPU does not foresee. Else 0. */
AC_INLINE ptrdiff_t ac_unforeseen_run(ptrdiff_t length, ptrdiff_t inner, ptrdiff_t outer)
{
    const bool streams = inner > 0 && inner < AC_VECTOR_BYTES && length <= AC_PAGE_BYTES;
    const ptrdiff_t run = streams ? length * inner : 0;
    return run < AC_PAGE_BYTES / 2 && outer >= run + AC_PAGE_BYTES / 4 ? run : 0;
}

AC_INLINE void ac_prefetch_run(const uint8_t *start, ptrdiff_t bytes)
{
    for (ptrdiff_t at = 0; at < bytes; at += AC_LINE_BYTES)
        __builtin_prefetch(start + at);
}

/* Calls `move` on each element of a block, `unroll` elements to a turn of the innermost loop. */
AC_INLINE void ac_for_each_element(ac_element_move *move, ptrdiff_t chunk, int unroll,
                                   const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                                   ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t width = args->width;
    const ac_pair matrix = args->batch;
    const ac_pair outer = args->sweep_rows ? args->column : args->row;
    const ac_pair inner = args->sweep_rows ? args->row : args->column;
    const ptrdiff_t sweeps = args->sweep_rows ? columns : rows;
    const ptrdiff_t length = args->sweep_rows ? rows : columns;

    const bool narrow = chunk > 0 && chunk < AC_VECTOR_BYTES;
    const ac_pair ahead = {ac_unforeseen_run(length, inner.src, outer.src),
                           ac_unforeseen_run(length, inner.dst, outer.dst)};

    for (ptrdiff_t p = 0; p < batch; p++) {
        for (ptrdiff_t sweep = 0; sweep < sweeps; sweep++) {
            const uint8_t *from = src + p * matrix.src + sweep * outer.src;
            uint8_t *to = dst + p * matrix.dst + sweep * outer.dst;
            if (narrow && (ahead.src || ahead.dst) && sweep + AC_SWEEPS_AHEAD < sweeps) {
                ac_prefetch_run(from + AC_SWEEPS_AHEAD * outer.src, ahead.src);
                ac_prefetch_run(to + AC_SWEEPS_AHEAD * outer.dst, ahead.dst);
            }
            ptrdiff_t left = length;
            for (; left >= unroll; left -= unroll) {
                AC_UNROLL
                for (int i = 0; i < unroll; i++)
                    move(from + i * inner.src, to + i * inner.dst, width, chunk);
                from += unroll * inner.src;
                to += unroll * inner.dst;
            }
            for (; left > 0; left--, from += inner.src, to += inner.dst)
                move(from, to, width, chunk);
        }
    }
}

#endif
