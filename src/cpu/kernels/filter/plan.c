/* The filter engine: the order of its passes, how it reads the input, and its scratch. */
#include "cpu/kernels/filter/plan.h"

#include "core/error.h"
#include "core/type_traits.h"
#include "cpu/kernels/resize/axes.h"

enum {
    /* Behind a slot, for a kernel that takes more lanes than there are. */
    SLACK_BYTES = AC_FILTER_LANES * sizeof(float),
    VECTOR_LANES = AC_VECTOR_BYTES / sizeof(float),
    BLOCK_BYTES = 1536, /* That a load takes at once. */
    MOST_CHANNELS = 16,
    FOLDED_TAPS = 32, /* With more, the scratch may have no room for ops on both sides. */
};

_Static_assert((int)SLACK_BYTES <= (int)AC_CANVAS_SLACK_BYTES,
               "a tile takes a kernel's last lanes");

static const ac_filter_kernels *const backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_filter_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_filter_neon,
#endif
};

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const shapes[] = {[AC_INTERPOLATION_BILINEAR] = "linear",
                                         [AC_INTERPOLATION_AREA] = "area",
                                         [AC_INTERPOLATION_CUBIC] = "cubic"};
    const ac_filter_plan *plan = (const ac_filter_plan *)head;
    const ac_axis_filter *rows = &plan->rows.filter;
    const ac_axis_filter *columns = &plan->columns.filter;
    const ac_canvas *canvas = &plan->canvas;
    ac_text_append(text, "resize %s of [%td,%td] taps, [%td,%td]", shapes[columns->shape],
                   rows->taps, columns->taps, rows->sampler.last + 1, columns->sampler.last + 1);
    ac_describe_canvas(canvas, text);
    ac_describe_map("load", &plan->load, text);
    ac_text_append(text, ", kernel %s (%s)",
                   canvas->paint == ac_paint_bins          ? "bins"
                   : canvas->paint == ac_paint_long_filter ? "long_filter"
                   : plan->has_columns_first               ? "columns_first"
                                                           : "rows_first",
                   ac_backend_name(plan->backend));
    ac_describe_map("store", &canvas->store, text);
}

bool ac_is_filter(const ac_resampling *resampling, ac_type type)
{
    return resampling->interpolation > AC_INTERPOLATION_BILINEAR || resampling->antialias ||
           (resampling->interpolation == AC_INTERPOLATION_BILINEAR && type == AC_TYPE_U16);
}

bool ac_takes_ops_before(const ac_resampling *resampling)
{
    bool takes = true;
    for (int i = 0; i < resampling->count; i++)
        takes &= ac_axis_filter_of(resampling, &resampling->axes[i]).taps <= FOLDED_TAPS;
    return takes;
}

/* The lanes from pixel to pixel if a line can be read where it lies, gaps and all; else 0. */
static ptrdiff_t direct_pixel(const ac_canvas_draft *draft)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)draft->canvas;
    const ac_tiled_axis *channels = ac_canvas_channels(draft->canvas);
    const ptrdiff_t width = plan->canvas.width;
    const ptrdiff_t lanes = ac_abs(plan->columns.stride) / width;
    const bool suits = !draft->before && (channels->step == 1 || channels->src == width) &&
                       lanes >= channels->step && lanes <= ac_max(channels->step, VECTOR_LANES) &&
                       (plan->span - 1) * lanes + channels->step >= AC_FILTER_LANES;
    return suits ? plan->columns.stride / width : 0;
}

/* The input's columns from the first window of a strip to the end of its last. */
static ptrdiff_t span_of(const ac_axis_filter *filter, ptrdiff_t columns)
{
    const ac_sampler *sampler = &filter->sampler;
    const ac_mixed_number distance =
        ac_multiply_mixed(sampler->step, (uint64_t)columns - 1, sampler->denominator);
    const ptrdiff_t between = ac_min((ptrdiff_t)distance.whole, AC_LARGE_SCRATCH_BYTES);
    return ac_min(between + (columns > 1) + filter->taps, sampler->last + 1);
}

