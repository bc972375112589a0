/* The tiles of a resize, which must fit the scratch, and the maps that load and store them. */
#include "core/type_traits.h"
#include "cpu/kernels/resize/plan.h"

enum {
    /* Behind a line: the last steps of a lookup write there, and a short row's blend reads. */
    SLACK_BYTES = AC_STEPS_AT_ONCE * AC_VECTOR_BYTES,
    /* What a tile takes of an axis that a move transposes, so that it has whole register tiles. */
    TRANSPOSED_EXTENT = 16,
    TRANSPOSED_ROWS = 8, /* Fewer, since each takes a row of the tile. Ops need a step of them. */
    LEAST_COLUMNS = 4,   /* Of wide pixels, to repay a row's set-up. */
    MOST_PLANES = 16,    /* Each is a stream on both sides. */
    MAPPED_ELEMENTS = 1024, /* That a map should take at once, if a tile has as many. */
};

/* A plan whose tiles are being chosen. */
typedef struct resize_draft {
    ac_resize_plan_body *plan;
    ac_tiled_axis *columns, *channels, *rows;
    ac_resize_ops ops;
    bool keeps_layout; /* Whether the output has a line's layout, in runs that are long enough. */
    bool stores;       /* Whether rows go through a tile in the scratch. */
} resize_draft;

/* A tile's row as runs of elements of `width`, if its channels are contiguous in the output. */
static ac_runs packed_runs(const resize_draft *t, ptrdiff_t columns, ptrdiff_t channels,
                           ptrdiff_t width)
{
    if (t->columns->dst == channels * width)
        return (ac_runs){.count = 1, .lanes = columns * channels};
    return (ac_runs){columns, channels, {0, t->columns->dst}};
}

/* Whether so many columns and channels lie in the output as in a line, in long enough runs. */
static bool keeps_layout(const resize_draft *t, ptrdiff_t columns, ptrdiff_t channels)
{
    const ptrdiff_t width = t->ops.after ? ac_width_of(t->ops.after->to) : t->plan->width;
    const ptrdiff_t least = t->ops.after ? AC_OP_LANES : AC_VECTOR_BYTES / width;
    if (!t->plan->is_packed)
        return t->columns->dst == width && columns >= least;
    return t->channels->dst == width && packed_runs(t, columns, channels, width).lanes >= least;
}

/* Whether the line that the horizontal pass makes can serve as the tile, or as a row of it. */
static bool makes_tile_at_once(const resize_draft *t)
{
    return t->stores && ac_has_one_line(t->plan) && (t->rows->step == 1 || ac_is_fused(t->plan));
}

/* The input's columns from the lowest tap of a strip to its highest, and perhaps a few more. */
static ptrdiff_t loaded_columns(const resize_draft *t)
{
    const ac_sampler *sampler = &t->plan->column_sampler;
    const ac_mixed_number distance =
        ac_multiply_mixed(sampler->step, (uint64_t)t->columns->step - 1, sampler->denominator);
    const ptrdiff_t columns = ac_min((ptrdiff_t)distance.whole, t->plan->scratch_bytes) + 3;
    /* Ops are quickest on whole steps. */
    const ptrdiff_t pixel = t->plan->is_packed ? t->channels->step : 1;
    const ptrdiff_t unit = AC_OP_LANES / ac_min(pixel & -pixel, AC_OP_LANES);
    return ac_min(columns < AC_OP_LANES ? columns : ac_round_up(columns, unit), sampler->last + 1);
}

/* What a tile's two maps should have of the scratch. */
static ac_pair map_bytes(const resize_draft *t)
{
    const ptrdiff_t stored = t->columns->step * t->channels->step * t->rows->step;
    const ptrdiff_t for_load = ac_map_scratch(t->ops.before, true, MAPPED_ELEMENTS / 4);
    return (ac_pair){
        ac_max(ac_least_map_scratch(t->ops.before), ac_min(for_load, t->plan->scratch_bytes / 2)),
        ac_map_scratch(t->ops.after, !t->keeps_layout, ac_min(stored, MAPPED_ELEMENTS))};
}

