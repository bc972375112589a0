/* The records of a map: how the ops see a tile, in what order the tiles come, and the moves. */
#include "cpu/kernels/map/draft.h"
#include "cpu/kernels/map/map.h"

size_t ac_map_bytes(int operand_count)
{
    return sizeof(ac_planned_map) + AC_SIDES * sizeof(ac_move) +
           (operand_count > 0 ? sizeof(ac_map_operands) : 0) +
           (size_t)operand_count * (sizeof(ac_map_operand) + sizeof(ac_move));
}

/* Whether the ops may have to take less than a whole tile along an axis: with no move, a last tile
 * is shorter; and in place, a caller's function must skip what a last tile overlaps. */
static bool may_shorten(const ac_map_draft *draft, const ac_tiled_axis *axis)
{
    return axis->step < axis->extent &&
           (draft->staging.moved == 0 || (draft->axes.ops->callbacks > 0 && axis->step > 1));
}

/* Whether an axis is one more of a tile's columns. Only their outermost axis can be shortened. */
static bool joins_columns(const ac_map_draft *draft, int a, ptrdiff_t columns)
{
    const ac_map_axes *axes = &draft->axes;
    if ((a == draft->channel_axis && draft->spacing != AC_BY_COLUMN) ||
        (a + 1 < axes->rank && may_shorten(draft, &axes->at[a + 1])))
        return false;
    AC_FOR_EACH_SIDE(side, axes->at[a].step > 1 ? axes->tensors & ~draft->staging.moved : 0)
    if (axes->strides[side][a] != columns * ac_column_step(axes, side, axes->rank - 1))
        return false;
    return true;
}

/* Gives each axis its level, and the levels their extents. */
static void lay_out(const ac_map_draft *draft, ac_inner_axis *inner, ac_planned_map *map)
{
    for (int level = 0; level < AC_LEVELS; level++)
        map->extents[level] = 1;
    int level = AC_COLUMN_LEVEL;
    bool in_columns = true;
    ptrdiff_t inside = 1;
    for (int a = draft->axes.rank - 1; a >= 0; inside *= draft->axes.at[a--].step) {
        in_columns = in_columns && joins_columns(draft, a, inside);
        level += !in_columns && draft->axes.at[a].step > 1;
        inner[a] = (ac_inner_axis){(int16_t)level, (uint16_t)inside};
        map->extents[level] = (int16_t)(map->extents[level] * draft->axes.at[a].step);
    }
    map->level_count = (int16_t)(level + 1);
}

/* Each matrix is a call of every op. If they are small, the longest loop becomes their rows. */
static void lengthen_rows(const ac_map_draft *draft, ac_inner_axis *inner, ac_planned_map *map)
{
    enum { LEAST_MATRIX = 1024 };
    int16_t *const extents = map->extents;
    int longest = AC_ROW_LEVEL;
    for (int level = AC_FIRST_LOOP; level < map->level_count; level++)
        longest = extents[level] > extents[longest] ? level : longest;
    if (extents[AC_COLUMN_LEVEL] * extents[AC_ROW_LEVEL] >= LEAST_MATRIX)
        return;
    const int16_t rows = extents[longest];
    extents[longest] = extents[AC_ROW_LEVEL];
    extents[AC_ROW_LEVEL] = rows;
    for (ac_inner_axis *axis = inner; axis != inner + draft->axes.rank; axis++)
        if (axis->level == AC_ROW_LEVEL || axis->level == longest)
            axis->level = (int16_t)(AC_ROW_LEVEL + longest - axis->level);
}

static void add_move(ac_plan_head *head, const ac_map_axes *axes, unsigned side, uint32_t features,
                     ac_link *link)
{
    const bool stores = side == AC_OUTPUT_SIDE;
    const ptrdiff_t width = axes->widths[side];
    ac_space tile = {.width = {width, width}};
    for (int a = (stores ? axes->stored_rank : axes->rank) - 1; a >= 0; a--) {
        const ptrdiff_t step = axes->at[a].step;
        const ptrdiff_t in_view = axes->strides[side][a];
        const ptrdiff_t in_slot = a < axes->rank ? ac_volume_inside(axes, a, true) * width : 0;
        if (step > 1)
            tile.axes[tile.rank++] =
                stores ? ac_axis_of(step, in_slot, in_view) : ac_axis_of(step, in_view, in_slot);
    }
    ac_add_move(head, link, &tile, features);
}

