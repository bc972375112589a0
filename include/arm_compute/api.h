/** @file
 *  The library's version, and the marks that its declarations carry. */
#ifndef AC_API_H
#define AC_API_H

#define AC_VERSION_MAJOR 2 /**< Major version of these headers. */
#define AC_VERSION_MINOR 0 /**< Minor version of these headers. */
#define AC_VERSION_PATCH 0 /**< Patch level of these headers. */

/** The version of these headers as one number that grows with every release. */
#define AC_VERSION (AC_VERSION_MAJOR * 10000 + AC_VERSION_MINOR * 100 + AC_VERSION_PATCH)

/** @cond */
#if defined(AC_BUILDING_SHARED) && defined(_WIN32)
#define AC_EXPORT __declspec(dllexport)
#elif defined(AC_BUILDING_SHARED)
#define AC_EXPORT __attribute__((visibility("default")))
#else
#define AC_EXPORT
#endif

#ifdef __cplusplus
#define AC_API extern "C" AC_EXPORT
#else
#define AC_API AC_EXPORT
#endif

#if defined(__GNUC__) || defined(__clang__) /* clang-cl defines only the second. */
#define AC_INLINE static inline __attribute__((always_inline, unused))
#else
#define AC_INLINE static inline
#endif
/** @endcond */

/** The #AC_VERSION of the library that the program runs with. */
AC_API int ac_version(void);

#endif