/* Gives all but the maps their scratch, for the steps that the axes now have. */
static void take_slots(const resize_draft *t, ac_scratch *scratch)
{
    ac_resize_plan_body *plan = t->plan;
    plan->entries = ac_round_up(ac_divide_up(t->columns->step, plan->step_pixels),
                                plan->lookup ? AC_STEPS_AT_ONCE : 1);
    const ptrdiff_t entry = plan->lookup ? sizeof(ac_resize_step) : sizeof(ac_tap_offsets);
    ac_scratch_take(scratch, plan->entries * entry);
    plan->loaded_columns = t->ops.before ? loaded_columns(t) : 0;
    const ptrdiff_t loaded = plan->loaded_columns * t->channels->step * plan->width;
    plan->loaded_slots[0] = ac_scratch_take(scratch, loaded);
    plan->loaded_slots[1] = ac_scratch_take(scratch, ac_is_fused(plan) ? loaded : 0);

    const ptrdiff_t elements = t->columns->step * t->channels->step;
    const ptrdiff_t line = elements * ac_line_width(plan) + SLACK_BYTES;
    const ptrdiff_t tile = t->rows->step * elements * plan->width + SLACK_BYTES;
    plan->line_slots[0] = ac_scratch_take(scratch, makes_tile_at_once(t) ? tile : line);
    plan->line_slots[1] = plan->tile_slot = plan->line_slots[0];
    if (!ac_has_one_line(plan))
        plan->line_slots[1] = ac_scratch_take(scratch, line);
    if (t->stores && !makes_tile_at_once(t))
        plan->tile_slot = ac_scratch_take(scratch, tile);
}

static bool fits(const void *draft)
{
    const resize_draft *t = draft;
    ac_scratch trial = {.size = PTRDIFF_MAX};
    take_slots(t, &trial);
    const ac_pair maps = map_bytes(t);
    return trial.used + maps.src + maps.dst <= t->plan->scratch_bytes;
}

/* Grows an axis's step, which fits, as far as `limit` and the scratch allow. */
static void grow(const resize_draft *t, ac_tiled_axis *axis, ptrdiff_t limit, ptrdiff_t unit)
{
    ac_grow_step(axis, ac_min(limit, t->plan->scratch_bytes), unit, fits, t);
}

/* Takes first what the kernels need of each axis, then columns, and then all that fits. */
static void grow_tile(const resize_draft *t)
{
    const ac_resize_plan_body *plan = t->plan;
    const ptrdiff_t vector = AC_VECTOR_BYTES / plan->width;
    if (!plan->lookup) /* Its kernel needs a vector of a line in each pixel. */
        t->channels->step = ac_min(t->channels->extent, AC_VECTOR_BYTES);
    const bool is_turned = ac_abs(t->rows->dst) < ac_abs(t->columns->dst);
    if (t->stores && is_turned)
        grow(t, t->rows, t->ops.after ? AC_OP_LANES : TRANSPOSED_ROWS, TRANSPOSED_ROWS);

    const bool interleaves = !plan->is_packed && t->channels->dst < ac_abs(t->columns->dst);
    if (!plan->lookup) {
        grow(t, t->columns, t->keeps_layout ? LEAST_COLUMNS : TRANSPOSED_EXTENT, 1);
        grow(t, t->channels, PTRDIFF_MAX, AC_VECTOR_BYTES);
    } else if (interleaves) {
        grow(t, t->channels, TRANSPOSED_EXTENT, 1);
    }
    grow(t, t->columns, PTRDIFF_MAX,
         !plan->lookup && t->keeps_layout ? 1
         : t->stores                      ? AC_VECTOR_BYTES
                                          : vector);
    if (!plan->is_packed && !interleaves && t->columns->step == t->columns->extent)
        grow(t, t->channels, MOST_PLANES, 1);
    if (t->stores)
        grow(t, t->rows, PTRDIFF_MAX, is_turned ? TRANSPOSED_ROWS : 1);
}

/* The strides of a dense row of `columns`, in a line's layout. */
static ac_row_strides dense_row(const resize_draft *t, ptrdiff_t columns)
{
    const ptrdiff_t width = t->plan->width;
    return t->plan->is_packed ? (ac_row_strides){t->channels->step * width, width}
                              : (ac_row_strides){width, columns * width};
}

static ac_runs horizontal_runs(const resize_draft *t)
{
    const ac_resize_plan_body *plan = t->plan;
    /* Kernels that only copy take an element as its bytes. */
    const ptrdiff_t lanes = plan->blend == AC_BLEND_NONE ? plan->width : 1;
    const ptrdiff_t columns = t->columns->step;
    const ptrdiff_t channels = t->channels->step;
    if (!plan->lookup)
        return (ac_runs){columns, channels * lanes, {0, channels * ac_line_width(plan)}};
    if (plan->is_packed)
        return (ac_runs){.count = 1, .lanes = plan->step_pixels * channels * lanes};
    return (ac_runs){channels,
                     plan->step_pixels * lanes,
                     {plan->sampled.channel, columns * ac_line_width(plan)}};
}

