/* Running the plan of a mean. reduce_plan.h describes the tree that is summed here. */
#include "core/arithmetic.h"
#include "cpu/kernels/reduce/plan.h"
#include "cpu/kernels/reduce/totals.h"
#include "cpu/portable/reduce/scalar.h"

#include <string.h>

typedef union partial_sums {
    int32_t i32[AC_PARTIAL_SUMS_BYTES / sizeof(int32_t)];
    int64_t i64[AC_PARTIAL_SUMS_BYTES / sizeof(int64_t)];
    float f32[AC_PARTIAL_SUMS_BYTES / sizeof(float)];
    double f64[AC_PARTIAL_SUMS_BYTES / sizeof(double)];
} partial_sums;

static ptrdiff_t sum_width(const ac_reduce_plan *plan)
{
    return ac_width_of(ac_sum_type(plan->type));
}

static ptrdiff_t output_stride(const ac_reduce_plan *plan)
{
    return plan->tiles.dst_strides[plan->tile_axis];
}

static void sum_block(const ac_reduce_plan *plan, const uint8_t *src, ptrdiff_t outputs,
                      ptrdiff_t rows, ptrdiff_t length, partial_sums *sums, bool accumulate)
{
    const ac_lanes *lanes = &plan->lanes;
    const ptrdiff_t span = (outputs - 1) * lanes->spacing + 1;
    if (lanes->copies == 1) {
        plan->sum(&plan->strides, src, span, rows, length, sums, accumulate);
        return;
    }
    if (!accumulate)
        memset(sums, 0, (size_t)(lanes->copies * lanes->pitch * sum_width(plan)));
    const ptrdiff_t wide_rows = length / lanes->copies;
    const ptrdiff_t rest = length % lanes->copies;
    if (wide_rows > 0)
        plan->sum(&plan->strides, src, (lanes->copies - 1) * lanes->pitch + span, rows, wide_rows,
                  sums, true);
    if (rest > 0)
        plan->sum(&plan->strides, src + wide_rows * plan->strides.element,
                  (rest - 1) * lanes->pitch + span, rows, 1, sums, true);
}

AC_INLINE void gather_lanes_as(ac_type type, const ac_lanes *lanes, ptrdiff_t outputs, void *sums)
{
    const ptrdiff_t width = ac_width_of(ac_sum_type(type));
    ac_halve_sums(type, sums, lanes->copies * lanes->pitch, lanes->pitch);
    if (lanes->spacing > 1)
        for (ptrdiff_t i = 1; i < outputs; i++)
            memcpy((uint8_t *)sums + i * width, (uint8_t *)sums + i * lanes->spacing * width,
                   (size_t)width);
}

/* Leaves one sum for each output, at the front. */
static void gather_lanes(const ac_reduce_plan *plan, ptrdiff_t outputs, partial_sums *sums)
{
    if (plan->lanes.copies == 1 && plan->lanes.spacing == 1)
        return;
    switch (ac_sum_type(plan->type)) {
    case AC_TYPE_I32: gather_lanes_as(AC_TYPE_I8, &plan->lanes, outputs, sums); break;
    case AC_TYPE_I64: gather_lanes_as(AC_TYPE_I32, &plan->lanes, outputs, sums); break;
    case AC_TYPE_F32: gather_lanes_as(AC_TYPE_F32, &plan->lanes, outputs, sums); break;
    default: gather_lanes_as(AC_TYPE_F64, &plan->lanes, outputs, sums); break;
    }
}

/* Sums the blocks of `window` for one tile: into `totals`, or if that is NULL into `sums`, which
 * then must be able to take them all. */
