/* The kernels of the arithmetic ops. Each is an op's kernel, and takes any input with a step of 0.
 *
 * A kernel is a *formula*, which gives one vector of results, in a backend's loop over a tile. The
 * formulas in cpu/arithmetic serve both backends. Each kernel is a symbol of its own, so that a
 * static link takes only those of the functions that it calls. */
#ifndef AC_CPU_ARITHMETIC_KERNELS_H
#define AC_CPU_ARITHMETIC_KERNELS_H

#include "core/element_bits.h"
#include "cpu/backends.h"
#include "cpu/op_kernels.h"

enum { AC_ARITHMETIC_CONSTANTS = 3 };

typedef union ac_constant {
    float f32;
    int32_t i32;
} ac_constant;

typedef struct AC_MAY_ALIAS ac_arithmetic_op {
    ac_op op;
    const char *name;
    ac_constant constants[AC_ARITHMETIC_CONSTANTS];
    uint8_t backend;
    ac_element_bits scalars[AC_MAX_OP_INPUTS - 1]; /* The record ends after those that it uses. */
} ac_arithmetic_op;

/* y = table[x], from bytes to bytes. Its kernel alone takes no step of 0. */
typedef struct AC_MAY_ALIAS ac_table_op {
    ac_arithmetic_op head;
    uint8_t table[256];
} ac_table_op;

/* The fraction bits of the multipliers of add_u8 and add_i8. */
enum { AC_BYTE_SUM_BITS = 13 };

/* Each list expands `X(name)`. A comment gives the constants, in order. */
// clang-format off
#define AC_UNARY_KERNELS(X)                                                                        \
    X(neg) X(abs) X(square) X(sqrt) X(reciprocal) X(relu) X(floor) X(ceil) X(round) X(exp) X(log)  \
    X(tanh) X(sigmoid) X(erf) X(rsqrt) X(silu) X(gelu) X(gelu_tanh) X(hardswish)                   \
    X(leaky_relu)  /* alpha */                                                                     \
    X(clip)        /* min, max */                                                                  \
    X(hardsigmoid) /* alpha, beta */

#define AC_IN_EACH_WIDE_TYPE(X, name) X(name##_f32) X(name##_i32) X(name##_i64)
#define AC_BINARY_KERNELS(X)                                                                       \
    AC_IN_EACH_WIDE_TYPE(X, add) AC_IN_EACH_WIDE_TYPE(X, sub) AC_IN_EACH_WIDE_TYPE(X, mul)         \
    AC_IN_EACH_WIDE_TYPE(X, div) AC_IN_EACH_WIDE_TYPE(X, maximum) AC_IN_EACH_WIDE_TYPE(X, minimum) \
    /* The result for false, as an i32. A comparison that gives 1 for it is negated. */            \
    AC_IN_EACH_WIDE_TYPE(X, equal) AC_IN_EACH_WIDE_TYPE(X, less)                                   \
    AC_IN_EACH_WIDE_TYPE(X, less_equal)

/* Several functions of f32, each rounded as it is alone. The constants are those of the last. */
#define AC_FUSED_KERNELS(X)                                                                        \
    X(add_clip) X(add_gelu) X(add_gelu_tanh) X(mul_add) X(mul_add_relu) X(mul_add_clip)            \
    X(sub_square) X(neg_mul) X(silu_mul) X(sigmoid_mul)

/* The kernels that have no shared formula, and that each backend writes for itself. */
#define AC_TYPED_KERNELS(X)                                                                        \
    X(from_f16) X(from_bf16) X(to_f16) X(to_bf16)                                                  \
    /* (x - zero_point) x scale: scale, zero_point. */                                             \
    X(from_u8) X(from_i8) X(from_i16)                                                              \
    /* x x factor, to nearest even or from NaN to 0, + zero_point, saturated: factor, zero_point. */ \
    X(to_u8) X(to_i8) X(to_i16)                                                                    \
    /* (8 (a x m + b x n) + bias) >> 16, saturated: m, n and bias, as i32. */                      \
    X(add_u8) X(add_i8)                                                                            \
    /* ((a - za) x (b - zb) x m + 2^30 >> 31) + z, saturated: m, zb above za in 16 bits, and z. */  \
    X(mul_u8) X(mul_i8)                                                                            \
    /* The bool, then two elements of so many bytes. */                                            \
    X(select_1) X(select_2) X(select_4) X(select_8)                                                \
    X(table)

/* By the CPU's own f16 arithmetic. Their twins are the kernels of f32, between from_f16 and to_f16,
 * which round twice and yet give the same bits. */
#define AC_FP16_KERNELS(X) X(add) X(sub) X(mul) X(div) X(maximum) X(minimum) X(clip)
// clang-format on

#define AC_DECLARE_TWINS(name) ac_op_kernel ac_portable_##name##_kernel, ac_neon_##name##_kernel;
#define AC_DECLARE_FP16(name)  ac_op_kernel ac_fp16_##name##_kernel;
AC_UNARY_KERNELS(AC_DECLARE_TWINS)
AC_BINARY_KERNELS(AC_DECLARE_TWINS)
AC_FUSED_KERNELS(AC_DECLARE_TWINS)
AC_TYPED_KERNELS(AC_DECLARE_TWINS)
AC_FP16_KERNELS(AC_DECLARE_FP16)

/* One kernel, in each backend that has it. */
typedef struct ac_kernels {
    const char *name;
    ac_op_kernel *of[AC_BACKENDS];
} ac_kernels;

/* Initializers of an ac_kernels. */
// clang-format off
#if AC_HAVE_NEON
#define AC_TWINS(name) {#name, {ac_portable_##name##_kernel, ac_neon_##name##_kernel}}
#else
#define AC_TWINS(name) {#name, {ac_portable_##name##_kernel}}
#endif
#if AC_HAVE_FP16
#define AC_ON_FP16(name) {#name "_f16", {[AC_BACKEND_FP16] = ac_fp16_##name##_kernel}}
#else
#define AC_ON_FP16(name) {NULL, {NULL}}
#endif
// clang-format on

/* arithmetic/padded.c: does a tile's columns from `first` on, however few, by handing the
 * op's kernel copies of AC_OP_LANES elements at a time. */
void ac_run_padded(const ac_op *op, const ac_op_tile *tile, ptrdiff_t first);

#endif
