/* 2-D transposes, in sweeps of register tiles. A tile that would cross an edge slides back inside,
 * and so writes some elements twice. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/copy/tile.h"

/* An axis of the space over tiles, in elements. */
typedef struct tile_axis {
    ptrdiff_t last; /* Where its last tile starts. */
    ptrdiff_t tile;
    ac_pair stride;
} tile_axis;

/* Covers a matrix that is at least one tile in size. */
AC_INLINE void sweep(ptrdiff_t width, ptrdiff_t tile_rows, ptrdiff_t tile_columns,
                     const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t rows,
                     ptrdiff_t columns)
{
    const ptrdiff_t src_pitch = args->column.src;
    const ptrdiff_t dst_pitch = args->row.dst;
    const tile_axis down = {rows - tile_rows, tile_rows, {width, dst_pitch}};
    const tile_axis along = {columns - tile_columns, tile_columns, {src_pitch, width}};
    const tile_axis inner = args->sweep_rows ? down : along;
    const tile_axis outer = args->sweep_rows ? along : down;

    for (ptrdiff_t o = 0;; o = ac_min(o + outer.tile, outer.last)) {
        const uint8_t *from = src + o * outer.stride.src;
        uint8_t *to = dst + o * outer.stride.dst;
        for (ptrdiff_t left = inner.last;;) {
            do {
                ac_transpose_tile(width, tile_rows, tile_columns, from, src_pitch, to, dst_pitch);
                from += inner.tile * inner.stride.src;
                to += inner.tile * inner.stride.dst;
                left -= inner.tile;
            } while (left >= 0);
            if (left == -inner.tile)
                break;
            from += left * inner.stride.src;
            to += left * inner.stride.dst;
            left = 0;
        }
        if (o == outer.last)
            return;
    }
}

typedef void sweeper(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t rows,
                     ptrdiff_t columns);

/* Expands `X(width, rows, columns)` for each tile. */
// clang-format off
#define FOR_EACH_TILE(X)                                                                           \
    X(1, 4, 4)  X(1, 4, 8)  X(1, 4, 16)                                                            \
    X(1, 8, 4)  X(1, 8, 8)  X(1, 8, 16)                                                            \
    X(1, 16, 4) X(1, 16, 8) X(1, 16, 16)                                                           \
    X(2, 2, 2)  X(2, 2, 4)  X(2, 2, 8)                                                             \
    X(2, 4, 2)  X(2, 4, 4)  X(2, 4, 8)                                                             \
    X(2, 8, 2)  X(2, 8, 4)  X(2, 8, 8)                                                             \
    X(4, 2, 2)  X(4, 2, 4)  X(4, 2, 8)                                                             \
    X(4, 4, 2)  X(4, 4, 4)  X(4, 4, 8)                                                             \
    X(8, 2, 2)  X(8, 2, 4)
// clang-format on

#define DEFINE_SWEEPER(width, tile_rows, tile_columns)                                             \
    static void sweep_##width##_##tile_rows##x##tile_columns(const ac_copy_args *args,             \
                                                             const uint8_t *src, uint8_t *dst,     \
                                                             ptrdiff_t rows, ptrdiff_t columns)    \
    {                                                                                              \
        sweep(width, tile_rows, tile_columns, args, src, dst, rows, columns);                      \
    }

FOR_EACH_TILE(DEFINE_SWEEPER)
DEFINE_SWEEPER(3, 8, 8)
DEFINE_SWEEPER(6, 4, 4)

#define TABLE_ENTRY(width, rows, columns)                                                          \
    [AC_LOG2(width)][AC_LOG2(rows) - 1][AC_LOG2(columns) - 1] = sweep_##width##_##rows##x##columns,

static sweeper *sweeper_for(ptrdiff_t width, ptrdiff_t tile_rows, ptrdiff_t tile_columns)
{
    static sweeper *const table[4][4][4] = {FOR_EACH_TILE(TABLE_ENTRY)};
    return table[AC_LOG2(width)][AC_LOG2(tile_rows) - 1][AC_LOG2(tile_columns) - 1];
}

