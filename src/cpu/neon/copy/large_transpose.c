/* Transposes of tensors that no cache holds: see ac_panels. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/copy/tile.h"

/* Where a panel starts, in elements. */
typedef struct corner {
    ptrdiff_t matrix, row, column;
} corner;

/* The runs of the next panel that are yet to be prefetched. */
typedef struct lookahead {
    const uint8_t *src, *dst;
    ac_pair step;
} lookahead;

/* A tile holds as many bytes as a run. */
AC_INLINE ptrdiff_t tile_columns(ptrdiff_t width)
{
    return width == 1 ? 16 : width <= 4 ? 8 : 4;
}

AC_INLINE ptrdiff_t tile_rows(ptrdiff_t width)
{
    return ac_panel_run(width) / width / tile_columns(width);
}

/* A run that does not start a cache line shares that line with the panel before, and so its
 * prefetches aim at the last bytes. They fill the second-level cache: two panels on each side would
 * overflow the first. */
AC_INLINE void prefetch_runs(ptrdiff_t width, lookahead *ahead)
{
    enum { READ, WRITE, SECOND_LEVEL };
    AC_UNROLL
    for (ptrdiff_t at = 0; at < ac_panel_run(width); at += AC_LINE_BYTES) {
        __builtin_prefetch(ahead->src + at, READ, SECOND_LEVEL);
        __builtin_prefetch(ahead->dst + at, WRITE, SECOND_LEVEL);
    }
    ahead->src += ahead->step.src;
    ahead->dst += ahead->step.dst;
}

/* Each tile prefetches one run on each side. More at once would fill the core's queue of misses,
 * and the tiles would wait behind it. */
AC_INLINE void transpose_and_prefetch(ptrdiff_t width, const uint8_t *src, uint8_t *dst,
                                      ac_pair pitch, lookahead *ahead)
{
    AC_OPAQUE(src);
    AC_OPAQUE(dst);
    prefetch_runs(width, ahead);
    ac_transpose_tile(width, tile_rows(width), tile_columns(width), src, pitch.src, dst, pitch.dst);
}

/* A sweep writes whole runs of output, and takes a bite of each line of input. It is that way round
 * because lines may collide in the cache, and a store that misses costs more than a load. A bite is
 * half a cache line, which for bytes is two tiles. `rows` and `columns` are whole tiles. */
AC_INLINE void sweep_tiles(ptrdiff_t width, const ac_copy_args *args, const uint8_t *src,
                           uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns, lookahead *ahead)
{
    const ac_pair pitch = {args->column.src, args->row.dst};
    const ac_pair down = {tile_rows(width) * width, tile_rows(width) * pitch.dst};
    const ptrdiff_t tiles = width == 1 ? 2 : 1;
    for (; rows > 0; rows -= tiles * tile_rows(width)) {
        const uint8_t *from = src;
        uint8_t *to = dst;
        do {
            transpose_and_prefetch(width, from, to, pitch, ahead);
            if (tiles == 2 && rows > tile_rows(width))
                transpose_and_prefetch(width, from + down.src, to + down.dst, pitch, ahead);
            from += tile_columns(width) * pitch.src;
            to += tile_columns(width) * width;
        } while (to != dst + columns * width);
        src += tiles * down.src;
        dst += tiles * down.dst;
    }
}

/* What an edge of `rest` elements takes, once it has slid back to fill the tiles that suit it. */
static ptrdiff_t edge_extent(ptrdiff_t width, ptrdiff_t rest)
{
    return ac_max((ptrdiff_t)1 << AC_LOG2(2 * rest - 1), ac_least_tile_side(width));
}

/* The part of a panel that its matrix has: `rows` by `columns`. Edges slide back, out of it if need
 * be, and go to the plain kernel. */
