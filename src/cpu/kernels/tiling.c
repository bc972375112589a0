#include "cpu/kernels/tiling.h"

ptrdiff_t ac_sliding_step(ptrdiff_t extent, ptrdiff_t limit, ptrdiff_t unit)
{
    unit = limit < unit ? 1 : unit;
    ptrdiff_t best = ac_even_step(extent, limit, unit);
    if (best == extent || extent / best >= 32)
        return best;
    /* Of 9 in parts of at most 8, two parts of 5 cover 10, and three parts of 3 cover 9. Each part
     * is charged a sixteenth of the limit for its set-up, and none is tried below half of it. */
    ptrdiff_t least = PTRDIFF_MAX;
    for (ptrdiff_t step = best, tries = 3;; step = ac_even_step(extent, step - unit, unit)) {
        const ptrdiff_t parts = ac_divide_up(extent, step);
        const ptrdiff_t cost = parts * step - extent + parts * limit / 16;
        if (cost < least) {
            least = cost;
            best = step;
        }
        if (--tries == 0 || 2 * (step - unit) < limit || parts * step - extent <= extent / 32)
            return best;
    }
}

ac_axis_order ac_listed_order(ac_tiled_axis *axes, int rank, ptrdiff_t unit, ptrdiff_t least)
{
    ac_axis_order order;
    order.count = rank;
    order.unit = unit;
    order.least = least;
    for (int i = 0; i < rank; i++)
        order.at[i] = &axes[rank - 1 - i];
    return order;
}

/* Stride 0 wraps around to the largest key. */
static size_t sort_key(ptrdiff_t stride)
{
    return ac_magnitude(stride) - 1;
}

ac_axis_order ac_order_by(ac_tiled_axis *axes, int rank, const ptrdiff_t *strides)
{
    ac_axis_order order;
    order.count = rank;
    order.unit = 1;
    order.least = 1;
    for (int i = 0; i < rank; i++) {
        const size_t key = sort_key(strides[rank - 1 - i]);
        int place = i;
        for (; place > 0 && sort_key(strides[order.at[place - 1] - axes]) > key; place--)
            order.at[place] = order.at[place - 1];
        order.at[place] = &axes[rank - 1 - i];
    }
    return order;
}

ac_axis_order ac_stride_order(ac_tiled_axis *axes, int rank, ac_space_order side)
{
    ptrdiff_t strides[AC_MAX_RANK];
    for (int a = 0; a < rank; a++)
        strides[a] = side == AC_FOLLOW_INPUT ? axes[a].src : axes[a].dst;
    return ac_order_by(axes, rank, strides);
}

/* What a tile may take of an axis. */
static ptrdiff_t reach_of(const ac_growing_tile *tile, const ac_tiled_axis *axis)
{
    return axis == tile->limited ? tile->limit : axis->extent;
}

/* The new step of an axis that has `covered` elements inside it, and room for a step of `most`. */
static ptrdiff_t grown_step(const ac_axis_order *order, ptrdiff_t reach, ptrdiff_t covered,
                            ptrdiff_t wanted, ptrdiff_t most)
{
    const ptrdiff_t enough = ac_divide_up(wanted, covered);
    if (reach <= most && reach / 2 < enough)
        return reach;
    const ptrdiff_t unit = covered == 1 ? order->unit : 1;
    return ac_max(ac_min(ac_divide_up(order->least, covered), reach),
                  ac_sliding_step(reach, ac_min(enough, most), unit));
}

static void grow_axis(ac_growing_tile *tile, const ac_axis_order *order, ac_tiled_axis *axis,
                      ptrdiff_t covered, ptrdiff_t wanted, ptrdiff_t capacity)
{
    const ptrdiff_t others = tile->volume / axis->step;
    const ptrdiff_t most = ac_max(capacity / others, 1);
    if ((covered < wanted && most > axis->step) || covered * axis->step < order->least) {
        const ptrdiff_t step =
            ac_max(axis->step, grown_step(order, reach_of(tile, axis), covered, wanted, most));
        tile->spare_axes -= axis->step == 1 && step > 1;
        tile->volume = others * step;
        axis->step = step;
    }
}

ptrdiff_t ac_grow_tile(ac_growing_tile *tile, const ac_axis_order *order, ptrdiff_t wanted,
                       ptrdiff_t capacity)
{
    ptrdiff_t covered = 1;
    for (int i = 0; i < order->count; i++) {
        ac_tiled_axis *const axis = order->at[i];
        const ptrdiff_t reach = reach_of(tile, axis);
        if (axis->step < reach && (axis->step > 1 || tile->spare_axes > 0))
            grow_axis(tile, order, axis, covered, wanted, capacity);
        covered *= axis->step;
        if (axis->step < reach)
            break;
    }
    return covered;
}

void ac_grow_step(ac_tiled_axis *axis, ptrdiff_t limit, ptrdiff_t unit, ac_tile_test *fits,
                  const void *context)
{
    ptrdiff_t fitting = axis->step;
    ptrdiff_t most = ac_min(axis->extent, limit);
    for (axis->step = most; fitting < most; axis->step = most - (most - fitting) / 2) {
        if (fits(context))
            fitting = axis->step;
        else
            most = axis->step - 1;
    }
    /* The evened step is smaller, but a narrower tile may need a block that a wide one does not. */
    axis->step = ac_sliding_step(axis->extent, fitting, unit);
    if (!fits(context))
        axis->step = fitting;
}
