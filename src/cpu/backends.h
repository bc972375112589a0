/* The backends, and the one way to pick among them.
 *
 * Each engine has an array with a table of kernels for each backend. A table holds only the kernels
 * that its backend improves, and the portable one can do anything. */
#ifndef AC_CPU_BACKENDS_H
#define AC_CPU_BACKENDS_H

#include <arm_compute/cpu.h>

/* The compiler's target decides, not the build system, so that one list of sources serves a build
 * for several architectures at once. Only cmake/simde overrules it. */
#ifndef AC_HAVE_NEON
#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define AC_HAVE_NEON 1
#else
#define AC_HAVE_NEON 0
#endif
#endif

/* cmake/extensions.cmake sets these to 0 for a compiler or an assembler that lacks the
 * instructions. */
#ifndef AC_HAVE_DOTPROD
#define AC_HAVE_DOTPROD AC_HAVE_NEON
#endif
#ifndef AC_HAVE_FP16
#define AC_HAVE_FP16 AC_HAVE_NEON
#endif

#define AC_VECTOR_BYTES 16
#define AC_LINE_BYTES   64

/* A pass that reads and writes this much does not fit in a second-level cache. Its kernels then
 * take care of memory, at some cost in instructions. */
#define AC_UNCACHED_BYTES (1 << 20)

/* The slowest first. Backend `b` needs bit `b` of ac_cpu_features(). */
typedef enum ac_backend {
    AC_BACKEND_PORTABLE,
    AC_BACKEND_NEON,
    AC_BACKEND_DOTPROD,
    AC_BACKEND_FP16,
    AC_BACKENDS
} ac_backend;

const char *ac_backend_name(ac_backend backend);

/* The backend of an engine whose only vector kernels are plain NEON. */
static inline ac_backend ac_neon_or_portable(uint32_t features)
{
    return AC_HAVE_NEON && (features & AC_CPU_NEON) ? AC_BACKEND_NEON : AC_BACKEND_PORTABLE;
}

/* Runs the next statement for each backend that has one of `tables` and that `features` allows, the
 * fastest first. Planners take the first that has their kernel, and the tests try them all. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_BACKEND(backend, tables, features)                                             \
    for (ac_backend backend = AC_BACKENDS; backend-- != AC_BACKEND_PORTABLE;)                      \
        if (((features) >> backend & 1) && (tables)[backend])
// NOLINTEND(bugprone-macro-parentheses)

#endif
