/* The layout and the extents of the row engine's tiles, its scratch, and its maps. */
#include "core/type_traits.h"
#include "cpu/kernels/rows/plan.h"

enum {
    STRIP_ROWS = 16,        /* What a column-major kernel takes at once. */
    MOST_ROWS = 96,         /* So many rows' statistics leave any map its least scratch. */
    CACHED_ELEMENTS = 2048, /* So many, with their results, stay in a first-level cache. */
    FEW_ELEMENTS = 256,     /* Fewer would not repay the set-up of a tile. */
    MAP_ELEMENTS = 512,     /* What a map's ops should have the scratch to take at once. */
};

static ac_tiled_axis *row_axis(ac_rows_plan_body *plan)
{
    return &plan->axes[plan->outer_rank - 1];
}

static ac_tiled_axis *column_axis(ac_rows_plan_body *plan)
{
    return &plan->axes[plan->rank - 1];
}

static ptrdiff_t stride_of(const ac_tiled_axis *axis, int side)
{
    return side == AC_SRC ? axis->src : axis->dst;
}

/* Whether neighbouring rows lie closer in a tensor than neighbouring columns do. */
static bool has_dense_columns(ac_rows_plan_body *plan, int side)
{
    const ptrdiff_t by_row = ac_abs(stride_of(row_axis(plan), side));
    return by_row != 0 && by_row < ac_abs(stride_of(column_axis(plan), side));
}

static ac_row_layout choose_layout(ac_rows_plan_body *plan)
{
    const ptrdiff_t rows = row_axis(plan)->extent;
    const bool fills_lanes = rows > 5 || rows == 4; /* Three quarters of the lanes or more. */
    return (fills_lanes && has_dense_columns(plan, AC_SRC)) ||
                   ac_transposes_rows(plan->all_rows, plan->length)
               ? AC_COLUMN_MAJOR
               : AC_ROW_MAJOR;
}

/* Whether one stride steps through all that a tile takes of the axes from `first` up to `end`. If
 * that is one element, it leaves `stride` as it is. */
static bool find_stride(const ac_tiled_axis *first, const ac_tiled_axis *end, int side,
                        ptrdiff_t *stride)
{
    for (ptrdiff_t inside = 1; end-- != first; inside *= end->step) {
        if (end->step > 1 && inside == 1)
            *stride = stride_of(end, side);
        else if (end->step > 1 && !ac_continues(stride_of(end, side), inside, *stride))
            return false;
    }
    return true;
}

/* Whether a kernel can take a tile of one tensor where it lies. */
static bool find_pitch(const ac_rows_plan_body *plan, int side, ptrdiff_t *pitch)
{
    const ptrdiff_t width = ac_width_of(plan->type);
    const ac_tiled_axis *inner = plan->axes + plan->outer_rank;
    const bool is_row_major = plan->layout == AC_ROW_MAJOR;
    ptrdiff_t step = width;
    *pitch = 0;
    return find_stride(plan->axes, inner, side, is_row_major ? pitch : &step) &&
           find_stride(inner, plan->axes + plan->rank, side, is_row_major ? &step : pitch) &&
           step == width;
}

/* What a last tile that slides back takes again of the axes from `first` up to `end`. */
static ptrdiff_t overlap_of(const ac_tiled_axis *first, const ac_tiled_axis *end)
{
    for (ptrdiff_t inside = 1; end-- != first; inside *= end->step)
        if (end->step < end->extent)
            return (ac_round_up(end->extent, end->step) - end->extent) * inside;
    return 0;
}

/* Lays out the driver's own part of the scratch, and returns its bytes. */
AC_INLINE ptrdiff_t lay_out_scratch(ptrdiff_t slot_bytes, ptrdiff_t spare_bytes,
                                    ac_rows_plan_body *plan)
{
    const ptrdiff_t floats = ac_padded_rows(plan) * AC_F32_BYTES;
    ac_scratch scratch = {floats * (AC_FLOATS_PER_ROW + 2 * AC_DOUBLES_PER_ROW), PTRDIFF_MAX};
    plan->segment_sums =
        ac_scratch_take(&scratch, plan->segment < plan->length ? 2 * floats * AC_ROW_TOTALS : 0);
    plan->open_block = ac_scratch_take(
        &scratch, plan->columns < plan->length ? floats * AC_ROW_TOTALS * AC_PARTIAL_SUMS : 0);
    plan->slot = ac_scratch_take(&scratch, slot_bytes);
    plan->spare = ac_scratch_take(&scratch, spare_bytes);
    return scratch.used;
}

/* With no maps, the last tile on an axis is shorter. */
static void stop_sliding(ac_rows_plan_body *plan)
{
    for (int a = 0; a < plan->rank; a++)
        plan->axes[a].least = 1;
}

/* The rows of a tile that needs no slot. The operands of a load take their share of the cache. */
static ptrdiff_t cached_rows(bool loads, const ac_rows_plan_body *plan)
{
    const ptrdiff_t rows = (loads ? CACHED_ELEMENTS / 2 : CACHED_ELEMENTS) / plan->length;
    if (plan->layout == AC_ROW_MAJOR)
        return ac_max(rows, 1);
    /* If no strip stays cached anyway, longer runs are prefetched better. */
    return rows < STRIP_ROWS / 8 ? 4 * STRIP_ROWS : ac_max(rows & -STRIP_ROWS, STRIP_ROWS);
}

