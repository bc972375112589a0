/* Totals: the wide accumulators that take over the partial sums of a long mean.
 *
 * Integers total exactly in 64 bits, and f32 sums in f64. An f64 total takes two words, the second
 * for what rounding has dropped from the first. So no error grows with the length of a mean. */
#ifndef AC_CPU_KERNELS_REDUCE_TOTALS_H
#define AC_CPU_KERNELS_REDUCE_TOTALS_H

#include "cpu/reduce_kernels.h"

/* All zero bits are a total of zero. */
typedef union ac_total {
    double real;
    int64_t integer;
} ac_total;

/* The words that one output of `type` takes. */
static inline ptrdiff_t ac_total_words(ac_type type)
{
    return type == AC_TYPE_F64 ? 2 : 1;
}

/* Adds the sums of `count` outputs to their totals. */
void ac_add_to_totals(ac_type type, ac_total *totals, const void *sums, ptrdiff_t count);

/* Adds the totals of `count` outputs to others. */
void ac_merge_totals(ac_type type, ac_total *totals, const ac_total *terms, ptrdiff_t count);

/* Writes `count` contiguous means. */
void ac_finish_totals(ac_type type, const ac_finish_args *args, const ac_total *totals,
                      ptrdiff_t count, uint8_t *dst);

#endif
