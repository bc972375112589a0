/* Cutting the kept axes into tiles, for a kernel that reads the input in place.
 *
 * A tile is one or more runs, and a run is the outputs that one call of the kernel takes. Where a
 * run is contiguous in the output and is work enough, it is the whole tile. Otherwise the tile
 * takes several axes, whose results are finished together and then stored. */
#include "cpu/kernels/reduce/steps.h"

#include "core/arithmetic.h"
#include "cpu/kernels/reduce/costs.h"

enum {
    /* The input of one tile. Its set-up is nothing beside this, and threads have many to share. */
    TILE_INPUT_BYTES = 64 << 10,
    COLUMN_RUN_BYTES = 2 << 10, /* Long enough for a prefetcher to follow. */
    NARROW_RUN_BYTES = 128,     /* Below this, a call for each run costs more than narrow strips. */
    LEAST_TILE_COST = 2000,     /* Instructions, of which a tile's set-up is then under a tenth. */
};

ptrdiff_t ac_limit_tile(const ac_reduce_problem *problem, ptrdiff_t lanes, bool has_totals)
{
    const ptrdiff_t totals = problem->total_words / problem->method.total_words;
    return ac_min(ac_min(lanes, problem->most_lanes), has_totals ? totals : lanes);
}

static bool goes_by_lane(const ac_reduce_plan_body *plan)
{
    return plan->pattern == AC_BY_COLUMNS || plan->pattern == AC_BY_CHANNELS;
}

/* The most lanes in a tile whose first run could have `run_lanes`. */
static ptrdiff_t tile_capacity(const ac_reduce_problem *problem, const ac_reduce_plan_body *plan,
                               ptrdiff_t run_lanes, bool ragged)
{
    const bool is_short = problem->count <= AC_SHORT_COUNT && !ragged;
    const ac_scratch scratch = ac_scratch_for_tile(problem, !is_short);
    const ptrdiff_t room =
        (ac_scratch_left(&scratch) - (is_short ? 1 << 10 : 0)) / ac_lane_bytes(problem);
    ptrdiff_t wanted = TILE_INPUT_BYTES / (problem->count * problem->width);
    if (plan->pattern == AC_BY_COLUMNS) {
        const ptrdiff_t run =
            ac_min(run_lanes, (ac_has_streams(plan) ? 2 : 1) * COLUMN_RUN_BYTES / problem->width);
        /* A tile that is stored needs room for several long runs. */
        wanted =
            ragged ? run : ac_max(wanted, is_short ? 2 * COLUMN_RUN_BYTES / problem->width : run);
    } else {
        wanted = ac_max(wanted, plan->pattern == AC_BY_LONG_ROWS ? 1 : 2 * AC_VECTOR_BYTES);
    }
    return ac_limit_tile(problem, ac_min(room, wanted), ac_has_totals(plan));
}

static bool one_run_is_enough(const ac_reduce_problem *problem, const ac_wide_row *row,
                              const ac_reduce_plan_body *plan)
{
    const ac_axis across = ac_space_inner(&problem->kept, 0);
    const float vectors =
        (float)(across.extent * problem->count * problem->width) / AC_VECTOR_BYTES;
    const bool fills_kernel =
        !goes_by_lane(plan) || across.extent * problem->width >= AC_VECTOR_BYTES;
    return fills_kernel && row->pitch == 1 && across.dst == problem->result_width &&
           !problem->after &&
           (problem->kept.rank == 1 || vectors * ac_least_cost(problem) >= (float)LEAST_TILE_COST);
}

static void cut_one_run(const ac_reduce_problem *problem, ac_reduce_plan_body *plan)
{
    plan->ragged_axis = (int8_t)(plan->kept_rank - 1);
    ac_tiled_axis *const axis = &plan->axes[plan->ragged_axis];
    const ptrdiff_t unit = plan->pattern == AC_BY_COLUMNS     ? 4 * AC_LINE_BYTES / problem->width
                           : plan->pattern == AC_BY_LONG_ROWS ? 1
                                                              : AC_VECTOR_BYTES;
    axis->step = ac_even_step(axis->extent, tile_capacity(problem, plan, axis->extent, true), unit);
    axis->least = (goes_by_lane(plan)                  ? AC_VECTOR_BYTES / problem->width
                   : plan->pattern == AC_BY_SHORT_ROWS ? ac_min(axis->step, 4)
                                                       : 1);
}

