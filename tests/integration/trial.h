/* Holds a call to the library's promises: no allocation, and a limit on the stack. */
#ifndef AC_TESTS_INTEGRATION_TRIAL_H
#define AC_TESTS_INTEGRATION_TRIAL_H

#include "integration/jobs.h"
#include "integration/sample_graph.h"

enum { STACK_LIMIT = 16 << 10 };

/* The arguments and results of a measured call, kept off its stack. */
typedef struct trial {
    job work;
    void *output;
    const ac_plan_options *options;
    const ac_scheduler *scheduler;
    ac_plan plan;
    ac_compiled_graph *compiled;
    sample_buffers buffers;
    ac_status status;
    ac_error error;
    char text[1024];
} trial;

/* `call` takes the trial, and must leave the `expected` status in it. */
void assert_within_limits(void (*call)(void *), trial *self, ac_status expected);

/* The most bytes that any such call has used. */
size_t deepest_stack(void);

int run_graph_footprint_tests(void);

#endif
