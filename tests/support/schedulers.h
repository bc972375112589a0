/* Schedulers that count the work that they are given. They need no clean-up, and each serves one
 * caller at a time. */
#ifndef AC_TESTS_SUPPORT_SCHEDULERS_H
#define AC_TESTS_SUPPORT_SCHEDULERS_H

#include <arm_compute/scheduler.h>

#define TEST_MAX_THREADS 64

typedef struct test_scheduler {
    ac_scheduler scheduler;
    size_t calls;  /* Of parallel_for. */
    size_t pieces; /* Over all calls. */
} test_scheduler;

/* Shares each call's pieces among 1 to TEST_MAX_THREADS threads, the caller's among them. */
const ac_scheduler *threaded_scheduler(test_scheduler *self, size_t threads);

/* Runs the pieces last to first on the calling thread, and claims to have `threads`. */
const ac_scheduler *reversed_scheduler(test_scheduler *self, size_t threads);

#endif
