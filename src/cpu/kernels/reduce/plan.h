/* The plan of a reduction, which fixes its tree of operations from the infos alone.
 *
 * The kept axes are cut into tiles, and the reduced axes into blocks. Each tile goes through these
 * stages, of which those in brackets are left out where the strides and the types allow:
 *
 *     for each block:   [load] -> kernel, into the tile's partials
 *     then:             [combine] -> [finish] -> [store]
 *
 * The load and the store are maps, so the ops before and after the reduction run in them.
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
#include "cpu/kernels/map/map.h"
#include "cpu/kernels/reduce/method.h"

/* A run's scratch starts with the slots of its maps, which only ops need. Then come
 *
 *     long                 | partials            | totals                      |
 *     long, loaded         | part.| loaded block | totals                      |
 *     short                | partials                                          |
 *     short, loaded        | partials            | loaded block                |
 *
 * Segments keep their totals apart, so each of their tasks has only what comes before. */
enum {
    AC_TOTAL_WORDS = 640,
    AC_TOTAL_WORDS_BESIDE_OPS = 256, /* Ops need larger blocks, to repay their calls. */
    /* The partials of a loaded reduction, unless it has very few terms. The block gets the rest. */
    AC_FEW_PARTIALS_BYTES = 1 << 10,
    /* A short reduction has so few terms that the partials take them all, in any order and in
     * blocks of any size. */
    AC_SHORT_COUNT = 128,
};

enum {
    AC_AMPLE_PIECES = 16, /* So many give threads enough to share. */
    AC_LEAST_PIECES = 4,  /* What a large reduction offers them, however few its outputs. */
    AC_MAX_COMBININGS = 2,
};

/* Where each kept axis of a tile runs among the final lanes. A step of 1 has no stride. */
typedef struct ac_tile_layout {
    int16_t strides[AC_MAX_RANK];
} ac_tile_layout;

/* How a kernel reads a block where it lies in the input. */
typedef struct ac_direct_reading {
    /* Over the tile's runs: the strides are the input's, and those of the partials. */
    ac_inner_loops runs;
    ac_combining
        combinings[AC_MAX_COMBININGS]; /* For the reduced axes that are whole in a wide row. */
} ac_direct_reading;

typedef struct AC_MAY_ALIAS ac_reduce_plan_body {
    ac_plan_head head;
    ac_reduce_kernel *kernel;
    ac_finish_kernel *finish; /* NULL if the partials are the results. */
    const ac_reducer *reducer;
    ac_soundness_check *are_sound; /* NULL if partials always are. */
    /* NULL, or a `finish` that also checks the partials. If that fails, `are_sound` decides. */
    ac_checked_finish_kernel *checked_finish;
    ac_reduce_args args;
    ac_finish_args finish_args;
    ptrdiff_t bytes;       /* Of all the terms of all outputs. */
    ptrdiff_t block_count; /* For each tile. */
    /* A whole tile and a whole block, as the kernel takes them. */
    int32_t outputs, rows, length;
    int16_t lanes;       /* Of a tile's partials, before they are combined. Some may be gaps. */
    int16_t final_lanes; /* The lanes that are left to finish. */
    /* A wide row may end with `copies` steps of a reduced axis, `pitch` lanes apart: a power of
     * two. Four RGB pixels are then taken as 12 columns. */
    int16_t copies, pitch;
    int16_t blocks_per_total; /* The most blocks that the partials may take. */
    /* Offsets in the scratch: of the partials, of results that are to be stored, and of a block
     * that is loaded. */
    int16_t partials_slot, results_slot, block_slot;
    int16_t totals_slot, scratch_bytes;
    ac_link load, store; /* To maps. */
    bool may_segment;    /* Whether it needs no more scratch than a long reduction has. */
    bool has_ops;
    bool in_output;   /* Whether the kernel's partials lie in the output, as its results. */
    uint8_t passes;   /* Over a whole block, if it is taken in streams; else 0. */
    uint8_t segments; /* The parts into which the blocks are cut. */
    uint8_t reduction, pattern, backend, finish_backend;
    uint8_t partial_bytes, total_words; /* Of one lane. */
    int8_t kept_rank, reduced_rank;
    /* The axis, if any, on which the last tile may be narrower. On all others it slides back. */
    int8_t ragged_axis;
    /* The reduced axes, if any, that are the kernel's rows and length. A loaded block has only
     * a `length_axis`: the one that it takes a part of. */
    int8_t row_axis, length_axis;
    ac_tile_layout layout;
    ac_tiled_axis axes[AC_MAX_RANK]; /* The kept ones, then the reduced, innermost last. */
    ac_direct_reading direct;
    ptrdiff_t first_index;
    float term_cost; /* About the instructions for each term, by its choice. */
} ac_reduce_plan_body;

/* The scratch that the maps leave, and in a long reduction also the totals. */
static inline ac_scratch ac_scratch_for_tile(const ac_reduce_problem *problem, bool is_long)
{
    const ptrdiff_t totals = is_long ? problem->total_words * (ptrdiff_t)sizeof(ac_total) : 0;
    return (ac_scratch){problem->map_bytes.src + problem->map_bytes.dst,
                        problem->scratch_bytes - totals};
}

static inline bool ac_loads_blocks(const ac_reduce_plan_body *plan)
{
    return ac_is_linked(&plan->load);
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

/* The steps through some axes. */
static inline ptrdiff_t ac_count_steps(const ac_tiled_axis *axes, int rank)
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
