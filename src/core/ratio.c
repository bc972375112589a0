#include "core/ratio.h"

/* Long multiplication, since 32-bit targets have no 128-bit integer. */
ac_mixed_number ac_multiply_mixed(ac_mixed_number term, uint64_t count, uint64_t denominator)
{
    ac_mixed_number product = {0, 0};
    for (; count != 0; count >>= 1) {
        if (count & 1)
            product = ac_add_mixed(product, term, denominator);
        term = ac_add_mixed(term, term, denominator);
    }
    return product;
}

ac_mixed_number ac_multiply_divide(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    const ac_mixed_number quotient = {value / denominator, value % denominator};
    return ac_multiply_mixed(quotient, numerator, denominator);
}
