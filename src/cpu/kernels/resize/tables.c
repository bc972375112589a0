/* The table of a strip: where each of its columns has its taps in a row, and their weights. */
#include "cpu/kernels/resize/plan.h"

#include "core/arithmetic.h"

#include <string.h>

static void list_taps(const ac_resize_plan_body *plan, ac_sampler *sampler, ptrdiff_t origin,
                      ptrdiff_t count, ac_tap_offsets *pixels)
{
    const ptrdiff_t stride = plan->sampled.column;
    for (ptrdiff_t i = 0; i < count; i++) {
        const ac_taps taps = ac_next_taps(sampler);
        pixels[i] =
            (ac_tap_offsets){(taps.nearer - origin) * stride, (taps.farther - origin) * stride,
                             ac_weight_of(plan->blend, taps.weight)};
    }
}

/* One window starts with the lowest tap and the other ends with the highest, so they hold all taps
 * if any two could. Neither leaves the row, unless that is shorter than a window. */
static void choose_windows(const ac_resize_plan_body *plan, const ac_tap_offsets *pixels,
                           ptrdiff_t count, ptrdiff_t across_pixel, ptrdiff_t *windows)
{
    const ac_tap_offsets *first = &pixels[0];
    const ac_tap_offsets *last = &pixels[count - 1];
    const ptrdiff_t lowest =
        ac_min(ac_min(first->nearer, first->farther), ac_min(last->nearer, last->farther));
    const ptrdiff_t highest =
        ac_max(ac_max(first->nearer, first->farther), ac_max(last->nearer, last->farther));
    const ptrdiff_t low = lowest + ac_min(across_pixel, 0);
    const ptrdiff_t high = highest + ac_max(across_pixel, 0) + plan->width;
    windows[0] = ac_max(ac_min(low, plan->high - AC_VECTOR_BYTES), plan->low);
    windows[1] = ac_max(high - AC_VECTOR_BYTES, plan->low);
}

static ptrdiff_t index_of(const ptrdiff_t *windows, ptrdiff_t offset)
{
    return offset - windows[0] < AC_VECTOR_BYTES ? offset - windows[0]
                                                 : offset - windows[1] + AC_VECTOR_BYTES;
}

enum { MOST_WIDTH = 8 };

/* The indices of an element's bytes are a piece of this. MOST_WIDTH of them are always copied. */
static const uint8_t ascending[2 * AC_VECTOR_BYTES + MOST_WIDTH] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

static void make_step(const ac_resize_plan_body *plan, const ac_tap_offsets *pixels,
                      ptrdiff_t count, ac_resize_step *step)
{
    const ac_tiled_axis *axis = &plan->axes[ac_channels_axis(plan->rank)];
    const ptrdiff_t channels = plan->is_packed ? axis->step : 1;
    const ptrdiff_t stride = plan->sampled.channel;
    const ptrdiff_t width = plan->width;
    const ac_blend blend = plan->blend;
    const bool averages = plan->horizontal_kind == AC_AVERAGE;
    ptrdiff_t windows[2];
    choose_windows(plan, pixels, count, (channels - 1) * stride, windows);
    *step = (ac_resize_step){.windows = {windows[0], windows[1]}};

    uint8_t nearer[AC_VECTOR_BYTES + MOST_WIDTH] = {0};
    uint8_t farther[AC_VECTOR_BYTES + MOST_WIDTH] = {0};
    ptrdiff_t lane = 0;
    for (const ac_tap_offsets *pixel = pixels; pixel != pixels + count; pixel++) {
        const ac_tap_offsets taps = *pixel;
        for (ptrdiff_t c = 0; c < channels; c++, lane++) {
            const ptrdiff_t first = index_of(windows, taps.nearer + c * stride);
            const ptrdiff_t second = index_of(windows, taps.farther + c * stride);
            if (ac_blends_bytes(blend)) {
                nearer[2 * lane] = averages ? (uint8_t)second : UINT8_MAX;
                nearer[2 * lane + 1] = (uint8_t)first;
                farther[2 * lane] = UINT8_MAX;
                farther[2 * lane + 1] = (uint8_t)second;
                step->weights.fixed[lane] = taps.weight.fixed;
                continue;
            }
            memcpy(nearer + lane * width, ascending + first, MOST_WIDTH);
            if (blend != AC_BLEND_NONE) {
                memcpy(farther + lane * width, ascending + second, MOST_WIDTH);
                step->weights.real[lane] = taps.weight.real;
            }
        }
    }
    memcpy(step->nearer, nearer, sizeof step->nearer);
    memcpy(step->farther, farther, sizeof step->farther);
}

/* The steps of an average differ only in their window, until that would leave the row. Repeats the
 * step before `step` for at most `most` more, and returns how many. */
static ptrdiff_t repeat_step(const ac_resize_plan_body *plan, ac_resize_step *step, ptrdiff_t most)
{
    const ptrdiff_t shift =
        plan->step_pixels * (ptrdiff_t)plan->column_sampler.step.whole * plan->sampled.column;
    ptrdiff_t count = 0;
    for (; count < most; count++, step++) {
        const ptrdiff_t window = step[-1].windows[0];
        if (window + shift < plan->low || window + ac_abs(shift) > plan->high - AC_VECTOR_BYTES)
            break;
        *step = step[-1];
        step->windows[0] = window + shift;
    }
    return count;
}

ptrdiff_t ac_make_resize_table(const ac_resize_plan_body *plan, ptrdiff_t first, void *table)
{
    ac_sampler sampler = plan->column_sampler;
    ac_skip_samples(&sampler, first);
    const ptrdiff_t columns = plan->axes[0].step;
    const ptrdiff_t lowest_tap = ac_max((ptrdiff_t)sampler.place.whole - 1, 0);
    const ptrdiff_t origin =
        ac_is_linked(&plan->load) ? ac_min(lowest_tap, sampler.last + 1 - plan->loaded_columns) : 0;
    if (!plan->lookup) {
        list_taps(plan, &sampler, origin, columns, table);
        return origin;
    }
    ac_resize_step *step = table;
    for (ptrdiff_t done = 0; done < columns; done += plan->step_pixels) {
        const ptrdiff_t count = ac_min(plan->step_pixels, columns - done);
        AC_ASSUME(count > 0);
        ac_tap_offsets pixels[AC_VECTOR_BYTES];
        list_taps(plan, &sampler, origin, count, pixels);
        make_step(plan, pixels, count, step++);
        if (plan->horizontal_kind == AC_AVERAGE) {
            const ptrdiff_t repeats =
                repeat_step(plan, step, (columns - done - count) / plan->step_pixels);
            ac_skip_samples(&sampler, repeats * plan->step_pixels);
            step += repeats;
            done += repeats * plan->step_pixels;
        }
    }
    for (; step < (ac_resize_step *)table + plan->entries; step++)
        *step = step[-1];
    return origin;
}
