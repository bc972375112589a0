/* The extents of a map's tiles, which must fit the scratch. */
#include "core/type_traits.h"
#include "cpu/kernels/map/draft.h"
#include "cpu/kernels/map/map.h"

enum {
    /* With no slot to fit, a tile need only repay its set-up, and leave threads enough to share. */
    UNSTAGED_ELEMENTS = 16384,
    LEAST_RUN = 4 * AC_OP_LANES, /* What a tile takes of a long run before anything else. */
    /* Whole steps of a kernel, and whole pixels of 1 to 4 channels. */
    PIXEL_VALUES = 3 * AC_OP_LANES,
    MOST_VALUES = 2048,      /* In a plane. */
    CACHED_BYTES = 20 << 10, /* Of all sides of a tile, for one to stay in a first-level cache. */
};

/* What rounding its slots to whole vectors may cost a map. */
static ptrdiff_t alignment_bytes(const ac_op_list *ops)
{
    return (AC_SIDES + ops->operand_count + ops->slot_count) * AC_VECTOR_BYTES;
}

/* The scratch for some `values` of each plane, and for a step of elements if every side is moved.
 */
static ptrdiff_t scratch_for(const ac_op_list *ops, ptrdiff_t values, ptrdiff_t element_bytes)
{
    const ac_op_needs needs = ac_needs_of(ops);
    ptrdiff_t each = ac_width_of(ops->from) + needs.element_bytes + ac_width_of(ops->to);
    for (int k = 0; k < ops->operand_count; k++)
        each += ops->operands[k].width;
    return alignment_bytes(ops) + values * needs.plane_bytes +
           ac_round_up(ac_max(element_bytes, AC_OP_LANES * each), AC_VECTOR_BYTES);
}

ptrdiff_t ac_least_map_scratch(const ac_op_list *ops)
{
    return ops ? scratch_for(ops, AC_OP_LANES, 0) : 0;
}

ptrdiff_t ac_map_scratch(const ac_op_list *ops, bool moves, ptrdiff_t elements)
{
    if (!ops)
        return 0;
    const ptrdiff_t moved = moves ? ac_min(ac_width_of(ops->from), ac_width_of(ops->to)) : 0;
    return scratch_for(ops, PIXEL_VALUES, elements * (ac_needs_of(ops).element_bytes + moved));
}

static ptrdiff_t widths_of(const ac_map_axes *axes, unsigned sides)
{
    ptrdiff_t bytes = 0;
    AC_FOR_EACH_SIDE(side, sides)
    bytes += axes->widths[side];
    return bytes;
}

/* The values that a plane has room for: what the elements of a tile, at `each` bytes, leave; and at
 * least a step. */
static ptrdiff_t plane_length(const ac_map_draft *draft, ptrdiff_t plane_bytes, ptrdiff_t each,
                              ptrdiff_t room)
{
    if (plane_bytes == 0 || draft->channel_axis < 0)
        return plane_bytes > 0;
    const ptrdiff_t share = (each > 0 ? room / 4 : room) / plane_bytes;
    const ptrdiff_t most = (room - each * AC_OP_LANES) / plane_bytes;
    return ac_min(ac_min(ac_max(share, PIXEL_VALUES), most), MOST_VALUES) / AC_OP_LANES *
           AC_OP_LANES;
}

/* Short runs of one channel, and channels whose pattern repeats soon, go by column. A step of each
 * value in the pattern is all that a plane needs, and the tile may have the rest of its room. */
static void choose_spacing(ac_map_draft *draft)
{
    draft->spacing = AC_SAME_FOR_ALL;
    if (draft->channel_axis < 0)
        return;
    const ptrdiff_t channels = draft->axes.at[draft->channel_axis].extent;
    const ptrdiff_t repeat = ac_volume_inside(&draft->axes, draft->channel_axis, false);
    const ptrdiff_t period = repeat * channels;
    const bool by_column = repeat < AC_OP_LANES ||
                           (period <= ac_min(draft->plane_length, 256) && draft->channel_axis > 0);
    draft->spacing = by_column ? AC_BY_COLUMN : AC_BY_ROW;
    draft->plane_length =
        ac_min(draft->plane_length / AC_OP_LANES, by_column ? period : channels) * AC_OP_LANES;
}

/* Whether a source is read over and over, and is too large to stay cached from one time to the next
 * unless it is taken a tile at a time: a mask for each head, or a rotary table. */
static bool rereads_large_source(const ac_map_axes *axes)
{
    AC_FOR_EACH_SIDE(side, axes->tensors & ~(1U << AC_OUTPUT_SIDE))
    {
        ptrdiff_t bytes = axes->widths[side];
        for (int a = axes->rank - 1; a >= 0; a--) {
            if (axes->strides[side][a] != 0)
                bytes *= axes->at[a].extent;
            else if (bytes > CACHED_BYTES / 4)
                return true;
        }
    }
    return false;
}

/* The most elements in a tile that has no slots. */
static ptrdiff_t unstaged_capacity(const ac_map_axes *axes)
{
    return 2 * UNSTAGED_ELEMENTS / ac_min(ac_max(axes->ops->cost, 2), 16);
}

