/* The kernel of a resize, the stages that follow it, and the boxes that fit the scratch. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"

enum {
    /* A lookup writes a vector past its last step, and the vertical pass reads a vector's lanes. */
    SLACK_BYTES = 2 * AC_VECTOR_BYTES,
    /* For the table's last entry, and for two lines and two tiles with their slack, aligned. */
    ROOM = AC_RESIZE_SCRATCH_BYTES - sizeof(ac_resize_step) - 4 * (SLACK_BYTES + AC_VECTOR_BYTES),
    /* What a box takes of an axis that a move transposes, so that it has whole register tiles. */
    TRANSPOSED_EXTENT = 16,
    TRANSPOSED_ROWS = 8, /* Fewer, since each takes a row of the tile. */
    LEAST_COLUMNS = 4,   /* Of wide pixels, to repay a row's set-up. */
    MOST_PLANES = 16,    /* Each is a stream on both sides. */
};

typedef struct image {
    ac_cut_axis *columns, *channels, *rows;
} image;

/* The kernels of nearest take an element as its bytes. */
static ptrdiff_t lanes_per_element(const ac_resize_plan_body *plan)
{
    return plan->blend == AC_BLEND_NONE ? plan->width.src : 1;
}

static ptrdiff_t line_width(const ac_resize_plan_body *plan)
{
    return lanes_per_element(plan) * ac_line_lane_bytes(plan->blend);
}

/* The most neighbouring pixels of the output, up to `limit`, whose taps always lie within `bytes`.
 */
static int pixels_within(const ac_resize_plan_body *plan, ptrdiff_t bytes, ptrdiff_t pixel_bytes,
                         ptrdiff_t limit)
{
    const ac_sampler *sampler = &plan->column_sampler;
    const ptrdiff_t stride = ac_abs(plan->axes[0].src);
    if (stride == 0)
        return (int)limit;
    const uint64_t reach = (uint64_t)((bytes - pixel_bytes) / stride);
    ac_mixed_number distance = {plan->blend != AC_BLEND_NONE, 0}; /* To the second tap. */
    int pixels = 0;
    for (; pixels < limit && distance.whole + (distance.remainder > 0) <= reach; pixels++)
        distance = ac_add_mixed(distance, sampler->step, sampler->denominator);
    return pixels;
}

/* Sets how many channels and pixels a step takes, and its windows. */
static void choose_lookup(ac_resize_plan_body *plan, image im)
{
    const ptrdiff_t width = plan->width.src;
    const ptrdiff_t lanes = AC_VECTOR_BYTES / line_width(plan);
    if (plan->is_packed) {
        const ptrdiff_t stride = ac_abs(im.channels->src);
        const ptrdiff_t in_window = stride > 0 ? (AC_VECTOR_BYTES - width) / stride + 1 : lanes;
        im.channels->step = ac_even_step(im.channels->extent, ac_min(lanes, in_window), 1);
    }
    const ptrdiff_t across_pixel = (im.channels->step - 1) * im.channels->src;
    const ptrdiff_t across_row = plan->column_sampler.last * im.columns->src;
    plan->low = ac_min(across_pixel, 0) + ac_min(across_row, 0);
    plan->high = ac_max(across_pixel, 0) + ac_max(across_row, 0) + width;

    /* Two windows lie side by side, or each has half of the pixels, or each has one tap. */
    const ptrdiff_t pixel_bytes = ac_abs(across_pixel) + width;
    const ptrdiff_t most = lanes / im.channels->step;
    const int in_one = pixels_within(plan, AC_VECTOR_BYTES, pixel_bytes, most);
    const int side_by_side = pixels_within(plan, 2 * AC_VECTOR_BYTES, pixel_bytes, most);
    plan->windows = in_one == most ? 1 : 2;
    plan->step_pixels = (int)ac_min(most, ac_max(ac_max(side_by_side, 2 * in_one), 1));
}

