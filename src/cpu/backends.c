#include "cpu/backends.h"

_Static_assert(AC_CPU_NEON == 1 << AC_BACKEND_NEON && AC_CPU_DOTPROD == 1 << AC_BACKEND_DOTPROD &&
                   AC_CPU_FP16 == 1 << AC_BACKEND_FP16,
               "a backend's number is the bit of its feature");

const char *ac_backend_name(ac_backend backend)
{
    static const char *const names[AC_BACKENDS] = {"portable", "neon", "dotprod", "fp16"};
    return names[backend];
}
