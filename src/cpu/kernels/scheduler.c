#include <arm_compute/scheduler.h>

#include "core/error.h"
#include "core/sized.h"
#include "cpu/kernels/pieces.h"

typedef struct job {
    ac_window_kernel *kernel;
    void *context;
} job;

/* An ac_window_task. A user's kernel finds its tensors in its context. */
static void run_kernel(const void *argument, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst) // NOLINT(readability-non-const-parameter)
{
    (void)src;
    (void)dst;
    const job *work = argument;
    work->kernel(work->context, piece);
}

ac_status ac_window_schedule(const ac_window *window, size_t bytes, ac_window_kernel *kernel,
                             void *context, const ac_scheduler *scheduler, ac_error *error)
{
    AC_TRY(ac_window_validate(window, error));
    AC_REQUIRE(kernel, error);
    ac_scheduler known;
    AC_TRY(ac_read_scheduler(scheduler, &known, error));
    const ptrdiff_t size = bytes == 0 || bytes > PTRDIFF_MAX ? PTRDIFF_MAX : (ptrdiff_t)bytes;
    if (ac_window_total_steps(window) > 0)
        ac_run_in_pieces(run_kernel, &(job){kernel, context}, window, NULL, NULL, size, &known);
    return AC_OK;
}
