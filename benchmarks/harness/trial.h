/* One case at a time, and contenders that have shown that they get it right. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "harness/contender.h"
#include "harness/conversion.h"

/* Starts as zeros. */
typedef struct trial {
    workload work;
    bounds *expected;
    bounds *exact; /* With no leeway. NULL until trial_distance() needs it. */
} trial;

/* Makes `source` the trial's case, unless it already is. Jobs of another case must have been
 * released. */
bool trial_load(trial *t, const bench_case *source, ac_error *error);

/* Prepares a job, runs it once and checks its result. On success it needs job_release(). */
bool trial_enter(const trial *t, const contender *who, const run_settings *settings, job *result,
                 ac_error *error);

/* Whether a contender's distance from the exact result is to be reported beside its speed. */
static inline bool reports_distance(const trial *t, const contender *who)
{
    return who->role == ROLE_PEER && is_camera_case(&t->work);
}

/* Finds how far the worst element of the last run's output is from the exact result, once that is
 * rounded to its type after each step. */
bool trial_distance(trial *t, double *distance, ac_error *error);

void trial_free(trial *t);

/* `j` may be all zeros, and is left so. */
void job_release(job *j);

#endif
