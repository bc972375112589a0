/* The weights of a filter with any number of taps. Each output element is a weighted sum of the
 * input elements within a radius of its place. From 8 elements to 3, the one at place 3.5 takes:
 *
 *     element              1      2      3      4      5      6
 *     area                        1/8    3/8    3/8    1/8
 *     antialiased linear   1/42   7/42   13/42  13/42  7/42   1/42 */
#ifndef AC_CPU_KERNELS_FILTER_WEIGHTS_H
#define AC_CPU_KERNELS_FILTER_WEIGHTS_H

#include "core/resampling.h"
#include "cpu/filter_kernels.h"
#include "cpu/portable/lanes.h"

typedef struct ac_axis_filter {
    ac_sampler sampler; /* At the output's first index. */
    ac_interpolation shape;
    bool repeats_edges; /* Or else the taps beyond them are dropped. */
    float cubic_a;
    float narrowing;    /* From a distance in elements to one in the shape. */
    double radius;      /* In elements. */
    double to_fraction; /* From a remainder of the sampler to its fraction. */
    ptrdiff_t taps;     /* The most that one output has, and no more than the input's extent. */
} ac_axis_filter;

/* The filter of an axis that keeps its size has one tap. */
ac_axis_filter ac_axis_filter_of(const ac_resampling *resampling, const ac_resized_axis *axis);

/* The taps of one output element. */
typedef struct ac_tap_range {
    ptrdiff_t first, last; /* They lie in the input. */
    ptrdiff_t start;       /* The element that weight 0 is for, which may lie before `first`. */
    ptrdiff_t whole;       /* The output's place is `whole` + `fraction`. */
    double fraction;
} ac_tap_range;

/* At a sampler's place. The range starts with its first tap. */
ac_tap_range ac_taps_around(const ac_axis_filter *filter, ac_mixed_number place);

/* For each of a group of ranges, weighs `count` elements from its start on, with 0 for those that
 * are no taps. Returns each range's sum of these weights, which are not yet divided by it. */
ac_lanes ac_weigh_taps(const ac_axis_filter *filter, const ac_tap_range *ranges, ptrdiff_t count,
                       ac_group_weights *weights);

/* Gives the ranges and the weights of the next group of outputs, from a sampler's `place` on, and
 * moves the place on. Beyond `count` outputs, the last is repeated. Each has the filter's `taps`
 * weights, whose sum is 1, for elements that all lie in the input. */
void ac_next_weights(const ac_axis_filter *filter, ac_mixed_number *place, ptrdiff_t count,
                     ac_tap_range *ranges, ac_group_weights *weights);

/* The place of an index of the output. */
ac_mixed_number ac_place_of_output(const ac_axis_filter *filter, ptrdiff_t index);

#endif
