/* Folding the partials of a wide row.
 *
 * A column kernel may take a row that runs through reduced axes as well as kept ones. Each element
 * of the row then has a partial of its own, and those of one output are combined afterwards.
 * For 2 outputs that each take 3 neighbours, that is a fold of 3 terms that are 1 apart:
 *
 *     before   a0 a1 a2 b0 b1 b2
 *     after    a  .  .  b
 *
 * Every lane takes in the 3 from it on, which vectors do well. The dots are never used. */
#ifndef AC_CPU_KERNELS_REDUCE_FOLD_H
#define AC_CPU_KERNELS_REDUCE_FOLD_H

#include "cpu/reduce_kernels.h"

typedef struct ac_fold {
    int16_t terms, spacing;
} ac_fold;

enum { AC_FOLD_SLACK_BYTES = 64 }; /* After the partials, that a fold may read and write. */

/* Folds `lanes` partial sums of `type` in place. Returns how many are left. */
ptrdiff_t ac_fold_lanes(ac_type type, ac_fold fold, void *sums, ptrdiff_t lanes);

#endif
