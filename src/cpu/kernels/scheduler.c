/* The caller's own kernels, on the caller's threads. */
#include <arm_compute/scheduler.h>

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/pieces.h"

#include <stdatomic.h>

/* Each task has one scratch, and takes the next piece until none is left. */
typedef struct shared_job {
    const ac_window_job *job;
    ac_window window; /* In the steps by which it is cut. */
    ptrdiff_t last_step;
    ac_cuts cuts;
    uint8_t *workspace;
    _Atomic int next_piece;
    _Atomic int status; /* Of the first piece to fail, which alone writes the error. */
    ac_error *error;
} shared_job;

static void take_pieces(void *argument, size_t task)
{
    shared_job *shared = argument;
    const ac_window_job *job = shared->job;
    uint8_t *const scratch =
        job->scratch_bytes > 0 ? shared->workspace + task * job->scratch_bytes : NULL;
    for (int index; atomic_load(&shared->status) == AC_OK &&
                    (index = atomic_fetch_add(&shared->next_piece, 1)) < shared->cuts.pieces;) {
        ac_window piece = ac_window_piece(&shared->window, &shared->cuts, index);
        if (piece.rank > 0)
            piece.ranges[piece.rank - 1].step = shared->last_step;
        ac_error cause;
        cause.message[0] = '\0';
        const ac_status status = job->kernel(job->context, &piece, scratch, &cause);
        if (status == AC_OK ||
            !atomic_compare_exchange_strong(&shared->status, &(int){AC_OK}, status))
            continue;
        ac_set_error(shared->error, "%.*s", (int)sizeof cause.message,
                     cause.message[0] ? cause.message : ac_status_name(status));
    }
}

static ac_status check_job(const ac_window_job *job, const void *workspace, size_t workspace_size,
                           ac_error *error)
{
    AC_REQUIRE(job, error);
    AC_REQUIRE(job->kernel, error);
    if (job->grain < 0)
        return AC_FAIL(error, AC_ERROR_INVALID, "job->grain is %td, which is negative", job->grain);
    if (job->scratch_bytes > 0)
        AC_REQUIRE(workspace, error);
    if (workspace_size < job->scratch_bytes)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "workspace_size is %zu, but one scratch takes %zu bytes", workspace_size,
                       job->scratch_bytes);
    return AC_OK;
}

ac_status ac_window_run(const ac_window *window, const ac_window_job *job, void *workspace,
                        size_t workspace_size, const ac_scheduler *scheduler, ac_error *error)
{
    AC_TRY(ac_window_validate(window, error));
    AC_TRY(check_job(job, workspace, workspace_size, error));
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    if (ac_window_total_steps(window) == 0)
        return AC_OK;

    shared_job shared = {job, *window, .workspace = workspace, .error = error};
    if (window->rank > 0) {
        ac_range *last = &shared.window.ranges[window->rank - 1];
        shared.last_step = last->step;
        if (job->grain > 0 && ac_window_steps(window, window->rank - 1) == 1)
            last->step = ac_min(job->grain, last->step);
    }
    const ptrdiff_t bytes =
        job->bytes == 0 || job->bytes > PTRDIFF_MAX ? PTRDIFF_MAX : (ptrdiff_t)job->bytes;
    const size_t scratches =
        job->scratch_bytes > 0 ? workspace_size / job->scratch_bytes : SIZE_MAX;
    const bool shares = scratches > 1 && ac_worth_sharing(&known, bytes);
    shared.cuts = ac_cut_window(&shared.window, shares ? ac_piece_limit(&known, bytes) : 1);
    const size_t pieces = (size_t)shared.cuts.pieces;
    if (pieces > 1)
        ac_parallel_for(&known, pieces < scratches ? pieces : scratches, take_pieces, &shared);
    else
        take_pieces(&shared, 0);
    return (ac_status)atomic_load(&shared.status);
}

typedef struct plain_job {
    ac_window_kernel *kernel;
    void *context;
} plain_job;

static ac_status run_plain_kernel(void *context, const ac_window *piece, void *scratch,
                                  ac_error *error)
{
    (void)scratch;
    (void)error;
    const plain_job *job = context;
    job->kernel(job->context, piece);
    return AC_OK;
}

ac_status ac_window_schedule(const ac_window *window, size_t bytes, ac_window_kernel *kernel,
                             void *context, const ac_scheduler *scheduler, ac_error *error)
{
    AC_REQUIRE(kernel, error);
    const ac_window_job job = {run_plain_kernel, &(plain_job){kernel, context}, .bytes = bytes};
    return ac_window_run(window, &job, NULL, 0, scheduler, error);
}
