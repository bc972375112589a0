#include "cpu/kernels/filter/weights.h"

#include "core/arithmetic.h"
#include "cpu/portable/lanes.h"

ac_axis_filter ac_axis_filter_of(const ac_resampling *resampling, const ac_resized_axis *axis)
{
    const double ratio = ac_ratio_of(axis);
    const double widening = resampling->antialias && ratio > 1 ? ratio : 1;
    ac_axis_filter filter = {ac_sampler_of(resampling, axis), resampling->interpolation,
                             .cubic_a = resampling->cubic_a, .narrowing = (float)(1 / widening)};
    if (ratio == 1)
        filter.shape = AC_INTERPOLATION_AREA;
    filter.repeats_edges = filter.shape != AC_INTERPOLATION_AREA && !resampling->antialias;
    filter.radius = filter.shape == AC_INTERPOLATION_AREA    ? (ratio + 1) / 2
                    : filter.shape == AC_INTERPOLATION_CUBIC ? 2 * widening
                                                             : widening;
    /* An element at the very radius is no tap, even if its distance is rounded down. */
    filter.radius *= 1 - 0x1p-46;
    filter.to_places = 1 / (double)filter.sampler.denominator;
    /* Areas of a whole factor start with an element, and the others may start within one. */
    const bool is_aligned =
        filter.shape == AC_INTERPOLATION_AREA && axis->scale == 0 && axis->from % axis->to == 0;
    const double taps = is_aligned ? ratio : 2 * filter.radius + 1;
    filter.taps = taps < (double)axis->from ? (ptrdiff_t)taps : axis->from;
    return filter;
}

ac_mixed_number ac_place_of(const ac_axis_filter *filter, ptrdiff_t index)
{
    ac_sampler sampler = filter->sampler;
    ac_skip_samples(&sampler, index);
    return sampler.place;
}

/* The taps around a place, wherever the input ends. */
AC_INLINE ac_tap_range reach_of(const ac_axis_filter *filter, ac_mixed_number place)
{
    const ptrdiff_t whole = (ptrdiff_t)place.whole - 1;
    const double fraction = (double)(int64_t)place.remainder * filter->to_places;
    return (ac_tap_range){whole + 1 - (ptrdiff_t)(filter->radius - fraction + 1),
                          whole + (ptrdiff_t)(filter->radius + fraction), whole, fraction};
}

AC_INLINE ac_tap_range within_input(const ac_axis_filter *filter, ac_tap_range range)
{
    range.last = ac_min(range.last, filter->sampler.last);
    range.first = ac_min(ac_max(range.first, 0), range.last);
    return range;
}

ac_tap_range ac_taps_around(const ac_axis_filter *filter, ac_mixed_number place)
{
    return within_input(filter, reach_of(filter, place));
}

/* Keys' kernel, in factors that are exactly 0 at the distances 1 and 2. */
AC_INLINE ac_lanes cubic(ac_lanes t, float a)
{
    const ac_lanes near = ((a + 2) * t - 1.0F) * t - 1.0F;
    const ac_lanes far = a * (t - 2.0F) * (t - 2.0F);
    return (t - 1.0F) * ac_choose(t < 1.0F, near, far);
}

float ac_weigh_taps(const ac_axis_filter *filter, const ac_tap_range *range, ptrdiff_t start,
                    ptrdiff_t count, float *weights)
{
    const double offset = (double)(start - range->whole) - range->fraction;
    const float first = (float)(range->first - start);
    const float last = (float)(range->last - start);
    /* An area has all of the elements between its two ends. Their shares may be tiny. */
    const float head = (float)(filter->radius + offset + (double)first);
    const float tail = (float)(filter->radius - offset - (double)last);
    ac_lanes index = {0, 1, 2, 3};
    ac_lanes sum = ac_splat(0);
    for (ptrdiff_t done = 0; done < count; done += AC_LANES, index += (float)AC_LANES) {
        const ac_lanes t = ac_absolute((index + (float)offset) * filter->narrowing);
        ac_lanes weight = 1.0F - t;
        if (filter->shape == AC_INTERPOLATION_CUBIC) {
            weight = cubic(t, filter->cubic_a);
        } else if (filter->shape == AC_INTERPOLATION_AREA) {
            weight = ac_choose(index == last, ac_splat(tail), ac_splat(1));
            weight = ac_choose(index == first, ac_splat(head), weight);
        }
        weight = ac_choose((index >= first) & (index <= last), weight, ac_splat(0));
        ac_store_lanes(weights + done, weight);
        sum += weight;
    }
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* Adds the weights of the taps from `first` to `last`, which are few, to that of an edge. */
static float add_to_edge(const ac_axis_filter *filter, ac_tap_range range, ptrdiff_t first,
                         ptrdiff_t last, float *edge)
{
    range.first = first;
    range.last = last;
    const float sum = ac_weigh_taps(filter, &range, first, 1, (float[AC_WEIGHTS_AT_ONCE]){0});
    *edge += sum;
    return sum;
}

ac_tap_window ac_next_weights(const ac_axis_filter *filter, ac_mixed_number *place, float *weights)
{
    const ac_sampler *sampler = &filter->sampler;
    const ac_tap_range reach = reach_of(filter, *place);
    *place = ac_add_mixed(*place, sampler->step, sampler->denominator);
    ac_tap_range range = within_input(filter, reach);
    const ptrdiff_t start = ac_min(range.first, sampler->last + 1 - filter->taps);
    range.last = ac_min(range.last, start + filter->taps - 1);

    float sum = ac_weigh_taps(filter, &range, start, filter->taps, weights);
    if (filter->repeats_edges && reach.first < 0)
        sum += add_to_edge(filter, reach, reach.first, -1, &weights[0]);
    if (filter->repeats_edges && reach.last > sampler->last)
        sum +=
            add_to_edge(filter, reach, sampler->last + 1, reach.last, &weights[range.last - start]);
    if (!(sum > 0)) /* A place all but a whole element beyond the edge. */
        weights[range.last - start] = sum = 1;
    for (ptrdiff_t done = 0; done < filter->taps; done += AC_LANES)
        ac_store_lanes(weights + done, ac_load_lanes(weights + done) / sum);
    return (ac_tap_window){start, range.last + 1 - start};
}
