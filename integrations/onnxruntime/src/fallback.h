/* Runs a partition on ONNX Runtime's own kernels, in a session of its own.
 *
 * A node is taken on what the model records, and a run may bring something else: other extents or
 * ranks, or a constant that was replaced. Whatever the library then refuses comes here, so that the
 * run gives ONNX Runtime's answer, or its error. */
#ifndef EP_FALLBACK_H
#define EP_FALLBACK_H

#include "ort.h"
#include "write_model.h"

#include <pthread.h>

typedef struct fallback {
    model_file file;
    value_list inputs, outputs; /* Of the fused node, in its order. */
    pthread_mutex_t lock;
    OrtEnv *environment; /* This and the session are made by the first run that needs them. */
    OrtSession *session;
} fallback;

/* Any thread may call. `memory` is the run's. */
OrtStatus *fallback_run(fallback *self, OrtKernelContext *context, arena *memory);

void fallback_free(fallback *self);

#endif
