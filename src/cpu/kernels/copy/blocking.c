#include "cpu/kernels/copy/blocking.h"

#include "core/arithmetic.h"

/* The smallest first-level cache among common AArch64 cores: 32 KiB in 4 ways. */
enum {
    WAYS = 4,
    WAY_BYTES = 8 << 10,
    HELD_BYTES = 12 << 10, /* The share of it that half-finished lines may take. */
    L2_FACTOR = 16,        /* How many times more the second level holds. */
};

/* How many lines, `pitch` bytes apart, the cache holds before they evict each other.
 *
 * They come back to the same set at the first multiple of the pitch that nearly is a multiple of a
 * way's 8192 bytes. That is at once for a pitch of 8192, and after 2 lines for 4096. For 2732 it is
 * after 3, since 3 x 2732 = 8196. Euclid's algorithm lists the multiples that miss by ever less:
 *
 *     multiple      0      1      2      3
 *     misses by  8192   2732   2728      4
 *
 * A miss of under a quarter of a line keeps all four ways' worth of rounds in one set. */
static ptrdiff_t lines_before_conflict(ptrdiff_t pitch)
{
    if (pitch < AC_LINE_BYTES)
        return PTRDIFF_MAX;
    unsigned miss = (unsigned)(pitch % WAY_BYTES);
    unsigned multiple = 1;
    unsigned earlier_miss = WAY_BYTES;
    unsigned earlier_multiple = 0;
    while (miss >= AC_LINE_BYTES / WAYS) {
        const unsigned next_miss = earlier_miss % miss;
        const unsigned next_multiple = earlier_multiple + earlier_miss / miss * multiple;
        earlier_miss = miss;
        earlier_multiple = multiple;
        miss = next_miss;
        multiple = next_multiple;
    }
    return (ptrdiff_t)multiple * WAYS;
}

/* The longest sweep that keeps its lines, leaving half of each set to the side that streams. */
static ptrdiff_t longest_sweep(ptrdiff_t pitch)
{
    const ptrdiff_t footprint = ac_min(ac_max(pitch, 1), AC_LINE_BYTES);
    return ac_min(HELD_BYTES / footprint, lines_before_conflict(pitch) / 2);
}

ac_blocking ac_block_crossing(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width,
                              bool tiled)
{
    const ptrdiff_t line = AC_LINE_BYTES / width;
    const ptrdiff_t row_limit = longest_sweep(ac_abs(rows->dst));
    const ptrdiff_t column_limit = longest_sweep(ac_abs(columns->src));
    /* A sweep takes at least a line of the side that streams, if need be with all the ways. */
    const bool rows_fit = 2 * row_limit >= ac_min(rows->extent, line);
    const bool columns_fit = 2 * column_limit >= ac_min(columns->extent, line);

    if (rows_fit &&
        (!columns_fit || ac_min(row_limit, rows->extent) > ac_min(column_limit, columns->extent)))
        return (ac_blocking){ac_even_step(rows->extent, ac_max(row_limit, line), line),
                             columns->extent, true};
    if (columns_fit)
        return (ac_blocking){
            rows->extent, ac_even_step(columns->extent, ac_max(column_limit, line), line), false};

    /* Both pitches collide. Stream as many input lines as fit at once, and let the output's lines
     * wait in the second level. */
    const ptrdiff_t height = ac_min(rows->extent, ac_max(row_limit * L2_FACTOR, line));
    const ptrdiff_t strip = lines_before_conflict(ac_abs(columns->src));
    if (tiled && width >= 4) /* One of these tiles is about that many lines wide. */
        return (ac_blocking){height, columns->extent, true};
    return (ac_blocking){
        height, ac_min(columns->extent, ac_max(strip, tiled ? AC_VECTOR_BYTES : 2 * WAYS)), false};
}

/* What a panel takes of lines of `extent` elements that lie `pitch` bytes apart, or 0 if they hold
 * no run. Sets the step from one run to the next. */
static ptrdiff_t panel_side(ptrdiff_t extent, ptrdiff_t pitch, ptrdiff_t width, ptrdiff_t *step)
{
    const ptrdiff_t run = ac_panel_run(width);
    const ptrdiff_t bytes = extent * width;
    if (pitch == bytes && bytes < run + run / 2) {
        *step = run;
        return extent;
    }
    *step = pitch;
    return bytes >= run ? run / width : 0;
}

/* A core follows fewer lines than a tile has by itself. And beside few tiles, a ragged edge costs
 * more than the prefetches save. */
static bool is_long_enough(ptrdiff_t side)
{
    enum { TILE_SIDE = 16 };
    return side >= 2 * TILE_SIDE || (side >= TILE_SIDE && side % 4 == 0);
}

bool ac_plan_panels(const ac_axis *rows, const ac_axis *columns, ptrdiff_t width, ac_panels *panels)
{
    enum { LEAST_PANEL_BYTES = 4 << 10 }; /* It is as far as the prefetches run ahead. */
    panels->rows = panel_side(rows->extent, columns->src, width, &panels->run_step.src);
    panels->columns = panel_side(columns->extent, rows->dst, width, &panels->run_step.dst);
    return is_long_enough(panels->rows) && is_long_enough(panels->columns) &&
           panels->rows * panels->columns * width >= LEAST_PANEL_BYTES;
}
