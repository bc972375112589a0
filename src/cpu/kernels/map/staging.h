/* Staging: which sides of a map go through the scratch. */
#ifndef AC_CPU_KERNELS_MAP_STAGING_H
#define AC_CPU_KERNELS_MAP_STAGING_H

#include "cpu/kernels/tiling.h"

typedef struct ac_staging {
    bool loads, stores;
    /* Whether the ops leave out the axes that only repeat an element, as those of a fill or of a
     * broadcast do. The store then repeats their results. */
    bool store_repeats;
    ac_space_order order; /* Of a tile: that of a side which is read or written where it lies. */
} ac_staging;

/* The cheapest for `op_count` ops, by estimate. */
ac_staging ac_choose_staging(const ac_space *space, int op_count);

static inline bool ac_only_repeats(const ac_axis *axis)
{
    return axis->src == 0 && axis->channel == 0;
}

/* Whether an axis carries on a run of so many elements, on each side that is not staged. */
static inline bool ac_carries_on(const ac_tiled_axis *axis, ac_pair width, ptrdiff_t run,
                                 ac_staging staging)
{
    return (staging.loads || axis->src == run * width.src) &&
           (staging.stores || axis->dst == run * width.dst);
}

#endif
