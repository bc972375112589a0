/* The contract between the convert engine and its micro-kernels.
 *
 * A kernel converts steps of 16 contiguous elements, and a sweep of steps keeps its constants in
 * registers:
 *
 *     for (s < count) for (i < steps) for (lane < 16)
 *         convert element `lane` at s x sweep + i x step, with the constants of that sweep and lane
 *
 * So a sweep may run along a row, with one channel's constants, or down 16 columns that each have
 * their own. The engine deals with what is left of a row. A step may write where it has read. */
#ifndef AC_CPU_CONVERT_KERNELS_H
#define AC_CPU_CONVERT_KERNELS_H

#include "core/type_traits.h"
#include "cpu/backends.h"
#include "cpu/pair.h"

enum { AC_CONVERT_LANES = 16 };

typedef enum ac_convert_pattern {
    /* From an integer or a bool to either, with no constants. */
    AC_CONVERT_INTEGERS,
    /* From an 8-bit integer to one, by an ac_fixed_point. */
    AC_CONVERT_FIXED_POINT,
    /* Any pair of types, by an ac_affine. */
    AC_CONVERT_AFFINE,
    AC_CONVERT_PATTERNS
} ac_convert_pattern;

/* y = (x - offset) x scale, rounded to the output's type; an integer then adds `zero_point`.
 *
 * In `single` precision, x and each result are rounded to f32. The one exception is a product that
 * goes to the nearest integer of 8 or 16 bits, which is rounded only to that. */
typedef struct ac_affine {
    float offset, scale, zero_point;
} ac_affine;

/* A straight line in 16-bit lanes. An unsigned x is first moved down by 128.
 *
 *     low = x & tie_bit ? tie_low_byte : low_byte          only with `has_ties`
 *     n = ((256 x + low) x multiplier >> 15) + addend      saturated
 *     y = n >> fraction_bits                               saturated */
typedef struct ac_fixed_point {
    int16_t low_byte, multiplier;
    int16_t addend, tie_bit;
    int16_t tie_low_byte;
} ac_fixed_point;

/* Expands `X(fraction_bits)`, the most precise first. With fewer, a line can be steeper. */
#define AC_FOR_EACH_FRACTION_BITS(X) X(7) X(6) X(4)

/* The constants of one channel: three words, whatever the pattern. */
typedef union ac_constants {
    ac_affine affine;
    ac_fixed_point fixed_point;
} ac_constants;

typedef struct ac_convert_args {
    ac_type from, to;
    bool wraps;    /* For integers: it keeps the low bits, and does not saturate. */
    bool has_ties; /* This and the next are for fixed point, and the rest for the affine pattern. */
    uint8_t fraction_bits;
    bool toward_zero; /* How it rounds to an integer. */
    bool single;      /* Whether it computes in f32, not in f64. */
    /* If false, each offset is 0; or for an integer of 8 or 16 bits, whole and within 2^22. */
    bool subtracts;
    bool multiplies;      /* If false, each scale is 1. */
    bool adds_zero_point; /* If false, each zero point is 0. */
    double gain;          /* A power of two that multiplies every scale. 1 in single precision. */
} ac_convert_args;

/* The distance from the constants of one sweep to those of the next. */
enum {
    AC_SAME_CONSTANTS = 0,                   /* One for all elements. */
    AC_CONSTANTS_BY_SWEEP = 1,               /* One for each sweep. */
    AC_CONSTANTS_BY_LANE = AC_CONVERT_LANES, /* One for each lane of each sweep. */
};

typedef struct ac_sweeps {
    ptrdiff_t count, steps; /* At least 1 of each. */
    ac_pair sweep, step;    /* Strides. */
    const ac_constants *constants;
    ptrdiff_t spacing; /* One of the three above. */
} ac_sweeps;

typedef void ac_convert_kernel(const ac_convert_args *args, const ac_sweeps *sweeps,
                               const uint8_t *src, uint8_t *dst);

/* Gives one backend's kernel for such arguments; NULL if it has none. */
typedef ac_convert_kernel *ac_convert_finder(ac_convert_pattern pattern,
                                             const ac_convert_args *args);

ac_convert_finder ac_convert_portable, ac_convert_neon;
extern ac_convert_finder *const ac_convert_backends[AC_BACKENDS];

#endif
