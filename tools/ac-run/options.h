/* The command line of ac-run. */
#ifndef AC_RUN_OPTIONS_H
#define AC_RUN_OPTIONS_H

#include "common/steps.h"

typedef enum action { ACTION_RUN, ACTION_HELP, ACTION_VERSION } action;

typedef enum backend { BACKEND_BEST, BACKEND_PORTABLE, BACKEND_NEON } backend;

typedef struct options {
    action action;
    size_t threads;
    backend backend;
    bool quantized; /* Whether the next two were given. */
    ac_quantization input_quantization;
    ac_quantization output_quantization;
    bool explain;
    bool reads_bf16, writes_bf16;
    size_t input_count;
    const char *inputs[STEPS_MAX_INPUTS]; /* IN, and then those of --input. */
    const char *output;
    const char *steps;
} options;

extern const char options_usage[];
extern const char options_help[];

/* Fails on bad usage. May reorder `argv`, and keeps pointers to its strings. */
bool options_parse(int argc, char **argv, options *result, ac_error *error);

#endif
