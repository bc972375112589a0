/* The contract between the copy engine and its micro-kernels.
 *
 * Every kernel copies a block, which is a batch of matrices and is never empty:
 *
 *     for (b < batch) for (r < rows) for (c < columns)
 *         copy `width` bytes, at b x args.batch + r x args.row + c x args.column on each side
 *
 * They differ in the strides and the least extents that they assume, which a pattern names. Three
 * patterns take further short axes among these three, from their arguments. A kernel reads only
 * between the block's lowest and highest element, and writes only the block's elements. */
#ifndef AC_CPU_COPY_KERNELS_H
#define AC_CPU_COPY_KERNELS_H

#include "cpu/backends.h"
#include "cpu/pair.h"

#include <stdbool.h>

/* In the order of preference. */
typedef enum ac_copy_pattern {
    /* The columns are contiguous on both sides. */
    AC_COPY_MEMCPY,
    /* Each row repeats one element a few times, and a matrix is contiguous on both sides. It has at
     * least a vector of input, and the width is at most a vector. */
    AC_COPY_UPSAMPLE,
    /* Each row repeats one element, over at least a vector of contiguous output. */
    AC_COPY_REPEAT,
    /* A matrix's output is contiguous, and its rows are small and close together. */
    AC_COPY_SHUFFLE,
    /* A transpose whose input is packed pixels: a column is one, and its rows are the channels,
     * from 2 to ac_max_channels(). It needs ac_least_pixels(), and one more if the last channels
     * are left out. */
    AC_COPY_DEINTERLEAVE,
    /* A transpose whose output is such pixels, with none left out: a row is one. */
    AC_COPY_INTERLEAVE,
    /* A transpose, as below, that prefetches as it goes: see ac_panels. */
    AC_COPY_LARGE_TRANSPOSE,
    /* The input is contiguous down the rows, and the output along the columns. The width
     * ac_has_tiles(), and there are ac_least_tile_side() of each. */
    AC_COPY_TRANSPOSE,
    /* A transpose whose rows and columns each run through several axes, for at least a vector.
     * The width is 1, 2 or 4. */
    AC_COPY_NESTED_TRANSPOSE,
    /* Any strides, and a width of at least AC_SHORT_RUN_MIN_BYTES. */
    AC_COPY_SHORT_RUNS,
    /* Any strides and any width, a vector at a time. */
    AC_COPY_LOOKUP,
    /* Any strides and any width. The portable one is the twin of every other kernel. */
    AC_COPY_ELEMENTS,
    AC_COPY_PATTERNS
} ac_copy_pattern;

enum { AC_SHORT_RUN_MIN_BYTES = 8 };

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

/* The vectors that each channel gets: two where one would leave an odd number to zip. */
AC_INLINE ptrdiff_t ac_vectors_per_channel(ptrdiff_t channels)
{
    return channels > 3 && channels % 2 != 0 ? 2 : 1;
}

AC_INLINE ptrdiff_t ac_least_pixels(ptrdiff_t width, ptrdiff_t channels)
{
    return ac_vectors_per_channel(channels) * AC_VECTOR_BYTES / width;
}

enum { AC_UPSAMPLE_MAX_VECTORS = 8 };

/* For AC_COPY_UPSAMPLE: nearest resize by a whole factor. One load has several rows, and a TBL for
 * each store makes them. The last store slides back to end with them. RGB, twice:
 *
 *     load      a a a b b b c c c d d d e e e .
 *     stores    a a a a a a b b b b b b c c c c     c c c c d d d d d d e e e e e e
 *
 * Each matrix is written `copies` times, as the lines of an image are. */
typedef struct ac_upsample {
    uint8_t indices[AC_UPSAMPLE_MAX_VECTORS][AC_VECTOR_BYTES];
    int vectors;
    ptrdiff_t copies, copy_stride;
} ac_upsample;

/* For AC_COPY_SHUFFLE: one TBL that makes several rows of output from neighbouring vectors of
 * input. BGR to RGB makes 5 rows from one vector:
 *
 *     load      B G R B G R B G R B G R B G R b     b, of the next row, is the `slack` of 1 byte
 *     indices   2 1 0 5 4 3 8 7 6 ...
 *     store     R G B R G B R G B R G B R G B ?     the next store overwrites the ?
 *
 * Both reach into a `margin` of 1 later row, which a matrix's last rows do not have. So their load
 * starts `slack` bytes further back, and they are stored as two overlapping halves. A matrix needs
 * `rows` + `margin` rows. */
typedef struct ac_shuffle {
    uint8_t indices[AC_VECTOR_BYTES]; /* For each byte of output, its place in the load. */
    int vectors;                      /* Loaded for one TBL: up to AC_SHUFFLE_MAX_VECTORS. */
    int rows;                         /* Made by one TBL: at least half a vector of them. */
    int margin;                       /* At most `rows`. */
    int offset;                       /* From its first row to its load, in bytes. */
    int slack;                        /* Negative if the rows descend. */
} ac_shuffle;

enum { AC_SHUFFLE_MAX_VECTORS = 4, AC_LOOKUP_OFFSETS = 64, AC_NESTED_AXES = 3 };

