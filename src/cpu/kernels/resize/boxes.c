/* The stages that follow the kernels of a resize, and the boxes that fit the scratch. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"

enum {
    /* Behind a line: the last steps of a lookup write there, and a short row's blend reads. */
    SLACK_BYTES = AC_STEPS_AT_ONCE * AC_VECTOR_BYTES,
    /* Without those steps, the slack of two lines, and what aligns five regions. */
    ROOM = AC_RESIZE_SCRATCH_BYTES - AC_STEPS_AT_ONCE * sizeof(ac_resize_step) - 2 * SLACK_BYTES -
           5 * AC_VECTOR_BYTES,
    /* What a box takes of an axis that a move transposes, so that it has whole register tiles. */
    TRANSPOSED_EXTENT = 16,
    TRANSPOSED_ROWS = 8, /* Fewer, since each takes a row of the tile. */
    LEAST_COLUMNS = 4,   /* Of wide pixels, to repay a row's set-up. */
    MOST_PLANES = 16,    /* Each is a stream on both sides. */
};

typedef struct image {
    ac_cut_axis *columns, *channels, *rows;
} image;

/* A box's row as runs of elements in the output, if its inner axis is contiguous there. */
static ac_runs output_runs(const ac_resize_plan_body *plan, const ac_cut_axis *outer,
                           const ac_cut_axis *inner)
{
    if (outer->dst == inner->step * plan->width.dst)
        return (ac_runs){.count = 1, .lanes = outer->step * inner->step};
    return (ac_runs){outer->step, inner->step, {0, outer->dst}};
}

static ac_resize_move choose_move(const ac_resize_plan_body *plan, image im)
{
    const ptrdiff_t width = plan->width.dst;
    const ptrdiff_t least = plan->conversion.kernel ? AC_CONVERT_LANES : AC_VECTOR_BYTES / width;
    const bool has_long_rows = im.columns->dst == width && im.columns->extent >= least;
    if (!plan->is_packed)
        return has_long_rows ? AC_NO_MOVE : AC_SCATTER_MOVE;
    ac_cut_axis whole_row = *im.columns;
    whole_row.step = whole_row.extent;
    if (im.channels->dst == width && output_runs(plan, &whole_row, im.channels).lanes >= least)
        return AC_NO_MOVE;
    return has_long_rows && width > plan->width.src ? AC_SPLIT_MOVE : AC_SCATTER_MOVE;
}

/* With one line, a conversion reads that. */
static bool has_blended_tile(const ac_resize_plan_body *plan)
{
    return plan->conversion.kernel && !ac_has_one_line(plan);
}

/* The scratch that each element of a box's row takes. */
static ptrdiff_t element_bytes(const ac_resize_plan_body *plan, image im)
{
    return (ac_has_one_line(plan) ? 1 : 2) * ac_line_width(plan) +
           (has_blended_tile(plan) ? plan->width.src : 0) +
           (plan->move_kind == AC_SPLIT_MOVE ? plan->width.src : 0) +
           (plan->move_kind == AC_SCATTER_MOVE ? im.rows->step * plan->width.dst : 0);
}

static ptrdiff_t entry_bytes(const ac_resize_plan_body *plan)
{
    return plan->lookup ? sizeof(ac_resize_step) : sizeof(ac_tap_offsets);
}

/* Takes first what the kernels need of each axis, then columns, and then all that fits. */
static void grow_box(ac_resize_plan_body *plan, image im)
{
    const bool scatters = plan->move_kind == AC_SCATTER_MOVE;
    if (scatters && ac_abs(im.rows->dst) < ac_abs(im.columns->dst))
        im.rows->step = ac_min(im.rows->extent, TRANSPOSED_ROWS);
    const ptrdiff_t each = element_bytes(plan, im);
    const ptrdiff_t table = ac_divide_up(entry_bytes(plan), plan->step_pixels); /* By column. */

    const bool interleaves = !plan->is_packed && im.channels->dst < ac_abs(im.columns->dst);
    if (!plan->lookup) {
        const ptrdiff_t columns = ac_min(
            im.columns->extent, plan->move_kind == AC_NO_MOVE ? LEAST_COLUMNS : TRANSPOSED_EXTENT);
        const ptrdiff_t limit = ac_max((ROOM / columns - table) / each, AC_VECTOR_BYTES);
        im.channels->step = ac_sliding_step(im.channels->extent, limit, AC_VECTOR_BYTES);
    } else if (interleaves) {
        im.channels->step = ac_sliding_step(im.channels->extent, TRANSPOSED_EXTENT, 1);
    }
    const bool is_direct = plan->move_kind == AC_NO_MOVE && !plan->conversion.kernel;
    im.columns->step =
        ac_sliding_step(im.columns->extent, ROOM / (table + im.channels->step * each),
                        is_direct ? AC_VECTOR_BYTES / plan->width.src : AC_VECTOR_BYTES);

    const ptrdiff_t column_room = ROOM / im.columns->step - table;
    if (!plan->is_packed && !interleaves && im.columns->step == im.columns->extent)
        im.channels->step =
            ac_sliding_step(im.channels->extent, ac_min(column_room / each, MOST_PLANES), 1);
    if (scatters) {
        const ptrdiff_t more = (column_room / im.channels->step - each) / plan->width.dst;
        im.rows->step = ac_sliding_step(im.rows->extent, im.rows->step + more, TRANSPOSED_ROWS);
    }
}

