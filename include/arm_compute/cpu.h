/** @file
 *  The instruction sets that kernels may use. */
#ifndef AC_CPU_H
#define AC_CPU_H

#include <arm_compute/api.h>

#include <stdint.h>

/** One bit of a feature mask. */
typedef enum ac_cpu_feature {
    AC_CPU_PORTABLE = 1 << 0, /**< Plain C. Always there, and always allowed. */
    AC_CPU_NEON = 1 << 1,     /**< AArch64 Advanced SIMD, Armv8.0. */
    AC_CPU_DOTPROD = 1 << 2,  /**< The 8-bit dot product. Used only along with NEON. */
    AC_CPU_FP16 = 1 << 3,     /**< Arithmetic on vectors of f16. Used only along with NEON. */
} ac_cpu_feature;

/** The mask of the features that both this CPU and this build of the library have. */
AC_API uint64_t ac_cpu_features(void);

#endif