static void take_slots(const ac_canvas_draft *draft, ac_scratch *scratch)
{
    ac_filter_plan *plan = (ac_filter_plan *)draft->canvas;
    const ptrdiff_t columns = plan->canvas.axes[0].step;
    const ptrdiff_t channels = ac_canvas_channels(draft->canvas)->step;
    const ptrdiff_t taps = plan->columns.filter.taps;
    const ptrdiff_t rows = plan->rows.filter.taps;
    plan->span = span_of(&plan->columns.filter, columns);
    const ptrdiff_t direct = direct_pixel(draft);
    plan->pixel = direct ? direct : channels;
    plan->ring_pitch = (columns * channels + VECTOR_LANES - 1) * 4;

    ac_scratch_take(scratch, sizeof(ac_filter_state));
    plan->table_slot =
        ac_scratch_take(scratch, ac_divide_up(columns, AC_FILTER_GROUP) * ac_group_bytes(taps));
    plan->weights_slot = ac_scratch_take(scratch, rows * (ptrdiff_t)sizeof(ac_group_weights));
    plan->line_slot = ac_scratch_take(scratch, plan->span * ac_abs(plan->pixel) * 4 + SLACK_BYTES);
    plan->ring_slot = ac_scratch_take(
        scratch, (plan->has_columns_first ? rows : 1) * plan->ring_pitch + SLACK_BYTES);
    plan->block_rows = direct ? 0 : plan->has_columns_first ? 1 : rows;
    plan->map_scratch.used = scratch->used;
    if (direct)
        return;
    const ptrdiff_t column = plan->block_rows * channels * plan->canvas.width;
    plan->block_columns = ac_sliding_step(plan->span, ac_max(BLOCK_BYTES / column, 1), AC_OP_LANES);
    plan->block_slot = ac_scratch_take(scratch, plan->block_columns * column + SLACK_BYTES);
    const ptrdiff_t for_ops = ac_map_scratch(draft->before, true, BLOCK_BYTES / 8);
    plan->map_scratch.used = ac_scratch_take(
        scratch, ac_max(ac_least_map_scratch(draft->before), ac_min(for_ops, 2 * BLOCK_BYTES)));
    plan->map_scratch.size = scratch->used;
}

static void add_load(const ac_canvas_draft *draft)
{
    ac_filter_plan *plan = (ac_filter_plan *)draft->canvas;
    const ac_tiled_axis *channels = ac_canvas_channels(draft->canvas);
    const ptrdiff_t width = plan->canvas.width;
    const ptrdiff_t pixel = channels->step * width;
    const ac_axis axes[] = {
        {plan->block_rows, plan->rows.stride, plan->block_columns * pixel, plan->rows.index},
        {plan->block_columns, plan->columns.stride, pixel, plan->columns.index},
        {channels->step, channels->src, width, channels->index}};
    ac_space block = ac_image_tile_space(
        axes, (ac_pair){draft->before ? ac_width_of(draft->before->from) : width, width});
    ac_add_map(&plan->canvas.head, &plan->load, &block, draft->before, draft->features,
               &plan->map_scratch);
}

/* The order follows from the descriptor alone, so that no layout changes a bit. Pillow takes the
 * later axis first and clamps, which only an overshoot can show. Otherwise an earlier axis that
 * shrinks goes first, since in the usual layouts that is the rows, whose pass is the faster. */
static void order_passes(const ac_resampling *resampling, const ac_resize_axes *axes,
                         ac_filter_plan *plan)
{
    if (resampling->count < 2)
        return;
    const bool clamps = resampling->antialias && !ac_is_float(plan->type) &&
                        resampling->interpolation == AC_INTERPOLATION_CUBIC;
    const bool later_goes_first = clamps || resampling->axes[0].to > resampling->axes[0].from;
    plan->has_columns_first = later_goes_first == axes->are_columns_later;
    const bool is_u16 = plan->type == AC_TYPE_U16;
    plan->first_ending.clamps = clamps;
    plan->first_ending.lowest = is_u16 ? 0 : AC_BYTE_BIAS;
    plan->first_ending.highest = is_u16 ? UINT16_MAX : AC_BYTE_BIAS + UINT8_MAX;
}

/* Whether each output of an axis is the mean of 2^k whole elements, and of at most `most`. */
static bool is_binned(const ac_axis_filter *filter, const ac_resized_axis *axis, ptrdiff_t most)
{
    const ptrdiff_t taps = filter->taps;
    return filter->shape == AC_INTERPOLATION_AREA && axis->scale == 0 && taps <= most &&
           (taps & (taps - 1)) == 0 && axis->to * taps == axis->from;
}

static bool has_bins(const ac_canvas_draft *draft, const ac_resize_axes *axes)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)draft->canvas;
    const ac_axis_filter *across = &plan->columns.filter;
    return plan->kernels->bins && plan->type == AC_TYPE_U8 && !draft->before &&
           plan->columns.stride == 1 && axes->columns.step == 1 &&
           is_binned(across, &axes->columns, 8) && is_binned(&plan->rows.filter, &axes->rows, 32) &&
           plan->canvas.axes[0].extent * across->taps >= AC_BINNED_BYTES;
}

