/* The contract of an op: one elementwise step of a pass, such as a conversion or an addition.
 *
 *     for (r < rows) for (c < columns)
 *         dst[r][c] = f(in[0][r][c], in[1][r][c], ..., the constants of that element's channel)
 *
 * An op knows nothing of tensors, strides or threads. Its result has its layer's type, and is
 * rounded to it, so a list of ops gives the bits that the layers give one by one. */
#ifndef AC_CPU_OP_KERNELS_H
#define AC_CPU_OP_KERNELS_H

#include "core/text.h"
#include "cpu/pair.h"

enum {
    /* What an op's kernel takes at once, so the planners give it a multiple if they can. */
    AC_OP_LANES = 16,
    AC_MAX_OP_INPUTS = 3,
};

/* The constants that differ from channel to channel, or from run to run. Each has a *plane*: an
 * array with a value for each row of a tile, or for each column. For packed RGB:
 *
 *     offsets    r g b r g b ... r g b      a period of 48 columns
 *     scales     r g b r g b ... r g b
 */
typedef enum ac_spacing { AC_SAME_FOR_ALL, AC_BY_ROW, AC_BY_COLUMN } ac_spacing;

typedef struct ac_planes {
    const uint8_t *first;
    int16_t length; /* From one plane to the next, in values. */
    int16_t period; /* The columns after which they repeat. Values follow up to a multiple of 16. */
    ac_spacing spacing;
} ac_planes;

/* A matrix that an op reads. Its strides are in bytes. */
typedef struct ac_op_input {
    const uint8_t *at;
    /* From column to column: an element's width. Only for an op that `broadcasts`, it may be 0. */
    ptrdiff_t step;
    ptrdiff_t pitch; /* From row to row: anything. 0 repeats one row. */
} ac_op_input;

/* An op's inputs, and the contiguous rows that its results go to. Those may be the very rows of an
 * input. No byte beside a row may be read or written. */
typedef struct ac_op_tile {
    ptrdiff_t rows, columns; /* At least 1 of each. */
    uint8_t *dst;
    ptrdiff_t pitch;
    ac_op_input in[AC_MAX_OP_INPUTS];
    ac_planes planes;
} ac_op_tile;

/* Some channels: `count` of them, from `first` in steps of `step`. */
typedef struct ac_channel_run {
    ptrdiff_t first, step, count;
} ac_channel_run;

typedef struct ac_op ac_op;

typedef void ac_op_kernel(const ac_op *op, const ac_op_tile *tile);

/* Writes a value for each channel into each plane. `inputs` are those of the run. */
typedef void ac_planes_loader(const ac_op *op, const void *const *inputs, ac_channel_run channels,
                              uint8_t *planes, ptrdiff_t length);

/* Where an op finds an input, or puts its result. */
typedef enum ac_home {
    AC_IN_SOURCE, /* `at` is the number of one of its list's sources. */
    AC_IN_RECORD, /* One element for all, `at` bytes into the op's own record. */
    /* The result of an op. `at` is its name, and once the list is in a plan, a scratch offset. */
    AC_IN_SLOT,
} ac_home;

typedef struct ac_value {
    uint8_t home;
    uint8_t width; /* Of an element. */
    int16_t at;
} ac_value;

/* The head of an op's record. What its kernel needs follows. */
struct AC_MAY_ALIAS ac_op {
    ac_op_kernel *kernel;
    ac_planes_loader *load_planes; /* It is called only if there are any. */
    void (*describe)(const ac_op *op, ac_text *text);
    ac_value in[AC_MAX_OP_INPUTS], out;
    uint16_t size;       /* Of the record. */
    int16_t planes_slot; /* An offset in the scratch, which a map sets. */
    uint8_t plane_count, plane_width;
    uint8_t input_count;
    bool broadcasts : 1;     /* Whether an input's step may be 0. */
    bool works_in_place : 1; /* Whether it loses no speed where its result replaces an input. */
    bool is_last : 1;        /* Whether it ends its list. The list sets this. */
};

#endif
