/* A sum of f64 whose error does not grow with its length. */
#ifndef AC_CPU_COMPENSATED_H
#define AC_CPU_COMPENSATED_H

#include "core/compiler.h"

/* All zero bits are the sum of no terms. */
typedef struct AC_MAY_ALIAS ac_compensated {
    double sum;
    double lost; /* What rounding has dropped from `sum`. */
} ac_compensated;

/* Knuth's two-sum: `lost` gains exactly what the addition to `sum` loses. */
static inline void ac_add_compensated(ac_compensated *total, double term)
{
    const double sum = total->sum + term;
    const double added = sum - total->sum;
    total->lost += (total->sum - (sum - added)) + (term - added);
    total->sum = sum;
}

static inline double ac_compensated_value(const ac_compensated *total)
{
    /* Beside an infinity the correction is NaN. */
    return __builtin_isfinite(total->lost) ? total->sum + total->lost : total->sum;
}

#endif
