/* The costs here are about the instructions for each element. */
#include "cpu/kernels/map/staging.h"

#include "core/type_traits.h"
#include "cpu/kernels/map/map.h"

#include <float.h>

enum { STEP_COST = 22, ROW_COST = 6, CALL_COST = 100 }; /* Of one op. */

#define PASS_COST     2500.0F /* To start one, and to find its tensor in a colder cache. */
#define LEAST_OP_COST ((float)STEP_COST / (float)AC_OP_LANES)

static float matrix_cost(ptrdiff_t rows, ptrdiff_t columns)
{
    const float steps = (float)ac_divide_up(columns, AC_OP_LANES);
    return ((float)STEP_COST * steps + (float)ROW_COST + (float)CALL_COST / (float)rows) /
           (float)columns;
}

/* Of one op, on the runs that a staging leaves it. */
static float op_cost(const ac_space *space, ac_staging staging)
{
    if (staging.loads && staging.stores)
        return LEAST_OP_COST;
    ac_tiled_axis axes[AC_MAX_RANK];
    int rank = 0;
    for (const ac_axis *axis = space->axes; axis != space->axes + space->rank; axis++) {
        const ptrdiff_t followed = staging.order == AC_FOLLOW_INPUT ? axis->src : axis->dst;
        const ptrdiff_t sign = followed < 0 ? -1 : 1;
        if (!staging.store_repeats || !ac_only_repeats(axis))
            axes[rank++] = ac_tiled(ac_axis_of(axis->extent, sign * axis->src, sign * axis->dst));
    }
    const ac_axis_order order = ac_stride_order(axes, rank, staging.order);
    ptrdiff_t run = 1;
    int i = 0;
    for (; i < rank && ac_carries_on(order.at[i], space->width, run, staging); i++)
        run *= order.at[i]->extent;
    if (i == rank)
        return LEAST_OP_COST;
    if (run < AC_OP_LANES)
        return FLT_MAX / 16;
    return matrix_cost(order.at[i]->extent, run);
}

static float move_cost(bool moves, ptrdiff_t width)
{
    return moves ? 0.15F + 0.3F * (float)width : 0;
}

ac_staging ac_choose_staging(const ac_space *space, int op_count)
{
    const ac_pair width = space->width;
    const ac_space_order wider = width.src > width.dst ? AC_FOLLOW_INPUT : AC_FOLLOW_OUTPUT;
    const ac_staging options[] = {
        {true, true, false, wider},
        {false, false, false, AC_FOLLOW_OUTPUT},
        {true, false, false, AC_FOLLOW_OUTPUT},
        {false, true, false, AC_FOLLOW_INPUT},
        {true, true, true, AC_FOLLOW_OUTPUT},
        {false, true, true, AC_FOLLOW_INPUT},
    };
    float repeats = 1;
    for (int a = 0; a < space->rank; a++)
        repeats *= ac_only_repeats(&space->axes[a]) ? (float)space->axes[a].extent : 1;

    ac_staging best = options[0];
    float least = FLT_MAX;
    for (const ac_staging *s = options; s != options + AC_COUNT_OF(options); s++) {
        if (s->store_repeats && repeats == 1)
            break;
        const float share = s->store_repeats ? 1 / repeats : 1;
        /* A store that repeats has little to read. */
        const float moves = move_cost(s->loads, width.src) * share +
                            move_cost(s->stores, width.dst) * (1 + share) / 2;
        if (moves + LEAST_OP_COST * (float)op_count * share >= least)
            continue;
        const float cost = moves + op_cost(space, *s) * (float)op_count * share;
        if (cost < least) {
            least = cost;
            best = *s;
        }
    }
    return best;
}

float ac_map_waste(const ac_link *link, bool moves_anyway, ptrdiff_t elements)
{
    const ac_map *map = ac_follow(link);
    if (!ac_is_linked(link) || !ac_is_linked(&map->ops))
        return 0;
    const ac_op_list *ops = ac_follow(&map->ops);
    const bool loads = ac_is_linked(&map->load);
    const bool stores = ac_is_linked(&map->store);
    const ptrdiff_t columns = map->matrices.columns.extent;
    /* A last step that is not whole takes a call of its own. */
    const int calls = 1 + 2 * (loads + stores) + (columns % AC_OP_LANES != 0) * ops->count;
    const float moves =
        move_cost(loads, ac_width_of(ops->from)) + move_cost(stores, ac_width_of(ops->to));
    return (matrix_cost(map->matrices.rows.extent, columns) - LEAST_OP_COST) * (float)ops->count +
           (float)(calls * CALL_COST) / (float)map->volume + (moves_anyway ? 0 : moves) -
           PASS_COST / (float)elements;
}
