#include "common/failure.h"

#include <stdarg.h>
#include <stdio.h>

void set_failure(ac_error *error, const char *format, ...)
{
    ac_error worded = {{0}};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(worded.message, sizeof worded.message, format, arguments);
    va_end(arguments);
    *error = worded;
}

bool finish_printing(ac_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, "cannot write to standard output: what was printed is lost");
}
