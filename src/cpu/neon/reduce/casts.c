/* The finish of a sum or a mean that does not keep its input's type: four at a time, in f64. */
#include "cpu/reduce_kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/reduce/sums.h"

/* Two of the four sums at `sums`, less their bias. Sums that need no totals are below 2^48. */
AC_INLINE float64x2_t centred(ac_type sum_type, const uint8_t *sums, bool high, int32x4_t bias)
{
    if (sum_type == AC_TYPE_I32) {
        const int32x4_t all = (int32x4_t)vld1q_u8(sums);
        return vcvtq_f64_s64(high ? vsubl_high_s32(all, bias)
                                  : vsubl_s32(vget_low_s32(all), vget_low_s32(bias)));
    }
    const ac_vector two = vld1q_u8(sums + (high ? AC_VECTOR_BYTES : 0));
    return sum_type == AC_TYPE_I64 ? vcvtq_f64_s64((int64x2_t)two) : (float64x2_t)two;
}

/* Sums of i32 go toward zero, and the narrower ones half away from it. Both saturate. */
AC_INLINE int64x2_t rounded(ac_type sum_type, float64x2_t v)
{
    return sum_type == AC_TYPE_I64 ? vcvtq_s64_f64(v) : vcvtaq_s64_f64(v);
}

AC_INLINE void finish(ac_type sum_type, const ac_finish_args *args, const uint8_t *sums,
                      ptrdiff_t count, uint8_t *dst)
{
    const ac_type to = sum_type == AC_TYPE_F64 ? AC_TYPE_F32 : args->to;
    const int32x4_t bias = vdupq_n_s32((int32_t)args->sum.bias);
    const float64x2_t factor = vdupq_n_f64(args->sum.factor);
    for (; count > 0;
         count -= 4, sums += 4 * ac_width_of(sum_type), dst += to == AC_TYPE_I64 ? 32 : 16) {
        const float64x2_t low = centred(sum_type, sums, false, bias) * factor;
        const float64x2_t high = centred(sum_type, sums, true, bias) * factor;
        if (to == AC_TYPE_I64) {
            ac_store_four(8, dst, (ac_vector)rounded(sum_type, low),
                          (ac_vector)rounded(sum_type, high), count);
        } else {
            const ac_vector four =
                to == AC_TYPE_F32 ? (ac_vector)vcvt_high_f32_f64(vcvt_f32_f64(low), high)
                                  : (ac_vector)vqmovn_high_s64(vqmovn_s64(rounded(sum_type, low)),
                                                               rounded(sum_type, high));
            ac_store_four(4, dst, four, four, count);
        }
    }
}

AC_DEFINE_FINISH_KERNEL(static, finish_i32, finish, AC_TYPE_I32)
AC_DEFINE_FINISH_KERNEL(static, finish_i64, finish, AC_TYPE_I64)
AC_DEFINE_FINISH_KERNEL(static, finish_f64, finish, AC_TYPE_F64)

const ac_reduce_kernels ac_neon_casts = {.types = {
                                             [AC_TYPE_I8] = {.finish = finish_i32},
                                             [AC_TYPE_U8] = {.finish = finish_i32},
                                             [AC_TYPE_I16] = {.finish = finish_i32},
                                             [AC_TYPE_I32] = {.finish = finish_i64},
                                             [AC_TYPE_F64] = {.finish = finish_f64},
                                         }};

#endif
