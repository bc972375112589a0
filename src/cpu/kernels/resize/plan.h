/* The plan of a nearest or a linear resize. An image, as axes.h finds it, is cut into *strips* of
 * columns, and each strip goes from top to bottom:
 *
 *     for each strip:  make the table of its taps
 *         for each image, for each row of the output:
 *             [load] -> horizontal, of the rows that it samples, unless a line still holds them
 *             vertical -> [store]
 *
 * Where the rows shrink, a fused kernel may make both passes at once, and keep no row.
 *
 * The load and the store are maps. A load is there only for ops before the resize. A store is there
 * for ops after it, or for an output whose layout is not the input's, which a line keeps. */
#ifndef AC_CPU_KERNELS_RESIZE_PLAN_H
#define AC_CPU_KERNELS_RESIZE_PLAN_H

#include "cpu/kernels/engines.h"
#include "cpu/kernels/image_axes.h"
#include "cpu/kernels/map/map.h"
#include "cpu/resize_kernels.h"

/* The kernel of the horizontal pass: see resize_kernels.h. The last two are fused. */
typedef enum ac_horizontal { AC_PIXELS, AC_LOOKUP, AC_FUSED_LOOKUP, AC_AVERAGE } ac_horizontal;

/* The byte strides within a row of an image. */
typedef struct ac_row_strides {
    ptrdiff_t column, channel;
} ac_row_strides;

typedef struct AC_MAY_ALIAS ac_resize_plan_body {
    ac_plan_head head;
    ac_blend blend;
    ac_backend backend;
    ptrdiff_t width; /* Of the elements that are resized. */

    /* The columns, the batch, the channels and the rows, with the output's extents and the steps of
     * a tile. The samplers find the input's columns and rows, so `src` and `index` are 0 on those
     * two. */
    int rank;
    ac_tiled_axis axes[AC_MAX_RANK];
    /* For the operands of the ops before and after: the index of the first element, and its strides
     * on the input's and on the output's columns and rows. */
    ac_pair first_index, column_index, row_index;
    ac_sampler column_sampler, row_sampler;
    ptrdiff_t column_stride, row_stride; /* In the input. */
    ac_row_strides sampled; /* Of the row that the kernels read: the input's, or the loaded one. */

    bool is_packed; /* Whether a line has the channels innermost. */
    ac_horizontal horizontal_kind;
    ac_lookup_kernel *lookup; /* NULL for AC_PIXELS, which has `blend_pixels`. */
    ac_blend_kernel *blend_pixels;
    ac_blend_kernel *blend_lines; /* NULL if the horizontal pass writes the tile or the output. */
    int step_pixels;              /* The pixels that one entry of the table stands for. */
    ptrdiff_t entries;
    /* What a lookup may read of one plane of a row: the bytes from `low` up to `high`. */
    ptrdiff_t low, high;
    ac_runs horizontal, vertical;

    ptrdiff_t scratch_bytes;
    ac_link load, store;      /* To maps. */
    ptrdiff_t loaded_columns; /* Of the input, which hold all the taps of a strip. */
    /* Offsets in the scratch, which starts with the table. With one line, the two are the same.
     * Only a fused kernel has a second loaded row. */
    int16_t loaded_slots[2], line_slots[2], tile_slot;
} ac_resize_plan_body;

/* The ops on either side of a resize; NULL where there are none. */
typedef struct ac_resize_ops {
    const ac_op_list *before, *after;
} ac_resize_ops;

static inline bool ac_is_fused(const ac_resize_plan_body *plan)
{
    return plan->horizontal_kind >= AC_FUSED_LOOKUP;
}

/* Whether a line holds the output's elements, so that the vertical pass only copies. */
static inline bool ac_has_one_line(const ac_resize_plan_body *plan)
{
    return plan->blend == AC_BLEND_NONE || ac_is_fused(plan);
}

/* The bytes that an element takes in a line. */
static inline ptrdiff_t ac_line_width(const ac_resize_plan_body *plan)
{
    return ac_has_one_line(plan) ? plan->width : ac_line_lane_bytes(plan->blend);
}

/* Whether a lookup cannot load a window from a row where it lies. */
static inline bool ac_has_short_rows(const ac_resize_plan_body *plan)
{
    return plan->high - plan->low < AC_VECTOR_BYTES;
}

/* choose.c: sets the kernels, and how many pixels and channels they take at once. */
void ac_choose_resize(bool loads, ac_resize_plan_body *plan);

/* tiles.c: sets the rest. */
void ac_plan_resize_tiles(ac_resize_ops ops, uint32_t features, ac_resize_plan_body *plan);

/* tables.c: makes the table of the strip that starts at column `first`. Returns the input's column
 * that its offsets count from. */
ptrdiff_t ac_make_resize_table(const ac_resize_plan_body *plan, ptrdiff_t first, void *table);

/* run.c */
ac_plan_runner ac_run_resize;

#endif