/* Grows the tile over the `rank` kept axes that are not whole within a wide row. It takes lines of
 * the input and of the output first, so that a store can transpose them. */
static void cut_tile(const ac_reduce_problem *problem, const ac_wide_row *row, int rank,
                     ac_reduce_plan_body *plan)
{
    const ptrdiff_t line = AC_LINE_BYTES / problem->width;
    const ptrdiff_t lanes = AC_VECTOR_BYTES / problem->width;
    const ptrdiff_t unit = problem->after && row->pitch == 1 && problem->count <= AC_SHORT_COUNT
                               ? AC_OP_LANES
                           : plan->pattern == AC_BY_LONG_ROWS ? 1
                           : !goes_by_lane(plan)              ? 4
                           : row->pitch == 1                  ? lanes
                                                              : 1;
    /* A kernel that goes lane by lane needs a vector in each run. */
    const ptrdiff_t least = goes_by_lane(plan) && lanes > row->span
                                ? ac_divide_up(lanes - row->span, row->pitch) + 1
                                : 1;
    const ac_axis_order input = ac_listed_order(plan->axes, rank, unit, least);
    const ac_axis_order output = ac_stride_order(plan->axes, plan->kept_rank, AC_FOLLOW_OUTPUT);
    const ptrdiff_t run_lanes = ac_min(input.at[0]->extent, COLUMN_RUN_BYTES) * row->pitch;
    const ptrdiff_t capacity =
        ac_max(tile_capacity(problem, plan, run_lanes, false) / ac_max(row->pitch, row->span),
               2 * least - 1);
    /* The first run takes one of the axes, unless it is a wide row that none carries on. */
    const bool joins =
        plan->pattern != AC_BY_COLUMNS || input.at[0]->src == row->pitch * problem->width;
    ac_growing_tile tile = {.volume = 1,
                            .spare_axes =
                                (int)ac_min(AC_TILE_AXES - row->kept_axes, AC_INNER_LOOPS + joins)};
    ac_grow_tile(&tile, &input, ac_divide_up(ac_max(2 * line, 64), row->pitch), capacity);
    if (problem->count <= AC_SHORT_COUNT)
        ac_grow_tile(&tile, &output, line, capacity);
    ac_grow_tile(&tile, &input, capacity, capacity);
}

static int longest_step(const ac_reduce_plan_body *plan, int rank)
{
    int longest = rank - 1;
    for (int a = rank - 2; a >= 0; a--)
        if (plan->axes[a].step > plan->axes[longest].step)
            longest = a;
    return longest;
}

/* Takes into the first run the kept axes from `rank` - 1 outwards, for as long as each carries on
 * where the last ends: the first at `pitch` lanes, which lie `spacing` bytes apart in the input.
 * Adds to `*lanes`, and returns how many axes are left. */
static int join_axes(const ac_reduce_plan_body *plan, int rank, ptrdiff_t pitch, ptrdiff_t spacing,
                     ptrdiff_t *lanes, ac_tile_layout *layout)
{
    for (; rank > 0 && plan->axes[rank - 1].src == pitch * spacing; rank--) {
        layout->strides[rank - 1] = (int16_t)pitch;
        *lanes += (plan->axes[rank - 1].step - 1) * pitch;
        pitch *= plan->axes[rank - 1].step;
    }
    return rank;
}

/* Has one call take all the runs along the longest axis of `runs`: if they are narrow columns, or
 * if the kernel for those is the one for wide columns too. */
static void join_runs(const ac_reduce_problem *problem, ac_space *runs, ac_reduce_plan_body *plan)
{
    if (runs->rank == 0 || ac_has_streams(plan))
        return;
    int longest = 0;
    for (int a = 1; a < runs->rank; a++)
        if (runs->axes[a].extent > runs->axes[longest].extent)
            longest = a;
    uint8_t backend;
    ac_reduce_kernel *const kernel = ac_find_reduce_kernel(problem, AC_BY_NARROW_COLUMNS, &backend);
    const bool are_narrow =
        plan->block_count == 1 &&
        plan->outputs * problem->width < (problem->count < 8 ? 2 : 1) * NARROW_RUN_BYTES;
    if (!kernel || runs->axes[longest].extent < 4 || !(are_narrow || kernel == plan->kernel))
        return;
    const ac_axis axis = ac_space_take(runs, longest);
    plan->pattern = AC_BY_NARROW_COLUMNS;
    plan->kernel = kernel;
    plan->backend = backend;
    plan->args.output = axis.src;
    plan->args.run_lanes = (int16_t)plan->outputs;
    plan->args.run_pitch = (int16_t)(axis.dst / problem->method.partial_bytes);
    plan->outputs = (int32_t)axis.extent;
}

