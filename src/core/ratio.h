/* Exact scaling by a ratio of integers, where the product may need more than 64 bits. */
#ifndef AC_CORE_RATIO_H
#define AC_CORE_RATIO_H

#include <stdint.h>

/* The number `whole + remainder / denominator`, with the remainder below the denominator. */
typedef struct ac_mixed_number {
    uint64_t whole;
    uint64_t remainder;
} ac_mixed_number;

static inline ac_mixed_number ac_add_mixed(ac_mixed_number a, ac_mixed_number b,
                                           uint64_t denominator)
{
    const uint64_t room = denominator - b.remainder;
    if (a.remainder >= room)
        return (ac_mixed_number){a.whole + b.whole + 1, a.remainder - room};
    return (ac_mixed_number){a.whole + b.whole, a.remainder + b.remainder};
}

/* `term * count`, whose whole part must fit. */
ac_mixed_number ac_multiply_mixed(ac_mixed_number term, uint64_t count, uint64_t denominator);

/* `value * numerator / denominator`, whose whole part must fit. The denominator must not be 0. */
ac_mixed_number ac_multiply_divide(uint64_t value, uint64_t numerator, uint64_t denominator);

#endif
