#include "support/backends.h"

static const test_backend backends[] = {
    {"portable", {sizeof(ac_plan_options), AC_CPU_PORTABLE}},
    {"neon", {sizeof(ac_plan_options), AC_CPU_PORTABLE | AC_CPU_NEON}},
    /* No operator has kernels of both. */
    {"neon+dotprod+fp16",
     {sizeof(ac_plan_options), AC_CPU_PORTABLE | AC_CPU_NEON | AC_CPU_DOTPROD | AC_CPU_FP16}},
};

const test_backend *first_backend(void)
{
    return backends;
}

const test_backend *next_backend(const test_backend *backend)
{
    while (++backend < backends + sizeof backends / sizeof *backends)
        if ((backend->options.allowed_features & ~(ac_cpu_features() | AC_CPU_FP16)) == 0)
            return backend;
    return NULL;
}
