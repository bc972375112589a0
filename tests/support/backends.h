/* The backends that this CPU can run. */
#ifndef AC_TESTS_SUPPORT_BACKENDS_H
#define AC_TESTS_SUPPORT_BACKENDS_H

#include <arm_compute/plan.h>

typedef struct test_backend {
    const char *name;
    ac_plan_options options; /* Allows this backend, and those before it. */
} test_backend;

/* The portable backend, then each that adds a feature. */
const test_backend *first_backend(void);

/* NULL after the last one. */
const test_backend *next_backend(const test_backend *backend);

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define FOR_EACH_BACKEND(backend)                                                                  \
    for (const test_backend *backend = first_backend(); backend; backend = next_backend(backend))
// NOLINTEND(bugprone-macro-parentheses)

#endif
