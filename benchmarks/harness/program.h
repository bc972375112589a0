/* All that ac-bench and ac-peers have in common. They differ only in their contenders. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include "harness/contender.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct program {
    const char *name;
    const contender *const *contenders; /* Ends with NULL. */
    const char *default_contenders;     /* As for --contenders. */
} program;

/* Returns the exit status: 0 for success, 1 for bad input or a wrong result, 2 for bad usage. */
int program_main(const program *self, int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
