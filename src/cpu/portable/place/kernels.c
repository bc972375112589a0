/* The portable kernels of concat and gather. */
#include "core/arithmetic.h"
#include "cpu/place_kernels.h"
#include "cpu/portable/moves.h"

/* The sources take turns on a block of the output, which stays in the first-level cache. */
static void mix(const ac_mix_args *args, const uint8_t *const *sources, uint8_t *dst,
                ptrdiff_t pixels)
{
    enum { BLOCK_BYTES = 8 << 10 };
    const ptrdiff_t block = BLOCK_BYTES / args->pixel_bytes;
    for (ptrdiff_t done = 0; done < pixels; done += block) {
        for (int s = 0; s < args->source_count; s++) {
            const ac_mix_source *source = &args->sources[s];
            const ptrdiff_t joined = source->channel == args->width ? source->channels : 1;
            const ac_copy_args copy = {.width = joined * args->width,
                                       .row = {source->channel, args->width},
                                       .column = {source->pixel, args->pixel_bytes}};
            ac_copy_portable.of[AC_COPY_ELEMENTS](&copy, sources[s] + done * source->pixel,
                                                  dst + done * args->pixel_bytes + source->place, 1,
                                                  source->channels / joined,
                                                  ac_min(block, pixels - done));
        }
    }
}

enum { SHARING_ROWS = 8 };

AC_INLINE void take_by(ac_element_move *move, ptrdiff_t chunk, int unroll, const ac_take_args *args,
                       const uint8_t *src, const ptrdiff_t *offsets, uint8_t *dst, ptrdiff_t rows,
                       ptrdiff_t columns)
{
    const ac_take_args a = *args;
    ptrdiff_t r = 0;
    /* Narrow elements cost no more than their offsets, so several rows share each of those. */
    for (; unroll > 1 && r + SHARING_ROWS <= rows; r += SHARING_ROWS) {
        const uint8_t *from[SHARING_ROWS];
        uint8_t *to[SHARING_ROWS];
        AC_UNROLL
        for (int i = 0; i < SHARING_ROWS; i++) {
            from[i] = src + (r + i) * a.row.src;
            to[i] = dst + (r + i) * a.row.dst;
            AC_OPAQUE(from[i]);
            AC_OPAQUE(to[i]);
        }
        for (ptrdiff_t c = 0; c < columns; c++) {
            const ptrdiff_t offset = offsets[c];
            ptrdiff_t place = c * a.column;
            AC_OPAQUE(place);
            AC_UNROLL
            for (int i = 0; i < SHARING_ROWS; i++)
                move(from[i] + offset, to[i] + place, a.width, chunk);
        }
    }
    for (; r < rows; r++) {
        const uint8_t *from = src + r * a.row.src;
        uint8_t *to = dst + r * a.row.dst;
        ptrdiff_t c = 0;
        for (; c + unroll <= columns; c += unroll) {
            AC_UNROLL
            for (int i = 0; i < unroll; i++)
                move(from + offsets[c + i], to + (c + i) * a.column, a.width, chunk);
        }
        for (; c < columns; c++)
            move(from + offsets[c], to + c * a.column, a.width, chunk);
    }
}

static void take(const ac_take_args *args, const uint8_t *src, const ptrdiff_t *offsets,
                 uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns)
{
#define TAKE(move, chunk, unroll)                                                                  \
    take_by(move, chunk, unroll, args, src, offsets, dst, rows, columns)

    AC_WITH_MOVE_OF(args->width, TAKE);
#undef TAKE
}

const ac_place_kernels ac_place_portable = {.mix = mix, .take = take};
