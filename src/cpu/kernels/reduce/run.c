/* Running the plan of a reduction. plan.h describes the tree that is walked here. */
#include "core/arithmetic.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/reduce/careful.h"
#include "cpu/kernels/reduce/plan.h"

#include <string.h>

/* Stack for partials of any type, and for what plan.h lays out after them. */
#define SCRATCH(bytes)                                                                             \
    union {                                                                                        \
        _Alignas(AC_VECTOR_BYTES) int32_t i32[((bytes) + AC_FOLD_SLACK_BYTES) / 4];                \
        int64_t i64[((bytes) + AC_FOLD_SLACK_BYTES) / 8];                                          \
        float f32[((bytes) + AC_FOLD_SLACK_BYTES) / 4];                                            \
        double f64[((bytes) + AC_FOLD_SLACK_BYTES) / 8];                                           \
    }

/* A plan, with its axes as the loops take them. */
typedef struct job {
    const ac_reduce_plan_body *plan;
    ac_nest tiles, blocks;
} job;

typedef struct tile {
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t outputs; /* As the kernel takes them. */
    ptrdiff_t slots;
} tile;

/* The rows of a wide row's last axis that are left over go into its last lanes. If they fill no
 * vector, the one that ends with them then still lies within the input and the partials. */
static AC_NOINLINE void reduce_copies(const ac_reduce_plan_body *plan, const uint8_t *src,
                                      ptrdiff_t rows, ptrdiff_t length, uint8_t *partials,
                                      ptrdiff_t held)
{
    const ptrdiff_t copies = plan->copies;
    const ptrdiff_t wide_rows = length / copies;
    if (wide_rows > 0)
        plan->kernel(&plan->args, src, plan->lanes, rows, wide_rows, partials, held);
    else if (held == 0)
        plan->reducer->clear(plan, partials);
    if (length % copies > 0) {
        const ptrdiff_t skipped = (copies - length % copies) * plan->pitch;
        plan->kernel(&plan->args, src + wide_rows * plan->args.element, plan->lanes - skipped, rows,
                     1, partials + skipped * plan->partial_bytes, 1);
    }
}

static AC_NOINLINE void reduce_runs(const ac_reduce_plan_body *plan, const uint8_t *src,
                                    ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                                    uint8_t *partials, ptrdiff_t held)
{
    ac_box_cursor run = {0};
    do
        plan->kernel(&plan->args, src + run.offset.src, outputs, rows, length,
                     partials + run.offset.dst, held);
    while (ac_box_next(&plan->direct.runs, &run));
}

/* Takes a block into the partials. Of a gathered one, only the last `length` terms are new. */
AC_INLINE void reduce_block(const ac_reduce_plan_body *plan, const uint8_t *src, ptrdiff_t outputs,
                            ptrdiff_t rows, ptrdiff_t length, uint8_t *partials, ptrdiff_t held)
{
    if (ac_gathers(plan)) {
        uint8_t *const staged = partials + plan->staging_offset;
        ac_run_move(&plan->gather, src, staged);
        src = staged + (plan->length - length) * plan->args.element / plan->copies;
    }
    if (plan->copies > 1) {
        reduce_copies(plan, src, rows, length, partials, held);
    } else if (ac_gathers(plan) || plan->direct.runs.axes[0].extent == 1) {
        plan->kernel(&plan->args, src, outputs, rows, length, partials, held);
    } else {
        reduce_runs(plan, src, outputs, rows, length, partials, held);
    }
}

static void fold(const ac_reduce_plan_body *plan, uint8_t *partials)
{
    ptrdiff_t lanes = plan->lanes;
    /* Four terms at a time, which keeps the roundings few. */
    for (ptrdiff_t copies = plan->copies; copies > 1;) {
        const ptrdiff_t terms = ac_min(copies, 4);
        copies /= terms;
        const ac_fold quarters = {(int16_t)terms, (int16_t)(copies * plan->pitch), false};
        lanes = plan->reducer->fold(plan, quarters, partials, lanes);
    }
    for (const ac_fold *whole = plan->direct.folds; lanes > plan->slots; whole++)
        lanes = plan->reducer->fold(plan, *whole, partials, lanes);
}

static inline void fold_if_needed(const ac_reduce_plan_body *plan, uint8_t *partials)
{
    if (plan->lanes > plan->slots)
        fold(plan, partials);
}

/* Takes the blocks of `window` for one tile: into `totals`, or if that is NULL into `partials`,
 * which then must be able to take them all. */