/* For AC_COPY_LOOKUP: a vector is gathered by some loads, put in order by TBL, and written by some
 * stores. Four RGB pixels on their way into RGBA take two loads of 8 bytes and eight stores of 2:
 *
 *     loads, at 0 and 4        R G B R G B R G      G B R G B R G B
 *     vector                   R G  G B  R G  G B  R G  G B  R G  G B
 *     stores, at               0    1    4    5    8    9    12   13
 *
 * That is repeated at each of a list of positions, which run through the short axes that the block
 * leaves out, and through `columns` of its columns. It needs that many.
 *
 * Loads and stores may overlap, so none has to reach outside the vector's own elements. */
typedef struct ac_lookup {
    uint8_t indices[AC_VECTOR_BYTES]; /* For each byte of the vector: spacing x load + byte. */
    uint8_t form;                     /* Which of AC_FOR_EACH_LOOKUP_FORM its loads are. */
    uint8_t store_bytes;              /* A power of two. There are 16 / store_bytes stores. */
    uint16_t positions;
    int32_t columns;
    /* That of each load, that of each store, and then the input's and the output's for each
     * position, which are not negative. */
    int32_t offsets[AC_LOOKUP_OFFSETS];
} ac_lookup;

/* The bytes from one load to the next in what TBL reads. Narrow loads are lanes of one vector. */
AC_INLINE ptrdiff_t ac_load_spacing(ptrdiff_t load_bytes)
{
    return load_bytes <= 4 ? load_bytes : AC_VECTOR_BYTES;
}

/* Expands a macro of (loads, bytes of each) for each way to gather a vector, the cheapest first.
 * MANY loads go only with up to four stores: with more, a vector gains nothing on scalar moves. */
// clang-format off
#define AC_FOR_EACH_LOOKUP_FORM(FEW, MANY)                                                         \
    FEW(1, 1) FEW(1, 8) FEW(1, 16) FEW(2, 2) FEW(2, 4) FEW(2, 8) FEW(2, 16) FEW(3, 16) FEW(4, 4)   \
    FEW(4, 16) MANY(6, 16) MANY(8, 8) MANY(8, 16) MANY(12, 16) MANY(16, 8)
// clang-format on

/* For AC_COPY_NESTED_TRANSPOSE: the short axes inside one row, or inside one column, of the block.
 *
 * Those of a column are contiguous in the output, and a vector of output runs through them and on
 * into the next columns. Those of a row do the same in the input, where they may leave gaps. */
typedef struct ac_nested_axes {
    int count;
    struct {
        int32_t extent, src, dst;
    } at[AC_NESTED_AXES]; /* Innermost first. */
} ac_nested_axes;

enum {
    AC_MAX_NESTED_LANES = 48, /* From one row, or one column, to the next. */
    /* The kernel keeps the offsets of so many lanes in 32 bits. */
    AC_NESTED_BLOCK_LANES = 128,
};

/* For AC_COPY_LARGE_TRANSPOSE. Memory is fast only in runs of several cache lines, and no core
 * foresees the jumps between them. So a matrix goes in panels, which take one run from each of
 * their lines of input and of output, and while one is transposed the next is prefetched:
 *
 *     input                               output
 *     [ now    ][ next   ] . . .          [ now    ] . . .
 *     [ now    ][ next   ] . . .          [ now    ] . . .
 *      . . .                              [ next   ] . . .
 *      . . .                              [ next   ] . . .
 *
 * A side whose lines are short and follow each other is taken whole, and is then one long run. */
typedef struct ac_panels {
    ptrdiff_t rows, columns; /* Of a panel: 16 or more. The kernel needs a matrix of as many. */
    ac_pair run_step;        /* From one run of a panel to the next. */
} ac_panels;

/* The bytes in a run: four cache lines, or three for pixels of three lanes. */
AC_INLINE ptrdiff_t ac_panel_run(ptrdiff_t width)
{
    return (width % 3 == 0 ? 3 : 4) * AC_LINE_BYTES;
}

typedef struct ac_copy_args {
    ptrdiff_t width;            /* Of an element, in bytes. */
    ac_pair batch, row, column; /* Strides. */
    bool sweep_rows; /* Whether the innermost loop should run down the rows. Only speed differs. */
    union {
        ac_upsample upsample;
        ac_shuffle shuffle;
        ac_lookup lookup;
        ac_panels panels;
        struct {
            ac_nested_axes row, column;
        } nested;
    };
} ac_copy_args;

/* How much of its arguments a kernel reads. A plan need keep no more. */
static inline size_t ac_copy_args_bytes(ac_copy_pattern pattern)
{
    const ac_copy_args *args = NULL;
    const size_t common = offsetof(ac_copy_args, lookup);
    switch (pattern) {
    case AC_COPY_UPSAMPLE: return common + sizeof args->upsample;
    case AC_COPY_SHUFFLE: return common + sizeof args->shuffle;
    case AC_COPY_LARGE_TRANSPOSE: return common + sizeof args->panels;
    case AC_COPY_NESTED_TRANSPOSE: return common + sizeof args->nested;
    case AC_COPY_LOOKUP: return common + sizeof args->lookup;
    default: return common;
    }
}

typedef void ac_copy_kernel(const ac_copy_args *args, const uint8_t *src, uint8_t *dst,
                            ptrdiff_t batch, ptrdiff_t rows, ptrdiff_t columns);

/* One backend's kernels; NULL where it has none. */
typedef struct ac_copy_kernels {
    ac_copy_kernel *of[AC_COPY_PATTERNS];
} ac_copy_kernels;

extern const ac_copy_kernels ac_copy_portable, ac_copy_neon;
extern const ac_copy_kernels *const ac_copy_backends[AC_BACKENDS];

#endif
