#include "cpu/kernels/reduce/plan.h"

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/reduce/finish_args.h"
#include "cpu/kernels/reduce/totals.h"

#include <math.h>

enum {
    MAX_SPACING = 4,      /* Beyond it, the gaps cost more than vectors save. */
    LONG_ROW_BYTES = 512, /* From here on, one row keeps all the accumulators busy. */
    WIDE_ROW_BYTES = 512, /* What narrow rows are put together to. */
    MAX_BLOCKS_PER_FOLD = 32,
    ROW_TILE_BYTES = 64 << 10,
    COLUMN_TILE_BYTES = 2 << 10,
    SEGMENT_BYTES = 128 << 10,
    MAX_PIECES = 64,
};

/* A mean's axes, split by kind, each kind in the order of the input. */
typedef struct mean_axes {
    ac_space kept, reduced; /* Neither is of rank 0. */
    ptrdiff_t width;
    ptrdiff_t outputs, count; /* The products of their extents. */
} mean_axes;

static void split_axes(const ac_space *space, mean_axes *axes)
{
    axes->width = space->width.src;
    axes->kept.rank = 0;
    axes->reduced.rank = 0;
    axes->outputs = 1;
    axes->count = 1;
    for (const ac_axis *axis = space->axes; axis != space->axes + space->rank; axis++) {
        if (axis->dst == 0) {
            axes->reduced.axes[axes->reduced.rank++] = *axis;
            axes->count *= axis->extent;
        } else {
            axes->kept.axes[axes->kept.rank++] = *axis;
            axes->outputs *= axis->extent;
        }
    }
    if (axes->kept.rank == 0)
        axes->kept.axes[axes->kept.rank++] = (ac_axis){1, 0, space->width.src};
    if (axes->reduced.rank == 0)
        axes->reduced.axes[axes->reduced.rank++] = (ac_axis){1, 0, 0};
}

AC_INLINE ptrdiff_t max_sums(ac_type type)
{
    return AC_PARTIAL_SUMS_BYTES / ac_width_of(ac_sum_type(type));
}

static bool is_close(ptrdiff_t stride, ptrdiff_t width)
{
    return stride > 0 && stride <= MAX_SPACING * width;
}

/* Puts narrow rows of `span` lanes together, if little lies between them. */
static void widen_rows(ac_reduce_plan *plan, const ac_axis *along, ptrdiff_t span, ptrdiff_t width)
{
    const ptrdiff_t capacity = max_sums(plan->type);
    const ptrdiff_t pitch = along->src / width;
    if (pitch < span || pitch > ac_max(2 * span, MAX_SPACING) || pitch > capacity)
        return;
    ptrdiff_t copies = 1;
    for (; 2 * copies * pitch <= capacity; copies *= 2) {
        /* Enough wide rows must be left to repay taking them apart: more once they fill a line. */
        const ptrdiff_t bytes = copies * along->src;
        const ptrdiff_t enough = bytes < AC_LINE_BYTES ? 4 : 32;
        if (along->extent < 2 * copies * enough ||
            (bytes >= WIDE_ROW_BYTES && bytes % AC_LINE_BYTES == 0))
            break;
    }
    plan->lanes.copies = copies;
    plan->lanes.pitch = pitch;
}

static int longest_axis(const ac_space *space)
{
    int longest = space->rank - 1;
    for (int a = space->rank - 2; a >= 0; a--)
        if (space->axes[a].extent > space->axes[longest].extent)
            longest = a;
    return longest;
}

/* Sets the pattern, the lanes and the tile's axis. Returns the most outputs in a tile. */
static ptrdiff_t choose_pattern(ac_reduce_plan *plan, const mean_axes *axes)
{
    const ptrdiff_t width = axes->width;
    const ptrdiff_t capacity = max_sums(plan->type);
    const ac_axis *across = &axes->kept.axes[axes->kept.rank - 1];
    const ac_axis *along = &axes->reduced.axes[axes->reduced.rank - 1];
    plan->lanes = (ac_lanes){1, 1, 0};
    plan->tile_axis = axes->kept.rank - 1;

    if (along->src == width) {
        const ptrdiff_t bytes = along->extent * width;
        if (bytes < AC_VECTOR_BYTES)
            plan->pattern =
                along->extent <= 4 && across->src == bytes ? AC_SUM_CHANNELS : AC_SUM_SHORT_ROWS;
        else
            plan->pattern = bytes >= LONG_ROW_BYTES || across->extent < 4 ? AC_SUM_LONG_ROWS
                                                                          : AC_SUM_SHORT_ROWS;
        return capacity;
    }

    plan->pattern = AC_SUM_COLUMNS;
    if (is_close(across->src, width)) {
        const ptrdiff_t spacing = across->src / width;
        const ptrdiff_t span = (across->extent - 1) * spacing + 1;
        if (span <= capacity)
            widen_rows(plan, along, span, width);
        if (plan->lanes.copies * span * width >= AC_VECTOR_BYTES) {
            plan->lanes.spacing = spacing;
            return (capacity - 1) / spacing + 1;
        }
    } else if (is_close(along->src, width)) {
        widen_rows(plan, along, 1, width);
        if (plan->lanes.copies * along->src >= 2 * AC_VECTOR_BYTES)
            return 1;
    }

    plan->pattern = AC_SUM_ELEMENTS;
    plan->lanes.copies = 1;
    if (across->extent * width < AC_VECTOR_BYTES)
        plan->tile_axis = longest_axis(&axes->kept);
    return capacity;
}

