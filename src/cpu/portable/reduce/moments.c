/* The portable moments. In f64, a block's first element is centre enough, so it is read once. */
#include "cpu/moments.h"
#include "cpu/portable/element.h"
#include "cpu/portable/reduce/types.h"

static AC_NOINLINE void put(ac_moments *moments, double centre, double distances, double squares,
                            ptrdiff_t count, bool accumulate)
{
    ac_put_moments(moments, ac_moments_about(centre, distances, squares, (double)count),
                   accumulate);
}

AC_INLINE void take_moments(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                            ac_moments *moments, bool accumulate)
{
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        const double centre = ac_element_value(type, src, 0);
        double distances = 0;
        double squares = 0;
        AC_FOR_EACH_TERM (term, args, src, rows, length) {
            const double distance = ac_element_value(type, term, 0) - centre;
            distances += distance;
            squares += distance * distance;
        }
        put(&moments[o], centre, distances, squares, rows * length, accumulate);
    }
}

#define DEFINE_KERNEL(suffix, type)                                                                \
    AC_DEFINE_REDUCE_KERNEL(static, moments_##suffix, take_moments, type)
#define TABLE_ROW(suffix, type) [type].by[AC_BY_ELEMENTS] = moments_##suffix,

AC_FOR_EACH_SQUARED_TYPE(DEFINE_KERNEL)

const ac_reduce_kernels ac_portable_moments = {.types = {AC_FOR_EACH_SQUARED_TYPE(TABLE_ROW)}};
