/* Which sides of a conversion go through a staging tile, and the boxes that it is cut into. */
#include "cpu/kernels/convert/plan.h"

#include "core/arithmetic.h"

#include <float.h>

enum {
    /* With no tile to fit, a box need only repay its set-up, and leave threads enough to share. */
    DIRECT_BOX_ELEMENTS = 16384,
    LEAST_RUN = 4 * AC_CONVERT_LANES, /* What a box takes of a long run before anything else. */
};

typedef struct staging {
    bool gathers, scatters;
    ac_space_order order; /* Of the tile: that of a side which is read or written where it lies. */
} staging;

static bool is_contiguous(const ac_cut_axis *axis, ac_pair width, ptrdiff_t run, staging s)
{
    return (s.gathers || axis->src == run * width.src) &&
           (s.scatters || axis->dst == run * width.dst);
}

static ptrdiff_t followed_stride(ac_pair strides, ac_space_order order)
{
    return order == AC_FOLLOW_INPUT ? strides.src : strides.dst;
}

/* Simplifies the space, and lists its axes with that of the channels in its place among them. */
static void list_axes(ac_space *space, ac_axis channels, ac_space_order order,
                      ac_convert_plan_body *plan)
{
    ac_space_simplify(space, order);
    int place = -1;
    if (channels.extent > 1) {
        if (followed_stride((ac_pair){channels.src, channels.dst}, order) < 0) {
            ac_space_flip(space, &channels);
            plan->channels.first += (channels.extent - 1) * plan->channels.step;
            plan->channels.step = -plan->channels.step;
        }
        place = ac_space_insert(space, channels, order);
    }
    plan->channels.axis = place;
    plan->rank = (int16_t)space->rank;
    for (int a = 0; a < space->rank; a++) {
        const ac_axis *axis = &space->axes[a];
        plan->axes[a] = (ac_cut_axis){axis->extent, 1, axis->src, axis->dst};
    }
}

/* About the instructions for each element, with a staging that leaves some side where it lies. */
static float direct_cost(const ac_space *all, staging s)
{
    const float per_step = 22;
    const float per_sweep = 6;
    const float per_call = 100;
    ac_cut_axis axes[AC_MAX_RANK];
    for (int a = 0; a < all->rank; a++) {
        const ac_axis *axis = &all->axes[a];
        const ptrdiff_t sign =
            followed_stride((ac_pair){axis->src, axis->dst}, s.order) < 0 ? -1 : 1;
        axes[a] = (ac_cut_axis){axis->extent, 1, sign * axis->src, sign * axis->dst};
    }
    const ac_axis_order order = ac_stride_order(axes, all->rank, s.order);
    ptrdiff_t run = 1;
    int i = 0;
    for (; i < order.count && is_contiguous(order.at[i], all->width, run, s); i++)
        run *= order.at[i]->extent;
    if (i == order.count)
        return per_step / (float)AC_CONVERT_LANES;
    if (run < AC_CONVERT_LANES)
        return FLT_MAX;
    const float steps = (float)ac_divide_up(run, AC_CONVERT_LANES);
    return (per_step * steps + per_sweep + per_call / (float)order.at[i]->extent) / (float)run;
}

static float move_cost(ptrdiff_t width)
{
    return 0.15F + 0.3F * (float)width;
}

static staging choose_staging(const ac_space *all)
{
    const ac_pair width = all->width;
    const staging options[] = {
        {false, false, AC_FOLLOW_OUTPUT},
        {true, false, AC_FOLLOW_OUTPUT},
        {false, true, AC_FOLLOW_INPUT},
    };
    staging best = {true, true, width.src > width.dst ? AC_FOLLOW_INPUT : AC_FOLLOW_OUTPUT};
    const float kernel = 22.0F / (float)AC_CONVERT_LANES;
    float least = kernel + move_cost(width.src) + move_cost(width.dst);
    for (size_t i = 0; i < AC_COUNT_OF(options); i++) {
        const staging s = options[i];
        const float moves = s.gathers    ? move_cost(width.src)
                            : s.scatters ? move_cost(width.dst)
                                         : 0;
        if (kernel + moves >= least)
            continue;
        const float cost = direct_cost(all, s) + moves;
        if (cost < least) {
            least = cost;
            best = s;
        }
    }
    return best;
}

static ptrdiff_t volume_inside(const ac_convert_plan_body *plan, int axis, bool of_box)
{
    ptrdiff_t volume = 1;
    for (int a = axis + 1; a < plan->rank; a++)
        volume *= of_box ? plan->axes[a].step : plan->axes[a].extent;
    return volume;
}

/* Takes first a run for the kernel, then a cache line or so of the other side, then all that fits.
 */
