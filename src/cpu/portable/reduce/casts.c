/* The portable finish of a sum or a mean that does not keep its input's type. */
#include "cpu/portable/reduce/scalar.h"

static void finish(const ac_finish_args *args, const void *sums, ptrdiff_t count, uint8_t *dst)
{
    const ac_type from = args->from;
    const ac_type to = args->to;
    const ac_sum_finish by = args->sum; /* Which the stores cannot alias. */
    for (ptrdiff_t i = 0; i < count; i++, dst += to == AC_TYPE_I64 ? 8 : 4) {
        if (from == AC_TYPE_F64)
            ac_store_float_mean(AC_TYPE_F32, &by, ac_float_sum(AC_TYPE_F64, sums, i), dst);
        else
            ac_store_cast_sum(from, to, &by, ac_integer_sum(from, sums, i), dst);
    }
}

const ac_reduce_kernels ac_portable_casts = {.types = {
                                                 [AC_TYPE_I8] = {.finish = finish},
                                                 [AC_TYPE_U8] = {.finish = finish},
                                                 [AC_TYPE_I16] = {.finish = finish},
                                                 [AC_TYPE_I32] = {.finish = finish},
                                                 [AC_TYPE_F64] = {.finish = finish},
                                             }};
