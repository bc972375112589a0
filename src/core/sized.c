#include "core/sized.h"

#include "core/error.h"

ac_status ac_check_struct_size(size_t size, size_t expected, const char *name, ac_error *error)
{
    if (size != 0 && size != expected)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s has size %zu, where 0 or %zu is expected; build the program on this "
                       "library's headers",
                       name, size, expected);
    return AC_OK;
}

ac_status ac_read_scheduler(const ac_scheduler *given, ac_scheduler *scheduler, ac_error *error)
{
    if (!given) {
        *scheduler = (ac_scheduler){.thread_count = 1};
        return AC_OK;
    }
    AC_TRY(AC_CHECK_SIZE(given, "scheduler", error));
    *scheduler = *given;
    AC_REQUIRE(scheduler->parallel_for, error);
    return AC_OK;
}
