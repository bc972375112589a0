/* The families into which reductions fall. */
#ifndef AC_CORE_REDUCTION_H
#define AC_CORE_REDUCTION_H

#include <arm_compute/reduce.h>

/* Min and max. */
static inline bool ac_finds_extreme(ac_reduction reduction)
{
    return reduction == AC_REDUCE_MIN || reduction == AC_REDUCE_MAX;
}

/* Argmin and argmax. */
static inline bool ac_finds_index(ac_reduction reduction)
{
    return reduction == AC_REDUCE_ARGMIN || reduction == AC_REDUCE_ARGMAX;
}

static inline bool ac_sums_squares(ac_reduction reduction)
{
    return reduction == AC_REDUCE_SUM_OF_SQUARES || reduction == AC_REDUCE_MEAN_OF_SQUARES ||
           reduction == AC_REDUCE_VARIANCE;
}

/* Those that end in a division by the count. */
static inline bool ac_divides(ac_reduction reduction)
{
    return reduction == AC_REDUCE_MEAN || reduction == AC_REDUCE_MEAN_OF_SQUARES ||
           reduction == AC_REDUCE_VARIANCE;
}

/* For messages and plans. `reduction` must be one. */
static inline const char *ac_reduction_name(ac_reduction reduction)
{
    static const char *const names[] = {
        [AC_REDUCE_SUM] = "sum",
        [AC_REDUCE_MEAN] = "mean",
        [AC_REDUCE_MIN] = "min",
        [AC_REDUCE_MAX] = "max",
        [AC_REDUCE_SUM_OF_SQUARES] = "sum of squares",
        [AC_REDUCE_MEAN_OF_SQUARES] = "mean of squares",
        [AC_REDUCE_VARIANCE] = "variance",
        [AC_REDUCE_ARGMIN] = "argmin",
        [AC_REDUCE_ARGMAX] = "argmax",
    };
    return names[reduction];
}

#endif
