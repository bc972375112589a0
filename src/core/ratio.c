#include "core/ratio.h"

static ac_mixed_number add(ac_mixed_number a, ac_mixed_number b, uint64_t denominator)
{
    const uint64_t room = denominator - b.remainder;
    if (a.remainder >= room)
        return (ac_mixed_number){a.whole + b.whole + 1, a.remainder - room};
    return (ac_mixed_number){a.whole + b.whole, a.remainder + b.remainder};
}

/* Long multiplication on mixed numbers, since 32-bit targets have no 128-bit integer. */
ac_mixed_number ac_multiply_divide(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    ac_mixed_number product = {0, 0};
    ac_mixed_number term = {value / denominator, value % denominator};
    for (; numerator != 0; numerator >>= 1) {
        if (numerator & 1)
            product = add(product, term, denominator);
        term = add(term, term, denominator);
    }
    return product;
}
