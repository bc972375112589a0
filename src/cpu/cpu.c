#include <arm_compute/cpu.h>

#include "cpu/backends.h"

#if AC_HAVE_NEON

#include <stdatomic.h>
#include <stdbool.h>

#if defined(__ARM_FEATURE_DOTPROD)

static bool has_dot_product(void)
{
    return true;
}

#elif defined(__linux__) /* Android too. */

#include <sys/auxv.h>

static bool has_dot_product(void)
{
    const unsigned long hwcap_asimddp = 1UL << 20; /* Older C libraries lack the name. */
    return (getauxval(AT_HWCAP) & hwcap_asimddp) != 0;
}

#elif defined(__FreeBSD__)

#include <sys/auxv.h>

static bool has_dot_product(void)
{
    unsigned long hwcap = 0;
    return elf_aux_info(AT_HWCAP, &hwcap, sizeof hwcap) == 0 && (hwcap & HWCAP_ASIMDDP) != 0;
}

#elif defined(__APPLE__)

#include <sys/sysctl.h>

static bool has_dot_product(void)
{
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname("hw.optional.arm.FEAT_DotProd", &value, &size, NULL, 0) == 0 && value != 0;
}

#elif defined(_WIN32)

#include <windows.h>

static bool has_dot_product(void)
{
    const DWORD pf_arm_v82_dp_instructions_available = 43; /* Older SDKs lack the name. */
    return IsProcessorFeaturePresent(pf_arm_v82_dp_instructions_available) != 0;
}

#else

static bool has_dot_product(void)
{
    return false;
}

#endif

uint64_t ac_cpu_features(void)
{
    /* Threads that race here all store the same value. */
    static _Atomic uint32_t cache;
    uint32_t features = atomic_load_explicit(&cache, memory_order_relaxed);
    if (features == 0) {
        features = AC_CPU_PORTABLE | AC_CPU_NEON;
        if (has_dot_product())
            features |= AC_HAVE_DOTPROD ? AC_CPU_DOTPROD : 0;
        atomic_store_explicit(&cache, features, memory_order_relaxed);
    }
    return features;
}

#else

uint64_t ac_cpu_features(void)
{
    return AC_CPU_PORTABLE;
}

#endif
