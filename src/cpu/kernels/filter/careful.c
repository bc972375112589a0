/* Sums in f64, for what the kernels cannot do: very many taps, and sums that are not finite. */
#include "core/type_traits.h"
#include "cpu/kernels/filter/plan.h"

/* A weight of 0 leaves out even a NaN. */
static double term(ac_type type, const uint8_t *tap, float weight)
{
    return weight == 0 ? 0 : (double)ac_load_filtered(type, tap) * (double)weight;
}

/* The weights' own rounding must not take a constant image beyond FLT_MAX. */
static float settled(double sum, float first)
{
    const double near = (double)(__builtin_fabsf(first) * AC_SETTLING);
    return __builtin_fabs(sum - (double)first) < near ? first : (float)sum;
}

static bool is_finite(ac_type type, const uint8_t *element)
{
    const float value = ac_load_filtered(type, element);
    return value - value == 0;
}

void ac_redo_vertical(const ac_weighted_rows *rows, ptrdiff_t lanes, uint8_t *dst)
{
    for (ptrdiff_t i = 0; i < lanes; i++, dst += ac_width_of(rows->to)) {
        if (is_finite(rows->to, dst))
            continue;
        const ptrdiff_t at = i * ac_width_of(rows->from);
        const uint8_t *row = rows->first;
        double sum = 0;
        for (ptrdiff_t k = 0; k < rows->count; k++) {
            row = k > 0 ? ac_next_row(rows, row) : row;
            sum += term(rows->from, row + at, rows->weights[k]);
        }
        ac_store_filtered(rows->to, settled(sum, ac_load_filtered(rows->from, rows->first + at)),
                          dst);
    }
}

void ac_redo_horizontal(const ac_weighted_columns *columns, const uint8_t *src, uint8_t *dst)
{
    for (ptrdiff_t i = 0; i < columns->groups * AC_FILTER_GROUP; i++) {
        const ac_weighted_pixel pixel = ac_pixel_at(columns, i);
        for (ptrdiff_t c = 0; c < columns->channels * 4; c += 4) {
            if (is_finite(AC_TYPE_F32, dst + pixel.dst + c))
                continue;
            const uint8_t *taps = src + pixel.src + c;
            double sum = 0;
            for (ptrdiff_t k = 0; k < columns->taps; k++)
                sum += term(AC_TYPE_F32, taps + k * columns->stride,
                            pixel.weights[k * AC_FILTER_GROUP]);
            ac_store_filtered(AC_TYPE_F32, settled(sum, ac_load_filtered(AC_TYPE_F32, taps)),
                              dst + pixel.dst + c);
        }
    }
}

enum { BLOCK = 32 }; /* Of taps, whose weights are found at once. */

/* One axis, and the taps that an output element has on it. */
typedef struct long_axis {
    const ac_filtered_axis *axis;
    ac_tap_range range;
} long_axis;

/* The first pass, on `count` lines that are `pitch` apart. */
static void weigh_lines(const ac_filter_plan *plan, const long_axis *along, const uint8_t *src,
                        ptrdiff_t pitch, ptrdiff_t count, double *means)
{
    double total = 0;
    for (ptrdiff_t line = 0; line < count; line++)
        means[line] = 0;
    for (ptrdiff_t start = along->range.first; start <= along->range.last; start += BLOCK) {
        float weights[BLOCK];
        const ptrdiff_t taps = ac_min(along->range.last + 1 - start, BLOCK);
        ac_weigh_taps(&along->axis->filter, &along->range, start, taps, weights);
        for (ptrdiff_t k = 0; k < taps; k++) {
            total += (double)weights[k];
            for (ptrdiff_t line = 0; line < count; line++)
                means[line] += term(
                    plan->type, src + line * pitch + (start + k) * along->axis->stride, weights[k]);
        }
    }
    for (ptrdiff_t line = 0; line < count; line++) {
        means[line] /= total;
        if (plan->lowest < plan->highest)
            means[line] = means[line] < (double)plan->lowest    ? (double)plan->lowest
                          : means[line] > (double)plan->highest ? (double)plan->highest
                                                                : means[line];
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
        const ptrdiff_t taps = ac_min(second->range.last + 1 - start, BLOCK);
        ac_weigh_taps(&second->axis->filter, &second->range, start, taps, weights);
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
    return (long_axis){axis, ac_taps_around(&axis->filter, ac_place_of(&axis->filter, index))};
}

void ac_paint_long_filter(const ac_canvas *canvas, const ac_patch *patch)
{
    const ac_filter_plan *plan = (const ac_filter_plan *)canvas;
    const ac_tile_span rows = patch->place.spans[canvas->rank - 1];
    const ac_tile_span columns = patch->place.spans[0];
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
