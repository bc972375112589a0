/* Reading the public structs that start with their own size. */
#ifndef AC_CORE_SIZED_H
#define AC_CORE_SIZED_H

#include <arm_compute/scheduler.h>
#include <arm_compute/status.h>

/* The `size` member of the argument `name` is 0 or `expected`. Any other size means that the
 * program was built on other headers than the library. */
ac_status ac_check_struct_size(size_t size, size_t expected, const char *name, ac_error *error);

/* ac_check_struct_size() of the struct at `given`, which must not be NULL. */
#define AC_CHECK_SIZE(given, name, error)                                                          \
    ac_check_struct_size((given)->size, sizeof *(given), name, error)

/* Reads a scheduler, and checks that it can be called. NULL reads as one of a single thread. */
ac_status ac_read_scheduler(const ac_scheduler *given, ac_scheduler *scheduler, ac_error *error);

#endif
