/** @file
 *  How the library borrows the caller's threads. It starts none of its own. */
#ifndef AC_SCHEDULER_H
#define AC_SCHEDULER_H

#include <stddef.h>

/** One piece of work. */
typedef void ac_task(void *argument, size_t index);

/** A thread pool. Wherever one is taken, NULL means the calling thread. Results have the same bits
 *  with any scheduler and with none. */
typedef struct ac_scheduler {
    /** `sizeof(ac_scheduler)`. 0 stands for its size in version 1.0. */
    size_t size;
    /** Calls `task(argument, index)` once for each index below `count`, in any order and on any
     *  threads, and returns when all are done. A task never calls it again. */
    void (*parallel_for)(void *context, size_t count, ac_task *task, void *argument);
    /** Handed to `parallel_for`. */
    void *context;
    /** A hint of how many threads there are; 0 if not known. With 1 the pool is not used. */
    size_t thread_count;
} ac_scheduler;

#endif
