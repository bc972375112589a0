/* Planning a map: the extents of its tiles, how the ops see one, and its moves. */
#include "core/type_traits.h"
#include "cpu/kernels/map/map.h"
#include "cpu/kernels/map/staging.h"

#include <string.h>

enum {
    /* With no slot to fit, a tile need only repay its set-up, and leave threads enough to share. */
    UNSTAGED_ELEMENTS = 16384,
    LEAST_RUN = 4 * AC_OP_LANES, /* What a tile takes of a long run before anything else. */
    PIXEL_VALUES =
        3 * AC_OP_LANES, /* Whole steps of a kernel, and whole pixels of 1 to 4 channels. */
    MOST_VALUES = 1024,  /* In a plane. */
    ALIGNMENT_BYTES = 4 * AC_VECTOR_BYTES, /* What rounding its four slots may cost a map. */
};

/* The axes of a map, outermost first in the order of a tile. Those that only its store walks follow
 * the `rank` that the ops walk. */
typedef struct map_draft {
    ac_staging staging;
    ac_pair width;
    int rank, stored_rank;
    int channel_axis; /* Or -1. */
    ac_spacing spacing;
    ac_tiled_axis axes[AC_MAX_RANK];
} map_draft;

static ptrdiff_t element_bytes(ac_staging staging, ac_pair width, ac_op_needs needs)
{
    return (staging.loads ? width.src : 0) + needs.element_bytes + (staging.stores ? width.dst : 0);
}

ptrdiff_t ac_map_scratch(const ac_op_list *ops, bool moves, ptrdiff_t elements)
{
    if (!ops)
        return 0;
    const ac_op_needs needs = ac_needs_of(ops);
    const ac_pair width = {ac_width_of(ops->from), ac_width_of(ops->to)};
    const ptrdiff_t wanted =
        elements * (needs.element_bytes + (moves ? ac_min(width.src, width.dst) : 0));
    const ptrdiff_t least = AC_OP_LANES * (width.src + needs.element_bytes + width.dst);
    return ALIGNMENT_BYTES + PIXEL_VALUES * needs.plane_bytes +
           ac_round_up(ac_max(wanted, least), AC_VECTOR_BYTES);
}

/* The elements of the axes inside `axis`: of all, or of those in a tile. */
static ptrdiff_t volume_inside(const map_draft *t, int axis, bool of_tile)
{
    ptrdiff_t volume = 1;
    for (int a = axis + 1; a < t->rank; a++)
        volume *= of_tile ? t->axes[a].step : t->axes[a].extent;
    return volume;
}

static map_draft list_axes(ac_space *space, ac_staging staging)
{
    map_draft t = {.staging = staging, .width = space->width, .channel_axis = -1};
    ac_space_simplify(space, staging.order);
    t.stored_rank = space->rank;
    for (int a = 0; a < space->rank; a++)
        t.rank += !staging.store_repeats || !ac_only_repeats(&space->axes[a]);
    for (int a = 0, walked = 0, repeated = t.rank; a < space->rank; a++) {
        const ac_axis *axis = &space->axes[a];
        if (axis->channel != 0)
            t.channel_axis = walked;
        t.axes[staging.store_repeats && ac_only_repeats(axis) ? repeated++ : walked++] =
            ac_tiled(*axis);
    }
    return t;
}

/* Short runs of one channel, and channels whose pattern repeats soon, go by column. */
static ac_spacing choose_spacing(const map_draft *t, ptrdiff_t values)
{
    if (t->channel_axis < 0)
        return AC_SAME_FOR_ALL;
    const ptrdiff_t repeat = volume_inside(t, t->channel_axis, false);
    const ptrdiff_t period = repeat * t->axes[t->channel_axis].extent;
    return repeat < AC_OP_LANES || (period <= ac_min(values, 256) && t->channel_axis > 0)
               ? AC_BY_COLUMN
               : AC_BY_ROW;
}

/* Takes the axes that repeat, then a run for the ops, then a cache line or so of the other side,
 * then all that fits. Returns the elements that the ops take. */
