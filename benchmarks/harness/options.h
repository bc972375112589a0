/* The command line of ac-bench and ac-peers. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <arm_compute/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct options {
    const char *cases;      /* NULL for the standard list. */
    const char *contenders; /* Names between commas; NULL for the program's default. */
    const char *backend;
    uint64_t allowed_features;
    size_t threads;
    bool cold;
    bool regions;
    bool explain;
    bool list;
    bool help;
} options;

extern const char options_help[];

/* Takes its own options out of `argv`, and leaves there those of Google Benchmark. */
bool options_parse(int *argc, char **argv, options *result, ac_error *error);

#endif