static void grow_box(ac_pair width, staging s, ac_convert_plan_body *plan)
{
    const ptrdiff_t staged = (s.gathers ? width.src : 0) + (s.scatters ? width.dst : 0);
    const ptrdiff_t room = AC_CONVERT_SCRATCH_BYTES - ac_constants_bytes(plan);
    const ptrdiff_t capacity = staged ? room / staged : DIRECT_BOX_ELEMENTS;
    const bool follows_input = s.order == AC_FOLLOW_INPUT;
    const ac_axis_order tile = ac_listed_order(plan->axes, plan->rank, AC_CONVERT_LANES, 1);
    ac_axis_order other =
        ac_stride_order(plan->axes, plan->rank, follows_input ? AC_FOLLOW_OUTPUT : AC_FOLLOW_INPUT);
    const ptrdiff_t other_width = follows_input ? width.dst : width.src;
    other.unit = AC_VECTOR_BYTES / other_width;

    ac_box box = {1, AC_BOX_AXES};
    if (staged) {
        ac_grow_box(&box, &tile, LEAST_RUN, capacity);
        ac_grow_box(&box, &other, ac_min(3 * AC_LINE_BYTES / 2 / other_width, LEAST_RUN), capacity);
    }
    ac_grow_box(&box, &tile, capacity, capacity);
    plan->volume = (int16_t)box.volume;
}

/* Whether the channels should vary within a run. Else a run ends where they change. */
static bool varies_by_lane(const ac_convert_plan_body *plan)
{
    const ptrdiff_t repeat = volume_inside(plan, plan->channels.axis, false);
    const ptrdiff_t period = repeat * plan->axes[plan->channels.axis].extent;
    return repeat < AC_CONVERT_LANES || (period <= AC_MAX_BOX_CONSTANTS && plan->channels.axis > 0);
}

static void cut_into_boxes(ac_pair width, staging s, ac_convert_plan_body *plan)
{
    const int channel = plan->channels.axis;
    const bool by_lane = channel >= 0 && varies_by_lane(plan);
    if (channel < 0) {
        grow_box(width, s, plan);
    } else {
        /* The box is shown only as many channels as there is room for the constants of. */
        ac_cut_axis *axis = &plan->axes[channel];
        const ptrdiff_t extent = axis->extent;
        const ptrdiff_t each = by_lane ? volume_inside(plan, channel, false) : 1;
        axis->extent = ac_sliding_step(extent, AC_MAX_BOX_CONSTANTS / each, AC_CONVERT_LANES);
        grow_box(width, s, plan);
        axis->extent = extent;
    }

    /* With no tile, the last box on an axis is shorter, so a run ends with the first that is cut.
     */
    const bool is_staged = s.gathers || s.scatters;
    int a = plan->rank - 1;
    for (ptrdiff_t run = 1; a >= 0 && (a != channel || by_lane); run *= plan->axes[a--].step) {
        const bool follows_cut =
            a + 1 < plan->rank && plan->axes[a + 1].step < plan->axes[a + 1].extent;
        if ((plan->axes[a].step > 1 && !is_contiguous(&plan->axes[a], width, run, s)) ||
            (follows_cut && !is_staged))
            break;
    }
    plan->run_rank = (int16_t)(plan->rank - 1 - a);
    plan->repeat = (int16_t)(channel > a ? volume_inside(plan, channel, true) : 0);
}

static void plan_move(const ac_convert_plan_body *plan, bool gathers, ptrdiff_t width,
                      uint32_t features, ac_move *move)
{
    ac_space box = {.width = {width, width}};
    ptrdiff_t stride = width;
    for (int a = plan->rank - 1; a >= 0; a--) {
        const ac_cut_axis *axis = &plan->axes[a];
        if (axis->step > 1)
            box.axes[box.rank++] = gathers ? (ac_axis){axis->step, axis->src, stride}
                                           : (ac_axis){axis->step, stride, axis->dst};
        stride *= axis->step;
    }
    ac_plan_move(&box, features, move);
}

void ac_plan_convert_boxes(ac_space *space, ac_axis channels, uint32_t features,
                           ac_convert_plan_body *plan)
{
    ac_space all = *space;
    if (channels.extent > 1)
        all.axes[all.rank++] = channels;
    const staging s = choose_staging(&all);
    list_axes(space, channels, s.order, plan);
    cut_into_boxes(space->width, s, plan);
    plan->gather.kernel = plan->scatter.kernel = NULL;
    if (s.gathers)
        plan_move(plan, true, space->width.src, features, &plan->gather);
    if (s.scatters)
        plan_move(plan, false, space->width.dst, features, &plan->scatter);
}