static ptrdiff_t grow_tile(map_draft *t, ptrdiff_t capacity, ptrdiff_t values)
{
    ac_growing_tile repeats = {.volume = 1, .spare_axes = AC_TILE_AXES - (int)ac_min(t->rank, 3)};
    const ac_axis_order repeated =
        ac_stride_order(t->axes + t->rank, t->stored_rank - t->rank, AC_FOLLOW_OUTPUT);
    const ptrdiff_t most_repeats = AC_MOVE_ELEMENTS / ac_min(volume_inside(t, -1, false), 256);
    ac_grow_tile(&repeats, &repeated, most_repeats, most_repeats);
    capacity = ac_min(capacity, AC_MOVE_ELEMENTS / repeats.volume);

    ac_growing_tile tile = {.volume = 1,
                            .spare_axes = repeats.spare_axes + (int)ac_min(t->rank, 3)};
    if (t->channel_axis >= 0) {
        const ptrdiff_t each =
            t->spacing == AC_BY_COLUMN ? volume_inside(t, t->channel_axis, false) : 1;
        const ptrdiff_t room = values / each;
        AC_ASSUME(room > 0);
        tile.most_channels = ac_sliding_step(t->axes[t->channel_axis].extent, room, AC_OP_LANES);
    }
    const ac_axis_order order = ac_listed_order(t->axes, t->rank, AC_OP_LANES, 1);
    if (t->staging.loads || t->staging.stores) {
        const bool follows_input = t->staging.order == AC_FOLLOW_INPUT;
        const ptrdiff_t other_width = follows_input ? t->width.dst : t->width.src;
        ac_axis_order other =
            ac_stride_order(t->axes, t->rank, follows_input ? AC_FOLLOW_OUTPUT : AC_FOLLOW_INPUT);
        other.unit = AC_VECTOR_BYTES / other_width;
        ac_grow_tile(&tile, &order, capacity >= 16 * LEAST_RUN ? LEAST_RUN : AC_OP_LANES, capacity);
        ac_grow_tile(&tile, &other, ac_min(3 * AC_LINE_BYTES / 2 / other_width, LEAST_RUN),
                     capacity);
    }
    ac_grow_tile(&tile, &order, capacity, capacity);
    return tile.volume;
}

/* Whether an axis is one more of a tile's columns. With no move the last tile on an axis is
 * shorter, so the columns end with the first axis that has several tiles. */
static bool joins_columns(const map_draft *t, int a, ptrdiff_t columns)
{
    const bool slides = t->staging.loads || t->staging.stores;
    const bool follows_cut = a + 1 < t->rank && t->axes[a + 1].step < t->axes[a + 1].extent;
    return (a != t->channel_axis || t->spacing == AC_BY_COLUMN) && (slides || !follows_cut) &&
           (t->axes[a].step == 1 || ac_carries_on(&t->axes[a], t->width, columns, t->staging));
}

/* Gives each axis its level, and returns how the planes run through the matrix. */
static ac_spacing lay_out(const map_draft *t, ac_matrices *matrices, ac_inner_axis *inner)
{
    const ac_axis none = {.extent = 1};
    *matrices = (ac_matrices){none, none, {{none, none, none}}};
    ac_spacing spacing = AC_SAME_FOR_ALL;
    int level = 0;
    bool in_columns = true;
    ptrdiff_t inside = 1;
    for (int a = t->rank - 1; a >= 0; inside *= t->axes[a--].step) {
        const ac_tiled_axis *axis = &t->axes[a];
        in_columns = in_columns && joins_columns(t, a, inside);
        level += !in_columns && axis->step > 1;
        inner[a] = (ac_inner_axis){(int16_t)level, (uint16_t)inside};
        if (axis->step == 1)
            continue;
        if (a == t->channel_axis && level < 2)
            spacing = level == 0 ? AC_BY_COLUMN : AC_BY_ROW;
        if (level == 0)
            matrices->columns.extent *= axis->step;
        else
            *ac_level_of(matrices, level) = (ac_axis){
                axis->step, t->staging.loads ? inside * t->width.src : axis->src,
                t->staging.stores ? inside * t->width.dst : axis->dst, a == t->channel_axis};
    }
    return spacing;
}

/* Lists the axes that have several tiles, in the order of the window. */
static void list_window(const map_draft *t, const ac_inner_axis *inner, ac_map *map)
{
    const bool slides = t->staging.loads || t->staging.stores;
    map->rank = 0;
    for (int i = -1; i < t->stored_rank; i++) {
        const int a = i < 0 ? t->channel_axis : i;
        if (a < 0 || i == t->channel_axis || t->axes[a].step == t->axes[a].extent)
            continue;
        map->inner[map->rank] = inner[a];
        map->axes[map->rank] = t->axes[a];
        map->axes[map->rank++].least = slides ? t->axes[a].step : 1;
    }
}

static void add_move(ac_plan_head *head, ac_link *link, const map_draft *t, bool loads,
                     uint32_t features)
{
    const ptrdiff_t width = loads ? t->width.src : t->width.dst;
    ac_space tile = {.width = {width, width}};
    for (int a = (loads ? t->rank : t->stored_rank) - 1; a >= 0; a--) {
        const ac_tiled_axis *axis = &t->axes[a];
        const ptrdiff_t in_slot = a < t->rank ? volume_inside(t, a, true) * width : 0;
        if (axis->step > 1)
            tile.axes[tile.rank++] = loads ? ac_axis_of(axis->step, axis->src, in_slot)
                                           : ac_axis_of(axis->step, in_slot, axis->dst);
    }
    ac_add_move(head, link, &tile, features);
}

