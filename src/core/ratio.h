/* Exact scaling by a ratio of integers, where the product may need more than 64 bits. */
#ifndef AC_CORE_RATIO_H
#define AC_CORE_RATIO_H

#include <stdint.h>

/* The number `whole + remainder / denominator`, with the remainder below the denominator. */
typedef struct ac_mixed_number {
    uint64_t whole;
    uint64_t remainder;
} ac_mixed_number;

/* `value * numerator / denominator`, whose whole part must fit. The denominator must not be 0. */
ac_mixed_number ac_multiply_divide(uint64_t value, uint64_t numerator, uint64_t denominator);

#endif
