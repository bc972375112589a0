/* The contract between the YUV engine and its micro-kernels. In 64ths of a level, and in 16 bits:
 *
 *     luma = (y x luma_scale - luma_offset) >> 1
 *     R = luma + term(v, red)     G = luma + term(u, green_u) + term(v, green_v)
 *     B = luma + term(u, blue)    where term(c, k) = ((c - 128) x k + 64) >> 7
 *
 * Each is then rounded half up to a level, and clamped. For BGR, the engine swaps U with V. */
#ifndef AC_CPU_YUV_KERNELS_H
#define AC_CPU_YUV_KERNELS_H

#include "cpu/backends.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { AC_YUV_CHANNELS = 3, AC_YUV_LANES = 16 };

/* Rows of pixels that share one row of chroma. */
typedef struct ac_yuv_rows {
    int16_t red, green_u, green_v, blue; /* In units of 2^-13. */
    uint16_t luma_scale, luma_offset;    /* In units of 2^-7. The scale is below 256. */
    uint8_t shift;       /* 0 or 1. Column i has the sample i >> shift of U and of V. */
    uint8_t chroma_step; /* From sample to sample: 1 or 2. Luma's is 1. */
    uint8_t count;       /* Of rows: 1 or 2. */
    ptrdiff_t luma_pitch, dst_pitch;
    ptrdiff_t channel_pitch; /* From channel to channel; or 0 for packed pixels. */
} ac_yuv_rows;

/* It reads and writes nothing beyond the first and the last element of a row. NEON needs at least
 * AC_YUV_LANES columns, and with a shift an even number. */
typedef void ac_yuv_kernel(const ac_yuv_rows *rows, ptrdiff_t columns, const uint8_t *y,
                           const uint8_t *u, const uint8_t *v, uint8_t *dst);

ac_yuv_kernel ac_yuv_portable, ac_yuv_neon;

#endif
