#include "core/resampling.h"

static uint64_t least_to_round_up(const ac_resampling *resampling, uint64_t denominator)
{
    switch (ac_blends(resampling->interpolation) ? AC_NEAREST_HALF_UP : resampling->rounding) {
    case AC_NEAREST_CEIL: return 1;
    case AC_NEAREST_HALF_UP: return denominator / 2;
    case AC_NEAREST_HALF_DOWN: return denominator / 2 + 1;
    default: return denominator;
    }
}

ac_fraction ac_fraction_of(float scale)
{
    uint64_t denominator = 1;
    for (; scale != (float)(int64_t)scale; denominator *= 2)
        scale *= 2;
    return (ac_fraction){(uint64_t)scale, denominator};
}

ac_sampler ac_sampler_of(const ac_resampling *resampling, const ac_resized_axis *axis)
{
    /* Every grid steps by n / m, with n and m as below. The denominator is 2 m, to have a half. */
    const ac_fraction scale = axis->scale != 0
                                  ? ac_fraction_of(axis->scale)
                                  : (ac_fraction){(uint64_t)axis->to, (uint64_t)axis->from};
    const uint64_t n = scale.denominator;
    uint64_t m = scale.numerator;
    ac_mixed_number step = {n / m, n % m};
    if (resampling->grid == AC_GRID_ALIGN_CORNERS) {
        /* (from - 1) / (size - 1), where a scale's size is from x m / n. */
        const uint64_t unit = axis->scale != 0 ? n : 1;
        m = axis->to == 1 ? 1 : (axis->scale != 0 ? (uint64_t)axis->from * m : m) - unit;
        step = ac_multiply_divide((uint64_t)axis->from - 1, axis->to == 1 ? 0 : unit, m);
    }
    const uint64_t denominator = 2 * m;
    const uint64_t start = resampling->grid == AC_GRID_HALF_PIXEL ? n + m : denominator;
    ac_sampler sampler = {
        .place = {start / denominator, start % denominator},
        .step = {step.whole, 2 * step.remainder},
        .denominator = denominator,
        .rounds_up = least_to_round_up(resampling, denominator),
        .to_weight =
            ac_blends(resampling->interpolation) ? 1 / (AC_WEIGHT_UNIT * (double)denominator) : 0,
        .last = axis->from - 1,
    };
    ac_skip_samples(&sampler, axis->first);
    sampler.step = ac_multiply_mixed(sampler.step, (uint64_t)axis->step, denominator);
    return sampler;
}

void ac_skip_samples(ac_sampler *sampler, ptrdiff_t count)
{
    const ac_mixed_number distance =
        ac_multiply_mixed(sampler->step, (uint64_t)count, sampler->denominator);
    sampler->place = ac_add_mixed(sampler->place, distance, sampler->denominator);
}

/* Appends the factors that resize an axis of that stride, if there are any. */
static bool append_resized(const ac_resampling *resampling, const ac_resized_axis *axis,
                           ptrdiff_t stride, ac_index_map *view)
{
    ac_index_map factors = ac_index_map_run(axis->to, 0);
    if (axis->from == 1)
        return ac_index_map_append(view, &factors);
    if (ac_blends(resampling->interpolation) || axis->scale != 0 ||
        resampling->grid == AC_GRID_ALIGN_CORNERS)
        return false;
    ac_sampler sampler = ac_sampler_of(resampling, axis);
    if (axis->from % axis->to == 0) {
        factors.at[0].stride = axis->to > 1 ? axis->from / axis->to * stride : 0;
        view->offset += ac_next_taps(&sampler).nearer * stride;
        return ac_index_map_append(view, &factors);
    }
    if (axis->to % axis->from != 0)
        return false;
    /* The pattern has a period of `repeats`, but some roundings shift it. */
    const ptrdiff_t repeats = axis->to / axis->from;
    ac_skip_samples(&sampler, repeats - 1);
    const ptrdiff_t last_of_period = ac_next_taps(&sampler).nearer;
    if (last_of_period != 0 || ac_next_taps(&sampler).nearer != 1)
        return false;
    factors = (ac_index_map){.count = 2, .at = {{axis->from, stride}, {repeats, 0}}};
    return ac_index_map_append(view, &factors);
}

bool ac_resampled_view(const ac_tensor_info *input, const ac_resampling *resampling,
                       ac_index_map *view)
{
    *view = (ac_index_map){0};
    for (int a = 0; a < input->shape.rank; a++) {
        const ac_resized_axis *resized = NULL;
        for (int i = 0; i < resampling->count; i++)
            resized = resampling->axes[i].axis == a ? &resampling->axes[i] : resized;
        const ac_index_map kept = ac_index_map_run(input->shape.extents[a], input->strides[a]);
        if (resized ? !append_resized(resampling, resized, input->strides[a], view)
                    : !ac_index_map_append(view, &kept))
            return false;
    }
    ac_index_map_merge(view);
    return true;
}