/* What the sides of a map are planned from. */
typedef struct side_planner {
    const ac_map_draft *draft;
    const ac_inner_axis *inner;
    ac_plan_head *head;
    uint32_t features;
    ac_scratch *scratch;
} side_planner;

static void plan_side(const side_planner *p, unsigned side, ac_map_side *planned)
{
    const ac_map_axes *axes = &p->draft->axes;
    const bool is_moved = ac_is_moved(p->draft->staging, (int)side);
    const ptrdiff_t width = axes->widths[side];
    *planned =
        (ac_map_side){.strides = {is_moved ? width : ac_column_step(axes, side, axes->rank - 1)}};
    for (int a = 0; a < axes->rank; a++) {
        const ac_inner_axis inner = p->inner[a];
        if (inner.level == AC_COLUMN_LEVEL || axes->at[a].step == 1)
            continue;
        planned->strides[inner.level] = width == 0 ? a == p->draft->channel_axis
                                        : is_moved ? inner.inside * width
                                                   : axes->strides[side][a];
    }
    if (!is_moved)
        return;
    planned->slot = ac_scratch_take(p->scratch, p->draft->volume * width);
    add_move(p->head, axes, side, p->features, &planned->move);
}

static void add_operands(const side_planner *p, const ac_op_list *ops, ac_link *link)
{
    const ac_indexing *indexing = ops->indexing;
    ac_map_operands *const operands = ac_add_record(
        p->head, link, sizeof *operands + (size_t)ops->operand_count * sizeof *operands->at);
    operands->digits = indexing->digits;
    for (int digit = 0; digit < indexing->digits; digit++)
        operands->units[digit] = indexing->strides[indexing->axes[digit]];
    for (int k = 0; k < ops->operand_count; k++) {
        const ac_operand *operand = &ops->operands[k];
        ac_map_operand *planned = &operands->at[k];
        planned->width = operand->width;
        planned->input = operand->input;
        planned->first = operand->first;
        for (int digit = 0; digit < indexing->digits; digit++)
            planned->by_digit[digit] = operand->strides[indexing->axes[digit]];
        plan_side(p, (unsigned)k + 1, &planned->side);
    }
}

/* How much an axis gains from being the innermost of the window. On an axis where a source stands
 * still, its tile stays in the cache or in its slot. Planes are the dearest to load again. */
static int reuse_along(const ac_map_draft *draft, int a)
{
    int reuse = a == draft->channel_axis ? -AC_MAX_SOURCES : 0;
    AC_FOR_EACH_SIDE(side, draft->axes.ops->operand_count > 0 ? draft->axes.tensors : 0)
    reuse += draft->axes.strides[side][a] == 0;
    return reuse;
}

/* Lists the axes that have several tiles, in the order of the window. */
static void list_window(const ac_map_draft *draft, const ac_inner_axis *inner, ac_planned_map *map)
{
    int order[AC_MAX_RANK];
    int rank = 0;
    for (int a = 0; a < draft->axes.stored_rank; a++) {
        if (draft->axes.at[a].step == draft->axes.at[a].extent)
            continue;
        int place = rank++;
        for (; place > 0 && reuse_along(draft, order[place - 1]) > reuse_along(draft, a); place--)
            order[place] = order[place - 1];
        order[place] = a;
    }
    map->rank = (int16_t)rank;
    map->slides = draft->staging.moved != 0;
    map->skips_overlap =
        !ac_is_moved(draft->staging, AC_OUTPUT_SIDE) || draft->axes.ops->callbacks > 0;
    map->channel_place = -1;
    for (int place = 0; place < rank; place++) {
        map->inner[place] = inner[order[place]];
        map->axes[place] = draft->axes.at[order[place]];
        map->axes[place].least = map->slides ? map->axes[place].step : 1;
        if (order[place] == draft->channel_axis)
            map->channel_place = (int8_t)place;
    }
}

