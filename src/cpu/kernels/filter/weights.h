/* The weights of a filter with any number of taps. Each output element is a weighted sum of the
 * input elements within a radius of its place. From 8 elements to 3, the one at place 3.5 takes:
 *
 *     element              1      2      3      4      5      6
 *     area                        1/8    3/8    3/8    1/8
 *     antialiased linear   1/42   7/42   13/42  13/42  7/42   1/42 */
#ifndef AC_CPU_KERNELS_FILTER_WEIGHTS_H
#define AC_CPU_KERNELS_FILTER_WEIGHTS_H

#include "core/resampling.h"

enum { AC_WEIGHTS_AT_ONCE = 4 }; /* An array of weights has room for a multiple of so many. */

typedef struct ac_axis_filter {
    ac_sampler sampler; /* At the output's first index. */
    ac_interpolation shape;
    bool repeats_edges; /* Or else the taps beyond them are dropped. */
    float cubic_a;
    float narrowing;  /* From a distance in elements to one in the shape. */
    double radius;    /* In elements. */
    double to_places; /* From a remainder of the sampler to its fraction. */
    ptrdiff_t taps;   /* The most that one output has, and no more than the input's extent. */
} ac_axis_filter;

/* That of an axis which keeps its size has one tap. */
ac_axis_filter ac_axis_filter_of(const ac_resampling *resampling, const ac_resized_axis *axis);

/* The taps of one output element. */
typedef struct ac_tap_range {
    ptrdiff_t first, last; /* They lie in the input. */
    ptrdiff_t whole;       /* The place is this plus the next. */
    double fraction;
} ac_tap_range;

/* `place` is a sampler's. */
ac_tap_range ac_taps_around(const ac_axis_filter *filter, ac_mixed_number place);

/* Weighs `count` elements from `start` on, with 0 for those outside the range. The weights of a
 * whole range have yet to be divided by their sum. Returns the sum of these. */
float ac_weigh_taps(const ac_axis_filter *filter, const ac_tap_range *range, ptrdiff_t start,
                    ptrdiff_t count, float *weights);

/* The filter's `taps` elements from `start` on, which lie in the input. Only the first `count` may
 * have any weight. */
typedef struct ac_tap_window {
    ptrdiff_t start, count;
} ac_tap_window;

/* Gives the window at a sampler's `place` and its weights, whose sum is 1. It moves the place on.
 */
ac_tap_window ac_next_weights(const ac_axis_filter *filter, ac_mixed_number *place, float *weights);

/* The place of an index of the output. */
ac_mixed_number ac_place_of(const ac_axis_filter *filter, ptrdiff_t index);

#endif
