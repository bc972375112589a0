/* A map whose tiles have been chosen, and whose records are yet to be written. */
#ifndef AC_CPU_KERNELS_MAP_DRAFT_H
#define AC_CPU_KERNELS_MAP_DRAFT_H

#include "cpu/kernels/map/staging.h"

typedef struct ac_map_draft {
    ac_staging staging;
    ac_map_axes axes; /* Their steps are the extents of a tile. */
    int channel_axis; /* Or -1. */
    ac_spacing spacing;
    ptrdiff_t plane_length;
    ptrdiff_t volume; /* The elements that the ops take for one tile. */
} ac_map_draft;

/* tiles.c: simplifies the space, and chooses tiles that fit in a scratch of so many `bytes`. */
void ac_draft_map(ac_space *space, const ac_op_list *ops, ptrdiff_t bytes, ac_map_draft *draft);

/* The elements of the axes inside `axis`: of all, or of those in a tile. */
static inline ptrdiff_t ac_volume_inside(const ac_map_axes *axes, int axis, bool of_tile)
{
    ptrdiff_t volume = 1;
    for (int a = axis + 1; a < axes->rank; a++)
        volume *= of_tile ? axes->at[a].step : axes->at[a].extent;
    return volume;
}

#endif
