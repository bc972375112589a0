/* The contract of an op: one elementwise step of a pass, such as a conversion.
 *
 *     for (r < rows) for (c < columns)
 *         dst[r][c] = f(src[r][c], the constants of that element's channel)
 *
 * An op knows nothing of tensors, strides or threads. Its result has its layer's type, and is
 * rounded to it, so a list of ops gives the bits that the layers give one by one. */
#ifndef AC_CPU_OP_KERNELS_H
#define AC_CPU_OP_KERNELS_H

#include "core/text.h"
#include "cpu/pair.h"

/* What an op's kernel takes at once, and so what the planners give it a multiple of if they can. */
enum { AC_OP_LANES = 16 };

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

/* Rows of contiguous elements, and the rows that their results go to. `dst` may be `src`. */
typedef struct ac_op_tile {
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t rows, columns;
    ac_pair pitch; /* From row to row, in bytes. */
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

/* The head of an op's record. What its kernel needs follows. */
struct AC_MAY_ALIAS ac_op {
    ac_op_kernel *kernel;
    ac_planes_loader *load_planes; /* It is called only if there are any. */
    void (*describe)(const ac_op *op, ac_text *text);
    uint16_t size; /* Of the record. */
    uint8_t width; /* Of an element of its result. */
    uint8_t plane_count, plane_width;
    int16_t result_slot, planes_slot; /* Offsets in the scratch, which a map sets. */
};

#endif
