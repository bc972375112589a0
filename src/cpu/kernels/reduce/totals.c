#include "cpu/kernels/reduce/totals.h"

#include "cpu/portable/reduce/scalar.h"

#include <float.h>

/* Knuth's two-sum: `total[1]` gains exactly what the addition to `total[0]` lost. */
static void add_compensated(ac_total *total, double term)
{
    const double sum = total[0].real + term;
    const double added = sum - total[0].real;
    total[1].real += (total[0].real - (sum - added)) + (term - added);
    total[0].real = sum;
}

static double compensated_value(const ac_total *total)
{
    /* Beside an infinity the correction is NaN. */
    const bool finite = total[1].real >= -DBL_MAX && total[1].real <= DBL_MAX;
    return finite ? total[0].real + total[1].real : total[0].real;
}

void ac_add_to_totals(ac_type type, ac_total *totals, const void *sums, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        if (type == AC_TYPE_F64)
            add_compensated(&totals[2 * i], ac_float_sum(type, sums, i));
        else if (ac_is_float(type))
            totals[i].real += ac_float_sum(type, sums, i);
        else
            totals[i].integer += ac_integer_sum(type, sums, i);
    }
}

void ac_merge_totals(ac_type type, ac_total *totals, const ac_total *terms, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        if (type == AC_TYPE_F64)
            add_compensated(&totals[2 * i], compensated_value(&terms[2 * i]));
        else if (ac_is_float(type))
            totals[i].real += terms[i].real;
        else
            totals[i].integer += terms[i].integer;
    }
}

void ac_finish_totals(ac_type type, const ac_finish_args *args, const ac_total *totals,
                      ptrdiff_t count, uint8_t *dst)
{
    for (ptrdiff_t i = 0; i < count; i++, dst += ac_width_of(type)) {
        if (type == AC_TYPE_F64)
            ac_store_float_mean(type, args, compensated_value(&totals[2 * i]), dst);
        else if (ac_is_float(type))
            ac_store_float_mean(type, args, totals[i].real, dst);
        else
            ac_store_integer_mean(type, args, totals[i].integer, dst);
    }
}