static void share_scratch(ac_resize_plan_body *plan, image im)
{
    const ptrdiff_t elements = im.columns->step * im.channels->step;
    plan->entries = ac_round_up(ac_divide_up(im.columns->step, plan->step_pixels),
                                plan->lookup ? AC_STEPS_AT_ONCE : 1);
    const ptrdiff_t line =
        ac_round_up(elements * ac_line_width(plan) + SLACK_BYTES, AC_VECTOR_BYTES);
    const ptrdiff_t tile = ac_round_up(elements * plan->width.src, AC_VECTOR_BYTES);
    plan->lines = ac_round_up(plan->entries * entry_bytes(plan), AC_VECTOR_BYTES);
    plan->line_pitch = ac_has_one_line(plan) ? 0 : line;
    plan->blended_tile = plan->lines + plan->line_pitch + line;
    plan->move_tile = plan->blended_tile + (has_blended_tile(plan) ? tile : 0);
}

/* Sets what each stage takes of a box's row. */
static void plan_runs(ac_resize_plan_body *plan, image im)
{
    /* Kernels that only copy take an element as its bytes. */
    const ptrdiff_t lanes = plan->blend == AC_BLEND_NONE ? plan->width.src : 1;
    const ptrdiff_t columns = im.columns->step;
    const ptrdiff_t channels = im.channels->step;
    if (!plan->lookup)
        plan->horizontal =
            (ac_runs){columns, channels * lanes, {0, channels * ac_line_width(plan)}};
    else if (plan->is_packed)
        plan->horizontal = (ac_runs){.count = 1, .lanes = plan->step_pixels * channels * lanes};
    else
        plan->horizontal = (ac_runs){
            channels, plan->step_pixels * lanes, {im.channels->src, columns * ac_line_width(plan)}};

    /* Planes stay apart, as each may have its own constants. */
    const ac_runs whole = {.count = 1, .lanes = columns * channels};
    ac_runs last = {channels, columns, {0, im.channels->dst}};
    if (plan->move_kind == AC_NO_MOVE && plan->is_packed)
        last = output_runs(plan, im.columns, im.channels);
    else if (plan->move_kind == AC_SCATTER_MOVE && !plan->is_packed && ac_varies_in_box(plan))
        last.stride.dst = columns * plan->width.dst;
    else if (plan->move_kind == AC_SCATTER_MOVE)
        last = whole;
    plan->converted = last;
    plan->converted.stride.src = last.lanes * plan->width.src;

    plan->vertical = plan->conversion.kernel ? whole : last;
    plan->vertical.stride.src = plan->vertical.lanes * ac_line_width(plan);
    /* Only a tile gets less than a vector, and that has room for a whole one. */
    plan->vertical.lanes = ac_max(plan->vertical.lanes, AC_VECTOR_BYTES / plan->width.src) *
                           (ac_has_one_line(plan) ? plan->width.src : 1);
}

/* A fused lookup writes the output itself, if its steps fill a row with none to spare. */
static void skip_the_line(ac_resize_plan_body *plan, image im)
{
    const ptrdiff_t stored_lanes = AC_VECTOR_BYTES / ac_line_lane_bytes(plan->blend);
    if (!ac_is_fused(plan) || plan->conversion.kernel || plan->move_kind != AC_NO_MOVE ||
        plan->horizontal.lanes != stored_lanes ||
        plan->entries * plan->step_pixels != im.columns->step ||
        plan->vertical.count != plan->horizontal.count)
        return;
    plan->horizontal.stride.dst = plan->vertical.stride.dst;
    plan->blend_lines = NULL;
}

static void plan_move(ac_resize_plan_body *plan, image im, uint32_t features)
{
    const bool splits = plan->move_kind == AC_SPLIT_MOVE;
    const ptrdiff_t width = splits ? plan->width.src : plan->width.dst;
    const ptrdiff_t columns = im.columns->step;
    const ptrdiff_t channels = im.channels->step;
    const ac_axis axes[] = {
        {im.rows->step, columns * channels * width, im.rows->dst},
        {columns, plan->is_packed ? channels * width : width, splits ? width : im.columns->dst},
        {channels, plan->is_packed ? width : columns * width,
         splits ? columns * width : im.channels->dst},
    };
    ac_space box = {.width = {width, width}};
    for (size_t a = 0; a < AC_COUNT_OF(axes); a++)
        if (axes[a].extent > 1)
            box.axes[box.rank++] = axes[a];
    ac_plan_move(&box, features, &plan->move);
}

void ac_plan_resize_boxes(uint32_t features, ac_resize_plan_body *plan)
{
    const image im = {&plan->axes[0], &plan->axes[ac_channels_place(plan)],
                      &plan->axes[ac_rows_place(plan)]};
    plan->move_kind = choose_move(plan, im);
    grow_box(plan, im);
    share_scratch(plan, im);
    plan_runs(plan, im);
    skip_the_line(plan, im);
    if (plan->move_kind != AC_NO_MOVE)
        plan_move(plan, im, features);
}
