/** @file
 *  How the library borrows the caller's threads. It starts none of its own. */
#ifndef AC_SCHEDULER_H
#define AC_SCHEDULER_H

#include <arm_compute/window.h>

/** One piece of work. */
typedef void ac_task(void *argument, size_t index);

/** A thread pool. Wherever one is taken, NULL means the calling thread. Results have the same bits
 *  with any scheduler and with none.
 *
 *  On Arm and x86, each piece runs in the floating-point mode (rounding and flush-to-zero) of the
 *  thread that made the call, and then gives the pool's thread its own mode back. On other CPUs the
 *  bits are the same only if all those threads are in one mode.
 *
 *  Code that is itself a task of a pool must pass NULL, unless that pool lets its tasks nest. */
typedef struct ac_scheduler {
    /** 0, or `sizeof(ac_scheduler)` to check that header and library agree. */
    size_t size;
    /** Calls `task(argument, index)` once for each index below `count`, in any order and on any
     *  threads, and returns when all are done. A task never calls it again. */
    void (*parallel_for)(void *context, size_t count, ac_task *task, void *argument);
    /** Handed to `parallel_for`. */
    void *context;
    /** A hint of how many threads there are; 0 if not known. With 1 the pool is not used. */
    size_t thread_count;
} ac_scheduler;

/** A kernel for ac_window_schedule(). `piece` is a part of the window with the same steps, and is
 *  never empty. Iterators that are made from it start at the right place. */
typedef void ac_window_kernel(void *context, const ac_window *piece);

/** Runs `kernel` on all of `window`, in pieces that the scheduler's threads take, and returns when
 *  all are done. Every step lies in exactly one piece.
 *
 *  The window is cut as the operators cut theirs: on as many axes as it takes, the outermost first,
 *  into several pieces for each thread. `bytes` is the size of the work, such as ac_tensor_bytes()
 *  of the output: small work stays whole on the calling thread. Count more for a kernel that costs
 *  much more than a copy, or give 0 to have any window shared. */
AC_API ac_status ac_window_schedule(const ac_window *window, size_t bytes, ac_window_kernel *kernel,
                                    void *context, const ac_scheduler *scheduler, ac_error *error);

/** Work for ac_window_run(). */
typedef struct ac_window_job {
    /** As an #ac_window_kernel. No other call has its `scratch` meanwhile. Any status but #AC_OK
     *  ends the job, and it may then write the reason to `error`, which is never NULL. */
    ac_status (*kernel)(void *context, const ac_window *piece, void *scratch, ac_error *error);
    void *context;        /**< Handed to the kernel. */
    size_t bytes;         /**< The size of the work, as ac_window_schedule() takes it. */
    size_t scratch_bytes; /**< What one call of the kernel needs; 0 for no scratch. */
    /** If it is not 0, and one step is all of the last axis, threads may share that step too. It is
     *  cut at multiples of so many elements, and ac_loop_extent() gives what a piece has of it. */
    ptrdiff_t grain;
} ac_window_job;

/** As ac_window_schedule(), for a kernel that needs scratch memory, may fail, or takes a part of a
 *  row. The workspace is an array of scratches, at least one, and at most as many threads as that
 *  take part. It may be NULL if the job needs none.
 *  @return The status, with the message, of the first piece that failed. Pieces that had not
 *          started by then are left out. */
AC_API ac_status ac_window_run(const ac_window *window, const ac_window_job *job, void *workspace,
                               size_t workspace_size, const ac_scheduler *scheduler,
                               ac_error *error);

#endif
