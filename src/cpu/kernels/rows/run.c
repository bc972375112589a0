/* Running the row engine: the phases of each function, and sharing them among threads. */
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/rows/worker.h"

#include <string.h>

/* What the threads of a run share. */
typedef struct job {
    const ac_rows_plan_body *plan;
    const void *const *inputs;
    const ac_scheduler *scheduler; /* As in ac_row_worker. */
} job;

AC_INLINE void begin_worker(const ac_rows_plan_body *plan, const void *const *inputs,
                            uint8_t *scratch, ac_row_worker *w)
{
    w->plan = plan;
    w->inputs = inputs;
    w->scratch = scratch;
    if (ac_is_linked(&plan->load))
        ac_begin_map_worker(&w->load, &plan->load, scratch, inputs);
    if (ac_is_linked(&plan->store))
        ac_begin_map_worker(&w->store, &plan->store, scratch, inputs);
    const ptrdiff_t rows = ac_padded_rows(plan);
    w->sums = (double *)scratch;
    w->careful_means = w->sums + AC_ROW_TOTALS * rows;
    w->careful_scales = w->careful_means + rows;
    float *const floats = (float *)(w->sums + AC_DOUBLES_PER_ROW * rows);
    w->tile.statistics = (ac_row_statistics){
        {floats, floats + rows}, floats + 2 * rows, floats + 3 * rows, floats + 4 * rows};
    w->tile.block = (ac_open_block){.sums = (float *)(scratch + plan->open_block)};
}

/* Segments. */

static ptrdiff_t count_segments(const ac_rows_plan_body *plan)
{
    return ac_divide_up(plan->length, plan->segment);
}

/* The doubles that hold the totals of one segment. */
static ptrdiff_t segment_doubles(const ac_rows_plan_body *plan)
{
    return AC_ROW_TOTALS * ac_padded_rows(plan);
}

static void run_segment(ac_row_worker *w, ac_row_phase phase, ptrdiff_t segment, double *sums)
{
    const ptrdiff_t begin = segment * w->plan->segment;
    ac_run_row_phase(w, phase, begin, begin + ac_min(w->plan->segment, w->plan->length - begin),
                     sums);
}

static void add_segment(const ac_row_worker *w, ac_row_phase phase, ptrdiff_t segment,
                        const double *sums)
{
    for (ptrdiff_t i = 0; i < AC_ROW_TOTALS * w->tile.rows; i++)
        w->sums[i] = segment == 0               ? sums[i]
                     : phase == AC_SWEEP_MAXIMA ? ac_higher_total(w->sums[i], sums[i])
                                                : w->sums[i] + sums[i];
}

typedef struct shared_phase {
    const ac_row_worker *leader;
    ac_row_phase phase;
    double *sums; /* Of each segment. */
} shared_phase;

/* The leader is the worker that shares out the phase. Each task has a scratch of its own, and reads
 * the leader's finished statistics. */
static void help_with_segment(void *argument, size_t segment)
{
    const shared_phase *shared = argument;
    const ac_row_worker *leader = shared->leader;
    const ac_rows_plan_body *plan = leader->plan;
    ac_row_worker w = *leader;
    begin_worker(plan, leader->inputs, AC_NEW_SCRATCH(plan->scratch_bytes), &w);
    w.tile.statistics.pivots = leader->tile.statistics.pivots;
    w.tile.statistics.shifts = leader->tile.statistics.shifts;
    w.tile.statistics.scales = leader->tile.statistics.scales;
    w.careful_means = leader->careful_means;
    w.careful_scales = leader->careful_scales;
    run_segment(&w, shared->phase, (ptrdiff_t)segment,
                shared->sums + (ptrdiff_t)segment * segment_doubles(plan));
}

static AC_NOINLINE void share_phase(const ac_row_worker *w, ac_row_phase phase)
{
    const ptrdiff_t segments = count_segments(w->plan);
    const ptrdiff_t each = segment_doubles(w->plan);
    shared_phase shared = {w, phase,
                           (double *)AC_NEW_SCRATCH((size_t)(segments * each) * sizeof(double))};
    ac_parallel_for(w->scheduler, (size_t)segments, help_with_segment, &shared);
    for (ptrdiff_t segment = 0; segment < segments; segment++)
        add_segment(w, phase, segment, shared.sums + segment * each);
}

static AC_NOINLINE void run_segments(ac_row_worker *w, ac_row_phase phase)
{
    double *const sums = (double *)(w->scratch + w->plan->segment_sums);
    for (ptrdiff_t segment = 0; segment < count_segments(w->plan); segment++) {
        run_segment(w, phase, segment, sums);
        add_segment(w, phase, segment, sums);
    }
}