/* Whether the channels lie within the pixels, on either side. Otherwise a tile takes one. */
static bool has_pixels(const ac_filter_plan *plan)
{
    const ac_tiled_axis *channels = ac_canvas_channels(&plan->canvas);
    return channels->src < ac_abs(plan->columns.stride) ||
           ac_abs(channels->dst) < ac_abs(plan->canvas.axes[0].dst);
}

static void take_axes(const ac_resampling *resampling, const ac_resize_axes *axes,
                      ac_filter_plan *plan)
{
    ac_canvas *canvas = &plan->canvas;
    for (int a = 0; a < axes->rank; a++)
        ac_add_canvas_axis(canvas, axes->at[a]);
    ac_tiled_axis *const rows = &canvas->axes[ac_rows_axis(canvas->rank)];
    plan->columns = (ac_filtered_axis){ac_axis_filter_of(resampling, &axes->columns),
                                       canvas->axes[0].src, axes->column_index.src};
    plan->rows = (ac_filtered_axis){ac_axis_filter_of(resampling, &axes->rows), rows->src,
                                    axes->row_index.src};
    canvas->axes[0].src = rows->src = 0;
    canvas->axes[0].index = axes->column_index.dst;
    rows->index = axes->row_index.dst;
    canvas->head.offset = axes->offset;
    canvas->first_index = axes->first_index.dst;
    plan->first_index = axes->first_index.src;

    /* A line has the channels as they lie in the input, and the store turns BGR into RGB. */
    ac_tiled_axis *const channels = &canvas->axes[ac_channels_axis(canvas->rank)];
    if (channels->src < 0) {
        const ptrdiff_t last = channels->extent - 1;
        canvas->head.offset.src += last * channels->src;
        canvas->head.offset.dst += last * channels->dst;
        canvas->first_index += last * channels->index;
        plan->first_index += last * channels->index;
        *channels =
            ac_tiled((ac_axis){channels->extent, -channels->src, -channels->dst, -channels->index});
    }
}

ac_status ac_plan_filter_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_resampling *resampling, const ac_fused_ops *ops,
                                const ac_plan_options *options, ac_plan *whole_plan,
                                ac_error *error)
{
    ac_filter_plan *plan = (ac_filter_plan *)whole_plan;
    ac_canvas *canvas = &plan->canvas;
    ac_canvas_draft draft = {canvas, .channels = 1, .rows = 1};
    AC_TRY(ac_begin_canvas(input, output, ops, options, sizeof *plan, &draft, error));
    canvas->head.describe = describe;
    canvas->is_packed = true;
    plan->type = draft.before ? draft.before->to : input->type;
    plan->first_ending.settles = ac_is_float(plan->type);
    plan->backend = ac_neon_or_portable(draft.features);
    plan->kernels = backends[plan->backend];
    ac_resize_axes axes;
    ac_list_resize_axes(input, output, resampling, ops ? ops->after->indexing : NULL, false, &axes);
    take_axes(resampling, &axes, plan);
    order_passes(resampling, &axes, plan);
    const ptrdiff_t taps = ac_max(plan->columns.filter.taps, plan->rows.filter.taps);
    const ptrdiff_t most = AC_MAX_TAPS + 1; /* So that the cost cannot overflow. */
    canvas->cost = (ac_min(plan->columns.filter.taps, most) + 2) *
                   (ac_min(plan->rows.filter.taps, most) + 2) / 2;

    if (taps > AC_MAX_TAPS) {
        canvas->paint = ac_paint_long_filter;
        plan->backend = AC_BACKEND_PORTABLE;
    } else if (has_bins(&draft, &axes)) {
        canvas->paint = ac_paint_bins;
    } else {
        canvas->paint = ac_paint_filter;
        draft.take_slots = take_slots;
        draft.channels = has_pixels(plan) ? MOST_CHANNELS : 1;
        draft.rows = AC_FILTER_GROUP;
        draft.least_run = AC_FILTER_LANES;
    }
    ac_choose_canvas_tiles(&draft);
    if (plan->block_rows > 0)
        add_load(&draft);
    /* With the rows first, a row is loaded for each row of the output that it is a tap of. */
    canvas->head.is_awkward[AC_SRC] =
        draft.before && plan->block_rows * ac_canvas_rows(canvas)->extent > axes.rows.from * 5 / 4;
    return AC_OK;
}
