/* The groups of tests in test_tools. Each returns how many of its tests failed. */
#ifndef AC_TESTS_TOOLS_SUITES_H
#define AC_TESTS_TOOLS_SUITES_H

#include "support/assertions.h"

int run_npy_tests(void);
int run_steps_tests(void);
int run_thread_pool_tests(void);

static inline void assert_mentions(const char *message, const char *part)
{
    if (!strstr(message, part))
        fail_msg("\"%s\" does not mention \"%s\"", message, part);
}

#endif
