/* A unary operator, a binary one or a select, with its inputs: random ones, and their forms. */
#ifndef AC_TESTS_SUPPORT_OPERATIONS_H
#define AC_TESTS_SUPPORT_OPERATIONS_H

#include "support/oracle_arithmetic.h"

typedef struct test_operation {
    size_t count; /* Of inputs, which says which operator it is. */
    test_tensor inputs[3];
    ac_unary_desc unary;
    ac_binary_desc binary;
} test_operation;

/* A sound one of `count` inputs. Its operand at `whole`, 0 or 1, has all of `shape`; a select's
 * condition is not counted in that. The rest broadcast to it. */
test_operation random_operation(test_random *random, size_t count, ac_shape shape, size_t whole);

void operation_free(test_operation *self);

ac_status operation_infer(const test_operation *self, ac_tensor_info *output, ac_error *error);
ac_status operation_plan(const test_operation *self, const ac_tensor_info *output,
                         const ac_plan_options *options, ac_plan *plan, ac_error *error);
ac_status operation_call(const test_operation *self, const test_tensor *output,
                         const ac_scheduler *scheduler, ac_error *error);

/* Plans it, and runs the plan. */
ac_status operation_run(const test_operation *self, const test_tensor *output,
                        const ac_plan_options *options, const ac_scheduler *scheduler,
                        ac_error *error);

bool oracle_accepts_operation(const test_operation *self, const test_tensor *output);

#endif