/* Narrower tiles stream less well, and fetch the lines that they share twice. So they are only for
 * a large mean that would otherwise leave threads with too few tiles. */
static ptrdiff_t column_tile_bytes(const ac_reduce_plan *plan, const mean_axes *axes)
{
    const ptrdiff_t row = plan->outputs * axes->width;
    if (plan->bytes < AC_AMPLE_TILES * ROW_TILE_BYTES ||
        row >= AC_AMPLE_TILES / 2 * COLUMN_TILE_BYTES)
        return COLUMN_TILE_BYTES;
    const bool shares_lines = axes->reduced.axes[axes->reduced.rank - 1].src % AC_LINE_BYTES != 0;
    return COLUMN_TILE_BYTES / (shares_lines && row > COLUMN_TILE_BYTES ? 2 : 4);
}

static void plan_tiles(ac_reduce_plan *plan, const mean_axes *axes, ptrdiff_t limit)
{
    const ptrdiff_t width = axes->width;
    ptrdiff_t unit = 4 * AC_LINE_BYTES / width;
    if (plan->block_count > plan->blocks_per_fold)
        limit = ac_min(limit, AC_TOTAL_SLOTS / ac_total_slots(plan->type));
    if (plan->pattern != AC_SUM_COLUMNS) {
        const ptrdiff_t bytes_per_output = axes->count * width;
        unit = plan->pattern == AC_SUM_LONG_ROWS ? 1 : AC_VECTOR_BYTES;
        limit = ac_min(limit, ac_max(ROW_TILE_BYTES / bytes_per_output, unit));
    } else if (plan->lanes.copies == 1) {
        limit = ac_min(limit, column_tile_bytes(plan, axes) / width);
    }
    ac_nest_begin(&plan->tiles, &axes->kept);
    ac_range *range = &plan->tiles.window.ranges[plan->tile_axis];
    range->step = ac_even_step(range->end, limit, unit);
    plan->strides.output =
        plan->pattern == AC_SUM_COLUMNS ? width : plan->tiles.src_strides[plan->tile_axis];
}

/* The elements of a row that make one step of the kernel, and the steps that a block may have. */
static ptrdiff_t step_and_depth(const ac_reduce_plan *plan, ptrdiff_t width, ptrdiff_t *depth)
{
    switch (plan->pattern) {
    case AC_SUM_LONG_ROWS: *depth = AC_ROW_DEPTH; return ac_long_row_step(plan->type);
    case AC_SUM_SHORT_ROWS: *depth = AC_ROW_DEPTH; return AC_SHORT_ROW_STEP_BYTES / width;
    case AC_SUM_COLUMNS:
        *depth = ac_reduce_backends[plan->backend]->column_depth;
        return plan->lanes.copies;
    default: *depth = AC_COLUMN_DEPTH; return 1;
    }
}

static void plan_blocks(ac_reduce_plan *plan, const mean_axes *axes)
{
    ptrdiff_t depth;
    const ptrdiff_t step = step_and_depth(plan, axes->width, &depth);
    ac_nest *blocks = &plan->blocks;
    ac_nest_begin(blocks, &axes->reduced);
    const int last = blocks->window.rank - 1;

    ac_range *length = &blocks->window.ranges[last];
    length->step = ac_even_step(length->end, depth * step, step);
    plan->strides.element = blocks->src_strides[last] * plan->lanes.copies;
    plan->strides.row = 0;
    ptrdiff_t elements = length->step;
    if (last > 0) {
        ac_range *rows = &blocks->window.ranges[last - 1];
        const ptrdiff_t limit = ac_min(depth / ac_divide_up(length->step, step), AC_COLUMN_DEPTH);
        rows->step = ac_even_step(rows->end, limit, 1);
        plan->strides.row = blocks->src_strides[last - 1];
        elements *= rows->step;
    }
    plan->block_count = ac_window_total_steps(&blocks->window);

    plan->blocks_per_fold = MAX_BLOCKS_PER_FOLD;
    if (ac_sum_type(plan->type) == AC_TYPE_I32) {
        const ptrdiff_t largest_element = axes->width == 1 ? UINT8_MAX : -INT16_MIN;
        plan->blocks_per_fold = ac_min(MAX_BLOCKS_PER_FOLD, INT32_MAX / largest_element / elements);
    }
}

