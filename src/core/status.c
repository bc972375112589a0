#include <arm_compute/status.h>

const char *ac_status_name(ac_status status)
{
    switch (status) {
    case AC_OK: return "ok";
    case AC_ERROR_INVALID: return "invalid";
    case AC_ERROR_UNSUPPORTED: return "unsupported";
    case AC_ERROR_OVERFLOW: return "overflow";
    case AC_ERROR_OVERLAP: return "overlap";
    case AC_ERROR_OUT_OF_MEMORY: return "out of memory";
    }
    return "unknown";
}
