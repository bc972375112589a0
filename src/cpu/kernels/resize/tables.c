/* The table of a strip: where each of its columns has its taps in a row, and their weights. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"

#include <string.h>

static void list_taps(const ac_resize_plan_body *plan, ac_sampler *sampler, ptrdiff_t count,
                      ac_tap_offsets *pixels)
{
    const ptrdiff_t stride = plan->axes[0].src;
    for (ptrdiff_t i = 0; i < count; i++) {
        const ac_taps taps = ac_next_taps(sampler);
        pixels[i] = (ac_tap_offsets){taps.nearer * stride, taps.farther * stride,
                                     ac_weight_of(plan->blend, taps.weight)};
    }
}

/* One window starts with the lowest tap and the other ends with the highest, so they hold all taps
 * if any two could. Neither leaves the row, unless that is shorter than a window. */
static void place_windows(const ac_resize_plan_body *plan, const ac_tap_offsets *pixels,
                          ptrdiff_t count, ptrdiff_t across_pixel, ptrdiff_t *windows)
{
    const ac_tap_offsets *first = &pixels[0];
    const ac_tap_offsets *last = &pixels[count - 1];
    const ptrdiff_t lowest =
        ac_min(ac_min(first->nearer, first->farther), ac_min(last->nearer, last->farther));
    const ptrdiff_t highest =
        ac_max(ac_max(first->nearer, first->farther), ac_max(last->nearer, last->farther));
    const ptrdiff_t low = lowest + ac_min(across_pixel, 0);
    const ptrdiff_t high = highest + ac_max(across_pixel, 0) + plan->width.src;
    windows[0] = ac_max(ac_min(low, plan->high - AC_VECTOR_BYTES), plan->low);
    windows[1] = ac_max(high - AC_VECTOR_BYTES, plan->low);
}

static uint8_t index_of(const ptrdiff_t *windows, ptrdiff_t offset)
{
    return (uint8_t)(offset - windows[0] < AC_VECTOR_BYTES ? offset - windows[0]
                                                           : offset - windows[1] + AC_VECTOR_BYTES);
}

/* A last step with too few pixels repeats its last, into the line's slack. */
static void make_step(const ac_resize_plan_body *plan, const ac_tap_offsets *pixels,
                      ptrdiff_t count, ac_resize_step *step)
{
    const ac_cut_axis *axis = &plan->axes[ac_channels_place(plan)];
    const ptrdiff_t channels = plan->is_packed ? axis->step : 1;
    const ptrdiff_t stride = axis->src;
    const ptrdiff_t width = plan->width.src;
    const ac_blend blend = plan->blend;
    const ptrdiff_t step_pixels = plan->step_pixels;
    ptrdiff_t windows[2];
    place_windows(plan, pixels, count, (channels - 1) * stride, windows);
    *step = (ac_resize_step){.windows = {windows[0], windows[1]}};
    memset(step->nearer, UINT8_MAX, sizeof step->nearer);
    memset(step->farther, UINT8_MAX, sizeof step->farther);

    ptrdiff_t lane = 0;
    for (ptrdiff_t p = 0; p < step_pixels; p++) {
        const ac_tap_offsets taps = pixels[ac_min(p, count - 1)];
        for (ptrdiff_t c = 0; c < channels; c++, lane++) {
            const uint8_t nearer = index_of(windows, taps.nearer + c * stride);
            const uint8_t farther = index_of(windows, taps.farther + c * stride);
            if (ac_blends_bytes(blend)) {
                step->nearer[2 * lane + 1] = nearer;
                step->farther[2 * lane + 1] = farther;
                step->weights.fixed[lane] = taps.weight.fixed;
                continue;
            }
            for (ptrdiff_t byte = 0; byte < width; byte++) {
                step->nearer[lane * width + byte] = (uint8_t)(nearer + byte);
                step->farther[lane * width + byte] = (uint8_t)(farther + byte);
            }
            if (blend != AC_BLEND_NONE)
                step->weights.real[lane] = taps.weight.real;
        }
    }
}

void ac_make_resize_table(const ac_resize_plan_body *plan, ptrdiff_t first, void *table)
{
    ac_sampler sampler = plan->column_sampler;
    ac_skip_samples(&sampler, first);
    const ptrdiff_t columns = plan->axes[0].step;
    if (plan->windows == 0) {
        list_taps(plan, &sampler, columns, table);
        return;
    }
    ac_resize_step *step = table;
    for (ptrdiff_t done = 0; done < columns; done += plan->step_pixels) {
        const ptrdiff_t count = ac_min(plan->step_pixels, columns - done);
        AC_ASSUME(count > 0);
        ac_tap_offsets pixels[AC_VECTOR_BYTES];
        list_taps(plan, &sampler, count, pixels);
        make_step(plan, pixels, count, step++);
    }
}
