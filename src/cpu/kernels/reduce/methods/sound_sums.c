/* A sum that has overflowed stays infinite or NaN, so a finite one is sound.
 *
 * A square that underflows loses up to half the smallest subnormal. So does the mean of any number
 * of them, which is no more than its rounding. But their sum loses that much for each term, and is
 * sound only if the mean of the squares is a normal number. */
#include "cpu/kernels/reduce/methods/sound_sums.h"

#include "cpu/compensated.h"
#include "cpu/kernels/reduce/sum_vectors.h"
#include "cpu/portable/reduce/scalar.h"

#include <float.h>

enum { STRIP = 8 }; /* Vectors that are added side by side. */

AC_INLINE bool is_zero(const ac_u32_vector *v)
{
    return (((ac_u64_vector)*v)[0] | ((ac_u64_vector)*v)[1]) == 0;
}

/* Adds up sums, `together` vectors at a time: if that is finite, so is each. There must be as many
 * vectors, since the last ones slide back. */
AC_INLINE bool are_finite(ac_type type, ptrdiff_t together, const uint8_t *sums, ptrdiff_t bytes)
{
    const uint8_t *const last = sums + bytes - together * AC_VECTOR_BYTES;
    ac_sum_vector all[STRIP];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < together; i++)
        ac_load_vector(&all[i], last + i * AC_VECTOR_BYTES);
    for (; sums < last; sums += together * AC_VECTOR_BYTES) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < together; i++)
            ac_add_vector(type, &all[i], sums + i * AC_VECTOR_BYTES);
    }
    AC_UNROLL
    for (ptrdiff_t i = 1; i < together; i++) {
        all->f32 += all[i].f32;
        all->f64 += all[i].f64;
    }
    // NOLINTBEGIN(misc-redundant-expression): x - x is 0, unless x is infinite or NaN.
    const ac_u32_vector differences = type == AC_TYPE_F32 ? (ac_u32_vector)(all->f32 - all->f32)
                                                          : (ac_u32_vector)(all->f64 - all->f64);
    // NOLINTEND(misc-redundant-expression)
    return is_zero(&differences);
}

/* Whether none of a vector of sums or more is below `least`. */
AC_INLINE bool are_at_least(ac_type type, const uint8_t *sums, ptrdiff_t bytes, double least)
{
    ac_u32_vector below = {0};
    for (ptrdiff_t at = 0; at < bytes; at += AC_VECTOR_BYTES) {
        const void *const v = sums + ac_min(at, bytes - AC_VECTOR_BYTES);
        below |= type == AC_TYPE_F32 ? (ac_u32_vector)(*(const ac_f32_vector *)v < (float)least)
                                     : (ac_u32_vector)(*(const ac_f64_vector *)v < least);
    }
    return is_zero(&below);
}

AC_INLINE double total_at(ac_type type, const void *totals, ptrdiff_t i)
{
    return type == AC_TYPE_F64 ? ac_compensated_value((const ac_compensated *)totals + i)
                               : ((const ac_total *)totals)[i].real;
}

/* `type` is that of the partials. */
AC_INLINE bool are_sound(ac_type type, bool may_underflow, const ac_reduce_plan_body *plan,
                         const void *sums, ptrdiff_t count, bool are_totals)
{
    const bool is_f32 = type == AC_TYPE_F32;
    /* The count is rounded to f32, so that vectors and scalars compare with the same number. */
    const double least =
        may_underflow ? (float)ac_count_terms(plan) * (is_f32 ? FLT_MIN : DBL_MIN) : 0;
    const ptrdiff_t bytes = count * ac_width_of(type);
    if (!are_totals && bytes >= AC_VECTOR_BYTES) {
        if (may_underflow && !are_at_least(type, sums, bytes, least))
            return false;
        return bytes >= STRIP * AC_VECTOR_BYTES ? are_finite(type, STRIP, sums, bytes)
                                                : are_finite(type, 1, sums, bytes);
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        const double sum = are_totals ? total_at(type, sums, i) : ac_float_sum(type, sums, i);
        if (!(__builtin_fabs(sum) <= (is_f32 ? FLT_MAX : DBL_MAX)) ||
            (may_underflow && sum < least))
            return false;
    }
    return true;
}

#define DEFINE_CHECK(name, type, may_underflow)                                                    \
    static bool name(const ac_reduce_plan_body *plan, const void *sums, ptrdiff_t count,           \
                     bool are_totals)                                                              \
    {                                                                                              \
        return are_sound(type, may_underflow, plan, sums, count, are_totals);                      \
    }

DEFINE_CHECK(check_f32, AC_TYPE_F32, false)
DEFINE_CHECK(check_f64, AC_TYPE_F64, false)
DEFINE_CHECK(check_f32_squares, AC_TYPE_F32, true)
DEFINE_CHECK(check_f64_squares, AC_TYPE_F64, true)

ac_soundness_check *ac_check_of_sums(ac_reduction reduction, ac_type type, ptrdiff_t count)
{
    enum { FEW_TERMS = 16 }; /* They lose no more than 8 of the smallest subnormals. */
    /* The squares of f16 are from 2^-48 to 2^32, far from both ends of f32. */
    if (!ac_is_float(type) || type == AC_TYPE_F16)
        return NULL;
    if (reduction == AC_REDUCE_SUM_OF_SQUARES && count > FEW_TERMS)
        return type == AC_TYPE_F64 ? check_f64_squares : check_f32_squares;
    return type == AC_TYPE_F64 ? check_f64 : check_f32;
}
