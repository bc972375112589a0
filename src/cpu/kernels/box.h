/* Growing the box that a tile, or a block, takes of its axes. */
#ifndef AC_CPU_KERNELS_BOX_H
#define AC_CPU_KERNELS_BOX_H

#include "cpu/kernels/space.h"

/* An axis of which a box takes `step` elements. */
typedef struct ac_cut_axis {
    ptrdiff_t extent, step;
    ptrdiff_t src, dst;
} ac_cut_axis;

/* Some of a plan's axes, in the order in which one side of a move lays them out, innermost first.
 */
typedef struct ac_axis_order {
    int count;
    ptrdiff_t unit;  /* What the kernel takes at once. The innermost prefers a multiple of it. */
    ptrdiff_t least; /* What they must cover, if they have as much, whatever the capacity. */
    ac_cut_axis *at[AC_MAX_RANK];
} ac_axis_order;

/* The order in which the axes stand. */
ac_axis_order ac_listed_order(ac_cut_axis *axes, int rank, ptrdiff_t unit, ptrdiff_t least);

/* The order of the strides of one side, with a unit of 1. */
ac_axis_order ac_stride_order(ac_cut_axis *axes, int rank, ac_space_order side);

/* The extents of the box are the axes' steps, which start at 1 and only ever grow. An axis that is
 * whole from the start is no part of the volume. */
typedef struct ac_box {
    ptrdiff_t volume;
    int spare_axes; /* How many more may grow past 1. */
} ac_box;

/* Grows the box along an order until those axes cover about `wanted` elements, or it has a volume
 * of `capacity`. It moves on from an axis only once it has all of it. Returns the elements covered.
 */
ptrdiff_t ac_grow_box(ac_box *box, const ac_axis_order *order, ptrdiff_t wanted,
                      ptrdiff_t capacity);

#endif
