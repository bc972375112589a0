#include "core/sized.h"

#include "core/error.h"

#include <string.h>

/* No struct of ours will grow this large, so a size beyond it was never set. */
#define LARGEST_STRUCT 4096

ac_status ac_read_sized(const void *given, size_t first, void *copy, size_t known, const char *name,
                        ac_error *error)
{
    memset(copy, 0, known);
    if (!given)
        return AC_OK;
    const size_t declared = *(const size_t *)given;
    const size_t size = declared == 0 ? first : declared;
    if (size < first || size > LARGEST_STRUCT)
        return AC_FAIL(error, AC_ERROR_INVALID, "%s has size %zu, where 0 or %zu is expected", name,
                       size, known);
    const unsigned char *bytes = given;
    for (size_t i = known; i < size; i++)
        if (bytes[i] != 0)
            return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                           "%s sets byte %zu, but this version knows only the first %zu", name, i,
                           known);
    memcpy(copy, given, size < known ? size : known);
    *(size_t *)copy = known;
    return AC_OK;
}

ac_status ac_read_scheduler(const ac_scheduler *given, ac_scheduler *scheduler, ac_error *error)
{
    if (!given) {
        *scheduler = (ac_scheduler){.thread_count = 1};
        return AC_OK;
    }
    AC_TRY(AC_READ_SIZED(given, thread_count, scheduler, "scheduler", error));
    AC_REQUIRE(scheduler->parallel_for, error);
    return AC_OK;
}
