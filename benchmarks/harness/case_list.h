/* Case lists, as editors and spreadsheets save them. docs/performance.md has the rules. */
#ifndef BENCH_CASE_LIST_H
#define BENCH_CASE_LIST_H

#include "harness/case.h"

typedef struct case_list {
    size_t count;
    bench_case *at;
} case_list;

/* Reads one case or more from the file at `path`, or if that is NULL the standard list. On success
 * `cases` needs case_list_free(). */
bool case_list_read(const char *path, case_list *cases, ac_error *error);

void case_list_free(case_list *cases);

#endif
