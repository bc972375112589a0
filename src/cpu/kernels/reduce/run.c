/* Running the plan of a reduction. plan.h describes the tree that is walked here. */
#include "core/arithmetic.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/reduce/careful.h"
#include "cpu/kernels/reduce/plan.h"

#include <string.h>

/* What the threads of a run share. */
typedef struct job {
    const ac_reduce_plan_body *plan;
    const void *const *inputs;
} job;

/* What one thread works with. */
typedef struct worker {
    const ac_reduce_plan_body *plan;
    uint8_t *scratch;
    ac_map_worker load, store; /* Each is of use only if the plan has that map. */
} worker;

static inline void begin_worker(worker *w, const job *work, uint8_t *scratch)
{
    w->plan = work->plan;
    w->scratch = scratch;
    ac_begin_map_worker(&w->load, &work->plan->load, scratch, work->inputs);
    ac_begin_map_worker(&w->store, &work->plan->store, scratch, work->inputs);
}

typedef struct tile {
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t index;
    ptrdiff_t outputs; /* As the kernel takes them. */
    ptrdiff_t final_lanes;
} tile;

/* The rows of a wide row's last axis that are left over go into its last lanes. If they fill no
 * vector, the one that ends with them then still lies within the input and the partials. */
static AC_NOINLINE void reduce_uneven_copies(const ac_reduce_plan_body *plan, const uint8_t *src,
                                             ptrdiff_t rows, ptrdiff_t length, uint8_t *partials,
                                             ptrdiff_t held)
{
    const ptrdiff_t copies = plan->copies;
    const ptrdiff_t wide_rows = length / copies;
    if (wide_rows > 0)
        plan->kernel(&plan->args, src, plan->lanes, rows, wide_rows, partials, held);
    else if (held == 0)
        plan->reducer->clear(plan, partials);
    const ptrdiff_t skipped = (copies - length % copies) * plan->pitch;
    plan->kernel(&plan->args, src + wide_rows * plan->args.element, plan->lanes - skipped, rows, 1,
                 partials + skipped * plan->partial_bytes, 1);
}

static AC_NOINLINE void reduce_runs(const ac_reduce_plan_body *plan, const uint8_t *src,
                                    ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                                    uint8_t *partials, ptrdiff_t held)
{
    ac_inner_cursor run = {0};
    do
        plan->kernel(&plan->args, src + run.offset.src, outputs, rows, length,
                     partials + run.offset.dst, held);
    while (ac_inner_step(&plan->direct.runs, &run));
}

/* Takes a block into the partials. Of a loaded one, only the last `length` terms are new. */
AC_INLINE void reduce_block(worker *w, const uint8_t *src, ptrdiff_t index, ptrdiff_t outputs,
                            ptrdiff_t rows, ptrdiff_t length, uint8_t *partials, ptrdiff_t held)
{
    const ac_reduce_plan_body *plan = w->plan;
    if (ac_loads_blocks(plan)) {
        uint8_t *const block = w->scratch + plan->block_slot;
        ac_run_map(&w->load, src, block, index);
        src = block + (plan->length - length) * plan->args.element / plan->copies;
    }
    if (plan->copies > 1) {
        if ((length & (plan->copies - 1)) != 0) {
            reduce_uneven_copies(plan, src, rows, length, partials, held);
            return;
        }
        outputs = plan->lanes;
        length >>= __builtin_ctz((unsigned)plan->copies);
    } else if (!ac_loads_blocks(plan) && plan->direct.runs.axes[0].extent > 1) {
        reduce_runs(plan, src, outputs, rows, length, partials, held);
        return;
    }
    plan->kernel(&plan->args, src, outputs, rows, length, partials, held);
}

static void combine(const ac_reduce_plan_body *plan, uint8_t *partials)
{
    ptrdiff_t lanes = plan->lanes;
    /* Four terms at a time, which keeps the roundings few. */
    for (ptrdiff_t copies = plan->copies; copies > 1;) {
        const ptrdiff_t terms = ac_min(copies, 4);
        copies /= terms;
        const ac_combining quarters = {(int16_t)terms, (int16_t)(copies * plan->pitch), false};
        lanes = plan->reducer->combine(plan, quarters, partials, lanes);
    }
    for (const ac_combining *whole = plan->direct.combinings; lanes > plan->final_lanes; whole++)
        lanes = plan->reducer->combine(plan, *whole, partials, lanes);
}

static inline void combine_if_needed(const ac_reduce_plan_body *plan, uint8_t *partials)
{
    if (plan->lanes > plan->final_lanes)
        combine(plan, partials);
}

