/* A resize with nothing left to look up, and the input elements that each output element reads. */
#ifndef AC_CORE_RESAMPLING_H
#define AC_CORE_RESAMPLING_H

#include "core/index_map.h"
#include "core/ratio.h"

#include <arm_compute/resize.h>

typedef struct ac_resized_axis {
    int axis;
    ptrdiff_t from, to; /* Its extents. */
    /* The output may be a slice of the result: its index i is the result's `first` + i x `step`.
     * A sampler needs a step above 0. */
    ptrdiff_t first, step;
    float scale; /* 0, or one that gives no whole size. The grid then follows it, and not `to`. */
} ac_resized_axis;

/* The input's elements for each of the output's. */
static inline double ac_ratio_of(const ac_resized_axis *axis)
{
    return axis->scale != 0 ? 1 / (double)axis->scale : (double)axis->from / (double)axis->to;
}

typedef struct ac_fraction {
    uint64_t numerator, denominator;
} ac_fraction;

/* A scale from 2^-30 to 2^30, exactly. */
ac_fraction ac_fraction_of(float scale);

/* Whether an output element may mix several of the input's. */
static inline bool ac_blends(ac_interpolation interpolation)
{
    return interpolation != AC_INTERPOLATION_NEAREST;
}

typedef struct ac_resampling {
    ac_interpolation interpolation;
    bool antialias;
    float cubic_a; /* Its default is resolved, and so is that of `rounding`. */
    ac_resize_grid grid;
    ac_nearest_rounding rounding;
    int count;
    ac_resized_axis axes[AC_MAX_RESIZED_AXES]; /* In the order of the layer's own axes. */
} ac_resampling;

/* Finds the whole result, which is not empty, as a view of the input. There is one for equal sizes,
 * and for nearest by a whole factor: doubling repeats each element, and halving is a step of 2. */
bool ac_resampled_view(const ac_tensor_info *input, const ac_resampling *resampling,
                       ac_index_map *view);

/* Walks through the places that an axis samples, in exact fractions of one denominator. From 3
 * elements to 4 on the half pixel grid, they are -1/8, 5/8, 1 3/8 and 2 1/8. */
typedef struct ac_sampler {
    ac_mixed_number place; /* Plus 1, so that it is never negative. */
    ac_mixed_number step;
    uint64_t denominator;
    uint64_t rounds_up; /* The least remainder at which the next element is the nearer. */
    /* From a remainder to a count of AC_WEIGHT_UNIT. Nearest has 0, and so no second tap. */
    double to_weight;
    ptrdiff_t last; /* The input's last index. */
} ac_sampler;

/* Weights are multiples of this, so that f32 also holds 1 - weight. */
#define AC_WEIGHT_UNIT 0x1p-24F

/* An output element is (1 - weight) x input[nearer] + weight x input[farther]. */
typedef struct ac_taps {
    ptrdiff_t nearer, farther; /* Neighbours, or the same. */
    float weight;              /* Above 0, and at most 1/2. */
} ac_taps;

/* A sampler at the output's first index. */
ac_sampler ac_sampler_of(const ac_resampling *resampling, const ac_resized_axis *axis);

/* Moves a sampler on by `count` indices. */
void ac_skip_samples(ac_sampler *sampler, ptrdiff_t count);

/* Gives the taps at a sampler's index, and moves the sampler on to the next. */
static inline ac_taps ac_next_taps(ac_sampler *sampler)
{
    const ac_mixed_number place = sampler->place;
    sampler->place = ac_add_mixed(place, sampler->step, sampler->denominator);

    const ptrdiff_t below = (ptrdiff_t)place.whole - 1;
    const bool up = place.remainder >= sampler->rounds_up;
    const int64_t distance =
        (int64_t)(up ? sampler->denominator - place.remainder : place.remainder);
    const int32_t units = (int32_t)((double)distance * sampler->to_weight + 0.5);
    /* One element is blended with itself, since a weight of 0 would make a NaN of an infinity. */
    if (below < 0)
        return (ac_taps){0, 0, 0.25F};
    if (below >= sampler->last)
        return (ac_taps){sampler->last, sampler->last, 0.25F};
    if (units == 0)
        return (ac_taps){below + up, below + up, 0.25F};
    return (ac_taps){below + up, below + !up, (float)units * AC_WEIGHT_UNIT};
}

#endif
