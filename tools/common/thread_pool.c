/* Threads claim pieces from a shared counter, so a fast core takes more of them. The submitter
 * works too, and waits only for the workers that joined in: one that wakes late delays nobody. */
#include "common/thread_pool.h"

#include "common/failure.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* How often an idle worker looks for news before it sleeps: about a millisecond's worth. Waking
 * from sleep takes as long as a whole pass over a small tensor. */
enum { POLLS_BEFORE_SLEEP = 2000 };

typedef struct job {
    ac_task *task;
    void *argument;
    size_t count;
    atomic_size_t next;
} job;

struct thread_pool {
    ac_scheduler scheduler;
    _Atomic(job *) current; /* On the submitter's stack; NULL between jobs. */
    atomic_uint visitors;   /* The workers that may hold `current`. */
    atomic_uint news;       /* Counts jobs, and the order to stop. */
    atomic_uint sleepers;
    atomic_bool stopping;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    size_t worker_count;
    pthread_t workers[];
};

static void run_pieces(job *work)
{
    for (;;) {
        const size_t index = atomic_fetch_add_explicit(&work->next, 1, memory_order_relaxed);
        if (index >= work->count)
            return;
        work->task(work->argument, index);
    }
}

/* Each of announce() and await_news() writes its own counter before it reads the other's, so either
 * the sleeper sees the news or the announcer sees the sleeper. */
static void announce(thread_pool *pool)
{
    pool->news++;
    if (pool->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
}

static void await_news(thread_pool *pool, unsigned seen)
{
    for (int i = 0; i < POLLS_BEFORE_SLEEP; i++) {
        if (pool->news != seen)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->mutex);
    pool->sleepers++;
    while (pool->news == seen)
        pthread_cond_wait(&pool->wake, &pool->mutex);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->mutex);
}

static void *worker_main(void *context)
{
    thread_pool *pool = context;
    for (;;) {
        const unsigned seen = pool->news;
        if (pool->stopping)
            return NULL;
        pool->visitors++;
        job *work = pool->current;
        if (work)
            run_pieces(work);
        pool->visitors--;
        await_news(pool, seen);
    }
}

static void parallel_for(void *context, size_t count, ac_task *task, void *argument)
{
    thread_pool *pool = context;
    job work = {task, argument, count, 0};
    pool->current = &work;
    announce(pool);
    run_pieces(&work);
    pool->current = NULL;
    while (pool->visitors != 0)
        sched_yield();
}

thread_pool *thread_pool_create(size_t thread_count, ac_error *error)
{
    if (thread_count < 1 || thread_count > THREAD_POOL_MAX_THREADS) {
        set_failure(error, "thread count %zu is not in 1 to %d", thread_count,
                    THREAD_POOL_MAX_THREADS);
        return NULL;
    }
    thread_pool *pool = malloc(sizeof *pool + (thread_count - 1) * sizeof *pool->workers);
    if (!pool) {
        set_failure(error, "out of memory for %zu threads", thread_count);
        return NULL;
    }
    *pool = (thread_pool){
        .scheduler = {sizeof(ac_scheduler), parallel_for, pool, thread_count},
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .wake = PTHREAD_COND_INITIALIZER,
    };

    for (; pool->worker_count < thread_count - 1; pool->worker_count++) {
        const int code =
            pthread_create(&pool->workers[pool->worker_count], NULL, worker_main, pool);
        if (code != 0) {
            set_failure(error, "cannot start %zu threads: %s", thread_count, strerror(code));
            thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

const ac_scheduler *thread_pool_scheduler(const thread_pool *pool)
{
    return &pool->scheduler;
}

void thread_pool_destroy(thread_pool *pool)
{
    if (!pool)
        return;
    pool->stopping = true;
    announce(pool);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}
