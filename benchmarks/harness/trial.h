/* One case at a time, and contenders that have shown that they get it right. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "harness/contender.h"
#include "harness/conversion.h"

/* Starts as zeros. */
typedef struct trial {
    workload work;
    bounds *expected;
} trial;

/* Makes `source` the trial's case, unless it already is. Jobs of another case must have been
 * released. */
bool trial_load(trial *t, const bench_case *source, ac_error *error);

/* Prepares a job, runs it once and checks its result. On success it needs job_release(). */
bool trial_enter(const trial *t, const contender *who, const run_settings *settings, job *result,
                 ac_error *error);

void trial_free(trial *t);

/* `j` may be all zeros, and is left so. */
void job_release(job *j);

#endif