/* Has a wide row's only combining pack its results, if every output lies at the start of a group.
 * The kept axes from `rank` on are whole in the row. */
static void pack_results(const ac_reduce_problem *problem, int rank, ac_reduce_plan_body *plan)
{
    ac_combining *const how = plan->direct.combinings;
    int16_t *const strides = plan->layout.strides;
    if (!ac_can_pack(problem, how->spacing))
        return;
    for (int a = 0; a < plan->kept_rank; a++) {
        const bool is_channel = a >= rank && strides[a] < how->spacing;
        if (plan->axes[a].step > 1 && !is_channel && strides[a] % (how->terms * how->spacing))
            return;
    }
    how->packs = true;
    for (int a = 0; a < plan->kept_rank; a++)
        if (plan->axes[a].step > 1 && strides[a] > how->spacing)
            strides[a] = (int16_t)(strides[a] / how->terms);
}

/* Gives the first run the first lanes, and the other runs those after it. */
static void lay_out(const ac_reduce_problem *problem, const ac_wide_row *row, int rank,
                    ac_reduce_plan_body *plan)
{
    ac_tile_layout *const layout = &plan->layout;
    int run_axis = -1;
    ptrdiff_t lanes = row->span;
    for (int a = rank; a < plan->kept_rank; a++)
        layout->strides[a] = (int16_t)(plan->axes[a].src / problem->width);
    const bool by_columns = plan->pattern == AC_BY_COLUMNS;
    plan->args.output = by_columns ? problem->width : ac_space_inner(&problem->kept, 0).src;
    if (row->copies == 1) {
        const int left = join_axes(plan, rank, row->pitch, plan->args.output, &lanes, layout);
        /* Rows may lie anywhere, so a longer axis may serve them better. */
        const int longest = longest_step(plan, rank);
        if (!goes_by_lane(plan) && rank > 0 && lanes < 32 && plan->axes[longest].step > lanes) {
            run_axis = longest;
            layout->strides[run_axis] = 1;
            lanes = plan->axes[run_axis].step;
            plan->args.output = plan->axes[run_axis].src;
        } else {
            rank = left;
        }
    }
    plan->outputs = (int32_t)lanes;

    ac_space runs = {0};
    for (int a = rank - 1; a >= 0; a--) {
        const ac_tiled_axis *axis = &plan->axes[a];
        if (a == run_axis || axis->step == 1)
            continue;
        layout->strides[a] = (int16_t)lanes;
        runs.axes[runs.rank++] =
            ac_axis_of(axis->step, axis->src, lanes * problem->method.partial_bytes);
        lanes *= axis->step;
    }
    if (plan->pattern == AC_BY_COLUMNS)
        join_runs(problem, &runs, plan);
    if (plan->pattern == AC_BY_SHORT_ROWS) { /* Any block of these suits long rows too. */
        plan->pattern =
            (uint8_t)ac_row_pattern(problem, plan->length * problem->width, plan->outputs);
        plan->kernel = ac_find_reduce_kernel(problem, plan->pattern, &plan->backend);
    }
    plan->direct.runs = ac_inner_loops_of(&runs);

    plan->lanes = (int16_t)(lanes + (row->copies - 1) * row->pitch);
    if (row->reduced_axes == 1 && row->copies == 1)
        pack_results(problem, plan->kept_rank - row->kept_axes, plan);
    for (int i = 0; i < row->reduced_axes; i++)
        lanes = ac_lanes_after(plan->direct.combinings[i], lanes);
    plan->final_lanes = (int16_t)lanes;
}

void ac_plan_tiles(const ac_reduce_problem *problem, const ac_reduce_choice *choice,
                   ac_reduce_plan_body *plan)
{
    const ac_wide_row *row = &choice->row;
    const int rank = plan->kept_rank - row->kept_axes;
    for (int a = rank; a < plan->kept_rank; a++)
        plan->axes[a].step = plan->axes[a].extent;
    if (rank > 0 && row->copies == 1) {
        if (one_run_is_enough(problem, row, plan))
            cut_one_run(problem, plan);
        else
            cut_tile(problem, row, rank, plan);
    }
    lay_out(problem, row, rank, plan);
}