/* Takes the innermost axis of each kind, if the kernels can write the output where it lies. They
 * must also read the input there, unless ops before them can load whole rows into the output. */
static bool try_tiles_without_slot(bool loads, ac_rows_plan_body *plan)
{
    enum { LONG_RUN = AC_BLOCK_COLUMNS }; /* Shorter ones would leave a block open too often. */
    ac_tiled_axis *const rows = row_axis(plan);
    ac_tiled_axis *const columns = column_axis(plan);
    const bool is_cut = columns->extent < plan->length;
    const ptrdiff_t most = ac_min(cached_rows(loads, plan), is_cut ? 2 * STRIP_ROWS : MOST_ROWS);
    const ptrdiff_t unit = plan->layout == AC_ROW_MAJOR ? 1 : STRIP_ROWS;
    plan->rows = rows->step =
        loads ? ac_sliding_step(rows->extent, most, unit) : ac_min(rows->extent, most);
    plan->columns = columns->step = columns->extent;
    if (loads ? is_cut || plan->length > plan->segment
              : !find_pitch(plan, AC_SRC, &plan->pitch.src))
        return false;
    return (!is_cut || plan->columns >= LONG_RUN) &&
           (plan->outer_rank == 1 || plan->rows * plan->columns >= FEW_ELEMENTS) &&
           find_pitch(plan, AC_DST, &plan->pitch.dst);
}

/* Takes the rows that a kernel or a transposing move wants, then columns, and then more rows. */
static void grow_tile(ptrdiff_t capacity, int tile_axes, ac_rows_plan_body *plan)
{
    for (int a = 0; a < plan->rank; a++)
        plan->axes[a].step = 1;
    const bool is_row_major = plan->layout == AC_ROW_MAJOR;
    const ac_axis_order rows =
        ac_listed_order(plan->axes, plan->outer_rank, is_row_major ? 1 : STRIP_ROWS, 1);
    const ac_axis_order columns =
        ac_listed_order(plan->axes + plan->outer_rank, plan->rank - plan->outer_rank,
                        is_row_major ? AC_PARTIAL_SUMS : 1, 1);
    const bool transposes = has_dense_columns(plan, AC_SRC) || has_dense_columns(plan, AC_DST);
    const ptrdiff_t least_rows = !is_row_major ? STRIP_ROWS : transposes ? 4 : 1;
    ac_growing_tile tile = {.volume = 1, .spare_axes = tile_axes};
    plan->rows = ac_grow_tile(&tile, &rows, ac_min(least_rows, row_axis(plan)->extent), capacity);
    plan->columns = ac_grow_tile(&tile, &columns, plan->length, capacity);
    if (plan->columns == plan->length)
        plan->rows =
            ac_grow_tile(&tile, &rows, MOST_ROWS, ac_min(capacity, MOST_ROWS * plan->columns));
}

/* The load or the store, between a tensor and the slot. */
static void add_map(int side, const ac_row_problem *problem, ac_scratch *scratch,
                    ac_rows_plan_body *plan)
{
    const ac_op_list *ops = problem->ops[side];
    const ptrdiff_t width = ac_width_of(plan->type);
    const ptrdiff_t outside = ops ? ac_width_of(side == AC_SRC ? ops->from : ops->to) : width;
    const ptrdiff_t pitch = ac_slot_pitch(plan, width);
    const bool is_row_major = plan->layout == AC_ROW_MAJOR;
    ac_space tile = {.width = {side == AC_SRC ? outside : width, side == AC_SRC ? width : outside}};
    ptrdiff_t in_slot = is_row_major ? width : pitch;
    for (int a = plan->rank - 1; a >= 0; in_slot *= plan->axes[a--].step) {
        const ac_tiled_axis *axis = &plan->axes[a];
        if (a == plan->outer_rank - 1)
            in_slot = is_row_major ? pitch : width;
        const ptrdiff_t loaded = plan->has_slot ? in_slot : axis->dst;
        if (axis->step > 1)
            tile.axes[tile.rank++] = side == AC_SRC
                                         ? (ac_axis){axis->step, axis->src, loaded, axis->index}
                                         : (ac_axis){axis->step, in_slot, axis->dst, axis->index};
    }
    ac_add_map(&plan->head, side == AC_SRC ? &plan->load : &plan->store, &tile, ops,
               problem->features, scratch);
}

/* The scratch to leave a map, out of `bytes`. */
static ptrdiff_t map_share(const ac_op_list *ops, ptrdiff_t bytes)
{
    return ac_max(ac_least_map_scratch(ops),
                  ac_min(ac_map_scratch(ops, ops && ops->count > 1, MAP_ELEMENTS), bytes / 4));
}

