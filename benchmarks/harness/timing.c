#include "common/failure.h"
#include "harness/emulator.h"
#include "harness/google_benchmark.h"
#include "harness/pool.h"
#include "harness/race.h"
#include "harness/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct entry entry;

/* Google Benchmark calls an entry many times over, so the last one stays prepared. */
typedef struct track {
    const race *race;
    const entry *prepared;
    trial trial;
    job job;
    job yardstick;
    double distance;      /* The job's, if it is reported. */
    pool inputs, outputs; /* For --cold. */
    size_t failures;
    ac_error failure; /* The last one. */
} track;

struct entry {
    track *track;
    const bench_case *source;
    const contender *who;
};

static void clear(track *t)
{
    t->prepared = NULL;
    job_release(&t->job);
    job_release(&t->yardstick);
}

static bool reserve_pools(track *t, ac_error *error)
{
    enum { LEAST_TENSORS = 3 };
    const workload *work = &t->trial.work;
    size_t all_inputs = work->input_room;
    for (size_t i = 1; i < work->chain.input_count; i++)
        all_inputs += ac_tensor_bytes(&work->chain.infos[i]);
    const size_t least =
        LEAST_TENSORS * (all_inputs > work->output_room ? all_inputs : work->output_room);
    const size_t size = least > pool_usual_size() ? least : pool_usual_size();
    return (pool_reserve(&t->inputs, size) && pool_reserve(&t->outputs, size)) ||
           FAIL(error, "out of memory for the two pools of --cold, of %zu MiB each", size >> 20);
}

static bool prepare(const entry *e, ac_error *error)
{
    track *t = e->track;
    if (t->prepared == e)
        return true;
    clear(t);
    const run_settings *settings = &t->race->settings;
    const bool loaded = trial_load(&t->trial, e->source, error) &&
                        (!settings->cold || reserve_pools(t, error)) &&
                        trial_enter(&t->trial, &memcpy_contender, settings, &t->yardstick, error);
    if (loaded && trial_enter(&t->trial, e->who, settings, &t->job, error) &&
        (!reports_distance(&t->trial, e->who) || trial_distance(&t->trial, &t->distance, error))) {
        t->prepared = e;
        return true;
    }
    if (!loaded || e->who->role != ROLE_PEER) {
        t->failures++;
        set_failure(&t->failure, "%s: %s", e->source->name, error->message);
    }
    return false;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void run_cold(track *t, const job *j)
{
    const workload *work = &t->trial.work;
    for (size_t i = 1; i < work->chain.input_count; i++)
        if (work->holds_any_values[i])
            work->next_inputs[i] = pool_next(&t->inputs, ac_tensor_bytes(&work->chain.infos[i]));
    j->run(j->state, pool_next(&t->inputs, work->input_room),
           pool_next(&t->outputs, work->output_room));
}

static double seconds_for(track *t, const job *j, int64_t runs)
{
    const workload *work = &t->trial.work;
    const double start = now();
    if (t->race->settings.cold)
        for (int64_t i = 0; i < runs; i++)
            run_cold(t, j);
    else
        for (int64_t i = 0; i < runs; i++)
            j->run(j->state, work->input, work->output);
    return now() - start;
}

static void measure(gb_state *state, void *argument)
{
    const entry *e = argument;
    track *t = e->track;
    ac_error error;
    if (!prepare(e, &error)) {
        gb_skip_with_error(state, error.message);
        return;
    }
    const int64_t runs = gb_iterations(state);
    double seconds = 0;
    while (gb_keep_running_batch(state, runs))
        seconds += seconds_for(t, &t->job, runs);

    /* Timed in the same breath, so that the ratio survives a filter and a change of clock speed. */
    gb_set_counter(state, "times_memcpy", seconds / seconds_for(t, &t->yardstick, runs));
    if (reports_distance(&t->trial, e->who))
        gb_set_counter(state, "distance", t->distance);
    gb_set_bytes_processed(state, runs * (int64_t)t->trial.work.least_bytes);
    if (t->race->options.explain)
        gb_set_label(state, t->job.explanation);
}

static void describe_run(const options *given)
{
    char threads[32];
    snprintf(threads, sizeof threads, "%zu", given->threads);
    gb_add_context("backend", given->backend);
    gb_add_context("threads", threads);
    gb_add_context("tensors", given->cold ? "cold" : "reused");
    const bool emulated = is_emulated();
    gb_add_context("emulated", emulated ? "yes" : "no");
    if (emulated)
        fputs("warning: this is an emulator, so these times say nothing about a real core\n",
              stderr);
}

bool race_by_clock(const race *r, ac_error *error)
{
    const size_t count = r->cases.count * r->contender_count;
    entry *entries = calloc(count, sizeof *entries);
    if (!entries)
        return FAIL(error, "out of memory");
    track t = {.race = r};
    for (size_t i = 0; i < count; i++) {
        entry *e = &entries[i];
        *e = (entry){&t, &r->cases.at[i / r->contender_count],
                     r->contenders[i % r->contender_count]};
        char name[2 * sizeof e->source->name];
        snprintf(name, sizeof name, "%s/%s", e->source->name, e->who->name);
        gb_register(name, measure, e);
    }
    describe_run(&r->options);
    const size_t matched = gb_run();
    clear(&t);
    trial_free(&t.trial);
    pool_free(&t.inputs);
    pool_free(&t.outputs);
    free(entries);

    if (matched == 0)
        return FAIL(error, "--benchmark_filter matches no case");
    if (gb_lost_its_file())
        return FAIL(error, "cannot write the file of --benchmark_out: its report is lost");
    return t.failures == 0 || FAIL(error, "%s", t.failure.message);
}
