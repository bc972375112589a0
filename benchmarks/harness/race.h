/* Every contender on every case, by the clock or for the cost model. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "harness/contender.h"
#include "harness/options.h"

enum { MAX_CONTENDERS = 32 };

typedef struct race {
    options options;
    run_settings settings;
    case_list cases;
    size_t contender_count;
    const contender *contenders[MAX_CONTENDERS];
} race;

/* Runs each job once more between the region marks, and prints "region CASE/CONTENDER". */
bool race_in_regions(const race *r, ac_error *error);

/* Times each job with Google Benchmark, which must have been initialized. */
bool race_by_clock(const race *r, ac_error *error);

#endif