/* Whether a tile takes only short pieces of a tensor's cache lines. */
static bool splits_lines(const ac_rows_plan_body *plan, int side)
{
    for (const ac_tiled_axis *axis = plan->axes; axis != plan->axes + plan->rank; axis++) {
        const ptrdiff_t stride = ac_abs(stride_of(axis, side));
        if (stride != 0 && axis->step < axis->extent && stride * axis->step < AC_VECTOR_BYTES / 2)
            return true;
    }
    return false;
}

static void judge_sides(const ac_row_problem *problem, ac_rows_plan_body *plan)
{
    enum { CHEAP_OPS = 3 };     /* In additions: about what storing and reading a tensor costs. */
    const float most_waste = 2; /* For each element. A norm takes about 3. */
    const ptrdiff_t elements = plan->all_rows * plan->length;
    const bool repeats_ops = plan->columns < plan->length && problem->ops[AC_SRC] &&
                             problem->ops[AC_SRC]->cost > CHEAP_OPS;
    plan->head.is_awkward[AC_SRC] = repeats_ops || ac_map_waste(&plan->load, elements) > most_waste;
    plan->head.is_awkward[AC_DST] = (elements > 2 * CACHED_ELEMENTS && splits_lines(plan, AC_DST) &&
                                     !splits_lines(plan, AC_SRC)) ||
                                    ac_map_waste(&plan->store, elements) > most_waste;
}

static AC_NOINLINE void plan_tiles_with_slot(const ac_row_problem *problem, ac_rows_plan_body *plan)
{
    const ptrdiff_t store_share = map_share(problem->ops[AC_DST], problem->scratch_bytes);
    const ptrdiff_t room = problem->scratch_bytes - store_share -
                           map_share(problem->ops[AC_SRC], problem->scratch_bytes);
    const ac_tiled_axis *inner = plan->axes + plan->outer_rank;
    bool loads;
    bool stores;
    ac_scratch scratch;
    ptrdiff_t capacity = room / AC_F32_BYTES;
    do {
        grow_tile(capacity, problem->tile_axes, plan);
        loads = problem->ops[AC_SRC] || !find_pitch(plan, AC_SRC, &plan->pitch.src);
        stores = problem->ops[AC_DST] || !find_pitch(plan, AC_DST, &plan->pitch.dst);
        const ptrdiff_t volume = plan->rows * plan->columns;
        const ptrdiff_t spared = stores && plan->head.in_place == AC_IN_PLACE_RUNS
                                     ? overlap_of(plan->axes, inner) * plan->columns +
                                           overlap_of(inner, plan->axes + plan->rank) * plan->rows
                                     : 0;
        scratch.used =
            lay_out_scratch(volume * AC_F32_BYTES, spared * ac_width_of(plan->type), plan);
        capacity = volume - ac_max(volume / 8, 1);
    } while (scratch.used > room);

    scratch.size = problem->scratch_bytes - store_share;
    if (loads)
        add_map(AC_SRC, problem, &scratch, plan);
    scratch.size = problem->scratch_bytes;
    if (stores)
        add_map(AC_DST, problem, &scratch, plan);
    plan->scratch_bytes = (int16_t)scratch.used;
    if (loads || stores)
        judge_sides(problem, plan);
    else
        stop_sliding(plan);
}

void ac_plan_row_tiles(const ac_row_problem *problem, ac_rows_plan_body *plan)
{
    plan->layout = choose_layout(plan);
    plan->load = plan->store = (ac_link){0};
    plan->pitch = (ac_pair){0, 0};
    const ac_op_list *before = problem->ops[AC_SRC];
    plan->has_slot = plan->type != AC_TYPE_F32 || problem->ops[AC_DST] ||
                     !try_tiles_without_slot(before != NULL, plan);
    if (plan->has_slot) {
        plan_tiles_with_slot(problem, plan);
        return;
    }
    ac_scratch scratch = {lay_out_scratch(0, 0, plan), problem->scratch_bytes};
    if (before) {
        add_map(AC_SRC, problem, &scratch, plan);
        judge_sides(problem, plan);
    } else {
        stop_sliding(plan);
    }
    plan->scratch_bytes = (int16_t)scratch.used;
}

void ac_plan_matrix_tiles(ac_rows_plan_body *plan)
{
    enum { STATISTICS = 16 }; /* Those of a row take no more room than so many elements. */
    plan->layout = AC_ROW_MAJOR;
    plan->load = plan->store = (ac_link){0};
    plan->pitch = (ac_pair){plan->axes[0].src, plan->axes[0].dst};
    plan->has_slot = plan->type != AC_TYPE_F32;
    plan->rows = plan->axes[0].step =
        ac_min(plan->all_rows, ac_max(CACHED_ELEMENTS / (plan->length + STATISTICS), 1));
    plan->columns = plan->axes[1].step =
        plan->has_slot ? ac_min(plan->length, CACHED_ELEMENTS) : plan->length;
    plan->axes[0].least = plan->axes[1].least = 1;
    const ptrdiff_t slot_bytes = plan->has_slot ? plan->rows * plan->columns * AC_F32_BYTES : 0;
    plan->scratch_bytes = (int16_t)lay_out_scratch(slot_bytes, 0, plan);
}
