#include "pool.h"

#include <pthread.h>

enum { RUNS_PER_OFFER = 32 };

typedef struct watched_job {
    ac_task *task;
    void *argument;
    pthread_t caller;
    atomic_bool *has_workers;
} watched_job;

static void run_watched(void *argument, size_t index)
{
    const watched_job *job = argument;
    if (!pthread_equal(pthread_self(), job->caller))
        *job->has_workers = true;
    job->task(job->argument, index);
}

static void parallel_for(void *context, size_t count, ac_task *task, void *argument)
{
    lent_pool *pool = context;
    watched_job job = {task, argument, pthread_self(), pool->has_workers};
    if (!*pool->has_workers) {
        task = run_watched;
        argument = &job;
    }
    if (!pool->failure)
        pool->failure = ort->KernelContext_ParallelFor(pool->context, task, count, 0, argument);
}

ac_scheduler pool_scheduler(lent_pool *pool, unsigned earlier_runs)
{
    const bool offers = *pool->has_workers || earlier_runs % RUNS_PER_OFFER == 0;
    return (ac_scheduler){
        .parallel_for = parallel_for, .context = pool, .thread_count = offers ? 0 : 1};
}
