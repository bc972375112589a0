/* The plan of a resize. It sees a tensor as a batch of images, with rows, columns and channels. The
 * columns are the resized axis that is denser in the input, and the rows are the other, or else any
 * axis. An image is cut into *strips* of columns, and each strip goes from top to bottom:
 *
 *     for each strip:  make the table of its taps
 *         for each image, for each row of the output:
 *             horizontal, of the rows that it samples, unless a line still holds them
 *             vertical -> [split] -> [convert] -> [scatter]
 *
 * Where the rows shrink, a fused kernel may make both passes at once, and keep no row.
 *
 * The stages in brackets work on staging tiles, and are left out where they can be. A line keeps
 * the input's layout, of packed pixels or of planes. As in a conversion, a change of layout falls
 * to a move of the narrower type: pixels are split into planes before they are widened. */
#ifndef AC_CPU_KERNELS_RESIZE_PLAN_H
#define AC_CPU_KERNELS_RESIZE_PLAN_H

#include "cpu/kernels/box.h"
#include "cpu/kernels/convert/choose.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/plan_head.h"
#include "cpu/kernels/staging.h"
#include "cpu/resize_kernels.h"

/* What a run keeps on the stack: a strip's table, its lines and its staging tiles. */
enum { AC_RESIZE_SCRATCH_BYTES = 8 << 10 };

/* The kernel of the horizontal pass: see resize_kernels.h. The last two are fused. */
typedef enum ac_horizontal { AC_PIXELS, AC_LOOKUP, AC_FUSED_LOOKUP, AC_AVERAGE } ac_horizontal;

/* Where the last stages take a row, on its way from the vertical pass to the output. */
typedef enum ac_resize_move { AC_NO_MOVE, AC_SPLIT_MOVE, AC_SCATTER_MOVE } ac_resize_move;

typedef struct AC_MAY_ALIAS ac_resize_plan_body {
    ac_plan_head head;
    ac_blend blend;
    ac_backend backend;
    ac_pair width; /* Of the input's elements and of the output's. */

    /* The columns, the batch, the channels and the rows, with the output's extents. Their steps are
     * those of a box. The last box on an axis slides back. */
    int rank;
    ac_cut_axis axes[AC_MAX_RANK];
    ac_sampler column_sampler, row_sampler;

    bool is_packed; /* Whether a line has the channels innermost. */
    ac_horizontal horizontal_kind;
    ac_lookup_kernel *lookup; /* NULL for AC_PIXELS, which has the next. */
    ac_blend_kernel *blend_pixels;
    ac_blend_kernel *blend_lines; /* NULL if a fused lookup writes the output. */
    int step_pixels;              /* Those that one entry of the table stands for. */
    ptrdiff_t entries;
    /* What a lookup may read of one plane of a row: the bytes from `low` up to `high`. */
    ptrdiff_t low, high;
    ac_runs horizontal, vertical;

    ac_convert_choice conversion;  /* Its kernel is NULL if there is none. */
    ac_channel_axis constant_axis; /* That of its channels, among `axes`. */
    ac_runs converted;             /* In elements. */
    ac_resize_move move_kind;
    ac_move move;

    /* Offsets in the scratch, which starts with the table. With one line, the pitch is 0. */
    ptrdiff_t lines, line_pitch, blended_tile, move_tile;
} ac_resize_plan_body;

_Static_assert(sizeof(ac_resize_plan_body) <= sizeof(ac_plan), "it must fit in ac_plan");

static inline int ac_channels_place(const ac_resize_plan_body *plan)
{
    return plan->rank - 2;
}

static inline int ac_rows_place(const ac_resize_plan_body *plan)
{
    return plan->rank - 1;
}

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
    return ac_has_one_line(plan) ? plan->width.src : ac_line_lane_bytes(plan->blend);
}

/* Whether a lookup cannot load a window from a row where it lies. */
static inline bool ac_has_short_rows(const ac_resize_plan_body *plan)
{
    return plan->high - plan->low < AC_VECTOR_BYTES;
}

/* Whether each channel of a box has constants of its own. */
static inline bool ac_varies_in_box(const ac_resize_plan_body *plan)
{
    return plan->constant_axis.axis == ac_channels_place(plan);
}

/* plan.c. `conversion` may be NULL. */
void ac_plan_resize(const ac_tensor_info *input, const ac_tensor_info *output,
                    const ac_resampling *resampling, const ac_convert_choice *conversion,
                    ac_channel_axis channels, uint32_t features, ac_resize_plan_body *plan);

/* choose.c: sets the kernels, and how many pixels and channels they take at once. */
void ac_choose_resize(ac_resize_plan_body *plan);

/* boxes.c: sets the rest. */
void ac_plan_resize_boxes(uint32_t features, ac_resize_plan_body *plan);

/* tables.c: makes the table of the strip that starts at column `first`. */
void ac_make_resize_table(const ac_resize_plan_body *plan, ptrdiff_t first, void *table);

/* run.c */
ac_plan_runner ac_run_resize;

#endif
