/* How the tools word a failure: in an ac_error, as the library does. */
#ifndef AC_TOOLS_FAILURE_H
#define AC_TOOLS_FAILURE_H

#include <arm_compute/status.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the message. The arguments may include the old one, to put something before it. */
__attribute__((format(printf, 2, 3))) void set_failure(ac_error *error, const char *format, ...);

/* Words a failure and yields false. A macro, so that analysers see the value. */
#define FAIL(error, ...) (set_failure(error, __VA_ARGS__), false)

/* Flushes standard output, and fails if any of what was printed there is lost. */
bool finish_printing(ac_error *error);

#ifdef __cplusplus
}
#endif

#endif
