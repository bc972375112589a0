/* The types that the portable kernels are made for. */
#ifndef AC_CPU_PORTABLE_REDUCE_TYPES_H
#define AC_CPU_PORTABLE_REDUCE_TYPES_H

#include "cpu/reduce_kernels.h"

// clang-format off
/* Expands `X(type, width)` for each type that has an order. */
#define AC_FOR_EACH_ORDERED_TYPE(X)                                                                \
    X(AC_TYPE_I8, 1) X(AC_TYPE_U8, 1)                                                              \
    X(AC_TYPE_I16, 2) X(AC_TYPE_U16, 2) X(AC_TYPE_F16, 2) X(AC_TYPE_BF16, 2)                       \
    X(AC_TYPE_I32, 4) X(AC_TYPE_U32, 4) X(AC_TYPE_F32, 4)                                          \
    X(AC_TYPE_I64, 8) X(AC_TYPE_U64, 8) X(AC_TYPE_F64, 8)

/* Expands `X(suffix, type)` for each type that has squares. */
#define AC_FOR_EACH_SQUARED_TYPE(X)                                                                \
    X(i8, AC_TYPE_I8) X(u8, AC_TYPE_U8)                                                            \
    X(f16, AC_TYPE_F16) X(bf16, AC_TYPE_BF16) X(f32, AC_TYPE_F32) X(f64, AC_TYPE_F64)
// clang-format on

#endif