/* Runs a phase on the tile's whole rows, and gives their totals in f64. */
static void run_phase(ac_row_worker *w, ac_row_phase phase)
{
    if (w->scheduler)
        share_phase(w, phase);
    else if (w->plan->length > w->plan->segment && phase != AC_NORMALIZE)
        run_segments(w, phase);
    else
        ac_run_row_phase(w, phase, 0, w->plan->length, w->sums);
}

/* The functions. */

static AC_NOINLINE void sweep_in_f64(ac_row_worker *w, ac_row_sweep kind)
{
    run_phase(w, (ac_row_phase)kind);
    for (ptrdiff_t r = 0; r < w->tile.rows; r++)
        for (int k = 0; k < AC_ROW_TOTALS; k++)
            w->tile.statistics.totals[k][r] = (float)w->sums[AC_ROW_TOTALS * r + k];
}

/* As sweep_in_f64(), for one held row. A decoder would feel the loops over rows and chunks. */
static AC_NOINLINE void sweep_one_row(ac_row_worker *w, ac_row_sweep kind)
{
    ac_row_sweeper *const kernel = w->plan->kernels->sweep[AC_ROW_MAJOR];
    ac_row_tile *tile = &w->tile;
    const float *const src = tile->src;
    float *const dst = tile->dst;
    const ptrdiff_t length = tile->columns;
    float *const first = tile->statistics.totals[0];
    float *const second = tile->statistics.totals[1];
    double sums[AC_ROW_TOTALS] = {0, 0};
    *second = 0;
    for (ptrdiff_t c = 0; c < length; c += AC_BLOCK_COLUMNS) {
        tile->src = src + c;
        tile->dst = dst + c;
        tile->columns = ac_min(length - c, AC_BLOCK_COLUMNS);
        kernel(tile, kind);
        sums[0] += *first;
        sums[1] += *second;
    }
    *first = (float)sums[0];
    *second = (float)sums[1];
    tile->src = src;
    tile->dst = dst;
    tile->columns = length;
}

/* Leaves the totals of whole rows in the tile's statistics. */
AC_INLINE void sweep(ac_row_worker *w, ac_row_sweep kind)
{
    const ac_rows_plan_body *plan = w->plan;
    if (plan->holds_rows && (kind == AC_SWEEP_MAXIMA || plan->length <= AC_BLOCK_COLUMNS))
        plan->kernels->sweep[plan->layout](&w->tile, kind);
    else if (plan->holds_rows && plan->rows == 1 && plan->layout == AC_ROW_MAJOR)
        sweep_one_row(w, kind);
    else
        sweep_in_f64(w, kind);
}

static void measure_softmax(ac_row_worker *w)
{
    const ac_row_kernels *kernels = w->plan->kernels;
    const bool takes_log = w->plan->function == AC_ROWWISE_LOG_SOFTMAX;
    sweep(w, AC_SWEEP_MAXIMA);
    kernels->finish_maxima(&w->tile, w->plan->lowest_pivot);
    w->tile.stores_exps = w->plan->keeps_exps;
    sweep(w, AC_SWEEP_EXPS);
    (takes_log ? kernels->finish_log_softmax : kernels->finish_softmax)(&w->tile);
    w->tile.extras |= takes_log ? AC_WITH_PIVOT | AC_WITH_SHIFT : 0;
}

static AC_NOINLINE void measure_carefully(ac_row_worker *w)
{
    for (ptrdiff_t r = 0; r < w->tile.rows; r++)
        w->careful_means[r] = 0;
    for (int round = 0; round <= w->plan->norm.centres; round++) {
        run_phase(w, AC_CAREFUL_MOMENTS);
        ac_finish_carefully(w);
    }
    w->has_careful_rows = true;
}

/* The moments are first taken about 0, which serves rows whose mean is below their deviation. One
 * move of the pivot serves any other row. A second brings it onto a constant row's value. */
static void take_moments(ac_row_worker *w)
{
    enum { MOST_MOVES = 2 };
    const ac_rows_plan_body *plan = w->plan;
    memset(w->tile.statistics.pivots, 0, (size_t)ac_padded_rows(plan) * sizeof(float));
    w->tile.extras |= AC_WITH_SHIFT;
    for (int moves = 0;; moves++) {
        sweep(w, AC_SWEEP_MOMENTS);
        if (moves == MOST_MOVES || !plan->kernels->recentre(&w->tile, &plan->norm))
            return;
        w->tile.extras |= AC_WITH_PIVOT;
    }
}

