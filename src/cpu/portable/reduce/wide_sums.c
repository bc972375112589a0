/* The portable sums of u16, u32, i64 and u64. */
#include "cpu/reduce_kernels.h"
#include "cpu/wide_sum.h"

AC_INLINE void sum_halves(ac_type type, const ac_reduce_args *args, const uint8_t *src,
                          ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, ac_wide_sum *sums,
                          bool accumulate)
{
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        ac_wide_sum sum = accumulate ? sums[o] : (ac_wide_sum){0, 0};
        AC_FOR_EACH_TERM (term, args, src, rows, length) {
            const uint64_t bits = ac_load_bits(ac_width_of(type), term);
            sum.low += bits & UINT32_MAX;
            sum.high += type == AC_TYPE_I64 ? (uint64_t)((int64_t)bits >> 32) : bits >> 32;
        }
        sums[o] = sum;
    }
}

AC_DEFINE_REDUCE_KERNEL(static, sum_u16, sum_halves, AC_TYPE_U16)
AC_DEFINE_REDUCE_KERNEL(static, sum_u32, sum_halves, AC_TYPE_U32)
AC_DEFINE_REDUCE_KERNEL(static, sum_i64, sum_halves, AC_TYPE_I64)
AC_DEFINE_REDUCE_KERNEL(static, sum_u64, sum_halves, AC_TYPE_U64)

const ac_reduce_kernels ac_portable_wide_sums = {.types = {
                                                     [AC_TYPE_U16].by[AC_BY_ELEMENTS] = sum_u16,
                                                     [AC_TYPE_U32].by[AC_BY_ELEMENTS] = sum_u32,
                                                     [AC_TYPE_I64].by[AC_BY_ELEMENTS] = sum_i64,
                                                     [AC_TYPE_U64].by[AC_BY_ELEMENTS] = sum_u64,
                                                 }};
