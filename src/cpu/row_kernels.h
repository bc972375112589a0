/* The contract of the kernels for softmax and the norms. Each function takes three steps:
 *
 *     sweep        a few totals of each row: its maximum, or some sums
 *     finish       from those, each row's pivot, shift and scale
 *     normalize    dst[r][c] = ((src[r][c] - pivot[r]) - shift[r]) x scale[r] x weight[c] + bias[c]
 *
 * A sum has one order in every kernel, so that no bit depends on the layout. A row is cut into
 * *blocks* of AC_BLOCK_COLUMNS. Within a block, column c is added to *partial sum* c % 16. Then
 * those are added in halves: p[i] += p[i + 8], p[i] += p[i + 4], and so on down to one. That last
 * step gives the same bits for any rotation of the sixteen. The driver adds the blocks up in f64.
 */
#ifndef AC_CPU_ROW_KERNELS_H
#define AC_CPU_ROW_KERNELS_H

#include "cpu/backends.h"
#include "cpu/pair.h"

#include <arm_compute/tensor.h>

enum {
    AC_PARTIAL_SUMS = 16,
    AC_BLOCK_COLUMNS = 1024, /* A partial sum then takes 64 terms, and loses at most 4e-6. */
    AC_ROW_TOTALS = 2,
};

/* What is contiguous in a tile: each row, or each column. A vector holds four columns of one row,
 * or else one column of four rows. */
typedef enum ac_row_layout { AC_ROW_MAJOR, AC_COLUMN_MAJOR, AC_ROW_LAYOUTS } ac_row_layout;

typedef enum ac_row_sweep {
    AC_SWEEP_MAXIMA,  /* totals[0] = max(x), for any number of columns. */
    AC_SWEEP_EXPS,    /* totals[0] = sum(e^(x - pivot)). */
    AC_SWEEP_SQUARES, /* totals[0] = sum(x^2). */
    AC_SWEEP_MOMENTS, /* totals[0] = sum((x - pivot)^2), and totals[1] = sum(x - pivot). */
    AC_ROW_SWEEPS
} ac_row_sweep;

/* The *extras*, which normalizing may leave out, as bits. A pivot comes only with a shift. The
 * product with the weight and the sum with the bias are each rounded. */
enum { AC_WITH_PIVOT = 1, AC_WITH_SHIFT = 2, AC_WITH_WEIGHT = 4, AC_WITH_BIAS = 8 };

/* Arrays with a value for each row, and room up to a multiple of four. */
typedef struct ac_row_statistics {
    float *totals[AC_ROW_TOTALS];
    float *pivots, *shifts, *scales;
} ac_row_statistics;

/* For a block that takes several sweeps, as its columns are not all at hand at once. */
typedef struct ac_open_block {
    float *sums;  /* [AC_ROW_TOTALS][AC_PARTIAL_SUMS][rows, up to a multiple of four] */
    int first;    /* The partial sum of the tile's first column. */
    bool resumes; /* Whether the sweep starts from `sums`, and not from zero. */
    bool pauses;  /* Whether it leaves its partial sums there, and gives no totals. */
} ac_open_block;

/* Some rows of f32, or a run of their columns. `dst` may be `src`. */
typedef struct ac_row_tile {
    ptrdiff_t rows, columns; /* At least 1 of each. */
    const float *src;
    float *dst;
    ac_pair pitch; /* In elements: from row to row, or if column-major from column to column. */
    ac_row_statistics statistics;
    ac_open_block block;
    bool stores_exps; /* Whether a sweep of exponentials also writes them to `dst`. */
    unsigned extras;
    const float *weights, *biases;
} ac_row_tile;

typedef void ac_row_kernel(const ac_row_tile *tile);
typedef void ac_row_sweeper(const ac_row_tile *tile, ac_row_sweep sweep);

/* A norm divides by max(sqrt(totals[0] x share - mean^2 + eps), least). */
typedef struct ac_norm {
    float share, eps, least;
    bool centres; /* Whether the mean is totals[1] x share, and not 0. */
} ac_norm;

/* Converts `lines` runs of `count` elements between a 16-bit type and f32. The pitches are in
 * bytes. It works in place if the narrow elements lie in the second half of the wide ones' memory
 * for widening, and in the first half for narrowing. */
typedef void ac_row_converter(ac_type type, ptrdiff_t lines, ptrdiff_t count, const uint8_t *src,
                              uint8_t *dst, ac_pair pitch);

typedef struct ac_row_kernels {
    ac_row_sweeper *sweep[AC_ROW_LAYOUTS];
    ac_row_kernel *normalize[AC_ROW_LAYOUTS];
    /* The next five read only a tile's rows and statistics. */
    void (*finish_maxima)(const ac_row_tile *tile, float lowest); /* Into the pivots. */
    ac_row_kernel *finish_softmax, *finish_log_softmax;
    /* A mean that lies further from its pivot than the deviation would cost the variance its
     * digits. This moves each such pivot to its mean. If any, the moments must be taken again. */
    bool (*recentre)(const ac_row_tile *tile, const ac_norm *norm);
    /* False if some row's squares overflow or underflow. Such a row gets the scale 0. */
    bool (*finish_norm)(const ac_row_tile *tile, const ac_norm *norm);
    ac_row_converter *widen, *narrow;
} ac_row_kernels;

extern const ac_row_kernels ac_rows_portable, ac_rows_neon;

#endif