AC_INLINE void transpose_panel(ptrdiff_t width, const ac_copy_args *args, const uint8_t *src,
                               uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns, lookahead ahead)
{
    const ptrdiff_t bulk_rows = rows & -tile_rows(width);
    const ptrdiff_t bulk_columns = columns & -tile_columns(width);
    if (bulk_columns > 0)
        sweep_tiles(width, args, src, dst, bulk_rows, bulk_columns, &ahead);

    ptrdiff_t unfetched = args->panels.rows * args->panels.columns - bulk_rows * bulk_columns;
    for (; unfetched > 0; unfetched -= ac_panel_run(width) / width)
        prefetch_runs(width, &ahead);

    const ptrdiff_t least = ac_least_tile_side(width);
    if (rows > bulk_rows && bulk_columns > 0) {
        const ptrdiff_t first = rows - edge_extent(width, rows - bulk_rows);
        ac_neon_transpose(args, src + first * width, dst + first * args->row.dst, 1, rows - first,
                          bulk_columns);
    }
    if (columns > bulk_columns) {
        const ptrdiff_t row = ac_min(rows - least, 0);
        const ptrdiff_t first = columns - edge_extent(width, columns - bulk_columns);
        ac_neon_transpose(args, src + row * width + first * args->column.src,
                          dst + row * args->row.dst + first * width, 1, rows - row,
                          columns - first);
    }
}

typedef void panel_kernel(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                          ptrdiff_t rows, ptrdiff_t columns, const lookahead *ahead);

#define DEFINE_PANEL_KERNEL(width)                                                                 \
    static void panel_##width(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,          \
                              ptrdiff_t rows, ptrdiff_t columns, const lookahead *ahead)           \
    {                                                                                              \
        transpose_panel(width, args, src, dst, rows, columns, *ahead);                             \
    }

DEFINE_PANEL_KERNEL(1)
DEFINE_PANEL_KERNEL(2)
DEFINE_PANEL_KERNEL(3)
DEFINE_PANEL_KERNEL(4)
DEFINE_PANEL_KERNEL(6)
DEFINE_PANEL_KERNEL(8)

/* The next panel lies further along the same lines of input, for as long as they last. */
static corner next_corner(const ac_panels *panels, corner at, ptrdiff_t rows, ptrdiff_t columns)
{
    if (at.row + panels->rows < rows)
        return (corner){at.matrix, at.row + panels->rows, at.column};
    if (at.column + panels->columns < columns)
        return (corner){at.matrix, 0, at.column + panels->columns};
    return (corner){at.matrix + 1, 0, 0};
}

static ac_pair offset_of(const ac_copy_args *args, corner at)
{
    return (ac_pair){
        at.matrix * args->batch.src + at.row * args->row.src + at.column * args->column.src,
        at.matrix * args->batch.dst + at.row * args->row.dst + at.column * args->column.dst};
}

void ac_neon_large_transpose(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                             ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    static panel_kernel *const kernels[] = {
        [1] = panel_1, [2] = panel_2, [3] = panel_3, [4] = panel_4, [6] = panel_6, [8] = panel_8};
    const ac_panels *panels = &args->panels;
    for (corner now = {0, 0, 0}, next; now.matrix < batch; now = next) {
        next = next_corner(panels, now, rows, columns);
        /* The prefetches always cover a whole panel, which slides back to lie within the block. */
        const corner whole = next.matrix < batch ? next : now;
        const ac_pair ahead =
            offset_of(args, (corner){whole.matrix, ac_min(whole.row, rows - panels->rows),
                                     ac_min(whole.column, columns - panels->columns)});
        const ac_pair at = offset_of(args, now);
        kernels[args->width](args, src + at.src, dst + at.dst, ac_min(rows - now.row, panels->rows),
                             ac_min(columns - now.column, panels->columns),
                             &(lookahead){src + ahead.src + AC_LINE_BYTES - 1,
                                          dst + ahead.dst + AC_LINE_BYTES - 1, panels->run_step});
    }
}

#endif
