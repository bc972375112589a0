/* Cutting a window into sub-windows, and handing them to the caller's threads. */
#ifndef AC_CPU_KERNELS_PIECES_H
#define AC_CPU_KERNELS_PIECES_H

#include <arm_compute/scheduler.h>
#include <arm_compute/window.h>

enum {
    /* Below this many bytes, waking a thread costs about as much as the work. */
    AC_PARALLEL_BYTES = 128 << 10,
    AC_PIECE_BYTES = 32 << 10,
};

/* The number of parts that each axis of a window is cut into. */
typedef struct ac_cuts {
    ptrdiff_t pieces; /* Their product. */
    ptrdiff_t parts[AC_MAX_RANK];
} ac_cuts;

/* Cuts a window that is not empty into at most `limit` pieces, its outer axes first. A last
 * step that is not whole stays with the one before, so that it can slide back within its piece. */
ac_cuts ac_cut_window(const ac_window *window, ptrdiff_t limit);

/* The piece `index` of the window. None is empty. */
ac_window ac_window_piece(const ac_window *window, const ac_cuts *cuts, ptrdiff_t index);

/* Whether work of `bytes` should go to the scheduler. */
static inline bool ac_worth_sharing(const ac_scheduler *scheduler, ptrdiff_t bytes)
{
    return scheduler && bytes >= AC_PARALLEL_BYTES && scheduler->thread_count != 1;
}

/* The most pieces that such work should be cut into. */
ptrdiff_t ac_piece_limit(const ac_scheduler *scheduler, ptrdiff_t bytes);

/* The only way into a scheduler: its `parallel_for`, with each task in this thread's floating-point
 * mode, so that no bit of a result depends on the thread that computed it. */
void ac_parallel_for(const ac_scheduler *scheduler, size_t count, ac_task *task, void *argument);

/* Runs one sub-window of a plan. */
typedef void ac_window_task(const void *plan, const ac_window *window, const uint8_t *src,
                            uint8_t *dst);

/* Runs all of `window`, which stands for `bytes` of work: in pieces on the scheduler if that is
 * worth it, else whole on this thread. */
void ac_run_in_pieces(ac_window_task *task, const void *plan, const ac_window *window,
                      const uint8_t *src, uint8_t *dst, ptrdiff_t bytes,
                      const ac_scheduler *scheduler);

#endif
