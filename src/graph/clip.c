/* A place is taken as a box: a range of each digit of the index. Each factor of the picks moves one
 * digit, so the digits can be clipped one at a time. */
#include "graph/clip.h"

#include "core/arithmetic.h"
#include "core/compiler.h"

typedef struct box {
    ac_index_map digits; /* Only their extents count. */
    ptrdiff_t low[AC_MAX_RANK], end[AC_MAX_RANK];
} box;

/* Each stride of the place is the unit of a digit. In a tensor of 60, the place (2, 12) (3, 1) at
 * offset 13 has digits of extents 5 and 12, and is the box of 1 to 2 by 1 to 3. */
static bool box_of(ac_index_map place, ptrdiff_t elements, box *result)
{
    const ac_index_map units = {.count = 1, .at = {{1, 1}}};
    if ((place.count == 0 || place.at[place.count - 1].stride != 1) &&
        !ac_index_map_append(&place, &units))
        return false;
    result->digits = (ac_index_map){.count = place.count};
    ptrdiff_t outer_unit = elements;
    for (int d = 0; d < place.count; d++) {
        const ptrdiff_t unit = place.at[d].stride;
        const ptrdiff_t radix = ac_divide_up(outer_unit, unit);
        result->digits.at[d].extent = radix;
        result->low[d] = place.offset % outer_unit / unit;
        result->end[d] = result->low[d] + place.at[d].extent;
        if ((d > 0 && outer_unit % unit != 0) || result->end[d] > radix)
            return false;
        outer_unit = unit;
    }
    return true;
}

static ac_factor *widest_factor(ac_index_map *map)
{
    ac_factor *widest = map->at;
    for (ac_factor *factor = map->at; factor < map->at + map->count; factor++)
        if (factor->extent > 1 &&
            (widest->extent == 1 || ac_abs(factor->stride) > ac_abs(widest->stride)))
            widest = factor;
    return widest;
}

/* Shortens the factors of `values` until all lie in `low` to `end` - 1, and adds to `skipped` the
 * steps that each loses at its start. */
static ac_meeting narrow(ac_index_map *values, ptrdiff_t low, ptrdiff_t end, ptrdiff_t *skipped)
{
    for (;;) {
        const ac_bounds all = ac_index_map_bounds(values);
        if (all.low >= low && all.high < end)
            return AC_MEETS;
        if (all.high < low || all.low >= end)
            return AC_MISSES;
        /* Each step of the widest factor starts a span of values. Keep the spans in reach. */
        ac_factor *factor = widest_factor(values);
        const ptrdiff_t step = ac_abs(factor->stride);
        AC_ASSUME(step > 0); /* Equal values would have met or missed. */
        const ptrdiff_t first_high = all.high - (factor->extent - 1) * step;
        const ptrdiff_t from = first_high >= low ? 0 : ac_divide_up(low - first_high, step);
        const ptrdiff_t to = ac_min(factor->extent, ac_divide_up(end - all.low, step));
        if (from >= to)
            return AC_MISSES;
        if (to - from == factor->extent)
            return AC_CUTS_ACROSS;
        const ptrdiff_t lost = factor->stride > 0 ? from : factor->extent - to;
        skipped[factor - values->at] += lost;
        values->offset += lost * factor->stride;
        factor->extent = to - from;
    }
}

static void drop_single_steps(ac_index_map *map)
{
    int count = 0;
    for (int i = 0; i < map->count; i++)
        if (map->at[i].extent > 1)
            map->at[count++] = map->at[i];
    map->count = count;
}

/* `split` is the picks with their whole extents, and `taken` has the shortened ones. */
static ac_index_map kept_picks(const ac_index_map *split, const ac_index_map *taken,
                               const ptrdiff_t *skipped)
{
    ac_index_map kept = {.count = split->count};
    ptrdiff_t stride = 1;
    for (int i = split->count - 1; i >= 0; i--) {
        kept.at[i] = (ac_factor){taken->at[i].extent, stride};
        kept.offset += skipped[i] * stride;
        stride *= split->at[i].extent;
    }
    drop_single_steps(&kept);
    ac_index_map_merge(&kept);
    return kept;
}

static ac_meeting clip_to_box(const box *part, const ac_index_map *picks, ac_clipped *clipped)
{
    ac_index_map split;
    if (!ac_index_map_compose(&part->digits, picks, &split))
        return AC_CUTS_ACROSS;
    ac_index_map *taken = &clipped->taken;
    *taken = split;
    ptrdiff_t skipped[AC_MAX_RANK] = {0};
    ac_meeting meeting = AC_MEETS;
    ptrdiff_t stride = 1; /* Of the digit, among the elements of the part. */
    for (int d = part->digits.count - 1; d >= 0; d--) {
        ac_index_map values = part->digits;
        values.at[d].stride = 1;
        const ac_meeting of_digit = ac_index_map_compose(&values, picks, &values)
                                        ? narrow(&values, part->low[d], part->end[d], skipped)
                                        : AC_CUTS_ACROSS;
        if (of_digit == AC_MISSES)
            return AC_MISSES;
        if (of_digit == AC_CUTS_ACROSS)
            meeting = of_digit;
        taken->offset += (values.offset - part->low[d]) * stride;
        for (int i = 0; i < values.count; i++)
            if (values.at[i].stride != 0)
                taken->at[i] = (ac_factor){values.at[i].extent, values.at[i].stride * stride};
        stride *= part->end[d] - part->low[d];
    }
    clipped->kept = kept_picks(&split, taken, skipped);
    drop_single_steps(taken);
    return meeting;
}

ac_meeting ac_clip(const ac_index_map *place, ptrdiff_t elements, const ac_index_map *picks,
                   ac_clipped *clipped)
{
    const ptrdiff_t in_part = ac_index_map_elements(place);
    const ptrdiff_t picked = ac_index_map_elements(picks);
    if (in_part == elements) {
        *clipped = (ac_clipped){ac_index_map_run(picked, 1), *picks};
        return AC_MEETS;
    }
    if (picked == elements && ac_index_map_is_run(picks, 1)) {
        *clipped = (ac_clipped){*place, ac_index_map_run(in_part, 1)};
        return AC_MEETS;
    }
    box part;
    return box_of(*place, elements, &part) ? clip_to_box(&part, picks, clipped) : AC_CUTS_ACROSS;
}
