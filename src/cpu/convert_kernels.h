/* The contract between the convert op and its micro-kernels.
 *
 * A kernel converts steps of 16 contiguous elements, and a sweep of steps keeps its constants in
 * registers:
 *
 *     for (s < count) for (i < steps) for (lane < 16)
 *         convert element `lane` at s x sweep + i x step, with the constants of that sweep and lane
 *
 * So a sweep may run along a row, with one channel's constants, or down 16 columns that each have
 * their own. The op deals with what is left of a row. A step may write where it has read. */
#ifndef AC_CPU_CONVERT_KERNELS_H
#define AC_CPU_CONVERT_KERNELS_H

#include "core/type_traits.h"
#include "cpu/backends.h"
#include "cpu/op_kernels.h"

/* Each pattern takes up to three constants, which its comment names in order. */
typedef enum ac_convert_pattern {
    /* From an integer or a bool to either, with no constants. */
    AC_CONVERT_INTEGERS,
    /* Any pair of types: y = (x - offset) x scale, rounded to the output's type. An integer then
     * adds zero_point. In `single` precision the constants are f32, and so are x and each result.
     * The one exception is a product that goes to the nearest integer of 8 or 16 bits, which is
     * rounded only to that. Otherwise they are f64. */
    AC_CONVERT_AFFINE,

    /* The rest are from bytes to bytes, and their constants are i32. */

    /* y = x + addend, modulo 256. */
    AC_CONVERT_ADDEND,
    /* A straight line in 16-bit lanes. An unsigned x is first moved down by 128.
     *
     *     n = ((256 x + low_byte) x multiplier >> 15) + addend      saturated
     *     y = n >> fraction_bits                                    saturated */
    AC_CONVERT_LINE,
    /* Its one constant is an ac_split_table, for all elements. */
    AC_CONVERT_SPLIT_TABLE,
    AC_CONVERT_PATTERNS
} ac_convert_pattern;

enum { AC_CONVERT_CONSTANTS = 3 };

/* Expands `X(fraction_bits)`, the most precise first. With fewer, a line can be steeper. */
#define AC_FOR_EACH_FRACTION_BITS(X) X(7) X(6) X(4)

/* A table of 256 bytes that lie close to a line, as the sum of two short tables and a carry:
 *
 *     high = x >> 5,  low = x & 31
 *     y = by_low[low] + (carries[low] << high >> 7 & 1) + by_high[0][high] + by_high[1][high]
 *
 * `by_low` has the output's type, and the last two additions saturate to it. */
typedef struct ac_split_table {
    uint8_t by_low[32], carries[32];
    int8_t by_high[2][AC_VECTOR_BYTES];
} ac_split_table;

typedef struct ac_convert_args {
    ac_type from, to;
    bool wraps;            /* For integers: it keeps the low bits, and does not saturate. */
    uint8_t fraction_bits; /* For a line. The rest are for the affine pattern. */
    bool toward_zero;      /* How it rounds to an integer. */
    bool single;
    /* If false, each offset is 0; or for an integer of 8 or 16 bits, whole and within 2^22. */
    bool subtracts;
    bool multiplies; /* If false, each scale is 1. */
} ac_convert_args;

/* The values of one constant. */
typedef struct ac_sweep_constant {
    const void *values;
    /* The values from one sweep to the next: 0, 1 for one each, or AC_OP_LANES for one a lane. */
    ptrdiff_t spacing;
} ac_sweep_constant;

typedef struct ac_sweeps {
    ptrdiff_t count, steps; /* At least 1 of each. */
    ac_pair sweep, step;    /* Strides. */
    bool share_constants;   /* Whether every spacing is 0. */
    ac_sweep_constant constants[AC_CONVERT_CONSTANTS];
} ac_sweeps;

typedef void ac_convert_kernel(const ac_convert_args *args, const ac_sweeps *sweeps,
                               const uint8_t *src, uint8_t *dst);

/* Gives one backend's kernel for such arguments; NULL if it has none. */
typedef ac_convert_kernel *ac_convert_finder(ac_convert_pattern pattern,
                                             const ac_convert_args *args);

ac_convert_finder ac_convert_portable, ac_convert_neon;
extern ac_convert_finder *const ac_convert_backends[AC_BACKENDS];

#endif
