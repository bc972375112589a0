/* Folding the partials of a wide row.
 *
 * A column kernel may take a row that runs through reduced axes as well as kept ones. Each element
 * of the row then has a partial of its own, and those of one output are combined afterwards.
 * For 2 outputs that each take 3 neighbours, that is a fold of 3 terms that are 1 apart:
 *
 *     before   a0 a1 a2 b0 b1 b2
 *     after    a  .  .  b
 *
 * Every lane takes in the 3 from it on, which vectors do well. The dots are never used.
 *
 * A fold that packs leaves no dots, so that there is less to finish and nothing to scatter. It
 * takes the lanes in groups of terms x spacing, as the boxes of an image lie. For boxes 2 pixels
 * wide:
 *
 *     before   r0 g0 b0 r1 g1 b1 R0 G0 B0 R1 G1 B1
 *     after    r  g  b  R  G  B                     */
#ifndef AC_CPU_KERNELS_REDUCE_FOLD_H
#define AC_CPU_KERNELS_REDUCE_FOLD_H

#include "cpu/reduce_kernels.h"

typedef struct ac_fold {
    int16_t terms, spacing; /* At least 2 and 1. */
    bool packs;             /* If so, `spacing` partials are AC_LEAST_PACKED_BYTES or more. */
} ac_fold;

enum { AC_LEAST_PACKED_BYTES = AC_VECTOR_BYTES / 2 };

/* The lanes that a fold leaves of `lanes`. */
static inline ptrdiff_t ac_lanes_after(ac_fold fold, ptrdiff_t lanes)
{
    const ptrdiff_t groups = fold.packs ? (lanes - 1) / (fold.terms * fold.spacing) + 1 : 1;
    return lanes - groups * (fold.terms - 1) * fold.spacing;
}

enum { AC_FOLD_SLACK_BYTES = 64 }; /* After the partials, that a fold may read and write. */

/* Folds `lanes` partial sums of `type` in place. Returns how many are left. */
ptrdiff_t ac_fold_lanes(ac_type type, ac_fold fold, void *sums, ptrdiff_t lanes);

#endif
