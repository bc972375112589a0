#include "cpu/kernels/copy/plan.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/tiling.h"

static void copy_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const ac_planned_copy *copy = context;
    const ac_copy_loops *loops = ac_follow(&copy->loops);
    /* Pieces are cut in grains, and then run in blocks. Only an axis with several blocks in the
     * piece can change its extent from one to the next. */
    ac_window window = *piece;
    ptrdiff_t extents[AC_BLOCK_AXES] = {1, 1, 1};
    bool uniform = true;
    for (int a = 0; a < AC_BLOCK_AXES; a++) {
        if (loops->places[a] < 0)
            continue;
        ac_range *range = &window.ranges[loops->places[a]];
        range->step = copy->block[a];
        extents[a] = range->end - range->start;
        uniform = uniform && extents[a] <= range->step;
    }

    ac_iterator at[AC_SIDES] = {ac_iterator_from_strides(loops->nest.src_strides, src, &window),
                                ac_iterator_from_strides(loops->nest.dst_strides, dst, &window)};
    AC_EXECUTE_WINDOW_LOOP (loop, &window, at, AC_SIDES) {
        ac_pair back = {0, 0};
        for (int a = 0; a < AC_BLOCK_AXES && !uniform; a++) {
            const int place = loops->places[a];
            if (place < 0)
                continue;
            const ptrdiff_t position = loop.id.at[place];
            const ac_tile_span span = ac_span_at(&window.ranges[place], position, loops->least[a]);
            extents[a] = span.extent;
            back.src += (span.start - position) * loops->nest.src_strides[place];
            back.dst += (span.start - position) * loops->nest.dst_strides[place];
        }
        copy->kernel(&copy->args, (const uint8_t *)ac_iterator_ptr(&at[AC_SRC]) + back.src,
                     (uint8_t *)ac_iterator_ptr(&at[AC_DST]) + back.dst, extents[AC_BATCH],
                     extents[AC_ROWS], extents[AC_COLUMNS]);
    }
}

void ac_run_copy_loops(const ac_planned_copy *copy, const uint8_t *src, uint8_t *dst,
                       const ac_scheduler *scheduler)
{
    const ac_copy_loops *loops = ac_follow(&copy->loops);
    ac_run_in_pieces(copy_piece, copy, &loops->nest.window, src, dst, loops->bytes, scheduler);
}
