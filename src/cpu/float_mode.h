/* A thread's floating-point mode: how it rounds, and whether it flushes subnormals to zero.
 * <fenv.h> knows nothing of the second, and would need libm. */
#ifndef AC_CPU_FLOAT_MODE_H
#define AC_CPU_FLOAT_MODE_H

#include <stdint.h>

#if defined(__aarch64__)
typedef uint64_t ac_float_mode;
#define AC_READ_MODE(mode)  __asm__ volatile("mrs %0, fpcr" : "=r"(mode))
#define AC_WRITE_MODE(mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory")
#elif defined(__arm__) && defined(__ARM_FP)
typedef uint32_t ac_float_mode;
#define AC_READ_MODE(mode)  __asm__ volatile("vmrs %0, fpscr" : "=r"(mode))
#define AC_WRITE_MODE(mode) __asm__ volatile("vmsr fpscr, %0" : : "r"(mode) : "memory")
#elif defined(__SSE__)
typedef uint32_t ac_float_mode;
#define AC_READ_MODE(mode)  __asm__ volatile("stmxcsr %0" : "=m"(mode))
#define AC_WRITE_MODE(mode) __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory")
#else
/* Each thread keeps its own mode, as scheduler.h warns. */
typedef int ac_float_mode;
#define AC_READ_MODE(mode)  ((mode) = 0)
#define AC_WRITE_MODE(mode) ((void)(mode))
#endif

static inline ac_float_mode ac_get_float_mode(void)
{
    ac_float_mode mode;
    AC_READ_MODE(mode);
    return mode;
}

static inline void ac_set_float_mode(ac_float_mode mode)
{
    AC_WRITE_MODE(mode);
}

#endif
