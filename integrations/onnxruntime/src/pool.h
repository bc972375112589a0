/* Lends ONNX Runtime's thread pool to the library.
 *
 * ONNX Runtime does not say how many threads it has, and cutting a copy into pieces for a single
 * one adds a fifth to its instructions. So until a second thread has been seen to take a piece,
 * only the first run of a node and a few later ones offer any. */
#ifndef EP_POOL_H
#define EP_POOL_H

#include "ort.h"

#include <arm_compute/scheduler.h>

#include <stdatomic.h>

/* The pool, for the time of one run. */
typedef struct lent_pool {
    OrtKernelContext *context;
    atomic_bool *has_workers; /* The session's: whether a second thread has been seen. */
    OrtStatus *failure;
} lent_pool;

/* The scheduler for a node that has run `earlier_runs` times. */
ac_scheduler pool_scheduler(lent_pool *pool, unsigned earlier_runs);

#endif
