#include <arm_compute/api.h>

int ac_version(void)
{
    return AC_VERSION;
}
