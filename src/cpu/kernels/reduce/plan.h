/* The plan of a mean, which fixes its summation tree from the infos alone.
 *
 * The outputs are cut into tiles, and the reduced axes into blocks. A kernel sums one block for one
 * tile. A few blocks add up in the tile's sums, which in a long mean are then folded into totals.
 * A mean with too few tiles to share among threads also cuts its blocks into segments, whose totals
 * are merged in order. A thread takes whole tiles, or a segment of one, and so never changes the
 * tree. Only integer tiles, whose sums are exact, may be cut narrower for threads. */
#ifndef AC_CPU_KERNELS_REDUCE_PLAN_H
#define AC_CPU_KERNELS_REDUCE_PLAN_H

#include "cpu/kernels/nest.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/plan_head.h"
#include "cpu/reduce_kernels.h"

/* What a run keeps on the stack: 10 KiB, which leaves 6 for the plan and the frames. */
enum { AC_PARTIAL_SUMS_BYTES = 4 << 10, AC_TOTAL_SLOTS = 768 };

enum { AC_AMPLE_TILES = 16 }; /* So many give threads enough to share. */

/* How a tile's outputs lie among the lanes that a column kernel sums.
 *
 * Outputs that are a few elements apart are summed along with the gaps between them. Narrow rows
 * that follow each other closely are summed several at a time, as one wide row. */
typedef struct ac_lanes {
    ptrdiff_t spacing; /* Lanes from one output to the next. */
    ptrdiff_t copies;  /* Rows in a wide row: a power of two. */
    ptrdiff_t pitch;   /* Lanes from one of those rows to the next, if there are several. */
} ac_lanes;

typedef struct AC_MAY_ALIAS ac_reduce_plan {
    ac_plan_head head;
    ac_sum_kernel *sum;
    ac_finish_kernel *finish;
    ac_sum_strides strides;
    ac_lanes lanes;
    ac_finish_args finish_args;
    ac_type type;
    ac_sum_pattern pattern;
    ac_backend backend;        /* Of `sum`. */
    int tile_axis;             /* The axis of `tiles` that a tile lies along. */
    ptrdiff_t outputs;         /* In all. */
    ptrdiff_t bytes;           /* That are summed, in all. */
    ptrdiff_t block_count;     /* For each tile. */
    ptrdiff_t blocks_per_fold; /* The most that a tile's sums may take. */
    ac_nest tiles;             /* Over the kept axes; of rank 1 or more. */
    ac_nest blocks;            /* Over the reduced axes; the last one or two are the kernel's. */
    ac_cuts segments;          /* Of `blocks`. */
} ac_reduce_plan;

_Static_assert(sizeof(ac_reduce_plan) <= sizeof(ac_plan), "a reduce plan must fit in ac_plan");

/* The function that runs a plan that is otherwise complete. */
ac_plan_runner *ac_reduce_runner(const ac_reduce_plan *plan);

#endif
