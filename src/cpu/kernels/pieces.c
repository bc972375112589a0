#include "cpu/kernels/pieces.h"

#include "core/arithmetic.h"
#include "cpu/float_mode.h"

enum {
    /* Enough that a little core's last piece does not keep the big ones waiting for long. */
    PIECES_PER_THREAD = 8,
    ASSUMED_THREADS = 8,
    MAX_THREADS = 1024,
};

static ptrdiff_t whole_steps(const ac_range *range)
{
    return ac_max((range->end - range->start) / range->step, 1);
}

ac_cuts ac_cut_window(const ac_window *window, ptrdiff_t limit)
{
    ac_cuts cuts = {1, {0}};
    for (int a = 0; a < window->rank; a++) {
        cuts.parts[a] = ac_max(ac_min(whole_steps(&window->ranges[a]), limit / cuts.pieces), 1);
        cuts.pieces *= cuts.parts[a];
    }
    return cuts;
}

ac_window ac_window_piece(const ac_window *window, const ac_cuts *cuts, ptrdiff_t index)
{
    ac_window piece = *window;
    for (int a = window->rank - 1; a >= 0; a--) {
        const ptrdiff_t parts = cuts->parts[a];
        if (parts == 1)
            continue;
        ac_range *range = &piece.ranges[a];
        range->end = range->start + whole_steps(range) * range->step;
        piece = ac_window_split(&piece, a, index % parts, parts);
        if (index % parts == parts - 1)
            range->end = window->ranges[a].end;
        index /= parts;
    }
    return piece;
}

typedef struct shared_task {
    ac_task *task;
    void *argument;
    ac_float_mode mode; /* Of the thread that shares it. */
} shared_task;

/* Writing the mode can stall a core, so it is written only where it differs. */
static void run_in_callers_mode(void *argument, size_t index)
{
    const shared_task *shared = argument;
    const ac_float_mode own = ac_get_float_mode();
    if (own != shared->mode)
        ac_set_float_mode(shared->mode);
    shared->task(shared->argument, index);
    if (own != shared->mode)
        ac_set_float_mode(own);
}

void ac_parallel_for(const ac_scheduler *scheduler, size_t count, ac_task *task, void *argument)
{
    shared_task shared = {task, argument, ac_get_float_mode()};
    scheduler->parallel_for(scheduler->context, count, run_in_callers_mode, &shared);
}

typedef struct job {
    ac_window_task *task;
    const void *plan;
    const ac_window *window;
    const uint8_t *src;
    uint8_t *dst;
    ac_cuts cuts;
} job;

static void run_piece(void *argument, size_t index)
{
    const job *work = argument;
    const ac_window piece = ac_window_piece(work->window, &work->cuts, (ptrdiff_t)index);
    work->task(work->plan, &piece, work->src, work->dst);
}

ptrdiff_t ac_piece_limit(const ac_scheduler *scheduler, ptrdiff_t bytes)
{
    const size_t hint = scheduler->thread_count;
    const size_t threads = hint == 0 ? ASSUMED_THREADS : hint < MAX_THREADS ? hint : MAX_THREADS;
    return ac_min(bytes / AC_PIECE_BYTES, (ptrdiff_t)threads * PIECES_PER_THREAD);
}

void ac_run_in_pieces(ac_window_task *task, const void *plan, const ac_window *window,
                      const uint8_t *src, uint8_t *dst, ptrdiff_t bytes,
                      const ac_scheduler *scheduler)
{
    if (ac_worth_sharing(scheduler, bytes)) {
        job work = {task, plan, window,
                    src,  dst,  ac_cut_window(window, ac_piece_limit(scheduler, bytes))};
        if (work.cuts.pieces > 1) {
            ac_parallel_for(scheduler, (size_t)work.cuts.pieces, run_piece, &work);
            return;
        }
    }
    task(plan, window, src, dst);
}