static void plan_planes(const ac_map_draft *draft, const ac_inner_axis *inner, ac_planned_map *map)
{
    const int a = draft->channel_axis;
    map->channel_step = a >= 0 ? draft->axes.strides[draft->axes.channels][a] : 0;
    map->channel_count = a >= 0 ? draft->axes.at[a].step : 1;
    const int level = map->channel_count > 1 ? inner[a].level : AC_FIRST_LOOP;
    const ac_spacing spacing = level == AC_COLUMN_LEVEL ? AC_BY_COLUMN
                               : level == AC_ROW_LEVEL  ? AC_BY_ROW
                                                        : AC_SAME_FOR_ALL;
    map->repeat = (int16_t)(spacing == AC_BY_COLUMN ? inner[a].inside : 1);
    /* Doubling brings the period to a whole number of steps, if there is room. */
    ptrdiff_t period = map->channel_count * map->repeat;
    while (period % AC_OP_LANES != 0 && period < map->extents[AC_COLUMN_LEVEL] &&
           2 * period <= draft->plane_length)
        period *= 2;
    map->planes = (ac_planes){NULL, (int16_t)draft->plane_length, (int16_t)period, spacing};
}

static AC_NOINLINE void add_map_of_ops(ac_plan_head *head, ac_link *link, ac_space *space,
                                       const ac_op_list *ops, uint32_t features,
                                       ac_scratch *scratch)
{
    ac_map_draft draft;
    ac_draft_map(space, ops, ac_scratch_left(scratch), &draft);
    ac_planned_map *const map = ac_next_record(head);
    ac_inner_axis inner[AC_MAX_RANK] = {{0}};
    lay_out(&draft, inner, map);
    lengthen_rows(&draft, inner, map);
    plan_planes(&draft, inner, map);
    list_window(&draft, inner, map);
    map->op_count = (int16_t)ops->count;
    map->operand_count = (int16_t)ops->operand_count;
    map->volume = (int16_t)draft.volume;
    map->widths[AC_SRC] = (uint8_t)space->width.src;
    map->widths[AC_DST] = (uint8_t)space->width.dst;
    map->offset = space->offset;
    map->first_index = space->first_index;
    ac_add_record(head, link,
                  offsetof(ac_planned_map, axes) + (size_t)map->rank * sizeof *map->axes);

    const side_planner p = {&draft, inner, head, features, scratch};
    plan_side(&p, 0, &map->src);
    plan_side(&p, AC_OUTPUT_SIDE, &map->dst);
    map->operands = (ac_link){0};
    if (ops->operand_count > 0)
        add_operands(&p, ops, &map->operands);
    ac_place_ops(ops, draft.volume, draft.plane_length, scratch,
                 ac_add_record(head, &map->ops, (size_t)ops->used));
    map->run = ac_runner_of(map);
}

void ac_add_map(ac_plan_head *head, ac_link *link, ac_space *space, const ac_op_list *ops,
                uint32_t features, ac_scratch *scratch)
{
    if (ops) {
        add_map_of_ops(head, link, space, ops, features, scratch);
        return;
    }
    ac_planned_map *const move = ac_add_record(head, link, offsetof(ac_planned_map, dst.strides));
    move->ops = (ac_link){0};
    ac_add_move(head, &move->dst.move, space, features);
}

AC_COLD void ac_describe_map(const char *role, const ac_link *link, ac_text *text)
{
    if (!ac_is_linked(link))
        return;
    const ac_planned_map *map = ac_follow(link);
    if (ac_is_linked(&map->ops)) {
        const ac_map_operands *operands = ac_follow(&map->operands);
        ac_describe_move("load", &map->src.move, text);
        for (int k = 0; k < map->operand_count; k++)
            ac_describe_move("load", &operands->at[k].side.move, text);
        ac_describe_ops(ac_follow(&map->ops), text);
        role = "store";
    }
    ac_describe_move(role, &map->dst.move, text);
}
