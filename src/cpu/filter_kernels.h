/* The contract between the filter engine and its micro-kernels. Both passes work in f32, and take
 * their taps in order, so it changes no bit which of them an axis falls to:
 *
 *     sum = weights[0] x taps[0]
 *     for (k = 1; k < count; k++)
 *         sum = fma(taps[k], weights[k], sum)
 *
 * A byte x is the float 32768 + x, whose second byte it is: so one shuffle converts it. The weights
 * add up to 1, and so keep that bias until the end. An i8 is first moved up by 128. Integers are
 * rounded half up, and saturate.
 *
 * A sum of floats is then *settled*: if it is within rounding of its first tap, it becomes that
 * tap. This keeps a constant image constant. */
#ifndef AC_CPU_FILTER_KERNELS_H
#define AC_CPU_FILTER_KERNELS_H

#include "core/compiler.h"
#include "cpu/backends.h"
#include "cpu/pair.h"

#include <arm_compute/tensor.h>

#define AC_BYTE_BIAS 32768.0F
#define AC_SETTLING  0x1p-18F /* The most that the roundings of AC_MAX_TAPS add up to. */

enum {
    AC_MAX_TAPS = 120,
    AC_FILTER_LANES = 32, /* The fewest that the vertical kernel takes. */
    AC_FILTER_GROUP = 4,  /* The outputs whose weights are found together. */
    AC_BINNED_BYTES = 64, /* The fewest that the kernel for bins takes of a row. */
};

/* The weights of one tap, for each of a group of outputs. */
typedef float ac_group_weights[AC_FILTER_GROUP];

/* What becomes of a sum: floats settle, and between the passes integers may be clamped. */
typedef struct ac_sum_ending {
    bool settles, clamps;
    float lowest, highest;
} ac_sum_ending;

/* The vertical pass: a weighted sum of rows, lane by lane. With one tap, it only converts. */
typedef struct ac_weighted_rows {
    const uint8_t *first;
    ptrdiff_t pitch;
    const uint8_t *ring_start, *ring_end; /* NULL, or for f32 where the rows wrap around. */
    const float *weights;                 /* They are AC_FILTER_GROUP apart. */
    ptrdiff_t count;
    ac_type from, to; /* One of them is f32. */
    ac_sum_ending ending;
} ac_weighted_rows;

AC_INLINE const uint8_t *ac_next_row(const ac_weighted_rows *rows, const uint8_t *row)
{
    return row + rows->pitch == rows->ring_end ? rows->ring_start : row + rows->pitch;
}

/* The horizontal pass has a table of groups of pixels. */
typedef struct AC_MAY_ALIAS ac_pixel_group {
    /* The byte offsets of the first taps, and of the results. The last group may repeat a pixel. */
    uint32_t src[AC_FILTER_GROUP], dst[AC_FILTER_GROUP];
    ac_group_weights weights[]; /* For each tap. */
} ac_pixel_group;

/* The horizontal pass takes a pixel's channels as whole vectors of f32. So it may read 3 lanes
 * beyond any pixel, and write 3 beyond the last. */
typedef struct ac_weighted_columns {
    ac_pixel_group *table;
    ptrdiff_t groups, taps, channels;
    ptrdiff_t stride; /* From tap to tap, in bytes. */
    ac_sum_ending ending;
} ac_weighted_columns;

static inline ptrdiff_t ac_group_bytes(ptrdiff_t taps)
{
    return (ptrdiff_t)sizeof(ac_pixel_group) + taps * (ptrdiff_t)sizeof(ac_group_weights);
}

/* The group of a table that has a pixel. */
static inline ac_pixel_group *ac_group_of(const ac_weighted_columns *columns, ptrdiff_t pixel)
{
    return (ac_pixel_group *)((uint8_t *)columns->table +
                              pixel / AC_FILTER_GROUP * ac_group_bytes(columns->taps));
}

typedef struct ac_filter_kernels {
    /* Both passes return false if they settle, and some sum was not finite. The portable twin must
     * then do the pass again: it leaves out the taps of no weight, and takes f64 where f32
     * overflows. */
    bool (*vertical)(const ac_weighted_rows *rows, ptrdiff_t lanes, uint8_t *dst);
    bool (*horizontal)(const ac_weighted_columns *columns, const uint8_t *src, uint8_t *dst);
    /* NULL, or both passes at once for a plane of u8, where each output is the mean of a *bin*: 2,
     * 4 or 8 `columns` by a power of two of `rows`. With at most 256 bytes, f32 is exact too. */
    void (*bins)(const uint8_t *src, ptrdiff_t pitch, ptrdiff_t rows, ptrdiff_t columns,
                 ptrdiff_t count, uint8_t *dst);
} ac_filter_kernels;

extern const ac_filter_kernels ac_filter_portable, ac_filter_neon;

/* portable/filter/kernels.c: one element as the kernels have it, and back. */
float ac_load_filtered(ac_type type, const uint8_t *src);
void ac_store_filtered(ac_type type, float value, uint8_t *dst);

#endif
