/* The contracts between the engines of concat and gather, and their micro-kernels. */
#ifndef AC_CPU_PLACE_KERNELS_H
#define AC_CPU_PLACE_KERNELS_H

#include "core/arithmetic.h"
#include "cpu/backends.h"
#include "cpu/pair.h"

enum {
    AC_MAX_MIX_VECTORS = 8, /* Each source takes at least one, so this limits them too. */
    AC_MAX_MIX_PLANES = 4,
};

typedef struct ac_mix_source {
    ptrdiff_t channels;
    ptrdiff_t pixel, channel; /* Strides. */
    ptrdiff_t place;          /* Of its first channel in a pixel of the output, in bytes. */
} ac_mix_source;

/* Which of a step's loads each of its stores is made from. */
typedef enum ac_mix_pattern {
    AC_MIX_TABLE,  /* From all of them, by TBL. There are as many loads as stores. */
    AC_MIX_PAIRS,  /* From two of its own, one of either source: a narrow TBL is far cheaper. */
    AC_MIX_WHOLE,  /* From one of its own, unchanged, at the load's `place`. */
    AC_MIX_PLANES, /* By zips or ST3, of one load from each of 2 to 4 sources with equal pixels. */
} ac_mix_pattern;

/* A mix packs the channels of several sources into one row of pixels:
 *
 *     for (p < pixels) for each source for (c < source.channels)
 *         copy `width` bytes from p x source.pixel + c x source.channel
 *                              to p x pixel_bytes + source.place + c x width
 *
 * A vector kernel takes `step` pixels at once, and needs that many. It stores `vectors` vectors, of
 * which the last slide back to end with the step. RGB and alpha take a step of 16, in pairs:
 *
 *     loads     R G B R G B ...    A A A A ...
 *     indices   0 1 2 16 3 4 5 17 ...
 *     store     R G B A  R G B A  ...
 *
 * No load leaves the step's pixels, but for that of a source that stands still (`pixel` is 0),
 * which must have a vector to read. */
typedef struct ac_mix_args {
    ptrdiff_t width, pixel_bytes;
    int source_count;
    ac_mix_source sources[AC_MAX_MIX_VECTORS];

    ac_mix_pattern pattern;
    int step, vectors;
    struct {
        uint8_t source;
        uint8_t place;  /* In the step's output, for AC_MIX_WHOLE. */
        int16_t offset; /* From the step's first pixel. */
    } loads[2 * AC_MAX_MIX_VECTORS];
    uint8_t indices[AC_MAX_MIX_VECTORS][AC_VECTOR_BYTES];
} ac_mix_args;

/* Where vector `index` of so many bytes starts. */
static inline ptrdiff_t ac_vector_start(ptrdiff_t bytes, ptrdiff_t index)
{
    return ac_max(ac_min(index * AC_VECTOR_BYTES, bytes - AC_VECTOR_BYTES), 0);
}

typedef void ac_mix_kernel(const ac_mix_args *args, const uint8_t *const *sources, uint8_t *dst,
                           ptrdiff_t pixels);

typedef struct ac_take_args {
    ptrdiff_t width;  /* Of an element, in bytes. */
    ac_pair row;      /* Strides. */
    ptrdiff_t column; /* The output's stride. */
} ac_take_args;

/*     for (r < rows) for (c < columns)
 *         copy `width` bytes from r x row.src + offsets[c] to r x row.dst + c x column */
typedef void ac_take_kernel(const ac_take_args *args, const uint8_t *src, const ptrdiff_t *offsets,
                            uint8_t *dst, ptrdiff_t rows, ptrdiff_t columns);

enum { AC_MAX_TABLE_VECTORS = 4 }; /* The most that one TBL reads. */

/* Where the gathered axis is short, each row of the input is a table for TBL:
 *
 *     for (r < rows) for (i < bytes)
 *         copy a byte from r x row.src + indices[i] to r x row.dst + i
 *
 * It reads `vectors` whole vectors of each row, and needs a vector of bytes. */
typedef struct ac_table_args {
    ac_pair row;
    int vectors;
    ptrdiff_t bytes;
    const uint8_t *indices;
} ac_table_args;

typedef void ac_table_kernel(const ac_table_args *args, const uint8_t *src, uint8_t *dst,
                             ptrdiff_t rows);

/* One backend's kernels. Only the portable one has a `take`, and only NEON a `table`. */
typedef struct ac_place_kernels {
    ac_mix_kernel *mix;
    ac_take_kernel *take;
    ac_table_kernel *table;
} ac_place_kernels;

extern const ac_place_kernels ac_place_portable, ac_place_neon;
extern const ac_place_kernels *const ac_place_backends[AC_BACKENDS];

#endif