static void reduce_blocks(const job *work, const ac_window *window, const tile *t,
                          uint8_t *partials, ac_total *totals)
{
    const ac_reduce_plan_body *plan = work->plan;
    if (totals)
        memset(totals, 0, (size_t)(t->slots * plan->total_words) * sizeof *totals);
    ptrdiff_t pending = 0;                     /* Blocks in the partials. */
    ptrdiff_t held = 0;                        /* Their terms. */
    ptrdiff_t first = window->ranges[0].start; /* The index of the first, if one axis is reduced. */
    ac_iterator at = ac_iterator_from_strides(work->blocks.src_strides, t->src, window);
    AC_EXECUTE_WINDOW_LOOP (loop, window, &at, 1) {
        if (pending == plan->blocks_per_total) {
            fold_if_needed(plan, partials);
            plan->reducer->add_to_totals(&plan->finish_args, totals, partials, t->slots, first);
            first += held;
            pending = held = 0;
        }
        const uint8_t *src = ac_iterator_ptr(&at);
        const ptrdiff_t rows = plan->row_axis < 0 ? 1 : ac_loop_extent(&loop, plan->row_axis);
        ptrdiff_t length = plan->length_axis < 0 ? 1 : ac_loop_extent(&loop, plan->length_axis);
        if (ac_gathers(plan) && plan->length_axis >= 0) {
            const ptrdiff_t step = window->ranges[plan->length_axis].step;
            src -= (step - length) * work->blocks.src_strides[plan->length_axis];
            length *= plan->length / step;
        } else if (ac_gathers(plan)) {
            length = plan->length;
        }
        reduce_block(plan, src, t->outputs, rows, length, partials, held);
        pending++;
        held += rows * length;
    }
    fold_if_needed(plan, partials);
    if (totals)
        plan->reducer->add_to_totals(&plan->finish_args, totals, partials, t->slots, first);
}

/* Turns `count` partials, or totals, into results. */
static inline void finish_slots(const ac_reduce_plan_body *plan, const uint8_t *partials,
                                ptrdiff_t count, bool are_totals, uint8_t *results)
{
    if (are_totals)
        plan->reducer->finish_totals(&plan->finish_args, partials, count, results);
    else if (plan->finish)
        plan->finish(&plan->finish_args, partials, count, results);
    else if (results != partials)
        memcpy(results, partials, (size_t)(count * plan->partial_bytes));
}

/* The same for a tile in which some may not be sound. The others get their usual bits, so a result
 * does not depend on which outputs share its tile. */
static AC_NOINLINE AC_COLD void finish_carefully(const ac_reduce_plan_body *plan,
                                                 const uint8_t *src, const uint8_t *partials,
                                                 ptrdiff_t count, bool are_totals, uint8_t *results)
{
    const ptrdiff_t size =
        are_totals ? plan->total_words * (ptrdiff_t)sizeof(ac_total) : plan->partial_bytes;
    const ptrdiff_t width = ac_width_of(plan->finish_args.to);
    for (ptrdiff_t slot = 0; slot < count; slot++) {
        const ptrdiff_t first = slot;
        while (slot < count && plan->are_sound(plan, partials + slot * size, 1, are_totals))
            slot++;
        if (slot > first)
            finish_slots(plan, partials + first * size, slot - first, are_totals,
                         results + first * width);
        if (slot < count)
            ac_reduce_carefully(plan, src, slot, results + slot * width);
    }
}

/* Writes a tile's results from its totals, or if that is NULL from `partials`, which it may
 * overwrite. */
static inline void finish(const ac_reduce_plan_body *plan, const tile *t, uint8_t *partials,
                          const ac_total *totals)
{
    uint8_t *const results = plan->scatter.kernel ? partials + plan->results_offset : t->dst;
    const uint8_t *const from = totals ? (const uint8_t *)totals : partials;
    if (!plan->are_sound || plan->are_sound(plan, from, t->slots, totals != NULL))
        finish_slots(plan, from, t->slots, totals != NULL, results);
    else
        finish_carefully(plan, t->src, from, t->slots, totals != NULL, results);
    if (plan->scatter.kernel)
        ac_run_move(&plan->scatter, results, t->dst);
}

static inline void tile_of_one_block(const ac_reduce_plan_body *plan, const tile *t,
                                     uint8_t *partials)
{
    reduce_block(plan, t->src, t->outputs, plan->rows, plan->length, partials, 0);
    fold_if_needed(plan, partials);
    finish(plan, t, partials, NULL);
}