static void sum_blocks(const ac_reduce_plan *plan, const ac_window *window, const uint8_t *src,
                       ptrdiff_t outputs, partial_sums *sums, ac_total *totals)
{
    const int last = window->rank - 1;
    ptrdiff_t left = ac_window_total_steps(window);
    ptrdiff_t pending = 0;
    ac_iterator at = ac_iterator_from_strides(plan->blocks.src_strides, src, window);
    AC_EXECUTE_WINDOW_LOOP (loop, window, &at, 1) {
        const ptrdiff_t rows = last > 0 ? ac_loop_extent(&loop, last - 1) : 1;
        sum_block(plan, ac_iterator_ptr(&at), outputs, rows, ac_loop_extent(&loop, last), sums,
                  pending > 0);
        pending++;
        if (--left == 0 || pending == plan->blocks_per_fold) {
            gather_lanes(plan, outputs, sums);
            if (totals)
                ac_fold_sums(plan->type, totals, sums, outputs);
            pending = 0;
        }
    }
}

/* The means of one tile, from a single block. */
static AC_NOINLINE void mean_of_block(const ac_reduce_plan *plan, const uint8_t *src,
                                      ptrdiff_t outputs, uint8_t *dst)
{
    const ac_window *block = &plan->blocks.window;
    partial_sums sums;
    sum_block(plan, src, outputs, block->rank > 1 ? block->ranges[block->rank - 2].end : 1,
              block->ranges[block->rank - 1].end, &sums, false);
    gather_lanes(plan, outputs, &sums);
    plan->finish(&plan->finish_args, &sums, outputs, dst, output_stride(plan));
}

static AC_NOINLINE void mean_of_sums(const ac_reduce_plan *plan, const uint8_t *src,
                                     ptrdiff_t outputs, uint8_t *dst)
{
    partial_sums sums;
    sum_blocks(plan, &plan->blocks.window, src, outputs, &sums, NULL);
    plan->finish(&plan->finish_args, &sums, outputs, dst, output_stride(plan));
}

static void total_blocks(const ac_reduce_plan *plan, const ac_window *window, const uint8_t *src,
                         ptrdiff_t outputs, ac_total *totals)
{
    partial_sums sums;
    memset(totals, 0, (size_t)(outputs * ac_total_slots(plan->type)) * sizeof *totals);
    sum_blocks(plan, window, src, outputs, &sums, totals);
}

static AC_NOINLINE void mean_of_totals(const ac_reduce_plan *plan, const uint8_t *src,
                                       ptrdiff_t outputs, uint8_t *dst)
{
    ac_total totals[AC_TOTAL_SLOTS];
    total_blocks(plan, &plan->blocks.window, src, outputs, totals);
    ac_finish_totals(plan->type, &plan->finish_args, totals, outputs, dst, output_stride(plan));
}

static void mean_of_tiles(const void *context, const ac_window *window, const uint8_t *src,
                          uint8_t *dst)
{
    const ac_reduce_plan *plan = context;
    ac_iterator at[AC_SIDES] = {ac_iterator_from_strides(plan->tiles.src_strides, src, window),
                                ac_iterator_from_strides(plan->tiles.dst_strides, dst, window)};
    AC_EXECUTE_WINDOW_LOOP (loop, window, at, AC_SIDES) {
        const ptrdiff_t outputs = ac_loop_extent(&loop, plan->tile_axis);
        const uint8_t *from = ac_iterator_ptr(&at[AC_SRC]);
        uint8_t *to = ac_iterator_ptr(&at[AC_DST]);
        if (plan->block_count == 1)
            mean_of_block(plan, from, outputs, to);
        else if (plan->block_count <= plan->blocks_per_fold)
            mean_of_sums(plan, from, outputs, to);
        else
            mean_of_totals(plan, from, outputs, to);
    }
}

static void run_tiles(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                      const ac_scheduler *scheduler)
{
    const ac_reduce_plan *plan = (const ac_reduce_plan *)head;
    ac_window tiles = plan->tiles.window;
    /* Integer sums are exact, so threads may have narrower tiles than suit one alone. */
    if (ac_worth_sharing(scheduler, plan->bytes) && !ac_is_float(plan->type) &&
        plan->pattern == AC_SUM_COLUMNS && plan->lanes.copies == 1 &&
        ac_window_total_steps(&tiles) < AC_AMPLE_TILES)
        tiles.ranges[plan->tile_axis].step =
            ac_min(tiles.ranges[plan->tile_axis].step, AC_LINE_BYTES);
    ac_run_in_pieces(mean_of_tiles, plan, &tiles, src, dst, plan->bytes, scheduler);
}

