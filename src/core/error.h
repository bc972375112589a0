/* How the library words its failures. */
#ifndef AC_CORE_ERROR_H
#define AC_CORE_ERROR_H

#include "core/compiler.h"

#include <arm_compute/status.h>

/* Writes the message, if the caller wants one. */
AC_COLD AC_PRINTF(2, 3) void ac_set_error(ac_error *error, const char *format, ...);

/* Words a failure and yields its status. A macro, so that analysers see which status it is. */
#define AC_FAIL(error, status, ...) (ac_set_error(error, __VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define AC_TRY(call)                                                                               \
    do {                                                                                           \
        const ac_status ac_try_status = (call);                                                    \
        if (ac_try_status != AC_OK)                                                                \
            return ac_try_status;                                                                  \
    } while (0)

/* Returns from the calling function if the argument `pointer` is NULL. */
#define AC_REQUIRE(pointer, error)                                                                 \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return AC_FAIL(error, AC_ERROR_INVALID, #pointer " is NULL");                          \
    } while (0)

#endif