static ac_runs vertical_runs(const resize_draft *t)
{
    const ac_resize_plan_body *plan = t->plan;
    const ptrdiff_t columns = t->columns->step;
    const ptrdiff_t channels = t->channels->step;
    ac_runs runs = t->stores         ? (ac_runs){.count = 1, .lanes = columns * channels}
                   : plan->is_packed ? packed_runs(t, columns, channels, plan->width)
                                     : (ac_runs){channels, columns, {0, t->channels->dst}};
    runs.stride.src = runs.lanes * ac_line_width(plan);
    /* Only a tile gets less than a vector, and that has room for a whole one. */
    runs.lanes = ac_max(runs.lanes, AC_VECTOR_BYTES / plan->width) *
                 (ac_has_one_line(plan) ? plan->width : 1);
    return runs;
}

static void plan_passes(const resize_draft *t)
{
    ac_resize_plan_body *plan = t->plan;
    plan->horizontal = horizontal_runs(t);
    plan->vertical = vertical_runs(t);
    /* A fused lookup writes the output itself, if its steps fill a row with none to spare. */
    const bool writes_output =
        ac_is_fused(plan) && !t->stores &&
        plan->horizontal.lanes == AC_VECTOR_BYTES / ac_line_lane_bytes(plan->blend) &&
        plan->entries * plan->step_pixels == t->columns->step &&
        plan->vertical.count == plan->horizontal.count;
    if (writes_output)
        plan->horizontal.stride.dst = plan->vertical.stride.dst;
    const ac_blend blend = ac_has_one_line(plan) ? AC_BLEND_NONE : plan->blend;
    plan->blend_lines = writes_output || makes_tile_at_once(t)
                            ? NULL
                            : ac_resize_backends[plan->backend][blend].vertical;
}

static void add_map(const resize_draft *t, bool loads, uint32_t features, ac_scratch *scratch)
{
    ac_resize_plan_body *plan = t->plan;
    const ac_op_list *ops = loads ? t->ops.before : t->ops.after;
    const ac_row_strides row = dense_row(t, loads ? plan->loaded_columns : t->columns->step);
    const ac_tiled_axis *channels = t->channels;
    const ac_axis loaded[] = {
        {1, 0, 0, 0},
        {plan->loaded_columns, plan->column_stride, row.column, plan->column_index.src},
        {channels->step, channels->src, row.channel, channels->index},
    };
    const ac_axis stored[] = {
        {t->rows->step, t->columns->step * channels->step * plan->width, t->rows->dst,
         plan->row_index.dst},
        {t->columns->step, row.column, t->columns->dst, plan->column_index.dst},
        {channels->step, row.channel, channels->dst, channels->index},
    };
    const ac_pair width = ops ? (ac_pair){ac_width_of(ops->from), ac_width_of(ops->to)}
                              : (ac_pair){plan->width, plan->width};
    ac_space tile = ac_image_tile_space(loads ? loaded : stored, width);
    ac_add_map(&plan->head, loads ? &plan->load : &plan->store, &tile, ops, features, scratch);
}

void ac_plan_resize_tiles(ac_resize_ops ops, uint32_t features, ac_resize_plan_body *plan)
{
    resize_draft t = {.plan = plan,
                      .columns = &plan->axes[0],
                      .channels = &plan->axes[ac_channels_axis(plan->rank)],
                      .rows = &plan->axes[ac_rows_axis(plan->rank)],
                      .ops = ops};
    const ptrdiff_t least_channels = t.channels->step;
    t.keeps_layout =
        keeps_layout(&t, t.columns->extent, plan->lookup ? least_channels : t.channels->extent);
    t.stores = ops.after || !t.keeps_layout;
    grow_tile(&t);
    if (!t.stores && !keeps_layout(&t, t.columns->step, t.channels->step)) {
        /* The scratch has left it less than the vector that a kernel writes. */
        t.keeps_layout = false;
        t.stores = true;
        t.columns->step = 1;
        t.channels->step = least_channels;
        grow_tile(&t);
    }

    ac_scratch scratch = {.size = plan->scratch_bytes - map_bytes(&t).dst};
    take_slots(&t, &scratch);
    plan->load = plan->store = (ac_link){0};
    if (ops.before) {
        plan->sampled = dense_row(&t, plan->loaded_columns);
        add_map(&t, true, features, &scratch);
    }
    plan_passes(&t);
    scratch.size = plan->scratch_bytes;
    if (t.stores)
        add_map(&t, false, features, &scratch);
}
