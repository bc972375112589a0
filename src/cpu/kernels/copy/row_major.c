/* A copy in row-major order between two views whose axes have no common split, such as rows of 2
 * into rows of 3. Each side is cut into tiles of its own, and the scratch is a queue between
 * them:
 *
 *     loaded      |-------|-------|-------|
 *     stored      |----|----|----|----|----|
 *
 * Before each tile of output, tiles of input are loaded until the queue holds all of it. */
#include "core/arithmetic.h"
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/move.h"
#include "cpu/kernels/pieces.h"
#include "cpu/kernels/plan_head.h"
#include "cpu/kernels/scratch.h"
#include "cpu/kernels/tiling.h"

#include <arm_compute/window_loop.h>

#include <string.h>

/* The queue has room for a tile of output, for the tile of input that reaches past its end, and for
 * one that starts before it. */
enum { TILE_BYTES = AC_SCRATCH_BYTES / 3 };

/* A tile is `step` of the last of the axes, and all of the view's axes inside that one. */
typedef struct side {
    int rank;
    ptrdiff_t extents[AC_MAX_RANK], strides[AC_MAX_RANK];
    ptrdiff_t step;
    ptrdiff_t slab; /* The bytes inside one element of the last axis. */
    ac_link move;
} side;

typedef struct AC_MAY_ALIAS row_major_plan {
    ac_plan_head head;
    ptrdiff_t bytes;
    side input, output;
} row_major_plan;

_Static_assert(sizeof(row_major_plan) + 2 * sizeof(ac_move) <= sizeof(ac_plan),
               "a row-major plan must fit in ac_plan");

/* A tile, and the bytes `start` to `end` - 1 that it has in row-major order. */
typedef struct tile {
    ptrdiff_t offset, start, end;
} tile;

/* The tile that starts with the slab of the byte `at`, or slides back from there to end with its
 * axis. */
static tile tile_at(const side *s, ptrdiff_t at)
{
    const ptrdiff_t last = s->extents[s->rank - 1];
    ptrdiff_t index = at / s->slab;
    const ptrdiff_t position = index % last;
    index += ac_span_at(&(ac_range){0, last, s->step}, position, s->step).start - position;
    tile found = {0, index * s->slab, (index + s->step) * s->slab};
    for (int a = s->rank - 1; a >= 0; a--) {
        found.offset += index % s->extents[a] * s->strides[a];
        index /= s->extents[a];
    }
    return found;
}

/* Where the loop's step starts in row-major order. */
static ptrdiff_t start_of(const side *s, const ac_loop *loop)
{
    ptrdiff_t index = 0;
    for (int a = 0; a < s->rank; a++)
        index = index * s->extents[a] + loop->id.at[a];
    return index * s->slab;
}

static void copy_piece(const void *context, const ac_window *piece, const uint8_t *src,
                       uint8_t *dst)
{
    const row_major_plan *plan = context;
    uint8_t *const front = AC_NEW_SCRATCH(AC_SCRATCH_BYTES) + TILE_BYTES;
    ptrdiff_t start = 0; /* The bytes `start` to `end` - 1 wait at the front. */
    ptrdiff_t end = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0) {
        const tile output = tile_at(&plan->output, start_of(&plan->output, &loop));
        if (output.start < end)
            memmove(front, front + (output.start - start), (size_t)(end - output.start));
        start = output.start;
        for (end = ac_max(end, start); end < output.end;) {
            const tile input = tile_at(&plan->input, end);
            ac_run_move(ac_follow(&plan->input.move), src + input.offset,
                        front + (input.start - start));
            end = input.end;
        }
        ac_run_move(ac_follow(&plan->output.move), front, dst + output.offset);
    }
}

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)inputs;
    const row_major_plan *plan = (const row_major_plan *)head;
    const side *output = &plan->output;
    ac_window tiles = {.rank = output->rank};
    for (int a = 0; a < output->rank; a++)
        tiles.ranges[a] =
            (ac_range){0, output->extents[a], a == output->rank - 1 ? output->step : 1};
    ac_run_in_pieces(copy_piece, plan, &tiles, src, dst, plan->bytes, scheduler);
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    const row_major_plan *plan = (const row_major_plan *)head;
    ac_text_append(text, "copy %td B in row-major order", plan->bytes);
    ac_describe_move("load", &plan->input.move, text);
    ac_describe_move("store", &plan->output.move, text);
}

/* Cuts a view into tiles, and plans the move of one into the queue, or out of it. */
static void plan_side(ac_space view, bool loads, uint32_t features, ac_plan_head *head, side *s)
{
    ac_space moved = {.width = view.width};
    ac_axis last = ac_axis_of(1, 0, 0);
    s->step = 1;
    s->slab = view.width.src;
    while (s->step == last.extent && view.rank > 0) {
        s->slab *= s->step;
        last = ac_space_pop(&view);
        s->step =
            moved.rank < AC_TILE_AXES ? ac_sliding_step(last.extent, TILE_BYTES / s->slab, 1) : 1;
        if (s->step > 1)
            moved.axes[moved.rank++] = loads ? ac_axis_of(s->step, last.src, s->slab)
                                             : ac_axis_of(s->step, s->slab, last.src);
    }
    view.axes[view.rank++] = last;
    s->rank = view.rank;
    for (int a = 0; a < view.rank; a++) {
        s->extents[a] = view.axes[a].extent;
        s->strides[a] = view.axes[a].src;
    }
    ac_add_move(head, &s->move, &moved, features);
}

/* A space from the tensor to itself. */
static ac_space merged_view(const ac_tensor_info *info)
{
    ac_space view;
    ac_space_begin(&view, info, info);
    ac_space_merge(&view);
    return view;
}

ac_status ac_plan_row_major_copy(const ac_tensor_info *input, const ac_tensor_info *output,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    const ac_space from = merged_view(input);
    const ac_space to = merged_view(output);

    row_major_plan *copy = (row_major_plan *)plan;
    ac_plan_head_init(&copy->head, sizeof *copy, &from);
    copy->head.writes = ac_footprint_of(output);
    copy->head.run = run;
    copy->head.describe = describe;
    copy->bytes = ac_shape_elements(&input->shape) * from.width.src;
    plan_side(from, true, features, &copy->head, &copy->input);
    plan_side(to, false, features, &copy->head, &copy->output);
    return AC_OK;
}
