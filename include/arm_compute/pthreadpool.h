/** @file
 *  A scheduler on a pthreadpool, such as the one that XNNPACK runs on. Optional: the program that
 *  includes it links pthreadpool, and the library itself does not. */
#ifndef AC_PTHREADPOOL_H
#define AC_PTHREADPOOL_H

#include <arm_compute/api.h>
#include <arm_compute/scheduler.h>

#include <pthreadpool.h>

/** @cond */
static inline void ac_private_pthreadpool_for(void *context, size_t count, ac_task *task,
                                              void *argument)
{
    pthreadpool_parallelize_1d((pthreadpool_t)context, task, argument, count, 0);
}
/** @endcond */

/** A scheduler on `pool`, which must outlive it. NULL means the calling thread.
 *
 *  A pthreadpool runs one job at a time, so a task of `pool` that uses this scheduler waits for
 *  itself for ever. Small tensors hide that, as they never reach the pool. Inside a task, pass NULL
 *  for the scheduler. */
AC_INLINE ac_scheduler ac_pthreadpool_scheduler(pthreadpool_t pool)
{
    const ac_scheduler scheduler = {sizeof scheduler, ac_private_pthreadpool_for, pool,
                                    pthreadpool_get_threads_count(pool)};
    return scheduler;
}

#endif
