#include "support/schedulers.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The pieces `first`, `first + step`, ... A fixed share makes every thread work, however few cores
 * there are, and leaves no synchronisation between pieces to hide a race. */
typedef struct share {
    ac_task *task;
    void *argument;
    size_t first;
    size_t step;
    size_t count;
    pthread_t thread;
} share;

static void *run_share(void *context)
{
    const share *work = context;
    for (size_t index = work->first; index < work->count; index += work->step)
        work->task(work->argument, index);
    return NULL;
}

static void record(test_scheduler *self, size_t count)
{
    self->calls++;
    self->pieces += count;
}

static void run_on_threads(void *context, size_t count, ac_task *task, void *argument)
{
    test_scheduler *self = context;
    record(self, count);
    const size_t threads = self->scheduler.thread_count;
    share shares[TEST_MAX_THREADS] = {
        {.task = task, .argument = argument, .step = threads, .count = count}};
    size_t started = 1;
    for (; started < threads && started < count; started++) {
        shares[started] = shares[0];
        shares[started].first = started;
        if (pthread_create(&shares[started].thread, NULL, run_share, &shares[started]) != 0) {
            (void)fprintf(stderr, "cannot start thread %zu\n", started);
            exit(EXIT_FAILURE);
        }
    }
    run_share(&shares[0]);
    while (--started > 0)
        pthread_join(shares[started].thread, NULL);
}

static void run_in_reverse(void *context, size_t count, ac_task *task, void *argument)
{
    record(context, count);
    while (count > 0)
        task(argument, --count);
}

const ac_scheduler *threaded_scheduler(test_scheduler *self, size_t threads)
{
    *self = (test_scheduler){.scheduler = {sizeof(ac_scheduler), run_on_threads, self, threads}};
    return &self->scheduler;
}

const ac_scheduler *reversed_scheduler(test_scheduler *self, size_t threads)
{
    *self = (test_scheduler){.scheduler = {sizeof(ac_scheduler), run_in_reverse, self, threads}};
    return &self->scheduler;
}