/* Among short rows some mean nearly always exceeds its deviation. Any of n elements lies within
 * sqrt(n) deviations of the mean, which is near enough for the few roundings of so short a sum. */
static void take_moments_about_maxima(ac_row_worker *w)
{
    sweep(w, AC_SWEEP_MAXIMA);
    w->plan->kernels->finish_maxima(&w->tile, w->plan->lowest_pivot);
    sweep(w, AC_SWEEP_MOMENTS);
    w->tile.extras |= AC_WITH_PIVOT | AC_WITH_SHIFT;
}

static void measure_norm(ac_row_worker *w)
{
    const ac_rows_plan_body *plan = w->plan;
    if (!plan->norm.centres)
        sweep(w, AC_SWEEP_SQUARES);
    else if (plan->length < AC_PARTIAL_SUMS)
        take_moments_about_maxima(w);
    else
        take_moments(w);
    if (!plan->kernels->finish_norm(&w->tile, &plan->norm))
        measure_carefully(w);
}

static void run_tile(ac_row_worker *w)
{
    const ac_rows_plan_body *plan = w->plan;
    w->has_careful_rows = w->tile.stores_exps = false;
    w->tile.extras = (plan->weight ? AC_WITH_WEIGHT : 0U) | (plan->bias ? AC_WITH_BIAS : 0U);
    if (plan->holds_rows)
        ac_hold_rows(w);
    if (plan->function <= AC_ROWWISE_LOG_SOFTMAX)
        measure_softmax(w);
    else
        measure_norm(w);
    if (plan->holds_rows)
        ac_normalize_held_rows(w);
    else
        run_phase(w, AC_NORMALIZE);
}

/* Tiles. */

static void run_piece(const void *context, const ac_window *piece, const uint8_t *src, uint8_t *dst)
{
    const job *work = context;
    const ac_rows_plan_body *plan = work->plan;
    ac_row_worker w;
    /* A leader keeps only the statistics. */
    begin_worker(plan, work->inputs,
                 AC_NEW_SCRATCH(work->scheduler ? plan->open_block : plan->scratch_bytes), &w);
    w.scheduler = work->scheduler;
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0) {
        ac_tile_place place;
        ac_find_tile(plan->axes, piece, &loop.id, &place);
        w.src = src + place.src;
        w.dst = dst + place.dst;
        w.index = plan->first_index + place.index;
        ptrdiff_t rows = 1;
        ptrdiff_t new_rows = 1;
        for (int a = 0; a < piece->rank; a++) {
            rows *= place.spans[a].extent;
            new_rows *= place.spans[a].start + place.spans[a].extent - loop.id.at[a];
        }
        w.tile.rows = rows;
        w.repeated_rows = rows - new_rows;
        run_tile(&w);
    }
}

/* One tile needs no Window, whose set-up a decoder's one row would feel. */
void ac_run_one_row_tile(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                         const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)scheduler;
    const ac_rows_plan_body *plan = (const ac_rows_plan_body *)head;
    ac_row_worker w;
    begin_worker(plan, inputs, AC_NEW_SCRATCH(plan->scratch_bytes), &w);
    w.scheduler = NULL;
    w.src = src;
    w.dst = dst;
    w.index = plan->first_index;
    w.tile.rows = plan->rows;
    w.repeated_rows = 0;
    run_tile(&w);
}

/* Whether threads should share the segments of each tile, and not the tiles. */
static bool shares_segments(const ac_rows_plan_body *plan, const ac_window *tiles)
{
    enum { FEW_TILES = 4, MOST_BYTES = AC_SCRATCH_BYTES + 1024 };
    const ptrdiff_t sums = count_segments(plan) * segment_doubles(plan) * (ptrdiff_t)sizeof(double);
    return count_segments(plan) > ac_window_total_steps(tiles) &&
           ac_window_total_steps(tiles) < FEW_TILES && !ac_is_linked(&plan->store) &&
           plan->open_block + sums + plan->scratch_bytes <= MOST_BYTES;
}

void ac_run_rows(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                 const void *const *inputs, const ac_scheduler *scheduler)
{
    const ac_rows_plan_body *plan = (const ac_rows_plan_body *)head;
    ac_window tiles;
    ac_tile_window(plan->axes, plan->outer_rank, &tiles);
    if (!ac_worth_sharing(scheduler, plan->bytes))
        run_piece(&(job){plan, inputs, NULL}, &tiles, src, dst);
    else if (shares_segments(plan, &tiles))
        run_piece(&(job){plan, inputs, scheduler}, &tiles, src, dst);
    else
        ac_run_in_pieces(run_piece, &(job){plan, inputs, NULL}, &tiles, src, dst, plan->bytes,
                         scheduler);
}
