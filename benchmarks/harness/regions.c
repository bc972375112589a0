#include "common/failure.h"
#include "harness/race.h"
#include "harness/trial.h"
#include "model/region.h"

#include <stdio.h>

static void run_marked(const job *j, const workload *work)
{
    if (j->run_marked) {
        j->run_marked(j->state, work->input, work->output);
        return;
    }
    region_begin();
    j->run(j->state, work->input, work->output);
    region_end();
}

static bool run_contender(const race *r, trial *t, const contender *who, ac_error *error)
{
    const char *name = t->work.source->name;
    job j;
    if (!trial_enter(t, who, &r->settings, &j, error)) {
        if (who->role != ROLE_PEER)
            return false;
        printf("%s/%s is left out: %s\n", name, who->name, error->message);
        return true;
    }
    run_marked(&j, &t->work);
    printf("region %s/%s\n", name, who->name);
    if (r->options.explain && j.explanation[0])
        printf("%s: %s\n", name, j.explanation);
    job_release(&j);
    if (!reports_distance(t, who))
        return true;
    double distance;
    if (!trial_distance(t, &distance, error))
        return false;
    printf("distance %.3g\n", distance);
    return true;
}

bool race_in_regions(const race *r, ac_error *error)
{
    trial t = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < r->cases.count; i++) {
        ok = trial_load(&t, &r->cases.at[i], error);
        for (size_t k = 0; ok && k < r->contender_count; k++)
            ok = run_contender(r, &t, r->contenders[k], error);
        if (!ok)
            set_failure(error, "%s: %s", r->cases.at[i].name, error->message);
    }
    trial_free(&t);
    return ok;
}
