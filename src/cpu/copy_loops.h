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
    for (; bytes > 0; bytes -= AC_LINE_BYTES, start += AC_LINE_BYTES) {
        AC_OPAQUE(bytes); /* Or GCC would work out beforehand where the loop ends. */
        __builtin_prefetch(start);
    }
}

/* The loops over a block. A kernel works them out once, before it goes by the width. */
typedef struct ac_element_loops {
    ptrdiff_t width;
    ptrdiff_t batch, sweeps, length;
    ac_pair matrix, outer, inner; /* Their strides. */
    ac_pair ahead;                /* The bytes to prefetch of a later sweep. */
} ac_element_loops;

AC_INLINE ac_element_loops ac_element_loops_of(const ac_copy_args *args, ptrdiff_t batch,
                                               ptrdiff_t rows, ptrdiff_t columns)
{
    ac_element_loops loops = {.width = args->width,
                              .batch = batch,
                              .sweeps = args->sweep_rows ? columns : rows,
                              .length = args->sweep_rows ? rows : columns,
                              .matrix = args->batch,
                              .outer = args->sweep_rows ? args->column : args->row,
                              .inner = args->sweep_rows ? args->row : args->column};
    if (loops.width < AC_VECTOR_BYTES && loops.sweeps > AC_SWEEPS_AHEAD)
        loops.ahead = (ac_pair){ac_unforeseen_run(loops.length, loops.inner.src, loops.outer.src),
                                ac_unforeseen_run(loops.length, loops.inner.dst, loops.outer.dst)};
    return loops;
}

/* Calls `move` on each element of a block, `unroll` elements to a turn of the innermost loop. */
AC_INLINE void ac_for_each_element(ac_element_move *move, ptrdiff_t chunk, int unroll,
                                   ac_element_loops loops, const uint8_t *src, uint8_t *dst)
{
    const ac_pair outer = loops.outer;
    const ac_pair inner = loops.inner;
    const bool prefetches =
        chunk > 0 && chunk < AC_VECTOR_BYTES && (loops.ahead.src | loops.ahead.dst) != 0;
    do {
        const uint8_t *next_from = src;
        uint8_t *next_to = dst;
        ptrdiff_t sweeps = loops.sweeps;
        do {
            const uint8_t *from = next_from;
            uint8_t *to = next_to;
            if (prefetches && sweeps > AC_SWEEPS_AHEAD) {
                ac_prefetch_run(from + AC_SWEEPS_AHEAD * outer.src, loops.ahead.src);
                ac_prefetch_run(to + AC_SWEEPS_AHEAD * outer.dst, loops.ahead.dst);
            }
            ptrdiff_t left = loops.length;
            for (; left >= unroll; left -= unroll) {
                AC_UNROLL
                for (int i = 0; i < unroll; i++)
                    move(from + i * inner.src, to + i * inner.dst, loops.width, chunk);
                from += unroll * inner.src;
                to += unroll * inner.dst;
            }
            for (; unroll > 1 && left > 0; left--, from += inner.src, to += inner.dst)
                move(from, to, loops.width, chunk);
            next_from += outer.src;
            next_to += outer.dst;
        } while (--sweeps != 0);
        src += loops.matrix.src;
        dst += loops.matrix.dst;
    } while (--loops.batch != 0);
}

#endif
