#include "cpu/kernels/filter/weights.h"

#include "core/arithmetic.h"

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
    filter.to_fraction = 1 / (double)filter.sampler.denominator;
    /* Areas of a whole factor start with an element, and the others may start within one. */
    const bool is_aligned =
        filter.shape == AC_INTERPOLATION_AREA && axis->scale == 0 && axis->from % axis->to == 0;
    const double taps = is_aligned ? ratio : 2 * filter.radius + 1;
    filter.taps = taps < (double)axis->from ? (ptrdiff_t)taps : axis->from;
    return filter;
}

ac_mixed_number ac_place_of_output(const ac_axis_filter *filter, ptrdiff_t index)
{
    ac_sampler sampler = filter->sampler;
    ac_skip_samples(&sampler, index);
    return sampler.place;
}

/* The taps around a place, wherever the input ends. */
AC_INLINE ac_tap_range reach_of(const ac_axis_filter *filter, ac_mixed_number place)
{
    const ptrdiff_t whole = (ptrdiff_t)place.whole - 1;
    const double fraction = (double)(int64_t)place.remainder * filter->to_fraction;
    return (ac_tap_range){whole + 1 - (ptrdiff_t)(filter->radius - fraction + 1),
                          whole + (ptrdiff_t)(filter->radius + fraction), 0, whole, fraction};
}

AC_INLINE ac_tap_range within_input(const ac_axis_filter *filter, ac_tap_range range)
{
    range.last = ac_min(range.last, filter->sampler.last);
    range.start = range.first = ac_min(ac_max(range.first, 0), range.last);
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

ac_lanes ac_weigh_taps(const ac_axis_filter *filter, const ac_tap_range *ranges, ptrdiff_t count,
                       ac_group_weights *weights)
{
    const ac_axis_filter f = *filter; /* Which the stores cannot alias. */
    ac_group_weights offsets;
    ac_group_weights firsts;
    ac_group_weights lasts;
    ac_group_weights heads;
    ac_group_weights tails;
    for (int j = 0; j < AC_FILTER_GROUP; j++) {
        const ac_tap_range *range = &ranges[j];
        offsets[j] = (float)((double)(range->start - range->whole) - range->fraction);
        firsts[j] = (float)(range->first - range->start);
        lasts[j] = (float)(range->last - range->start);
    }
    /* An area has all of the elements between its two ends, whose shares may be tiny. */
    for (int j = 0; j < AC_FILTER_GROUP && f.shape == AC_INTERPOLATION_AREA; j++) {
        const ac_tap_range *range = &ranges[j];
        heads[j] = (float)(f.radius - range->fraction - (double)(range->whole - range->first));
        tails[j] = (float)(f.radius + range->fraction - (double)(range->last - range->whole));
    }
    const ac_lanes first = ac_load_lanes(firsts);
    const ac_lanes last = ac_load_lanes(lasts);
    ac_lanes index = ac_splat(0);
    ac_lanes sums = ac_splat(0);
    for (ptrdiff_t k = 0; k < count; k++, index += 1.0F) {
        const ac_lanes t = ac_absolute((index + ac_load_lanes(offsets)) * f.narrowing);
        ac_lanes weight = 1.0F - t;
        if (f.shape == AC_INTERPOLATION_CUBIC) {
            weight = cubic(t, f.cubic_a);
        } else if (f.shape == AC_INTERPOLATION_AREA) {
            weight = ac_choose(index == last, ac_load_lanes(tails), ac_splat(1));
            weight = ac_choose(index == first, ac_load_lanes(heads), weight);
        }
        weight = ac_choose((index >= first) & (index <= last), weight, ac_splat(0));
        ac_store_lanes(weights[k], weight);
        sums += weight;
    }
    return sums;
}

/* Gives an output's edges the weights of the taps beyond them, and returns their sum. */
static AC_NOINLINE float repeat_edges(const ac_axis_filter *filter, const ac_tap_range *range,
                                      float *weights)
{
    enum { MOST_TAPS = 4 };
    ac_tap_range beyond[AC_FILTER_GROUP] = {*range, *range};
    beyond[0].first = beyond[0].start = range->whole + 1 - (ptrdiff_t)(filter->radius + 0.5);
    beyond[0].last = -1;
    beyond[1].first = beyond[1].start = filter->sampler.last + 1;
    beyond[1].last = range->whole + (ptrdiff_t)(filter->radius + 0.5);
    const ac_lanes sums =
        ac_weigh_taps(filter, beyond, MOST_TAPS, (ac_group_weights[MOST_TAPS]){{0}});
    weights[0] += sums[0];
    weights[(range->last - range->start) * AC_FILTER_GROUP] += sums[1];
    return sums[0] + sums[1];
}

void ac_next_weights(const ac_axis_filter *filter, ac_mixed_number *place, ptrdiff_t count,
                     ac_tap_range *ranges, ac_group_weights *weights)
{
    const ac_sampler *sampler = &filter->sampler;
    const ptrdiff_t taps = filter->taps;
    unsigned at_edges = 0;
    ac_mixed_number at = *place;
    for (int j = 0; j < AC_FILTER_GROUP; j++) {
        if (j < count) {
            at = *place;
            *place = ac_add_mixed(at, sampler->step, sampler->denominator);
        }
        const ac_tap_range reach = reach_of(filter, at);
        ac_tap_range *const range = &ranges[j];
        *range = within_input(filter, reach);
        range->start = ac_min(range->first, sampler->last + 1 - taps);
        range->last = ac_min(range->last, range->start + taps - 1);
        at_edges |= (unsigned)(reach.first < 0 || reach.last > sampler->last) << j;
    }
    ac_group_weights sums;
    ac_store_lanes(sums, ac_weigh_taps(filter, ranges, taps, weights));
    for (int j = 0; j < AC_FILTER_GROUP; j++) {
        if (filter->repeats_edges && (at_edges >> j & 1))
            sums[j] += repeat_edges(filter, &ranges[j], (float *)weights + j);
        /* A place that is all but a whole element beyond the edge may have no weight left. */
        if (ranges[j].first == ranges[j].last || !(sums[j] > 0))
            weights[ranges[j].last - ranges[j].start][j] = sums[j] = 1;
    }
    const ac_lanes scales = 1.0F / ac_load_lanes(sums);
    for (ptrdiff_t k = 0; k < taps; k++)
        ac_store_lanes(weights[k], ac_load_lanes(weights[k]) * scales);
}
