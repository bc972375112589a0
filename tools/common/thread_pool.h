/* A small pool of POSIX threads, offered as an ac_scheduler. */
#ifndef AC_TOOLS_THREAD_POOL_H
#define AC_TOOLS_THREAD_POOL_H

#include <arm_compute/scheduler.h>
#include <arm_compute/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define THREAD_POOL_MAX_THREADS 1024

typedef struct thread_pool thread_pool;

/* Makes a pool of `thread_count` threads, 1 to THREAD_POOL_MAX_THREADS. Whoever submits work counts
 * as one, so a pool of 1 starts none. Returns NULL on failure. */
thread_pool *thread_pool_create(size_t thread_count, ac_error *error);

/* Valid until the pool is destroyed. One thread at a time may submit work to it. */
const ac_scheduler *thread_pool_scheduler(const thread_pool *pool);

/* `pool` may be NULL. */
void thread_pool_destroy(thread_pool *pool);

#ifdef __cplusplus
}
#endif

#endif
