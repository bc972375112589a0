/* The portable moments. They are summed in f64, which is so precise that a block's first element
 * will do as its centre. So a block is read once. */
#include "cpu/moments.h"
#include "cpu/portable/element.h"
#include "cpu/portable/reduce/scalar.h"
#include "cpu/portable/reduce/types.h"

static AC_NOINLINE void put(ac_type type, void *partials, ptrdiff_t i, ac_moments moments,
                            bool accumulate)
{
    ac_put_moments(type, partials, i, moments, accumulate);
}

AC_INLINE void take_moments(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                            ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *partials,
                            bool accumulate)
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
        put(type, partials, o,
            ac_moments_about(centre, distances, squares, (double)(rows * length)), accumulate);
    }
}

/* The output is a float, or else i8 or u8. A variance is never negative, so it can saturate only
 * upward, by the `room` above the zero point. */
static AC_NOINLINE void finish(ac_type partial_type, const ac_finish_args *args,
                               const void *partials, ptrdiff_t count, uint8_t *dst)
{
    const ac_sum_finish by = args->sum; /* Which the stores cannot alias. */
    const ac_type type = args->to;
    const ptrdiff_t width = ac_width_of(type);
    const double room = (type == AC_TYPE_I8 ? INT8_MAX : UINT8_MAX) - by.zero_point;
    for (ptrdiff_t i = 0; i < count; i++, dst += width) {
        const double squares = ac_load_moments(partial_type, partials, i).squares;
        const double steps = squares * by.factor;
        if (width > 1)
            ac_store_float_mean(type, &by, squares, dst);
        else
            *dst = (uint8_t)(by.zero_point + (int32_t)(steps < room ? steps + 0.5 : room));
    }
}

AC_DEFINE_FINISH_KERNEL(static, finish_narrow, finish, AC_TYPE_F32)
AC_DEFINE_FINISH_KERNEL(static, finish_f64, finish, AC_TYPE_F64)

#define DEFINE_KERNEL(suffix, type)                                                                \
    AC_DEFINE_REDUCE_KERNEL(static, moments_##suffix, take_moments, type)
#define TABLE_ROW(suffix, type)                                                                    \
    [type] = {{[AC_BY_ELEMENTS] = moments_##suffix},                                               \
              .finish = (type) == AC_TYPE_F64 ? finish_f64 : finish_narrow},

AC_FOR_EACH_SQUARED_TYPE(DEFINE_KERNEL)

const ac_reduce_kernels ac_portable_moments = {.types = {AC_FOR_EACH_SQUARED_TYPE(TABLE_ROW)}};