/* Grows a tile in the order of a side, until it covers about `wanted` elements of it. */
static void grow_for_side(ac_map_axes *axes, unsigned side, ptrdiff_t wanted, ptrdiff_t capacity,
                          ac_growing_tile *tile)
{
    const ptrdiff_t *strides = axes->strides[side];
    ac_axis_order order = ac_order_by(axes->at, axes->rank, strides);
    order.unit = AC_VECTOR_BYTES / axes->widths[side];
    /* A broadcast has no lines beyond the axes on which it moves. */
    while (order.count > 0 && strides[order.at[order.count - 1] - axes->at] == 0)
        order.count--;
    ac_grow_tile(tile, &order, wanted, capacity);
}

/* Takes a run for the ops, and then lines of each side that has another order. */
static void grow_for_moves(ac_map_draft *draft, ac_growing_tile *tile, const ac_axis_order *order,
                           ptrdiff_t capacity)
{
    const unsigned followed = draft->staging.order == AC_FOLLOW_INPUT ? 1 : 1U << AC_OUTPUT_SIDE;
    const ptrdiff_t steps = ac_max(capacity / (AC_OP_LANES * AC_OP_LANES), 1);
    ac_grow_tile(tile, order, ac_min(steps * AC_OP_LANES, LEAST_RUN), capacity);
    AC_FOR_EACH_SIDE(side, draft->staging.moved & ~followed)
    grow_for_side(&draft->axes, side,
                  ac_min(3 * AC_LINE_BYTES / 2 / draft->axes.widths[side], LEAST_RUN), capacity,
                  tile);
}

/* Takes the axes that repeat, then what the moves need, then all that fits. */
static AC_NOINLINE void grow_tile(ac_map_draft *draft, ptrdiff_t capacity)
{
    ac_map_axes *axes = &draft->axes;
    const int reserved = (int)ac_min(axes->rank, 3);
    ac_growing_tile repeats = {.volume = 1, .spare_axes = AC_TILE_AXES - reserved};
    if (axes->stored_rank > axes->rank) {
        const ac_axis_order repeated = ac_stride_order(
            axes->at + axes->rank, axes->stored_rank - axes->rank, AC_FOLLOW_OUTPUT);
        const ptrdiff_t most = AC_MOVE_ELEMENTS / ac_min(ac_volume_inside(axes, -1, false), 256);
        ac_grow_tile(&repeats, &repeated, most, most);
        capacity = ac_min(capacity, AC_MOVE_ELEMENTS / repeats.volume);
    }

    ac_growing_tile tile = {.volume = 1, .spare_axes = repeats.spare_axes + reserved};
    if (draft->channel_axis >= 0) {
        const ptrdiff_t each =
            draft->spacing == AC_BY_COLUMN ? ac_volume_inside(axes, draft->channel_axis, false) : 1;
        const ptrdiff_t room = draft->plane_length / each;
        AC_ASSUME(room > 0);
        tile.limited = &axes->at[draft->channel_axis];
        tile.limit = ac_sliding_step(tile.limited->extent, room, AC_OP_LANES);
    }
    const ac_axis_order order = ac_listed_order(axes->at, axes->rank, AC_OP_LANES, 1);
    if (draft->staging.moved != 0)
        grow_for_moves(draft, &tile, &order, capacity);
    ac_grow_tile(&tile, &order, capacity, capacity);
    /* A tile that has run out of axes may still grow along those that a move has taken. */
    if (tile.spare_axes == 0)
        grow_for_side(axes, draft->staging.order == AC_FOLLOW_INPUT ? AC_OUTPUT_SIDE : 0, capacity,
                      capacity, &tile);
    draft->volume = tile.volume;
}

/* Lets axes merge on which the ops read nothing new. The index also serves a core's other map, and
 * channels whose results have turned out alike have no planes. */
static void drop_idle_indices(const ac_op_list *ops, bool has_planes, ac_space *space)
{
    for (ac_axis *axis = space->axes; axis != space->axes + space->rank; axis++) {
        bool moves = false;
        for (int k = 0; k < ops->operand_count; k++)
            moves |= (has_planes || ops->operands[k].width > 0) &&
                     ac_operand_stride(&ops->operands[k], ops->indexing, axis->index) != 0;
        axis->index *= moves;
    }
}

void ac_draft_map(ac_space *space, const ac_op_list *ops, ptrdiff_t bytes, ac_map_draft *draft)
{
    const ac_op_needs needs = ac_needs_of(ops);
    drop_idle_indices(ops, needs.plane_bytes > 0, space);
    draft->staging = ac_choose_staging(space, ops, bytes, &draft->axes);
    const ac_map_axes *axes = &draft->axes;
    draft->channel_axis = axes->channels < 0 || needs.plane_bytes == 0 ? -1 : axes->rank - 1;
    while (draft->channel_axis >= 0 && axes->strides[axes->channels][draft->channel_axis] == 0)
        draft->channel_axis--;

    const ptrdiff_t room = bytes - alignment_bytes(ops);
    const ptrdiff_t each = widths_of(axes, draft->staging.moved) + needs.element_bytes;
    draft->plane_length = plane_length(draft, needs.plane_bytes, each, room);
    choose_spacing(draft);
    ptrdiff_t capacity = each > 0
                             ? (room - ac_max(draft->plane_length, 4) * needs.plane_bytes) / each
                             : unstaged_capacity(axes);
    if (ops->operand_count > 0 && rereads_large_source(axes))
        capacity = ac_min(capacity, CACHED_BYTES / (each + widths_of(axes, axes->tensors)));
    grow_tile(draft, capacity);
}
