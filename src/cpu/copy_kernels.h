/* The contract between the copy engine and its micro-kernels.
 *
 * Every kernel does the same thing: it copies a batch of matrices of rows x columns elements. They
 * differ in the strides that they assume, which a pattern names. A kernel takes any extents from 1
 * up. It reads only between the block's lowest and highest element, and writes only the block. */
#ifndef AC_CPU_COPY_KERNELS_H
#define AC_CPU_COPY_KERNELS_H

#include "cpu/backends.h"
#include "cpu/pair.h"

#include <stdbool.h>
#include <stddef.h>

/* In the order of preference. */
typedef enum ac_copy_pattern {
    /* The columns are contiguous on both sides. */
    AC_COPY_MEMCPY,
    /* A matrix's output is contiguous, and its rows are small and close together: see ac_shuffle.
     */
    AC_COPY_SHUFFLE,
    /* A transpose whose input is packed pixels: a column is one, and its rows are the channels,
     * from 2 to ac_max_channels(). The last ones may be left out. */
    AC_COPY_DEINTERLEAVE,
    /* A transpose whose output is such pixels, with none left out: a row is one. */
    AC_COPY_INTERLEAVE,
    /* A width that ac_has_tiles(). The input is contiguous down the rows, the output along the
     * columns. */
    AC_COPY_TRANSPOSE,
    /* Any strides, and a width of at least AC_SHORT_RUN_MIN_BYTES. */
    AC_COPY_SHORT_RUNS,
    /* Any strides and any width. The portable one is the twin of every other kernel. */
    AC_COPY_ELEMENTS,
    AC_COPY_PATTERNS
} ac_copy_pattern;

enum { AC_SHORT_RUN_MIN_BYTES = 8, AC_SHUFFLE_MAX_VECTORS = 4 };

/* Whether an element is one lane of a vector, or three narrow ones. */
AC_INLINE bool ac_has_tiles(ptrdiff_t width)
{
    return width <= 4 || width == 6 || width == 8;
}

/* The side of the smallest tile, in elements. */
AC_INLINE ptrdiff_t ac_least_tile_side(ptrdiff_t width)
{
    return width == 3 ? 8 : width == 1 || width == 6 ? 4 : 2;
}

/* With more channels than this, a square tile wastes few of its lanes. */
AC_INLINE ptrdiff_t ac_max_channels(ptrdiff_t width)
{
    return width % 3 == 0 ? 0 : width <= 2 ? AC_VECTOR_BYTES * 3 / 4 / width : 4;
}

/* One table look-up that makes several rows of output from a few vectors of input.
 *
 * The load and the store may both reach beyond those rows, towards the later ones. So the last
 * look-up of a matrix loads `slack` bytes further back instead, and stores only the rows' bytes. */
typedef struct ac_shuffle {
    uint8_t indices[AC_VECTOR_BYTES]; /* For each byte of output, its place in the load. */
    int vectors;                      /* Loaded for one look-up. */
    int rows;                         /* Made by one look-up: at least half a vector of them. */
    int margin;                       /* Later rows that it reaches into; at most `rows`. */
    int offset;                       /* From its first row to its load, in bytes. */
    int slack;                        /* Bytes loaded in vain; negative if the rows descend. */
} ac_shuffle;

typedef struct ac_copy_args {
    ptrdiff_t width; /* Of an element, in bytes. */
    ac_pair batch, row, column;
    bool sweep_rows; /* Whether the innermost loop should run down the rows. Only speed differs. */
    ac_shuffle shuffle;
} ac_copy_args;

typedef void ac_copy_kernel(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                            ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns);

/* One backend's kernels; NULL where it has none. */
typedef struct ac_copy_kernels {
    ac_copy_kernel *of[AC_COPY_PATTERNS];
} ac_copy_kernels;

extern const ac_copy_kernels ac_copy_portable, ac_copy_neon;
extern const ac_copy_kernels *const ac_copy_backends[AC_BACKENDS];

/* Where vector kernels send blocks that are too small for a vector. */
ac_copy_kernel ac_portable_copy_elements;

#endif
