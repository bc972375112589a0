#include "harness/trial.h"

#include "common/failure.h"
#include "harness/reference.h"

#include <stdlib.h>
#include <string.h>

/* Hides an earlier contender's answer from the check. */
enum { POISON = 0x55 };

bool trial_load(trial *t, const bench_case *source, ac_error *error)
{
    if (t->expected && t->work.source == source)
        return true;
    trial_free(t);
    if (!workload_make(source, &t->work, error))
        return false;
    t->expected = reference_compute(&t->work, LEEWAY_PROMISED);
    return t->expected || FAIL(error, "out of memory for the expected result");
}

bool trial_enter(const trial *t, const contender *who, const run_settings *settings, job *result,
                 ac_error *error)
{
    *result = (job){0};
    if (!who->prepare(&t->work, settings, result, error))
        return false;
    memcpy(t->work.next_inputs, t->work.inputs, t->work.chain.input_count * sizeof(void *));
    memset(t->work.output, POISON, ac_tensor_bytes(&t->work.output_info));
    result->run(result->state, t->work.input, t->work.output);
    const accuracy required = who->role == ROLE_PEER ? ACCURACY_ROUGH : ACCURACY_PROMISED;
    if (who->role == ROLE_YARDSTICK || reference_check(&t->work, t->expected, required, error))
        return true;
    job_release(result);
    return false;
}

bool trial_distance(trial *t, double *distance, ac_error *error)
{
    if (!t->exact)
        t->exact = reference_compute(&t->work, LEEWAY_NONE);
    if (!t->exact)
        return FAIL(error, "out of memory for the exact result");
    *distance = reference_distances(&t->work, t->exact).most;
    return true;
}

void trial_free(trial *t)
{
    workload_free(&t->work);
    free(t->expected);
    free(t->exact);
    t->expected = t->exact = NULL;
}

void job_release(job *j)
{
    if (j->release)
        j->release(j->state);
    *j = (job){0};
}
