/* The NEON convert kernels. Each pair of types has its own instance of one body. */
#ifndef AC_CPU_NEON_CONVERT_KERNELS_H
#define AC_CPU_NEON_CONVERT_KERNELS_H

#include "cpu/convert_kernels.h"

/* Expands `X(to, from)` with the ends of the names of the types: X(F32, U8). */
#define AC_FROM_NARROW_INTEGERS(X, to) X(to, I8) X(to, U8) X(to, I16)
#define AC_FROM_FLOATS(X, to)          X(to, F16) X(to, BF16) X(to, F32)

/* Defines a kernel as a `body` whose first two arguments are its types. */
#define AC_DEFINE_PAIR_KERNEL(body, to, from)                                                      \
    static void body##_##from##_to_##to(const ac_convert_args *args, const ac_sweeps *sweeps,      \
                                        const uint8_t *src, uint8_t *dst)                          \
    {                                                                                              \
        body(AC_TYPE_##from, AC_TYPE_##to, args, sweeps, src, dst);                                \
    }

/* Its case in a switch on ac_pair_of_types(). */
#define AC_PAIR_KERNEL_CASE(body, to, from)                                                        \
    case AC_TYPE_##from *AC_TYPES + AC_TYPE_##to: return body##_##from##_to_##to;

static inline int ac_pair_of_types(const ac_convert_args *args)
{
    return (int)args->from * AC_TYPES + (int)args->to;
}

/* Each gives NULL for a pair that it lacks. */
ac_convert_kernel *ac_neon_affine_kernel(const ac_convert_args *args);
ac_convert_kernel *ac_neon_quantize_kernel(const ac_convert_args *args);
ac_convert_kernel *ac_neon_wide_kernel(const ac_convert_args *args);
ac_convert_kernel *ac_neon_integers_kernel(const ac_convert_args *args);
ac_convert_kernel *ac_neon_bytes_kernel(ac_convert_pattern pattern, const ac_convert_args *args);

#endif
