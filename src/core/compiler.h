/* What the library asks of GCC and Clang beyond C11. */
#ifndef AC_CORE_COMPILER_H
#define AC_CORE_COMPILER_H

#define AC_COLD                 __attribute__((cold))
#define AC_NOINLINE             __attribute__((noinline))
#define AC_MAY_ALIAS            __attribute__((may_alias))
#define AC_PRINTF(text, values) __attribute__((format(printf, text, values)))

/* States what the callers have made sure of, for analysers. UBSan checks it. */
#define AC_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

/* Hides from the compiler how an integer or a pointer got its value. In a loop it then stays one
 * register, where GCC would give each address made from it a register of its own, and run out. */
#define AC_OPAQUE(variable) __asm__("" : "+r"(variable))

#if defined(__SANITIZE_ADDRESS__)
#define AC_IS_SANITIZED 1
#elif defined(__clang__)
#define AC_IS_SANITIZED __has_feature(address_sanitizer)
#else
#define AC_IS_SANITIZED 0
#endif

/* Unrolls the next loop in full. Its bounds must be constants once its function is inlined. With
 * the sanitizers' checks in a loop, Clang does not wait for that, and can take hours. */
#ifdef __clang__
#if AC_IS_SANITIZED
#define AC_UNROLL
#else
#define AC_UNROLL _Pragma("clang loop unroll(full)")
#endif
#else
#define AC_UNROLL _Pragma("GCC unroll 32")
#endif

#endif