/* The values that a plane has room for: what the elements of a tile leave, and at least a step. */
static ptrdiff_t plane_length(const map_draft *t, ac_op_needs needs, ptrdiff_t room)
{
    if (needs.plane_bytes == 0 || t->channel_axis < 0)
        return needs.plane_bytes > 0;
    const ptrdiff_t each = element_bytes(t->staging, t->width, needs);
    const ptrdiff_t share = (each > 0 ? room / 4 : room) / needs.plane_bytes;
    const ptrdiff_t most = (room - each * AC_OP_LANES) / needs.plane_bytes;
    return ac_min(ac_min(ac_max(share, PIXEL_VALUES), most), MOST_VALUES) / AC_OP_LANES *
           AC_OP_LANES;
}

static void plan_planes(const map_draft *t, ac_spacing spacing, ptrdiff_t length, ac_map *map)
{
    const ac_tiled_axis *axis = t->channel_axis >= 0 ? &t->axes[t->channel_axis] : NULL;
    map->channels.step = axis ? axis->channel : 0;
    map->channels.count = axis ? axis->step : 1;
    map->repeat = (int16_t)(spacing == AC_BY_COLUMN ? volume_inside(t, t->channel_axis, true) : 1);
    /* Doubling brings the period to a whole number of steps, if there is room. */
    ptrdiff_t period = map->channels.count * map->repeat;
    while (period % AC_OP_LANES != 0 && period < map->matrices.columns.extent &&
           2 * period <= length)
        period *= 2;
    map->planes = (ac_planes){NULL, (int16_t)length, (int16_t)period, spacing};
}

void ac_add_map(ac_plan_head *head, ac_link *link, ac_space *space, const ac_op_list *ops,
                uint32_t features, ac_scratch *scratch)
{
    if (!ops) {
        ac_map *const move = ac_add_record(head, link, offsetof(ac_map, input_slot));
        move->ops = move->load = (ac_link){0};
        ac_add_move(head, &move->store, space, features);
        return;
    }
    const ac_op_needs needs = ac_needs_of(ops);
    for (int a = 0; a < space->rank && needs.plane_bytes == 0; a++)
        space->axes[a].channel = 0;
    map_draft t = list_axes(space, ac_choose_staging(space, ops->count));
    const ptrdiff_t room = ac_scratch_left(scratch) - ALIGNMENT_BYTES;
    const ptrdiff_t length = plane_length(&t, needs, room);
    const ptrdiff_t each = element_bytes(t.staging, t.width, needs);
    t.spacing = choose_spacing(&t, length);
    const ptrdiff_t volume = grow_tile(
        &t, each > 0 ? (room - ac_max(length, 4) * needs.plane_bytes) / each : UNSTAGED_ELEMENTS,
        length);

    ac_map *const map = ac_next_record(head);
    ac_inner_axis inner[AC_MAX_RANK] = {{0}};
    plan_planes(&t, lay_out(&t, &map->matrices, inner), length, map);
    list_window(&t, inner, map);
    map->volume = (int16_t)volume;
    map->offset = space->offset;
    map->channels.first = space->first_channel;
    map->input_slot = ac_scratch_take(scratch, t.staging.loads ? volume * t.width.src : 0);
    map->output_slot = ac_scratch_take(scratch, t.staging.stores ? volume * t.width.dst : 0);
    ac_add_record(head, link, offsetof(ac_map, axes) + (size_t)map->rank * sizeof *map->axes);

    const size_t bytes = ac_op_list_bytes(ops);
    ac_assign_slots(memcpy(ac_add_record(head, &map->ops, bytes), ops, bytes), volume, length,
                    scratch);
    map->load = map->store = (ac_link){0};
    if (t.staging.loads)
        add_move(head, &map->load, &t, true, features);
    if (t.staging.stores)
        add_move(head, &map->store, &t, false, features);
    map->run = ac_runner_of(map);
}

void ac_describe_map(const char *role, const ac_link *link, ac_text *text)
{
    if (!ac_is_linked(link))
        return;
    const ac_map *map = ac_follow(link);
    const bool has_ops = ac_is_linked(&map->ops);
    ac_describe_move("load", &map->load, text);
    if (has_ops)
        ac_describe_ops(ac_follow(&map->ops), text);
    ac_describe_move(has_ops ? "store" : role, &map->store, text);
}
