/* Moments: what a variance keeps of the terms that it has taken.
 *
 * A kernel reads its block twice, while the cache holds it. The first time it finds a centre that
 * is about the mean. The second time it sums the distances from that centre, and their squares. The
 * distances are small however large the elements are, and their sum says by how much the centre
 * missed the mean. Blocks are then merged in f64, by the formula of Chan, Golub and LeVeque. So
 * nothing large is ever subtracted from anything large, and memory is read once. */
#ifndef AC_CPU_MOMENTS_H
#define AC_CPU_MOMENTS_H

#include "core/compiler.h"

#include <arm_compute/api.h>

#include <stdbool.h>

/* All zero bits are those of no terms. */
typedef struct AC_MAY_ALIAS ac_moments {
    double count, mean;
    double squares; /* The sum of (x - mean)^2. */
} ac_moments;

/* Those of `count` terms, from the sums of x - `centre` and of its square. */
AC_INLINE ac_moments ac_moments_about(double centre, double distances, double squares, double count)
{
    const double reciprocal = 1 / count;
    const double about_mean = (count * squares - distances * distances) * reciprocal;
    return (ac_moments){count, centre + distances * reciprocal, about_mean < 0 ? 0 : about_mean};
}

AC_INLINE void ac_merge_moments(ac_moments *into, ac_moments more)
{
    if (more.count == 0)
        return;
    const double gap = more.mean - into->mean;
    const double shift = gap * (more.count / (into->count + more.count));
    into->squares += more.squares + into->count * shift * gap;
    into->mean += shift;
    into->count += more.count;
}

AC_INLINE void ac_put_moments(ac_moments *into, ac_moments moments, bool accumulate)
{
    if (accumulate)
        ac_merge_moments(into, moments);
    else
        *into = moments;
}

#endif
