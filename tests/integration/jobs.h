/* Calls of every operator, each large enough to be shared among threads, that between them take
 * each way through the engines. */
#ifndef AC_TESTS_INTEGRATION_JOBS_H
#define AC_TESTS_INTEGRATION_JOBS_H

#include "support/tensors.h"

#include <arm_compute/layer.h>

typedef struct job {
    const char *name;
    ac_layer_desc desc; /* An output layer stands for a copy. */
    test_tensor input;  /* Random values, whose sum depends on the order of adding. */
    ac_tensor_info output_info;
} job;

/* The jobs are made at the first call, and end with one that has no name. */
const job *first_job(void);

// NOLINTNEXTLINE(bugprone-macro-parentheses): a name that is being declared takes none
#define FOR_EACH_JOB(each) for (const job *each = first_job(); (each)->name; (each)++)

/* The three forms of the job's operator. */
ac_status job_infer(const job *self, ac_tensor_info *output_info, ac_error *error);
ac_status job_plan(const job *self, const ac_plan_options *options, ac_plan *plan, ac_error *error);
ac_status job_call(const job *self, void *output, const ac_scheduler *scheduler, ac_error *error);

#endif