/* Takes the blocks of `window` for one tile: into `totals`, or if that is NULL into `partials`,
 * which then must be able to take them all. */
static void reduce_blocks(worker *w, const ac_window *window, const tile *t, uint8_t *partials,
                          ac_total *totals)
{
    const ac_reduce_plan_body *plan = w->plan;
    if (totals)
        memset(totals, 0, (size_t)(t->final_lanes * plan->total_words) * sizeof *totals);
    ptrdiff_t pending = 0;                     /* Blocks in the partials. */
    ptrdiff_t held = 0;                        /* Their terms. */
    ptrdiff_t first = window->ranges[0].start; /* The index of the first, if one axis is reduced. */
    AC_EXECUTE_WINDOW_LOOP (loop, window, NULL, 0) {
        if (pending == plan->blocks_per_total) {
            combine_if_needed(plan, partials);
            plan->reducer->add_to_totals(&plan->finish_args, totals, partials, t->final_lanes,
                                         first);
            first += held;
            pending = held = 0;
        }
        ac_tile_place block;
        ac_find_tile(plan->axes + plan->kept_rank, window, &loop.id, &block);
        const ptrdiff_t rows = plan->row_axis < 0 ? 1 : ac_loop_extent(&loop, plan->row_axis);
        ptrdiff_t length = plan->length_axis < 0 ? 1 : ac_loop_extent(&loop, plan->length_axis);
        if (ac_loads_blocks(plan)) /* Its length is that of all its reduced axes. */
            length *=
                plan->length / (plan->length_axis < 0 ? 1 : window->ranges[plan->length_axis].step);
        reduce_block(w, t->src + block.src, t->index + block.index, t->outputs, rows, length,
                     partials, held);
        pending++;
        held += rows * length;
    }
    combine_if_needed(plan, partials);
    if (totals)
        plan->reducer->add_to_totals(&plan->finish_args, totals, partials, t->final_lanes, first);
}

