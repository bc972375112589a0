#include <arm_compute/cpu.h>

#include "core/arithmetic.h"
#include "cpu/backends.h"

#if AC_HAVE_NEON

#include <stdatomic.h>

/* How each system names an extension. Older C libraries and SDKs lack names for the numbers. */
typedef struct extension {
    uint32_t feature; /* 0 if the library is built without it. */
    unsigned long hwcap;
    char sysctl[32];
    unsigned long processor_feature;
} extension;

static const extension extensions[] = {
    {AC_HAVE_DOTPROD ? AC_CPU_DOTPROD : 0, 1UL << 20, "hw.optional.arm.FEAT_DotProd", 43},
    {AC_HAVE_FP16 ? AC_CPU_FP16 : 0, 1UL << 10, "hw.optional.arm.FEAT_FP16", 67},
};

#if defined(__linux__) /* Android too. */

#include <sys/auxv.h>

static bool is_present(const extension *e)
{
    return (getauxval(AT_HWCAP) & e->hwcap) != 0;
}

#elif defined(__FreeBSD__)

#include <sys/auxv.h>

static bool is_present(const extension *e)
{
    unsigned long hwcap = 0;
    return elf_aux_info(AT_HWCAP, &hwcap, sizeof hwcap) == 0 && (hwcap & e->hwcap) != 0;
}

#elif defined(__APPLE__)

#include <sys/sysctl.h>

static bool is_present(const extension *e)
{
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(e->sysctl, &value, &size, NULL, 0) == 0 && value != 0;
}

#elif defined(_WIN32)

#include <windows.h>

static bool is_present(const extension *e)
{
    return IsProcessorFeaturePresent(e->processor_feature) != 0;
}

#else

static bool is_present(const extension *e)
{
    (void)e;
    return false;
}

#endif

/* The features that the compiler's target guarantees, for which the system need not be asked. */
static uint32_t features_of_target(void)
{
    uint32_t features = 0;
#ifdef __ARM_FEATURE_DOTPROD
    features |= AC_CPU_DOTPROD;
#endif
#ifdef __ARM_FEATURE_FP16_VECTOR_ARITHMETIC
    features |= AC_CPU_FP16;
#endif
    return features;
}

uint64_t ac_cpu_features(void)
{
    /* Threads that race here all store the same value. */
    static _Atomic uint32_t cache;
    uint32_t features = atomic_load_explicit(&cache, memory_order_relaxed);
    if (features == 0) {
        features = AC_CPU_PORTABLE | AC_CPU_NEON;
        for (const extension *e = extensions; e != extensions + AC_COUNT_OF(extensions); e++)
            if ((features_of_target() & e->feature) || is_present(e))
                features |= e->feature;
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
