/* Moments: what a variance keeps of the terms that it has taken.
 *
 * A kernel picks a centre near its block's elements, and sums the distances from that centre, and
 * their squares. The distances are small however large the elements are, and their sum says by how
 * much the centre missed the mean. For 40000, 40001, 40002 and 40003, about 40001:
 *
 *     distances   -1 + 0 + 1 + 2 = 2     mean                     40001 + 2 / 4 = 40001.5
 *     squares      1 + 0 + 1 + 4 = 6     squares about the mean   6 - 2 x 2 / 4 = 5
 *
 * Blocks are then merged by the formula of Chan, Golub and LeVeque. So no large square is ever
 * subtracted from another, and memory is read once. */
#ifndef AC_CPU_MOMENTS_H
#define AC_CPU_MOMENTS_H

#include "core/compiler.h"

#include <arm_compute/tensor.h>

/* The totals, and the partials of f64. All zero bits are those of no terms. */
typedef struct AC_MAY_ALIAS ac_moments {
    double count, mean;
    double squares; /* The sum of (x - mean)^2. */
} ac_moments;

/* The partials of the other types. Their mean is `centre` + `offset`, since one f32 is too coarse:
 * its last place may be a hundredth of the deviation. */
typedef struct AC_MAY_ALIAS ac_narrow_moments {
    float count, centre, offset, squares;
} ac_narrow_moments;

AC_INLINE ptrdiff_t ac_moments_bytes(ac_type type)
{
    return type == AC_TYPE_F64 ? sizeof(ac_moments) : sizeof(ac_narrow_moments);
}

/* Those of `count` terms, from the sums of x - `centre` and of its square. */
AC_INLINE ac_moments ac_moments_about(double centre, double distances, double squares, double count)
{
    const double offset = distances / count;
    const double about_mean = squares - distances * offset;
    return (ac_moments){count, centre + offset, about_mean < 0 ? 0 : about_mean};
}

/* The squares about the common mean gain gap^2 x n x m / (n + m), for counts n and m. */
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

/* Partial `i` of those of `type`. */
AC_INLINE ac_moments ac_load_moments(ac_type type, const void *partials, ptrdiff_t i)
{
    if (type == AC_TYPE_F64)
        return ((const ac_moments *)partials)[i];
    const ac_narrow_moments narrow = ((const ac_narrow_moments *)partials)[i];
    return (ac_moments){narrow.count, (double)narrow.centre + narrow.offset, narrow.squares};
}

/* Stores it, or merges it with the one that is there. */
AC_INLINE void ac_put_moments(ac_type type, void *partials, ptrdiff_t i, ac_moments moments,
                              bool accumulate)
{
    if (accumulate) {
        const ac_moments more = moments;
        moments = ac_load_moments(type, partials, i);
        ac_merge_moments(&moments, more);
    }
    if (type == AC_TYPE_F64) {
        ((ac_moments *)partials)[i] = moments;
        return;
    }
    const float centre = (float)moments.mean;
    ((ac_narrow_moments *)partials)[i] = (ac_narrow_moments){
        (float)moments.count, centre, (float)(moments.mean - centre), (float)moments.squares};
}

#endif
