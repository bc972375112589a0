/* A graph of several large passes, which needs a workspace: slice, transpose and mean over a short
 * axis, whose result is both an output and the input of a whole-tensor mean. */
#ifndef AC_TESTS_INTEGRATION_SAMPLE_GRAPH_H
#define AC_TESTS_INTEGRATION_SAMPLE_GRAPH_H

#include "support/tensors.h"

#include <arm_compute/compiled_graph.h>

/* What one thread needs to run it. */
typedef struct sample_buffers {
    test_tensor outputs[2];
    void *workspace;
    size_t workspace_size;
} sample_buffers;

/* Random values, made at the first call. */
const test_tensor *sample_input(void);

/* Builds a graph, compiles it and destroys it. Asserts nothing, so any thread may call it. */
ac_status sample_compile(ac_compiled_graph **compiled, ac_error *error);

sample_buffers sample_buffers_create(const ac_compiled_graph *compiled);
void sample_buffers_free(sample_buffers *buffers);
bool sample_outputs_match(const sample_buffers *actual, const sample_buffers *expected);

ac_status sample_run(const ac_compiled_graph *compiled, const sample_buffers *buffers,
                     const ac_scheduler *scheduler, ac_error *error);

#endif