static void plan_segments(ac_reduce_plan *plan)
{
    plan->segments.pieces = 1;
    if (plan->bytes < AC_PARALLEL_BYTES || plan->outputs > AC_TOTAL_SLOTS)
        return;
    const ptrdiff_t room = AC_TOTAL_SLOTS / (plan->outputs * ac_total_slots(plan->type));
    const ptrdiff_t tiles = ac_window_total_steps(&plan->tiles.window);
    const ptrdiff_t wanted = ac_min(plan->bytes / SEGMENT_BYTES + 1, MAX_PIECES) / tiles;
    if (tiles < AC_AMPLE_TILES && ac_min(room, wanted) > 1)
        plan->segments = ac_cut_window(&plan->blocks.window, ac_min(room, wanted));
}

const ac_reduce_kernels *const ac_reduce_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = &ac_reduce_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = &ac_reduce_neon,
    [AC_BACKEND_DOTPROD] = &ac_reduce_dotprod,
#endif
};

static void choose_kernels(ac_reduce_plan *plan, const mean_axes *axes, uint32_t features)
{
    const bool vector_finish =
        axes->kept.axes[plan->tile_axis].dst == axes->width &&
        (plan->finish_args.requantization == AC_REQUANTIZE_F32 || ac_is_float(plan->type));
    plan->sum = NULL;
    plan->finish = vector_finish ? NULL : ac_reduce_portable.types[plan->type].finish;
    AC_FOR_EACH_BACKEND (backend, ac_reduce_backends, features) {
        const ac_mean_kernels *kernels = &ac_reduce_backends[backend]->types[plan->type];
        if (!plan->sum) {
            plan->sum = kernels->sum[plan->pattern];
            plan->backend = backend;
        }
        if (!plan->finish)
            plan->finish = kernels->finish;
    }
}

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const names[AC_SUM_PATTERNS] = {
        [AC_SUM_ELEMENTS] = "elements",   [AC_SUM_COLUMNS] = "columns",
        [AC_SUM_CHANNELS] = "channels",   [AC_SUM_SHORT_ROWS] = "short_rows",
        [AC_SUM_LONG_ROWS] = "long_rows",
    };
    const ac_reduce_plan *plan = (const ac_reduce_plan *)head;
    ac_space space = {.width.src = ac_width_of(plan->type)};
    ac_space_append_nest(&space, &plan->tiles);
    ac_space_append_nest(&space, &plan->blocks);
    ac_text_append(text, "mean ");
    ac_space_describe(&space, text);
    ac_text_append(text, ", kernel sum_%s_%s (%s)", names[plan->pattern], ac_type_name(plan->type),
                   ac_backend_name(plan->backend));
}

ac_status ac_check_mean_type(ac_type type, ac_error *error)
{
    if ((size_t)type < AC_COUNT_OF(ac_reduce_portable.types) &&
        ac_reduce_portable.types[type].finish)
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                   "the mean of input type %s is unsupported: it takes f16, bf16, f32, f64, i8, "
                   "u8, i16 and i32",
                   ac_type_name(type));
}

/* The mean of no elements is 0 / 0 for floats, and the zero point for integers. */
static ac_status plan_empty_mean(const ac_tensor_info *output, const ac_plan_options *options,
                                 ac_plan *plan, ac_error *error)
{
    const ac_finish_args finish_args = {
        .count = 1, .factor = 1, .zero_point = output->quantization.zero_point};
    ac_total total[2] = {{0}, {0}};
    if (ac_is_float(output->type))
        total[0].real = NAN;
    ac_total element;
    ac_finish_totals(output->type, &finish_args, total, 1, (uint8_t *)&element, 0);
    return ac_plan_fill_engine(&element, output, options, plan, error);
}

ac_status ac_plan_reduce_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    ac_space space;
    const ptrdiff_t elements = ac_space_begin(&space, input, output);
    if (elements == 0)
        return plan_empty_mean(output, options, plan, error);
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));

    mean_axes axes;
    ac_space_simplify(&space, AC_FOLLOW_INPUT);
    split_axes(&space, &axes);
    if (axes.count == 1 && ac_same_quantization(input, output))
        return ac_plan_copy_engine(input, 0, output, options, plan, error);
    ac_finish_args finish_args;
    AC_TRY(ac_plan_finish(input, output, axes.count, &finish_args, error));

    ac_reduce_plan *mean = (ac_reduce_plan *)plan;
    ac_plan_head_init(&mean->head, &space);
    mean->type = input->type;
    mean->finish_args = finish_args;
    mean->outputs = axes.outputs;
    mean->bytes = elements * space.width.src;
    const ptrdiff_t tile_limit = choose_pattern(mean, &axes);
    choose_kernels(mean, &axes, features);
    plan_blocks(mean, &axes);
    plan_tiles(mean, &axes, tile_limit);
    plan_segments(mean);
    mean->head.run = ac_reduce_runner(mean);
    mean->head.describe = describe;
    return AC_OK;
}
