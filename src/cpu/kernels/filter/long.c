/* A filter with more taps than the scratch holds: each element is summed by itself, in f64.
 *
 * No sum is shared, so an element costs the product of its two counts of taps. Where both axes
 * shrink, the total is a small multiple of the input's size. Where one axis grows, it is also
 * multiplied by that growth: [2,3001] to [3001,2] takes tens of millions of taps. */
#include "cpu/kernels/filter/plan.h"

enum { BLOCK = 32 }; /* Of taps, whose weights are found at once. */

/* One axis, and the taps that an output element has on it. */
typedef struct long_axis {
    const ac_filtered_axis *axis;
    ac_tap_range range;
} long_axis;

/* The weights of the taps from `start` on, as a group of runs. Returns how many there are. */
static ptrdiff_t weigh_block(const long_axis *along, ptrdiff_t start, float *weights)
{
    enum { RUN = BLOCK / AC_FILTER_GROUP };
    ac_tap_range runs[AC_FILTER_GROUP];
    ac_group_weights grouped[RUN];
    for (ptrdiff_t j = 0; j < AC_FILTER_GROUP; j++) {
        runs[j] = along->range;
        runs[j].start = start + j * RUN;
    }
    ac_weigh_taps(&along->axis->filter, runs, RUN, grouped);
    for (int k = 0; k < BLOCK; k++)
        weights[k] = grouped[k % RUN][k / RUN];
    return ac_min(along->range.last + 1 - start, BLOCK);
}

/* The first pass, on `count` lines that are `pitch` apart. */
static void weigh_lines(const ac_filter_plan *plan, const long_axis *along, const uint8_t *src,
                        ptrdiff_t pitch, ptrdiff_t count, double *means)
{
    double total = 0;
    for (ptrdiff_t line = 0; line < count; line++)
        means[line] = 0;
    for (ptrdiff_t start = along->range.first; start <= along->range.last; start += BLOCK) {
        float weights[BLOCK];
        const ptrdiff_t block = weigh_block(along, start, weights);
        for (ptrdiff_t k = 0; k < block; k++) {
            const uint8_t *taps = src + (start + k) * along->axis->stride;
            total += (double)weights[k];
            for (ptrdiff_t line = 0; line < count && weights[k] != 0; line++)
                means[line] +=
                    (double)weights[k] * (double)ac_load_filtered(plan->type, taps + line * pitch);
        }
    }
    const ac_sum_ending *ending = &plan->first_ending;
    for (ptrdiff_t line = 0; line < count; line++) {
        means[line] /= total;
        if (ending->clamps && means[line] < (double)ending->lowest)
            means[line] = (double)ending->lowest;
        if (ending->clamps && means[line] > (double)ending->highest)
            means[line] = (double)ending->highest;
    }
}

static double weigh_both_axes(const ac_filter_plan *plan, const long_axis *first,
                              const long_axis *second, const uint8_t *src)
{
    double sum = 0;
    double total = 0;
    const ptrdiff_t pitch = second->axis->stride;
    for (ptrdiff_t start = second->range.first; start <= second->range.last; start += BLOCK) {
        float weights[BLOCK];
        double means[BLOCK];
        const ptrdiff_t taps = weigh_block(second, start, weights);
        weigh_lines(plan, first, src + start * pitch, pitch, taps, means);
        for (ptrdiff_t k = 0; k < taps; k++) {
            total += (double)weights[k];
            sum += weights[k] == 0 ? 0 : means[k] * (double)weights[k];
        }
    }
    return sum / total;
}

static long_axis long_axis_at(const ac_filtered_axis *axis, ptrdiff_t index)
{
    return (long_axis){axis,
                       ac_taps_around(&axis->filter, ac_place_of_output(&axis->filter, index))};
}

void ac_paint_long_filter(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_tile_span rows = patch->tile.spans[ac_rows_axis(canvas->rank)];
    const ac_tile_span columns = patch->tile.spans[0];
    for (ptrdiff_t row = 0; row < rows.extent; row++) {
        for (ptrdiff_t column = 0; column < columns.extent; column++) {
            const long_axis axes[] = {long_axis_at(&plan->rows, rows.start + row),
                                      long_axis_at(&plan->columns, columns.start + column)};
            const double mean = weigh_both_axes(plan, &axes[plan->has_columns_first],
                                                &axes[!plan->has_columns_first], patch->src);
            ac_store_filtered(plan->type, (float)mean,
                              patch->dst + row * canvas->pitch + column * canvas->width);
        }
    }
}
