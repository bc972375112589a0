/* A case of a list: a name, the types and shapes of its inputs, and steps. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "common/steps.h"

typedef struct bench_case {
    char name[256];
    size_t line; /* Its number in the list, from 1. */
    size_t input_count;
    ac_tensor_info *inputs; /* Dense. */
    char *steps_text;
    step_list steps;
} bench_case;

struct case_row;
struct cell;

/* Reads a row, with these as its steps. On success `result` needs case_free(). */
bool case_parse(const struct case_row *row, const struct cell *steps, bench_case *result,
                ac_error *error);

/* Prints a line of four fields between tabs, with the types and shapes in their plainest form. */
void case_print(const bench_case *c);

void case_free(bench_case *c);

#endif
