/* Holds one call of an operator to the oracle, on every backend and with a scheduler. */
#ifndef AC_TESTS_OPERATORS_AGREEMENT_H
#define AC_TESTS_OPERATORS_AGREEMENT_H

#include "operators/expectations.h"
#include "support/backends.h"
#include "support/random.h"

/* Mostly small, for the edges of the kernels; now and then large enough for blocks and threads. */
ptrdiff_t random_budget(test_random *random);

/* The oracle judges the first backend. The others must give its bits, but for sums of floats,
 * variances and the payload of a reduction's NaN. */
void check_call(test_random *random, const operator_call *call, const test_tensor *input);

/* For NEON, once all the calls have been checked. */
void assert_calls_took_every_path(void);

void plan_and_run(const operator_call *call, const test_backend *backend, const test_tensor *input,
                  test_tensor *output, const ac_scheduler *scheduler, ac_plan *plan);

/* A failure shows the plan. */
void expect_of_plan(bool holds, const char *what, const ac_plan *plan);

int run_reduce_properties_tests(void);

#endif
