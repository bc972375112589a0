/* What the files of ac-overheads share. */
#ifndef AC_BENCHMARKS_OVERHEADS_H
#define AC_BENCHMARKS_OVERHEADS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(bool ok, const char *problem)
{
    if (!ok) {
        fprintf(stderr, "ac-overheads: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

/* own_kernels.c */
void mark_own_kernels(void);

#endif
