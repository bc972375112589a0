/* cmocka, with assertions on a status and on a list of values. */
#ifndef AC_TESTS_SUPPORT_ASSERTIONS_H
#define AC_TESTS_SUPPORT_ASSERTIONS_H

#include <arm_compute/status.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka 2 deprecates this name for one that cmocka 1 lacks. */
#ifdef assert_int_in_range
#undef assert_in_range
#define assert_in_range assert_int_in_range
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Whether `message` holds each of the parts of `text`, which '|' separates. */
bool mentions_all(const char *message, const char *text);

/* Asserts that `call`, which passes `&error`, gives `status` and mentions all of `text`. */
#define assert_fails(call, status, text)                                                           \
    do {                                                                                           \
        ac_error error = {""};                                                                     \
        const ac_status outcome = (call);                                                          \
        if (outcome != (status) || !mentions_all(error.message, text)) {                           \
            fail_msg("%s gave %s: %s", #call, ac_status_name(outcome), error.message);             \
            abort(); /* Never reached, which cmocka does not tell analysers. */                    \
        }                                                                                          \
    } while (0)

#define assert_ok(call) assert_fails(call, AC_OK, "")

/* Asserts that the `count` values at `actual` are the ones listed. */
#define assert_values(actual, count, ...)                                                          \
    do {                                                                                           \
        const int64_t listed[] = {__VA_ARGS__};                                                    \
        assert_int_equal(count, COUNT_OF(listed));                                                 \
        for (size_t place = 0; place < COUNT_OF(listed); place++)                                  \
            assert_int_equal((int64_t)(actual)[place], listed[place]);                             \
    } while (0)

#endif
