/* The loop nest of the kernels that move one element at a time, for any backend. */
#ifndef AC_CPU_COPY_LOOPS_H
#define AC_CPU_COPY_LOOPS_H

#include "core/compiler.h"
#include "cpu/copy_kernels.h"

/* Moves one element of `width` bytes in chunks of a constant size. */
typedef void ac_element_move(const uint8_t *src, uint8_t *dst, ptrdiff_t width, ptrdiff_t chunk);

enum { AC_SWEEPS_AHEAD = 8, AC_FAR_BYTES = 1024 };

AC_INLINE void ac_prefetch_run(const uint8_t *start, ptrdiff_t bytes)
{
    for (ptrdiff_t at = 0; at < bytes; at += AC_LINE_BYTES)
        __builtin_prefetch(start + at);
}

/* Calls `move` on each element of a block, `unroll` elements to a turn of the innermost loop. */
AC_INLINE void ac_for_each_element(ac_element_move *move, ptrdiff_t chunk, int unroll,
                                   const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                                   ptrdiff_t planes, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t width = args->width;
    const ac_stride_pair plane = args->plane;
    const ac_stride_pair outer = args->sweep_rows ? args->column : args->row;
    const ac_stride_pair inner = args->sweep_rows ? args->row : args->column;
    const ptrdiff_t sweeps = args->sweep_rows ? columns : rows;
    const ptrdiff_t length = args->sweep_rows ? rows : columns;

    /* The sweeps of a transpose of narrow elements are short runs, too many and too far apart for
     * a CPU to foresee. */
    const bool crosses = chunk > 0 && chunk < AC_VECTOR_BYTES && args->row.src == width &&
                         args->column.dst == width &&
                         (args->sweep_rows ? outer.src : outer.dst) > AC_FAR_BYTES;

    for (ptrdiff_t p = 0; p < planes; p++) {
        for (ptrdiff_t sweep = 0; sweep < sweeps; sweep++) {
            const uint8_t *from = src + p * plane.src + sweep * outer.src;
            uint8_t *to = dst + p * plane.dst + sweep * outer.dst;
            if (crosses && sweep + AC_SWEEPS_AHEAD < sweeps)
                ac_prefetch_run(args->sweep_rows ? from + AC_SWEEPS_AHEAD * outer.src
                                                 : to + AC_SWEEPS_AHEAD * outer.dst,
                                length * width);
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
