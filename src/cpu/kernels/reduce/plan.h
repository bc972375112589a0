/* The plan of a reduction, which fixes its tree of operations from the infos alone.
 *
 * The kept axes are cut into tiles, and the reduced axes into blocks. Each tile goes through these
 * stages, of which those in brackets are left out where the strides and the types allow:
 *
 *     for each block:   [gather] -> kernel, into the tile's partials
 *     then:             [fold] -> [finish] -> [scatter]
 *
 * A long reduction hands its partials over to totals after every few blocks. One with too few tiles
 * to share among threads also cuts its blocks into segments, whose totals are merged in order. A
 * thread takes whole tiles, or a segment of one, and so never changes the tree.
 *
 * An output whose partial has overflowed, or has lost too much, skips the finish: see careful.h.
 *
 * What the partials and the totals are is up to the reduction's method: see method.h. */
#ifndef AC_CPU_KERNELS_REDUCE_PLAN_H
#define AC_CPU_KERNELS_REDUCE_PLAN_H

#include "core/arithmetic.h"
#include "cpu/kernels/box.h"
#include "cpu/kernels/nest.h"
#include "cpu/kernels/plan_head.h"
#include "cpu/kernels/reduce/method.h"
#include "cpu/kernels/staging.h"

/* What a run keeps on the stack: 9 KiB, which leaves 7 for the plan and the frames.
 *
 *                          0      1              4                             9 KiB
 *     long                 | partials            | totals                      |
 *     long, gathered       | part.| staging tile | totals                      |
 *     short                | partials                                          |
 *     short, gathered      | partials            | staging tile                |   */
enum {
    AC_SCRATCH_BYTES = 9 << 10,
    AC_LONG_SCRATCH_BYTES = 4 << 10,
    /* Enough for all but the shortest gathered ones, which leaves more to the staging tile. */
    AC_FEW_PARTIALS_BYTES = 1 << 10,
    AC_TOTAL_WORDS = (AC_SCRATCH_BYTES - AC_LONG_SCRATCH_BYTES) / 8,
    /* A short reduction has so few terms that the partials take them all, in any order and in
     * blocks of any size. */
    AC_SHORT_COUNT = 128,
};

enum {
    AC_AMPLE_PIECES = 16, /* So many give threads enough to share. */
    AC_LEAST_PIECES = 4,  /* What a large reduction offers them, however few its outputs. */
    AC_MAX_FOLDS = 2,
};

/* Where each kept axis of a tile runs among the slots. An axis whose step is 1 has no stride. */
typedef struct ac_tile_layout {
    int16_t strides[AC_MAX_RANK];
} ac_tile_layout;

/* How a kernel reads a block where it lies in the input. */
typedef struct ac_direct_reading {
    /* Over the tile's runs: the strides are the input's, and those of the partials. */
    ac_box_loops runs;
    ac_fold folds[AC_MAX_FOLDS]; /* For the reduced axes that are whole in a wide row. */
} ac_direct_reading;

typedef struct AC_MAY_ALIAS ac_reduce_plan_body {
    ac_plan_head head;
    ac_reduce_kernel *kernel;
    ac_finish_kernel *finish; /* NULL if the partials are the results. */
    const ac_reducer *reducer;
    ac_soundness_check *are_sound; /* NULL if partials always are. */
    ac_reduce_args args;
    ac_finish_args finish_args;
    ptrdiff_t bytes;       /* That are reduced, in all. */
    ptrdiff_t block_count; /* For each tile. */
    /* A whole tile and a whole block, as the kernel takes them. */
    int32_t outputs, rows, length;
    int16_t lanes; /* Of a tile's partials, before they are folded. Some may be gaps. */
    int16_t slots; /* The lanes that are left to finish. */
    /* A wide row may end with `copies` steps of a reduced axis, `pitch` lanes apart: a power of
     * two. Four RGB pixels are then taken as 12 columns. */
    int16_t copies, pitch;
    int16_t blocks_per_total; /* The most that the partials may take. */
    int16_t results_offset;   /* Of the results in the scratch, if they are to be scattered. */
    int16_t staging_offset;   /* Of the staging tile in the scratch; 0 if nothing is gathered. */
    bool may_segment;         /* Whether it needs no more scratch than a long reduction has. */
    bool in_output;           /* Whether the kernel's partials lie in the output, as its results. */
    uint8_t passes;           /* Over a whole block, if it is taken in streams; else 0. */
    uint8_t segments;         /* That the blocks are cut into. */
    uint8_t reduction, pattern, backend, finish_backend;
    uint8_t partial_bytes, total_words; /* Of one lane. */
    int8_t kept_rank, reduced_rank;
    /* The axis, if any, on which the last tile may be narrower, down to `least_outputs`. On all
     * others the last tile slides back. */
    int8_t ragged_axis;
    uint8_t least_outputs;
    /* The reduced axes, if any, that are the kernel's rows and length. A gathered block has only
     * the second, which is the one that it takes a part of. */
    int8_t row_axis, length_axis;
    ac_tile_layout layout;
    ac_cut_axis axes[AC_MAX_RANK]; /* The kept ones, then the reduced, innermost last. */
    union {
        ac_direct_reading direct;
        ac_move gather;
    };
    ac_move scatter;
} ac_reduce_plan_body;

_Static_assert(sizeof(ac_reduce_plan_body) <= sizeof(ac_plan), "a reduce plan must fit in ac_plan");

static inline bool ac_gathers(const ac_reduce_plan_body *plan)
{
    return plan->staging_offset > 0;
}

static inline bool ac_has_streams(const ac_reduce_plan_body *plan)
{
    return plan->passes > 0;
}

static inline bool ac_has_totals(const ac_reduce_plan_body *plan)
{
    return plan->block_count > plan->blocks_per_total || plan->segments > 1;
}

/* Whether threads may take narrower tiles than the plan's, as a column's result does not depend on
 * its place in a tile. They do if there are no segments. */
static inline bool ac_can_narrow(const ac_reduce_plan_body *plan)
{
    return plan->ragged_axis >= 0 && plan->pattern == AC_BY_COLUMNS;
}

/* Some axes as the loops take them. A plan has no room to keep them so. */
static inline void ac_nest_of(const ac_cut_axis *axes, int rank, ac_nest *nest)
{
    nest->window.rank = 0;
    for (const ac_cut_axis *axis = axes; axis != axes + rank; axis++)
        ac_nest_append(nest, (ac_axis){axis->extent, axis->src, axis->dst}, axis->step);
}

/* The steps through some axes. */
static inline ptrdiff_t ac_count_steps(const ac_cut_axis *axes, int rank)
{
    ptrdiff_t steps = 1;
    for (int a = 0; a < rank; a++)
        steps *= (axes[a].extent - 1) / axes[a].step + 1;
    return steps;
}

/* The terms of each output. */
static inline ptrdiff_t ac_count_terms(const ac_reduce_plan_body *plan)
{
    ptrdiff_t terms = 1;
    for (int a = 0; a < plan->reduced_rank; a++)
        terms *= plan->axes[plan->kept_rank + a].extent;
    return terms;
}

/* The grid of blocks that segments are cut from. It counts blocks and not elements, so a last one
 * that is short counts as much as the others. */
ac_window ac_block_grid(const ac_reduce_plan_body *plan);

/* The function that runs a plan that is otherwise complete. */
ac_plan_runner *ac_reduce_runner(const ac_reduce_plan_body *plan);

#endif
