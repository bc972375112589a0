/* The contract between the warp engine and its micro-kernels.
 *
 * A place is a number of 32.32 bits. Its whole part names the first of two taps, and its fraction
 * is the weight of the second. With the taps a b in one row and c d in the next:
 *
 *     bytes     8 bits of each fraction; the exact blend, rounded half up
 *     floats    24 bits; blend(blend(a, b, across), blend(c, d, across), down) in f32
 *
 * Nearest is a blend whose fractions are masked off. A kernel takes only pixels whose taps all lie
 * in the image, and the engine has the same arithmetic for the others. */
#ifndef AC_CPU_WARP_KERNELS_H
#define AC_CPU_WARP_KERNELS_H

#include "cpu/backends.h"

#include <arm_compute/tensor.h>

enum {
    AC_PLACE_BITS = 32,
    AC_WARP_LANES = 8,  /* The fewest pixels that a kernel takes. */
    AC_WARP_WINDOW = 8, /* For bytes: it loads so many from the first of a row's two taps. */
};

/* A weight of 0 leaves out even a NaN, and equal taps stay as they are. */
AC_INLINE float ac_blend_floats(float first, float second, float weight)
{
    return weight == 0 || first == second ? first : first * (1 - weight) + second * weight;
}

/* Pixels whose places are evenly spaced. Each pair has the input's columns and then its rows. For
 * bytes, where the order changes no bit, it is the other way round if the rows are denser. The
 * first stride of bytes is 1 to 4, and the channels follow each other within it. */
typedef struct ac_warp_run {
    int64_t place[2], step[2];
    int32_t strides[2];
    uint32_t fraction_mask;
    ac_type type;
    ptrdiff_t count;
    ptrdiff_t channels;
    ptrdiff_t channel_stride; /* In the input. */
    ptrdiff_t channel_pitch;  /* In the output, whose rows are planar. */
} ac_warp_run;

typedef void ac_warp_kernel(const ac_warp_run *run, const uint8_t *src, uint8_t *dst);

ac_warp_kernel ac_warp_bytes_neon, ac_warp_floats_neon;

#endif
