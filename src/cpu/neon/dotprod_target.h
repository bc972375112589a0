/* Lets the rest of a file use the dot product's intrinsics. Include it before all else.
 *
 * This serves GCC; Clang gets flags from cmake/dotprod.cmake. GCC needs it even where the target
 * has the feature, as -march=armv8-a+dotprod does, since its intrinsics also ask for Armv8.2. That
 * architecture's own tuning would not pair the loads. */
#ifndef AC_CPU_NEON_DOTPROD_TARGET_H
#define AC_CPU_NEON_DOTPROD_TARGET_H

#include "cpu/backends.h"

#if AC_HAVE_DOTPROD && defined(__aarch64__) && !defined(__clang__)
#pragma GCC target("arch=armv8.2-a+dotprod,tune=cortex-a57")
#endif

#endif
