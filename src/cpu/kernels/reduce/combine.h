/* Combining the partials of a wide row.
 *
 * A column kernel may take a row that runs through reduced axes as well as kept ones. Each element
 * of the row then has a partial of its own, and those of one output are combined afterwards.
 * For 2 outputs that each take 3 neighbours, that is a combining of 3 terms that are 1 apart:
 *
 *     before   a0 a1 a2 b0 b1 b2
 *     after    a  .  .  b
 *
 * Every lane takes in the 3 from it on, which vectors do well. The dots are never used.
 *
 * A combining that packs leaves no dots, so that there is less to finish and nothing to store. It
 * takes the lanes in groups of terms x spacing, as the boxes of an image lie. For boxes 2 pixels
 * wide:
 *
 *     before   r0 g0 b0 r1 g1 b1 R0 G0 B0 R1 G1 B1
 *     after    r  g  b  R  G  B                     */
#ifndef AC_CPU_KERNELS_REDUCE_COMBINE_H
#define AC_CPU_KERNELS_REDUCE_COMBINE_H

#include "cpu/reduce_kernels.h"

typedef struct ac_combining {
    int16_t terms, spacing; /* At least 2 and 1. */
    bool packs;             /* If so, `spacing` partials are AC_LEAST_PACKED_BYTES or more. */
} ac_combining;

enum { AC_LEAST_PACKED_BYTES = AC_VECTOR_BYTES / 2 };

/* The lanes that a combining leaves of `lanes`. */
static inline ptrdiff_t ac_lanes_after(ac_combining how, ptrdiff_t lanes)
{
    const ptrdiff_t groups = how.packs ? (lanes - 1) / (how.terms * how.spacing) + 1 : 1;
    return lanes - groups * (how.terms - 1) * how.spacing;
}

enum { AC_COMBINE_SLACK_BYTES = 64 }; /* After the partials, that a combining may read and write. */

/* Combines `lanes` partial sums of `type` in place. Returns how many are left. */
ptrdiff_t ac_combine_lanes(ac_type type, ac_combining how, void *sums, ptrdiff_t lanes);

#endif
