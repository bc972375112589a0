/* The exact sum of the integers that ac_mean() does not take: u16, u32, i64 and u64. */
#ifndef AC_CPU_WIDE_SUM_H
#define AC_CPU_WIDE_SUM_H

#include "core/compiler.h"

#include <stdint.h>

/* It stands for high x 2^32 + low. The two halves of each element are summed apart, so 2^32 terms
 * need no carry. For i64, `high` is in two's complement. */
typedef struct AC_MAY_ALIAS ac_wide_sum {
    uint64_t low, high;
} ac_wide_sum;

#endif
