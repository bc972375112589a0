/* Case lists: one case a line, as name, type, input shape and steps. The types of several inputs
 * are joined by '+', as are their shapes. case_fields.h says how a line may be written. */
#ifndef BENCH_CASE_LIST_H
#define BENCH_CASE_LIST_H

#include "common/steps.h"

typedef struct bench_case {
    char name[64];
    size_t line; /* Its number in the list, from 1. */
    size_t input_count;
    ac_tensor_info *inputs; /* Dense. */
    step_list steps;
} bench_case;

typedef struct case_list {
    size_t count;
    bench_case *at;
} case_list;

/* Reads one case or more from the file at `path`, or if that is NULL the standard list. On success
 * `cases` needs case_list_free(). */
bool case_list_read(const char *path, case_list *cases, ac_error *error);

void case_list_free(case_list *cases);

#endif