static void choose_horizontal(ac_resize_plan_body *plan, image im)
{
    plan->is_packed = im.channels->extent > 1 &&
                      (im.columns->src == 0 || ac_abs(im.channels->src) < ac_abs(im.columns->src));
    if (plan->is_packed && im.channels->src == plan->width.src &&
        im.channels->extent * line_width(plan) >= AC_VECTOR_BYTES) {
        plan->windows = 0;
        plan->step_pixels = 1;
        im.channels->step = im.channels->extent;
    } else {
        choose_lookup(plan, im);
    }
}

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

/* The scratch that each element of a box's row takes. */
static ptrdiff_t element_bytes(const ac_resize_plan_body *plan, image im)
{
    return (plan->blend == AC_BLEND_NONE ? 1 : 2) * line_width(plan) +
           (plan->conversion.kernel ? plan->width.src : 0) +
           (plan->move_kind == AC_SPLIT_MOVE ? plan->width.src : 0) +
           (plan->move_kind == AC_SCATTER_MOVE ? im.rows->step * plan->width.dst : 0);
}

static ptrdiff_t entry_bytes(const ac_resize_plan_body *plan)
{
    return plan->windows > 0 ? sizeof(ac_resize_step) : sizeof(ac_tap_offsets);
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
    if (plan->windows == 0) {
        const ptrdiff_t columns = ac_min(
            im.columns->extent, plan->move_kind == AC_NO_MOVE ? LEAST_COLUMNS : TRANSPOSED_EXTENT);
        const ptrdiff_t limit = ac_max((ROOM / columns - table) / each, AC_VECTOR_BYTES);
        im.channels->step = ac_sliding_step(im.channels->extent, limit, AC_VECTOR_BYTES);
    } else if (interleaves) {
        im.channels->step = ac_sliding_step(im.channels->extent, TRANSPOSED_EXTENT, 1);
    }
    im.columns->step = ac_sliding_step(im.columns->extent,
                                       ROOM / (table + im.channels->step * each), AC_VECTOR_BYTES);

    const ptrdiff_t column_room = ROOM / im.columns->step - table;
    if (!plan->is_packed && !interleaves)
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
    const ptrdiff_t table = ac_divide_up(im.columns->step, plan->step_pixels) * entry_bytes(plan);
    const ptrdiff_t line = ac_round_up(elements * line_width(plan) + SLACK_BYTES, AC_VECTOR_BYTES);
    const ptrdiff_t tile = ac_round_up(elements * plan->width.src, AC_VECTOR_BYTES);
    plan->lines = ac_round_up(table, AC_VECTOR_BYTES);
    plan->line_pitch = plan->blend == AC_BLEND_NONE ? 0 : line;
    plan->blended_tile = plan->lines + plan->line_pitch + line;
    plan->move_tile = plan->blended_tile + (plan->conversion.kernel ? tile : 0);
}

/* Sets what each stage takes of a box's row. */
static void plan_runs(ac_resize_plan_body *plan, image im)
{
    const ptrdiff_t lanes = lanes_per_element(plan);
    const ptrdiff_t columns = im.columns->step;
    const ptrdiff_t channels = im.channels->step;
    if (plan->windows == 0)
        plan->horizontal = (ac_runs){columns, channels * lanes, {0, channels * line_width(plan)}};
    else if (plan->is_packed)
        plan->horizontal = (ac_runs){.count = 1, .lanes = plan->step_pixels * channels * lanes};
    else
        plan->horizontal = (ac_runs){
            channels, plan->step_pixels * lanes, {im.channels->src, columns * line_width(plan)}};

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
    plan->vertical.stride.src = plan->vertical.lanes * line_width(plan);
    /* Only a tile gets less than a vector, and that has room for a whole one. */
    plan->vertical.lanes = ac_max(plan->vertical.lanes, AC_VECTOR_BYTES / plan->width.src) * lanes;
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
    choose_horizontal(plan, im);
    plan->move_kind = choose_move(plan, im);
    grow_box(plan, im);
    share_scratch(plan, im);
    plan_runs(plan, im);
    if (plan->move_kind != AC_NO_MOVE)
        plan_move(plan, im, features);
}