/* Turns `count` partials, or totals, into results. */
static inline void finish_lanes(const ac_reduce_plan_body *plan, const uint8_t *partials,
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
 * does not depend on which outputs share its tile. After a checked finish they have those already,
 * and the results stand in for the partials: each is finite if its partial was. */
static AC_NOINLINE AC_COLD void finish_carefully(worker *w, const tile *t, const uint8_t *partials,
                                                 bool are_totals, uint8_t *results)
{
    const ac_reduce_plan_body *plan = w->plan;
    const ptrdiff_t count = t->final_lanes;
    const ptrdiff_t size =
        are_totals ? plan->total_words * (ptrdiff_t)sizeof(ac_total) : plan->partial_bytes;
    const ptrdiff_t width = ac_width_of(plan->finish_args.to);
    const bool is_finished = plan->checked_finish && !are_totals;
    for (ptrdiff_t lane = 0; lane < count; lane++) {
        const ptrdiff_t first = lane;
        while (lane < count && plan->are_sound(plan, partials + lane * size, 1, are_totals))
            lane++;
        if (lane > first && !is_finished)
            finish_lanes(plan, partials + first * size, lane - first, are_totals,
                         results + first * width);
        if (lane < count)
            ac_reduce_carefully(plan, &w->load, t->src, t->index, lane, results + lane * width);
    }
}

/* Writes a tile's results from its totals, or if that is NULL from `partials`. */
static inline void finish(worker *w, const tile *t, const uint8_t *partials, const ac_total *totals)
{
    const ac_reduce_plan_body *plan = w->plan;
    const bool stores = ac_is_linked(&plan->store);
    uint8_t *const results = stores ? w->scratch + plan->results_slot : t->dst;
    const uint8_t *const from = totals ? (const uint8_t *)totals : partials;
    if (plan->checked_finish && !totals) {
        if (!plan->checked_finish(&plan->finish_args, from, t->final_lanes, results) &&
            !plan->are_sound(plan, results, t->final_lanes, false))
            finish_carefully(w, t, results, false, results);
    } else if (!plan->are_sound || plan->are_sound(plan, from, t->final_lanes, totals != NULL)) {
        finish_lanes(plan, from, t->final_lanes, totals != NULL, results);
    } else {
        finish_carefully(w, t, from, totals != NULL, results);
    }
    if (stores)
        ac_run_map(&w->store, results, t->dst, t->index);
}

static inline uint8_t *partials_of(const worker *w, const tile *t)
{
    return w->plan->in_output ? t->dst : w->scratch + w->plan->partials_slot;
}

static void reduce_tile(worker *w, const tile *t)
{
    const ac_reduce_plan_body *plan = w->plan;
    uint8_t *const partials = partials_of(w, t);
    ac_total *totals = NULL;
    if (plan->block_count == 1) {
        reduce_block(w, t->src, t->index, t->outputs, plan->rows, plan->length, partials, 0);
        combine_if_needed(plan, partials);
    } else {
        if (ac_has_totals(plan))
            totals = (ac_total *)(void *)(w->scratch + plan->totals_slot);
        ac_window blocks;
        ac_tile_window(plan->axes + plan->kept_rank, plan->reduced_rank, &blocks);
        reduce_blocks(w, &blocks, t, partials, totals);
    }
    finish(w, t, partials, totals);
}

static inline tile first_tile(const ac_reduce_plan_body *plan, const uint8_t *src, uint8_t *dst)
{
    return (tile){src, dst, plan->first_index, plan->outputs, plan->final_lanes};
}

static inline tile tile_at(const ac_reduce_plan_body *plan, const ac_window *tiles,
                           const ac_coordinates *position, tile first)
{
    ac_tile_place place;
    ac_find_tile(plan->axes, tiles, position, &place);
    tile t = {first.src + place.src, first.dst + place.dst, first.index + place.index,
              first.outputs, first.final_lanes};
    if (plan->ragged_axis >= 0)
        t.outputs = t.final_lanes = place.spans[plan->ragged_axis].extent;
    return t;
}

/* Whether a tile has no stage but the two that most have: one call of the kernel, and a finish. */
static inline bool is_one_call(const ac_reduce_plan_body *plan)
{
    return plan->block_count == 1 && plan->finish && !ac_loads_blocks(plan) &&
           plan->lanes == plan->final_lanes && !ac_is_linked(&plan->store) &&
           (plan->ragged_axis >= 0 || plan->kept_rank == 0);
}

static void reduce_tiles(const void *context, const ac_window *tiles, const uint8_t *src,
                         uint8_t *dst)
{
    const job *work = context;
    const ac_reduce_plan_body *plan = work->plan;
    worker w;
    begin_worker(&w, work, AC_NEW_SCRATCH(plan->scratch_bytes));
    const bool has_shortcut = plan->checked_finish && is_one_call(plan);
    AC_EXECUTE_WINDOW_LOOP (loop, tiles, NULL, 0) {
        const tile t = tile_at(plan, tiles, &loop.id, first_tile(plan, src, dst));
        if (has_shortcut) { /* If its check fails, the tile starts again on the usual way. */
            uint8_t *const partials = w.scratch + plan->partials_slot;
            plan->kernel(&plan->args, t.src, t.outputs, plan->rows, plan->length, partials, 0);
            if (plan->checked_finish(&plan->finish_args, partials, t.final_lanes, t.dst))
                continue;
        }
        reduce_tile(&w, &t);
    }
}

/* Threads get narrower tiles than suit one alone: of whole cache lines, if that leaves enough. */
static void narrow_for_threads(const ac_reduce_plan_body *plan, ac_window *window)
{
    const ptrdiff_t tiles = ac_window_total_steps(window);
    if (!ac_can_narrow(plan) || tiles >= AC_AMPLE_PIECES)
        return;
    ac_range *range = &window->ranges[plan->ragged_axis];
    const ptrdiff_t vector = plan->axes[plan->ragged_axis].least;
    const ptrdiff_t line = AC_LINE_BYTES / AC_VECTOR_BYTES * vector;
    const ptrdiff_t rows = tiles / ac_divide_up(range->end, range->step);
    const ptrdiff_t ample = range->end / ac_divide_up(AC_AMPLE_PIECES / 2, rows) / line * line;
    const ptrdiff_t least = range->end / ac_divide_up(AC_LEAST_PIECES, rows) / vector * vector;
    range->step = ac_min(range->step, ac_max(ample, ac_min(ac_max(least, vector), line)));
}

static void run_tiles(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                      const void *const *inputs, const ac_scheduler *scheduler)
{
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    ac_window tiles;
    ac_tile_window(plan->axes, plan->kept_rank, &tiles);
    if (ac_worth_sharing(scheduler, plan->bytes))
        narrow_for_threads(plan, &tiles);
    ac_run_in_pieces(reduce_tiles, &(job){plan, inputs}, &tiles, src, dst, plan->bytes, scheduler);
}

/* For a small reduction of one tile. */
static void run_one_tile(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)scheduler;
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    worker w;
    begin_worker(&w, &(job){plan, inputs}, AC_NEW_SCRATCH(plan->scratch_bytes));
    const tile t = first_tile(plan, src, dst);
    reduce_tile(&w, &t);
}

