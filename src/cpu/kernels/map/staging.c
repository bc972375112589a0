/* The costs here are about the instructions for each element. */
#include "cpu/kernels/map/staging.h"

#include "cpu/kernels/map/map.h"

#include <float.h>

enum {
    STEP_COST = 22, /* These three are for one op. */
    ROW_COST = 6,
    CALL_COST = 100,
    TILE_COST = 350,
    PASS_COST = 1000, /* To start a pass. */
    CACHED_TENSOR_BYTES = 1 << 20,
    LONGEST_PERIOD = 256, /* Of an operand that one load spreads over every tile. */
};

#define COLD_PASS_COST 2500.0F /* To start a pass, and to find its tensor in a colder cache. */
#define BYTE_COST      0.14F   /* What it is worth to keep a byte out of the workspace. */
#define LEAST_OP_COST  ((float)STEP_COST / (float)AC_OP_LANES)

/* Simplifies a space for a staging, whose `moved` is not read, and lists its axes. */
static void list_axes(ac_space *space, const ac_op_list *ops, ac_staging staging, ac_map_axes *axes)
{
    ac_space_simplify(space, staging.order);
    axes->ops = ops;
    axes->stored_rank = space->rank;
    axes->rank = 0;
    for (int a = 0; a < space->rank; a++)
        axes->rank += !staging.store_repeats || !ac_only_repeats(&space->axes[a]);
    for (int a = 0, walked = 0, repeated = axes->rank; a < space->rank; a++) {
        const ac_axis *axis = &space->axes[a];
        const int place = staging.store_repeats && ac_only_repeats(axis) ? repeated++ : walked++;
        axes->at[place] = ac_tiled(*axis);
        axes->strides[0][place] = axis->src;
        axes->strides[AC_OUTPUT_SIDE][place] = axis->dst;
        for (int k = 0; k < ops->operand_count; k++)
            axes->strides[k + 1][place] =
                ac_operand_stride(&ops->operands[k], ops->indexing, axis->index);
    }
    axes->widths[0] = space->width.src;
    axes->widths[AC_OUTPUT_SIDE] = space->width.dst;
    axes->tensors = 1 | 1U << AC_OUTPUT_SIDE;
    axes->channels = -1;
    for (int side = 1; side <= ops->operand_count; side++) {
        axes->widths[side] = ops->operands[side - 1].width;
        if (axes->widths[side] > 0)
            axes->tensors |= 1U << side;
        else
            axes->channels = side;
    }
}

/* An op's row costs more with each pointer that it moves on. */
static float matrix_cost(ptrdiff_t rows, ptrdiff_t columns, int sources)
{
    const float steps = (float)ac_divide_up(columns, AC_OP_LANES);
    return ((float)STEP_COST * steps +
            (float)(ROW_COST * (2 * ac_min(sources, AC_MAX_OP_INPUTS) - 1)) +
            (float)CALL_COST / (float)rows) /
           (float)columns;
}

static float move_cost(ptrdiff_t width)
{
    return 0.15F + 0.3F * (float)width;
}

/* Whether a side only repeats a few elements, as a bias for RGB pixels does. */
static bool has_short_period(const ac_map_axes *axes, unsigned side)
{
    int a = 0;
    while (a < axes->rank && axes->strides[side][a] == 0)
        a++;
    ptrdiff_t period = 1;
    for (; a < axes->rank; a++)
        period *= axes->at[a].extent;
    return period <= LONGEST_PERIOD;
}

typedef struct chooser {
    ac_staging best;
    float least;
    float scratch_bytes;
} chooser;

/* The cost of moving some sides, if the ops take only a `share` of the elements. */
static float moves_cost(const chooser *c, const ac_map_axes *axes, unsigned moved, float share)
{
    float cost = 0;
    AC_FOR_EACH_SIDE(side, moved)
    {
        if (side == AC_OUTPUT_SIDE) /* A store that repeats has little to read. */
            cost += move_cost(axes->widths[side]) * (1 + share) / 2;
        else if (side > 0 &&
                 has_short_period(axes, side)) /* Its slot only makes the tiles smaller. */
            cost += (float)(TILE_COST * axes->widths[side]) / c->scratch_bytes;
        else
            cost += move_cost(axes->widths[side]) * share;
    }
    return cost;
}

/* The longest extent among the axes up to `last`, any of which may be the rows. */
static ptrdiff_t longest_extent(const ac_map_axes *axes, int last)
{
    ptrdiff_t longest = 1;
    for (int a = 0; a <= last; a++)
        longest = ac_max(longest, axes->at[a].extent);
    return longest;
}

/* The sources that move along an axis, and at least 1. A row that all rows share costs nothing
 * more, as the kernels that scale channels keep it in registers. */
static int moving_sources(const ac_map_axes *axes, int a)
{
    int count = 0;
    AC_FOR_EACH_SIDE(side, axes->tensors & ~(1U << AC_OUTPUT_SIDE))
    count += axes->strides[side][a] != 0;
    return (int)ac_max(count, 1);
}

/* Tries each number of the innermost axes as the columns. The sides that break within those are
 * moved. */
