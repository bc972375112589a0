/* Which backends this build has. The compiler's target decides, not the build system, so that one
 * list of sources serves a build for several architectures at once. */
#ifndef AC_CPU_BACKENDS_H
#define AC_CPU_BACKENDS_H

#include <arm_compute/cpu.h>

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define AC_HAVE_NEON 1
#else
#define AC_HAVE_NEON 0
#endif

#define AC_VECTOR_BYTES 16
#define AC_LINE_BYTES   64

#endif