/* The largest power of two up to `n`. */
static ptrdiff_t round_down(ptrdiff_t n)
{
    return (ptrdiff_t)1 << AC_LOG2(n);
}

/* The side of a narrower tile for the rest that tiles of `side` leave of `extent`, or else 0. */
static ptrdiff_t edge_side(ptrdiff_t extent, ptrdiff_t side, ptrdiff_t least)
{
    const ptrdiff_t rest = extent & (side - 1);
    return rest == 0 || 2 * ac_max(rest, least) > side ? 0
                                                       : ac_max(round_down(2 * rest - 1), least);
}

/* The largest tile that a matrix of 1-, 2-, 4- or 8-byte elements holds. */
AC_INLINE ptrdiff_t tile_rows_of(ptrdiff_t width, ptrdiff_t rows)
{
    return round_down(ac_min(rows, AC_VECTOR_BYTES >> AC_LOG2(width)));
}

AC_INLINE ptrdiff_t tile_columns_of(ptrdiff_t width, ptrdiff_t columns)
{
    return round_down(ac_min(columns, (width >= 4 ? 2 : 1) * AC_VECTOR_BYTES >> AC_LOG2(width)));
}

AC_INLINE sweeper *bulk_sweeper(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns)
{
    if (width == 3 || width == 6)
        return width == 3 ? sweep_3_8x8 : sweep_6_4x4;
    return sweeper_for(width, tile_rows_of(width, rows), tile_columns_of(width, columns));
}

/* A part of a matrix, and the tiles that cover it. */
typedef struct region {
    sweeper *sweep;
    ac_pair offset;
    ptrdiff_t rows, columns;
} region;

/* Cuts off a last sweep of narrower tiles, if those can take what the bulk's tiles leave. */
static void cut_edge(const ac_copy_args *args, region *bulk, region *edge)
{
    const ptrdiff_t width = args->width;
    const ptrdiff_t least = ac_least_tile_side(width);
    const ptrdiff_t tile_rows = tile_rows_of(width, bulk->rows);
    const ptrdiff_t tile_columns = tile_columns_of(width, bulk->columns);
    const ptrdiff_t side = args->sweep_rows ? edge_side(bulk->columns, tile_columns, least)
                                            : edge_side(bulk->rows, tile_rows, least);
    if (side > 0 && args->sweep_rows) {
        const ptrdiff_t first = bulk->columns - side;
        *edge = (region){sweeper_for(width, tile_rows, side),
                         {first * args->column.src, first * width},
                         bulk->rows,
                         side};
        bulk->columns &= -tile_columns;
    } else if (side > 0) {
        const ptrdiff_t first = bulk->rows - side;
        *edge = (region){sweeper_for(width, side, tile_columns),
                         {first * width, first * args->row.dst},
                         side,
                         bulk->columns};
        bulk->rows &= -tile_rows;
    }
}

static AC_NOINLINE void transpose_batch(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                                        ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns)
{
    region bulk = {bulk_sweeper(args->width, rows, columns), {0, 0}, rows, columns};
    region edge = {.sweep = NULL};
    if (args->width != 3 && args->width != 6)
        cut_edge(args, &bulk, &edge);

    for (; batch > 0; batch--, src += args->batch.src, dst += args->batch.dst) {
        bulk.sweep(args, src, dst, bulk.rows, bulk.columns);
        if (edge.sweep)
            edge.sweep(args, src + edge.offset.src, dst + edge.offset.dst, edge.rows, edge.columns);
    }
}

void ac_neon_transpose(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                       ptrdiff_t rows, ptrdiff_t columns)
{
    enum { SMALL_BYTES = 256 }; /* Cutting off an edge would take longer than the tiles do. */
    if (batch == 1 && rows * columns * args->width <= SMALL_BYTES)
        bulk_sweeper(args->width, rows, columns)(args, src, dst, rows, columns);
    else
        transpose_batch(args, src, dst, batch, rows, columns);
}

#endif
