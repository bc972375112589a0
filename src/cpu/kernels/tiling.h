/* Tiles: cutting a space into boxes that fit the scratch, and finding each of them in a run.
 *
 * The tiles are the steps of a Window. Where a step does not divide its axis, the last tile either
 * is shorter, or *slides* back over the one before. Ten elements in steps of 4:
 *
 *     least 1      0 1 2 3    4 5 6 7    8 9
 *     least 4      0 1 2 3    4 5 6 7    6 7 8 9
 *
 * A move is planned for fixed extents, so the tiles that it carries slide. */
#ifndef AC_CPU_KERNELS_TILING_H
#define AC_CPU_KERNELS_TILING_H

#include "core/arithmetic.h"
#include "cpu/kernels/space.h"

#include <arm_compute/window_loop.h>

enum { AC_TILE_AXES = 5 }; /* The most on which a tile takes more than one element. */

/* An axis of which a tile takes `step` elements, and the last tile no fewer than `least`. */
typedef struct ac_tiled_axis {
    ptrdiff_t extent, step, least;
    ptrdiff_t src, dst, index; /* As in ac_axis. */
} ac_tiled_axis;

/* An axis in steps of 1. However the step grows, its tiles are all whole. */
static inline ac_tiled_axis ac_tiled(ac_axis axis)
{
    return (ac_tiled_axis){axis.extent, 1, PTRDIFF_MAX, axis.src, axis.dst, axis.index};
}

/* A step of at most `limit` for parts that are all whole, as the last slides back over the one
 * before. It wastes little there, and is a multiple of `unit` if it can be. */
ptrdiff_t ac_sliding_step(ptrdiff_t extent, ptrdiff_t limit, ptrdiff_t unit);

/* The window whose steps are the tiles. */
static inline void ac_tile_window(const ac_tiled_axis *axes, int rank, ac_window *window)
{
    window->rank = rank;
    for (int a = 0; a < rank; a++)
        window->ranges[a] = (ac_range){0, axes[a].extent, axes[a].step};
}

/* What a tile takes of one axis. */
typedef struct ac_tile_span {
    ptrdiff_t start, extent;
} ac_tile_span;

/* The span of the step at `position`. No `least` makes it longer than a step. */
AC_INLINE ac_tile_span ac_span_at(const ac_range *range, ptrdiff_t position, ptrdiff_t least)
{
    const ptrdiff_t rest = range->end - position;
    const ptrdiff_t extent = ac_min(ac_max(rest, least), range->step);
    return (ac_tile_span){ac_min(position, range->end - extent), extent};
}

/* Where a tile lies. */
typedef struct ac_tile_place {
    ptrdiff_t src, dst, index; /* Its offsets from the first tile. */
    ac_tile_span spans[AC_MAX_RANK];
} ac_tile_place;

/* Finds the tile at one `position` of a window over `axes`. */
AC_INLINE void ac_find_tile(const ac_tiled_axis *axes, const ac_window *window,
                            const ac_coordinates *position, ac_tile_place *place)
{
    place->src = place->dst = place->index = 0;
    for (int a = 0; a < window->rank; a++) {
        const ac_tile_span span = ac_span_at(&window->ranges[a], position->at[a], axes[a].least);
        place->spans[a] = span;
        place->src += span.start * axes[a].src;
        place->dst += span.start * axes[a].dst;
        place->index += span.start * axes[a].index;
    }
}

/* Some axes in the order in which one side of a move lays them out, innermost first. */
typedef struct ac_axis_order {
    int count;
    ptrdiff_t unit;  /* What the kernel takes at once. The innermost step prefers a multiple. */
    ptrdiff_t least; /* The tile gets this many elements on these axes, even beyond its capacity. */
    ac_tiled_axis *at[AC_MAX_RANK];
} ac_axis_order;

/* The order in which the axes stand. */
ac_axis_order ac_listed_order(ac_tiled_axis *axes, int rank, ptrdiff_t unit, ptrdiff_t least);

/* The order of the strides of one side, with a unit of 1. */
ac_axis_order ac_stride_order(ac_tiled_axis *axes, int rank, ac_space_order side);

/* Likewise that of any `strides`, one for each axis. */
ac_axis_order ac_order_by(ac_tiled_axis *axes, int rank, const ptrdiff_t *strides);

/* A tile whose extents are being chosen. They are the axes' steps, which start at 1 and only ever
 * grow. An axis that is whole from the start is no part of the volume. */
typedef struct ac_growing_tile {
    ptrdiff_t volume;
    int spare_axes;               /* How many more may grow past 1. */
    const ac_tiled_axis *limited; /* NULL, or an axis of which it takes no more than `limit`. */
    ptrdiff_t limit;
} ac_growing_tile;

/* Grows the tile along an order until those axes cover about `wanted` elements, or it has a volume
 * of `capacity`. It moves on from an axis only once it has all that it may take of it. Returns the
 * elements covered. */
ptrdiff_t ac_grow_tile(ac_growing_tile *tile, const ac_axis_order *order, ptrdiff_t wanted,
                       ptrdiff_t capacity);

/* For a tile whose scratch is no simple product: whether the steps that the axes now have fit. */
typedef bool ac_tile_test(const void *context);

/* Grows the step of one axis, which fits, as far as it goes up to `limit`. It prefers a multiple of
 * `unit`, and little waste where the last tile slides. */
void ac_grow_step(ac_tiled_axis *axis, ptrdiff_t limit, ptrdiff_t unit, ac_tile_test *fits,
                  const void *context);

#endif
