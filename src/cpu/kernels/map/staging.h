/* Staging: which sides of a map go through the scratch. */
#ifndef AC_CPU_KERNELS_MAP_STAGING_H
#define AC_CPU_KERNELS_MAP_STAGING_H

#include "cpu/kernels/ops/list.h"
#include "cpu/kernels/tiling.h"

/* The sides of a map are its sources, by their numbers, and then its output. */
enum { AC_OUTPUT_SIDE = AC_MAX_SOURCES, AC_MAP_SIDES };

typedef struct ac_staging {
    unsigned moved; /* A bit for each side that is loaded or stored. */
    /* Whether the ops leave out the axes that only repeat an element, as those of a fill or of a
     * broadcast do. The store then repeats their results. */
    bool store_repeats;
    ac_space_order order; /* Of a tile: that of a side which is read or written where it lies. */
} ac_staging;

static inline bool ac_is_moved(ac_staging staging, int side)
{
    return staging.moved >> side & 1;
}

static inline bool ac_only_repeats(const ac_axis *axis)
{
    return axis->src == 0 && axis->index == 0;
}

/* The axes of a map, outermost first in the order of a tile, with the strides of every side. Those
 * that only its store walks follow the `rank` that the ops walk. */
typedef struct ac_map_axes {
    const ac_op_list *ops;
    int rank, stored_rank;
    unsigned tensors; /* A bit for each side that there is, but for the channels. */
    int channels;     /* The channels' side, or -1. */
    ptrdiff_t widths[AC_MAP_SIDES];
    ptrdiff_t strides[AC_MAP_SIDES][AC_MAX_RANK];
    ac_tiled_axis at[AC_MAX_RANK];
} ac_map_axes;

/* Runs the next statement for each side whose bit is set. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_SIDE(side, bits)                                                               \
    for (unsigned left = (bits), side; left != 0 && (side = (unsigned)__builtin_ctz(left), true);  \
         left &= left - 1)
// NOLINTEND(bugprone-macro-parentheses)

/* Finds the cheapest staging with a scratch of so many `bytes`, by estimate. It simplifies the
 * space for that staging, and lists its `axes`. */
ac_staging ac_choose_staging(ac_space *space, const ac_op_list *ops, ptrdiff_t bytes,
                             ac_map_axes *axes);

/* The stride from column to column with which the ops could take a side where it lies: its width,
 * or 0 where it stands still on the `innermost` axis and they allow that. */
static inline ptrdiff_t ac_column_step(const ac_map_axes *axes, unsigned side, int innermost)
{
    const bool may_stand = side != AC_OUTPUT_SIDE && !(axes->ops->contiguous >> side & 1);
    return may_stand && innermost >= 0 && axes->strides[side][innermost] == 0 ? 0
                                                                              : axes->widths[side];
}

#endif
