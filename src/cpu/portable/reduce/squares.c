/* The portable sums of squares. */
#include "cpu/portable/element.h"
#include "cpu/portable/reduce/types.h"

/* An f64 holds the squares of a block of bytes exactly. */
AC_INLINE void sum_squares(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                           ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *sums,
                           bool accumulate)
{
    const double zero_point = ac_is_float(type) ? 0 : args->zero_point;
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        double sum = accumulate ? ac_element_value(ac_sum_type(type), sums, o) : 0;
        AC_FOR_EACH_TERM (term, args, src, rows, length) {
            const double value = ac_element_value(type, term, 0) - zero_point;
            sum += value * value;
        }
        switch (ac_sum_type(type)) {
        case AC_TYPE_I32: ((int32_t *)sums)[o] = (int32_t)sum; break;
        case AC_TYPE_F32: ((float *)sums)[o] = (float)sum; break;
        default: ((double *)sums)[o] = sum; break;
        }
    }
}

#define DEFINE_KERNEL(suffix, type)                                                                \
    AC_DEFINE_REDUCE_KERNEL(static, squares_##suffix, sum_squares, type)
#define TABLE_ROW(suffix, type) [type].by[AC_BY_ELEMENTS] = squares_##suffix,

AC_FOR_EACH_SQUARED_TYPE(DEFINE_KERNEL)

const ac_reduce_kernels ac_portable_squares = {.types = {AC_FOR_EACH_SQUARED_TYPE(TABLE_ROW)}};
