/* Clipping: which of the elements that a layer picks from a tensor lie in one part of that tensor.
 *
 * Eight channels are the concat of a and b, so the place of b is (4, 1) at offset 4. A shuffle
 * picks (4, 1) (2, 4):
 *
 *     pick        0    1    2    3    4    5    6    7
 *     channel     0    4    1    5    2    6    3    7
 *     element          b0        b1        b2        b3
 *
 * So of b it keeps the picks (4, 2) at offset 1, and they take its elements (4, 1). */
#ifndef AC_GRAPH_CLIP_H
#define AC_GRAPH_CLIP_H

#include "core/index_map.h"

typedef enum ac_meeting {
    AC_MISSES,
    AC_MEETS,
    AC_CUTS_ACROSS, /* No index map gives what they have in common, or none was found. */
} ac_meeting;

/* Two maps over the picks that fall in the part. */
typedef struct ac_clipped {
    /* Their numbers among all picks. It is merged, and ascends. */
    ac_index_map kept;
    /* The numbers of their elements in the part. Picks that were apart still are. */
    ac_index_map taken;
} ac_clipped;

/* `place` and `picks` give row-major indices of a tensor of `elements`. The place is merged, and
 * ascends. */
ac_meeting ac_clip(const ac_index_map *place, ptrdiff_t elements, const ac_index_map *picks,
                   ac_clipped *clipped);

#endif