static void try_columns(chooser *c, const ac_map_axes *axes, ac_staging staging, float share)
{
    enum { CALLBACK_COST = 50 }; /* For each row: the call, and the function's own set-up. */
    const float ops = (float)axes->ops->count * share;
    ptrdiff_t columns = 1;
    for (int a = axes->rank - 1; a >= -1; columns *= a >= 0 ? axes->at[a].extent : 1, a--) {
        unsigned breaking = 0;
        AC_FOR_EACH_SIDE(side, a < 0 ? 0 : axes->tensors & ~staging.moved)
        {
            const ptrdiff_t step = ac_column_step(axes, side, axes->rank - 1);
            breaking |= (unsigned)(axes->strides[side][a] != columns * step) << side;
        }
        if (a < 0 || (breaking != 0 && columns >= AC_OP_LANES)) {
            float cost = moves_cost(c, axes, staging.moved, share);
            if (a < 0)
                cost += ops * LEAST_OP_COST;
            else
                cost +=
                    ops * matrix_cost(longest_extent(axes, a), columns, moving_sources(axes, a)) +
                    (float)(axes->ops->callbacks * CALLBACK_COST) * share / (float)columns;
            if (cost < c->least)
                *c = (chooser){staging, cost, c->scratch_bytes};
        }
        staging.moved |= breaking;
    }
}

ac_staging ac_choose_staging(ac_space *space, const ac_op_list *ops, ptrdiff_t bytes,
                             ac_map_axes *axes)
{
    float repeats = 1;
    for (int a = 0; a < space->rank; a++)
        repeats *= ac_only_repeats(&space->axes[a]) ? (float)space->axes[a].extent : 1;
    /* Where both sides are moved, the wider side's order is the better one. */
    const bool input_first = space->width.src > space->width.dst;
    const ac_staging stagings[] = {
        {1U << AC_OUTPUT_SIDE, true, AC_FOLLOW_OUTPUT},
        {1U << AC_OUTPUT_SIDE, true, AC_FOLLOW_INPUT},
        {.order = input_first ? AC_FOLLOW_INPUT : AC_FOLLOW_OUTPUT},
        {.order = input_first ? AC_FOLLOW_OUTPUT : AC_FOLLOW_INPUT},
    };
    chooser c = {.least = FLT_MAX, .scratch_bytes = (float)bytes};
    const ac_space given = *space;
    const ac_staging *listed = NULL;
    for (const ac_staging *next = stagings + (repeats > 1 ? 0 : 2);
         next != stagings + AC_COUNT_OF(stagings); next++) {
        if (listed && !next->store_repeats && c.least <= (float)ops->count * LEAST_OP_COST)
            break; /* Ops on every element cannot cost less. */
        if (listed && listed->store_repeats == next->store_repeats &&
            ac_space_follows(space, next->order))
            continue;
        if (listed)
            *space = given;
        list_axes(space, ops, *next, axes);
        try_columns(&c, axes, *next, next->store_repeats ? 1 / repeats : 1);
        listed = next;
    }
    if (c.best.order != listed->order || c.best.store_repeats != listed->store_repeats) {
        *space = given;
        list_axes(space, ops, c.best, axes);
    }
    return c.best;
}

/* Of a map that has ops, without the elements that it moves. */
static float ops_cost(const ac_planned_map *map)
{
    const int moves = ac_is_linked(&map->src.move) + ac_is_linked(&map->dst.move);
    const ptrdiff_t columns = map->extents[AC_COLUMN_LEVEL];
    /* A last step that is not whole takes a call of its own. */
    const int calls = 1 + 2 * moves + (columns % AC_OP_LANES != 0) * map->op_count;
    return matrix_cost(map->extents[AC_ROW_LEVEL], columns, 1) * (float)map->op_count +
           (float)(calls * CALL_COST) / (float)map->volume;
}

float ac_map_cost(const ac_link *link, ptrdiff_t width)
{
    const ac_planned_map *map = ac_follow(link);
    if (!ac_is_linked(link))
        return 0;
    if (!ac_is_linked(&map->ops))
        return width > 0 ? move_cost(width) : 0;
    return ops_cost(map) + (map->rank > 0 ? 2 * CALL_COST / (float)map->volume : 0) +
           (ac_is_linked(&map->src.move) ? move_cost(map->widths[AC_SRC]) : 0) +
           (ac_is_linked(&map->dst.move) ? move_cost(map->widths[AC_DST]) : 0);
}

AC_COLD float ac_own_pass_cost(const ac_op_list *ops, ac_type stored, ptrdiff_t elements,
                               bool moves)
{
    const float width = (float)ac_type_size(stored);
    float each = (float)ops->count * LEAST_OP_COST;
    if (moves)
        each +=
            move_cost(ac_min((ptrdiff_t)ac_type_size(ops->from), (ptrdiff_t)ac_type_size(ops->to)));
    if (each == 0)
        return 0;
    /* Traffic is all that ops save by folding, and views too where no cache holds the tensor. */
    if (!moves || (float)elements * width > (float)CACHED_TENSOR_BYTES)
        each += BYTE_COST * width;
    return (float)PASS_COST + (float)elements * each;
}

float ac_map_waste(const ac_link *link, ptrdiff_t elements)
{
    const ac_planned_map *map = ac_follow(link);
    if (!ac_is_linked(link) || !ac_is_linked(&map->ops))
        return 0;
    return ops_cost(map) - (float)map->op_count * LEAST_OP_COST - COLD_PASS_COST / (float)elements;
}
