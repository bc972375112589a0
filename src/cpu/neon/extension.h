/* Lets the rest of a file use the intrinsics of an extension of Armv8.2. Before all else, define
 * AC_USES_DOTPROD or AC_USES_FP16, and include this.
 *
 * This serves GCC; Clang gets flags from cmake/extensions.cmake. GCC needs it even where the target
 * has the feature, as -march=armv8-a+dotprod does, since its intrinsics also ask for Armv8.2. That
 * architecture's own tuning would not pair the loads. */
#ifndef AC_CPU_NEON_EXTENSION_H
#define AC_CPU_NEON_EXTENSION_H

#include "cpu/backends.h"

#if defined(__aarch64__) && !defined(__clang__)
#if defined(AC_USES_DOTPROD) && AC_HAVE_DOTPROD
#pragma GCC target("arch=armv8.2-a+dotprod,tune=cortex-a57")
#elif defined(AC_USES_FP16) && AC_HAVE_FP16
#pragma GCC target("arch=armv8.2-a+fp16,tune=cortex-a57")
#endif
#endif

#endif