/* For a mean whose two windows have one step each. */
static void run_one_block(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                          const ac_scheduler *scheduler)
{
    (void)scheduler;
    const ac_reduce_plan *plan = (const ac_reduce_plan *)head;
    mean_of_block(plan, src, plan->outputs, dst);
}

typedef struct segment_job {
    const ac_reduce_plan *plan;
    const uint8_t *src;
    ptrdiff_t tiles;
    ac_total totals[AC_TOTAL_SLOTS]; /* For each segment, those of all outputs, tile by tile. */
} segment_job;

static ptrdiff_t segment_slots(const ac_reduce_plan *plan)
{
    return plan->outputs * ac_total_slots(plan->type);
}

/* Totals one segment for one tile. There are few tiles, so it counts its way to its own. */
static void sum_segment(void *argument, size_t index)
{
    segment_job *job = argument;
    const ac_reduce_plan *plan = job->plan;
    const ptrdiff_t number = (ptrdiff_t)index / job->tiles;
    const ac_window segment = ac_window_piece(&plan->blocks.window, &plan->segments, number);
    ac_total *totals = job->totals + number * segment_slots(plan);
    ptrdiff_t to_skip = (ptrdiff_t)index % job->tiles;

    ac_iterator at =
        ac_iterator_from_strides(plan->tiles.src_strides, job->src, &plan->tiles.window);
    AC_EXECUTE_WINDOW_LOOP (loop, &plan->tiles.window, &at, 1) {
        const ptrdiff_t outputs = ac_loop_extent(&loop, plan->tile_axis);
        if (to_skip-- == 0) {
            total_blocks(plan, &segment, ac_iterator_ptr(&at), outputs, totals);
            break;
        }
        totals += outputs * ac_total_slots(plan->type);
    }
}

static void run_segments(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const ac_scheduler *scheduler)
{
    const ac_reduce_plan *plan = (const ac_reduce_plan *)head;
    const ptrdiff_t count = plan->segments.pieces;
    segment_job job;
    job.plan = plan;
    job.src = src;
    job.tiles = ac_window_total_steps(&plan->tiles.window);
    const size_t pieces = (size_t)(count * job.tiles);
    if (ac_worth_sharing(scheduler, plan->bytes))
        scheduler->parallel_for(scheduler->context, pieces, sum_segment, &job);
    else
        for (size_t piece = 0; piece < pieces; piece++)
            sum_segment(&job, piece);
    for (ptrdiff_t s = 1; s < count; s++)
        ac_merge_totals(plan->type, job.totals, job.totals + s * segment_slots(plan),
                        plan->outputs);

    const ac_total *totals = job.totals;
    ac_iterator at = ac_iterator_from_strides(plan->tiles.dst_strides, dst, &plan->tiles.window);
    AC_EXECUTE_WINDOW_LOOP (loop, &plan->tiles.window, &at, 1) {
        const ptrdiff_t outputs = ac_loop_extent(&loop, plan->tile_axis);
        ac_finish_totals(plan->type, &plan->finish_args, totals, outputs, ac_iterator_ptr(&at),
                         output_stride(plan));
        totals += outputs * ac_total_slots(plan->type);
    }
}

ac_plan_runner *ac_reduce_runner(const ac_reduce_plan *plan)
{
    if (plan->segments.pieces > 1)
        return run_segments;
    const bool one_tile = plan->tiles.window.ranges[plan->tile_axis].step == plan->outputs;
    return one_tile && plan->block_count == 1 ? run_one_block : run_tiles;
}