/* The same, for a tile of one call. A tiny tensor feels each instruction. */
static void run_one_call(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    (void)scheduler;
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    uint8_t *const partials = AC_NEW_SCRATCH(AC_SCRATCH_BYTES);
    plan->kernel(&plan->args, src, plan->outputs, plan->rows, plan->length, partials, 0);
    if (plan->checked_finish) {
        if (plan->checked_finish(&plan->finish_args, partials, plan->final_lanes, dst))
            return;
    } else if (!plan->are_sound || plan->are_sound(plan, partials, plan->final_lanes, false)) {
        plan->finish(&plan->finish_args, partials, plan->final_lanes, dst);
        return;
    }
    const tile t = first_tile(plan, src, dst);
    finish_carefully(&(worker){.plan = plan}, &t, plan->checked_finish ? dst : partials, false,
                     dst);
}

typedef struct segment_job {
    job work;
    tile first;
    ac_window tiles, grid;
    ac_cuts cuts;
    ptrdiff_t tile_count;
    ptrdiff_t tile_words;
    ac_total *totals; /* For each segment, those of each tile. */
} segment_job;

/* Tile `number`, of the few that a plan with segments has. */
static AC_NOINLINE tile nth_tile(const segment_job *all, ptrdiff_t number)
{
    ac_coordinates position;
    for (int a = all->tiles.rank - 1; a >= 0; a--) {
        const ptrdiff_t steps = ac_window_steps(&all->tiles, a);
        AC_ASSUME(steps > 0);
        position.at[a] = number % steps * all->tiles.ranges[a].step;
        number /= steps;
    }
    return tile_at(all->work.plan, &all->tiles, &position, all->first);
}

/* Totals one segment for one tile. Inlined, its scratch would stay on the stack beside that of
 * finish_segments(). */
static AC_NOINLINE void reduce_segment(void *argument, size_t number)
{
    segment_job *all = argument;
    const ac_reduce_plan_body *plan = all->work.plan;
    ac_window segment =
        ac_window_piece(&all->grid, &all->cuts, (ptrdiff_t)number / all->tile_count);
    for (int a = 0; a < segment.rank; a++) { /* From blocks to elements. */
        const ac_tiled_axis *axis = &plan->axes[plan->kept_rank + a];
        ac_range *const part = &segment.ranges[a];
        const bool is_last = part->end == all->grid.ranges[a].end;
        *part = (ac_range){part->start * axis->step,
                           is_last ? axis->extent : part->end * axis->step, axis->step};
    }
    const tile t = nth_tile(all, (ptrdiff_t)number % all->tile_count);
    worker w;
    begin_worker(&w, &all->work, AC_NEW_SCRATCH(plan->totals_slot));
    reduce_blocks(&w, &segment, &t, partials_of(&w, &t),
                  all->totals + (ptrdiff_t)number * all->tile_words);
}

static AC_NOINLINE void finish_segments(segment_job *all)
{
    const ac_reduce_plan_body *plan = all->work.plan;
    worker w;
    begin_worker(&w, &all->work, AC_NEW_SCRATCH(plan->totals_slot));
    for (ptrdiff_t number = 0; number < all->tile_count; number++) {
        const tile t = nth_tile(all, number);
        ac_total *const totals = all->totals + number * all->tile_words;
        for (ptrdiff_t s = 1; s < all->cuts.pieces; s++)
            plan->reducer->merge_totals(&plan->finish_args, totals,
                                        totals + s * all->tile_count * all->tile_words,
                                        t.final_lanes);
        finish(&w, &t, partials_of(&w, &t), totals);
    }
}

static void run_segments(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    const ac_reduce_plan_body *plan = (const ac_reduce_plan_body *)head;
    segment_job all;
    all.work = (job){plan, inputs};
    all.totals = (ac_total *)(void *)AC_NEW_SCRATCH(plan->scratch_bytes - plan->totals_slot);
    all.first = first_tile(plan, src, dst);
    ac_tile_window(plan->axes, plan->kept_rank, &all.tiles);
    all.grid = ac_block_grid(plan);
    all.cuts = ac_cut_window(&all.grid, plan->segments);
    all.tile_count = ac_count_steps(plan->axes, plan->kept_rank);
    all.tile_words = plan->final_lanes * plan->total_words;
    const size_t pieces = (size_t)(all.cuts.pieces * all.tile_count);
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
    if (plan->bytes >= AC_PARALLEL_BYTES || ac_count_steps(plan->axes, plan->kept_rank) > 1)
        return run_tiles;
    return is_one_call(plan) ? run_one_call : run_one_tile;
}