static inline tile tile_at(const job *work, const ac_loop *loop, const ac_iterator *at)
{
    const ac_reduce_plan_body *plan = work->plan;
    tile t = {ac_iterator_ptr(&at[AC_SRC]), ac_iterator_ptr(&at[AC_DST]), plan->outputs,
              plan->slots};
    ac_pair back = {0, 0};
    if (plan->ragged_axis >= 0)
        t.outputs = t.slots =
            ac_slid_extent(&work->tiles, loop, plan->ragged_axis, plan->least_outputs, &back);
    else
        for (int a = 0; a < plan->kept_rank; a++)
            ac_slid_extent(&work->tiles, loop, a, plan->axes[a].step, &back);
    t.src += back.src;
    t.dst += back.dst;
    return t;
}

static void reduce_tiles(const void *context, const ac_window *window, const uint8_t *src,
                         uint8_t *dst)
{
    const job *work = context;
    const ac_reduce_plan_body *plan = work->plan;
    union {
        SCRATCH(AC_SCRATCH_BYTES) whole;
        struct {
            SCRATCH(AC_LONG_SCRATCH_BYTES) partials;
            ac_total totals[AC_TOTAL_WORDS];
        } parted;
    } scratch;
    ac_total *const totals = ac_has_totals(plan) ? scratch.parted.totals : NULL;
    ac_iterator at[AC_SIDES] = {ac_iterator_from_strides(work->tiles.src_strides, src, window),
                                ac_iterator_from_strides(work->tiles.dst_strides, dst, window)};
    AC_EXECUTE_WINDOW_LOOP (loop, window, at, AC_SIDES) {
        const tile t = tile_at(work, &loop, at);
        uint8_t *const partials = plan->in_output ? t.dst : (uint8_t *)&scratch;
        if (plan->block_count == 1) {
            tile_of_one_block(plan, &t, partials);
        } else {
            reduce_blocks(work, &work->blocks.window, &t, partials, totals);
            finish(plan, &t, partials, totals);
        }
    }
}

static void begin_job(job *work, const ac_plan_head *head)
{
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    work->plan = plan;
    ac_nest_of(plan->axes, plan->kept_rank, &work->tiles);
    ac_nest_of(plan->axes + plan->kept_rank, plan->reduced_rank, &work->blocks);
}

/* Threads get narrower tiles than suit one alone: of whole cache lines, if that leaves enough. */
static void narrow_for_threads(job *work)
{
    const ac_reduce_plan_body *plan = work->plan;
    const ptrdiff_t tiles = ac_window_total_steps(&work->tiles.window);
    if (!ac_can_narrow(plan) || tiles >= AC_AMPLE_PIECES)
        return;
    ac_range *range = &work->tiles.window.ranges[plan->ragged_axis];
    const ptrdiff_t vector = plan->least_outputs;
    const ptrdiff_t line = AC_LINE_BYTES / AC_VECTOR_BYTES * vector;
    const ptrdiff_t rows = tiles / ac_divide_up(range->end, range->step);
    const ptrdiff_t ample = range->end / ac_divide_up(AC_AMPLE_PIECES / 2, rows) / line * line;
    const ptrdiff_t least = range->end / ac_divide_up(AC_LEAST_PIECES, rows) / vector * vector;
    range->step = ac_min(range->step, ac_max(ample, ac_min(ac_max(least, vector), line)));
}

static void run_tiles(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                      const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    job work;
    begin_job(&work, head);
    if (ac_worth_sharing(scheduler, work.plan->bytes))
        narrow_for_threads(&work);
    ac_run_in_pieces(reduce_tiles, &work, &work.tiles.window, src, dst, work.plan->bytes,
                     scheduler);
}

/* For a small reduction of one tile and one block. */
static void run_one_block(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                          const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    (void)scheduler;
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    SCRATCH(AC_SCRATCH_BYTES) scratch;
    tile_of_one_block(plan, &(tile){src, dst, plan->outputs, plan->slots},
                      plan->in_output ? dst : (uint8_t *)&scratch);
}

/* The same, with no stage but the two that most have. A tiny tensor feels each instruction. */
static void run_one_call(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    (void)scheduler;
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    SCRATCH(AC_LONG_SCRATCH_BYTES) partials;
    plan->kernel(&plan->args, src, plan->outputs, plan->rows, plan->length, &partials, 0);
    if (!plan->are_sound || plan->are_sound(plan, &partials, plan->slots, false))
        plan->finish(&plan->finish_args, &partials, plan->slots, dst);
    else
        finish_carefully(plan, src, (const uint8_t *)&partials, plan->slots, false, dst);
}

