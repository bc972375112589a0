/* Those that race on a workload: this library, memcpy as the yardstick, and the peers. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "harness/workload.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct run_settings {
    uint64_t allowed_features;     /* As in ac_plan_options. */
    const ac_scheduler *scheduler; /* NULL for one thread. */
    bool cold;                     /* Whether runs get other tensors than the workload's own. */
} run_settings;

/* A workload with all set-up done. */
typedef struct job {
    void *state;
    void (*run)(void *state, const void *input, void *output);
    /* Runs once and sets the region marks itself, to keep them tight. It may be NULL. */
    void (*run_marked)(void *state, const void *input, void *output);
    void (*release)(void *state);
    char explanation[1024]; /* How the work is done, in one line. May be empty. */
} job;

typedef enum contender_role {
    ROLE_SUBJECT,   /* Must run every case, to the promised accuracy. */
    ROLE_PEER,      /* Is left out of a case that it refuses or gets wrong. */
    ROLE_YARDSTICK, /* Computes nothing that could be checked. */
} contender_role;

typedef struct contender {
    const char *name;
    contender_role role;
    /* Fills a job that starts as zeros. `work` outlives it. */
    bool (*prepare)(const workload *work, const run_settings *settings, job *result,
                    ac_error *error);
} contender;

/* This library, through its public interface. */
extern const contender ours_contender;

/* libc's memcpy on one thread, reading and writing the workload's `least_bytes` in all. */
extern const contender memcpy_contender;

#ifdef __cplusplus
}
#endif

#endif