typedef struct segment_job {
    job work;
    const uint8_t *src;
    uint8_t *dst;
    ac_window grid;
    ac_cuts cuts;
    ptrdiff_t tiles;
    ptrdiff_t tile_words;
    ac_total totals[AC_TOTAL_WORDS]; /* For each segment, those of each tile. */
} segment_job;

/* Tile `index`, of the few that a plan with segments has. */
static AC_NOINLINE tile nth_tile(const segment_job *all, ptrdiff_t index)
{
    const ac_reduce_plan_body *plan = all->work.plan;
    tile t = {all->src, all->dst, plan->outputs, plan->slots};
    for (int a = plan->kept_rank - 1; a >= 0; a--) {
        const ac_cut_axis *axis = &plan->axes[a];
        const ptrdiff_t steps = ac_divide_up(axis->extent, axis->step);
        const ptrdiff_t least = a == plan->ragged_axis ? plan->least_outputs : axis->step;
        const ptrdiff_t start = ac_min(index % steps * axis->step, axis->extent - least);
        if (a == plan->ragged_axis)
            t.outputs = t.slots = ac_min(axis->step, axis->extent - start);
        t.src += start * axis->src;
        t.dst += start * axis->dst;
        index /= steps;
    }
    return t;
}

/* Totals one segment for one tile. Inlined, its scratch would stay on the stack beside that of
 * finish_segments(). */
static AC_NOINLINE void reduce_segment(void *argument, size_t index)
{
    segment_job *all = argument;
    const job *work = &all->work;
    ac_window segment = ac_window_piece(&all->grid, &all->cuts, (ptrdiff_t)index / all->tiles);
    for (int a = 0; a < segment.rank; a++) { /* From blocks to elements. */
        const ac_range whole = work->blocks.window.ranges[a];
        ac_range *const part = &segment.ranges[a];
        const bool is_last = part->end == all->grid.ranges[a].end;
        *part = (ac_range){part->start * whole.step, is_last ? whole.end : part->end * whole.step,
                           whole.step};
    }
    const tile t = nth_tile(all, (ptrdiff_t)index % all->tiles);
    SCRATCH(AC_LONG_SCRATCH_BYTES) partials;
    reduce_blocks(work, &segment, &t, (uint8_t *)&partials,
                  all->totals + (ptrdiff_t)index * all->tile_words);
}

static AC_NOINLINE void finish_segments(segment_job *all)
{
    const ac_reduce_plan_body *plan = all->work.plan;
    SCRATCH(AC_LONG_SCRATCH_BYTES) results;
    for (ptrdiff_t index = 0; index < all->tiles; index++) {
        const tile t = nth_tile(all, index);
        ac_total *const totals = all->totals + index * all->tile_words;
        for (ptrdiff_t s = 1; s < all->cuts.pieces; s++)
            plan->reducer->merge_totals(&plan->finish_args, totals,
                                        totals + s * all->tiles * all->tile_words, t.slots);
        finish(plan, &t, (uint8_t *)&results, totals);
    }
}

static void run_segments(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    segment_job all;
    all.work = (job){0};
    begin_job(&all.work, head);
    const ac_reduce_plan_body *plan = all.work.plan;
    all.src = src;
    all.dst = dst;
    all.grid = ac_block_grid(plan);
    all.cuts = ac_cut_window(&all.grid, plan->segments);
    all.tiles = ac_count_steps(plan->axes, plan->kept_rank);
    all.tile_words = plan->slots * plan->total_words;
    const size_t pieces = (size_t)(all.cuts.pieces * all.tiles);
    if (ac_worth_sharing(scheduler, plan->bytes))
        ac_parallel_for(scheduler, pieces, reduce_segment, &all);
    else
        for (size_t piece = 0; piece < pieces; piece++)
            reduce_segment(&all, piece);
    finish_segments(&all);
}

ac_plan_runner *ac_reduce_runner(const ac_reduce_plan_body *plan)
{
    if (plan->segments > 1)
        return run_segments;
    if (plan->block_count > 1 || plan->bytes >= AC_PARALLEL_BYTES ||
        ac_count_steps(plan->axes, plan->kept_rank) > 1)
        return run_tiles;
    const bool is_one_call = plan->finish && !ac_gathers(plan) && plan->lanes == plan->slots &&
                             !plan->scatter.kernel &&
                             (plan->ragged_axis >= 0 || plan->kept_rank == 0);
    return is_one_call ? run_one_call : run_one_block;
}
