#include "cpu/kernels/reduce/fold.h"

#include "core/compiler.h"

/* The compiler's own vectors, which it builds from whatever the target has. The integers are
 * unsigned, since the unused lanes may overflow. */
#define VECTOR_OF(lane) lane __attribute__((vector_size(AC_VECTOR_BYTES), aligned(4), may_alias))
typedef VECTOR_OF(uint32_t) u32_vector;
typedef VECTOR_OF(uint64_t) u64_vector;
typedef VECTOR_OF(float) f32_vector;
typedef VECTOR_OF(double) f64_vector;

enum { GROUP = AC_FOLD_SLACK_BYTES / AC_VECTOR_BYTES };

AC_INLINE void add_to(ac_type sum_type, u32_vector *sum, const u32_vector *term)
{
    switch (sum_type) {
    case AC_TYPE_I32: *sum += *term; break;
    case AC_TYPE_I64: *sum = (u32_vector)((u64_vector)*sum + (u64_vector)*term); break;
    case AC_TYPE_F32: *sum = (u32_vector)((f32_vector)*sum + (f32_vector)*term); break;
    default: *sum = (u32_vector)((f64_vector)*sum + (f64_vector)*term); break;
    }
}

AC_INLINE void fold_as(ac_type sum_type, ac_fold fold, uint8_t *sums, ptrdiff_t lanes)
{
    const ptrdiff_t spacing = fold.spacing * ac_width_of(sum_type);
    const uint8_t *const end = sums + lanes * ac_width_of(sum_type);
    for (; sums < end; sums += GROUP * AC_VECTOR_BYTES) {
        u32_vector group[GROUP];
        AC_UNROLL
        for (int i = 0; i < GROUP; i++)
            group[i] = ((const u32_vector *)sums)[i];
        for (ptrdiff_t term = 1; term < fold.terms; term++) {
            AC_UNROLL
            for (int i = 0; i < GROUP; i++)
                add_to(sum_type, &group[i], (const u32_vector *)(sums + term * spacing) + i);
        }
        AC_UNROLL
        for (int i = 0; i < GROUP; i++)
            ((u32_vector *)sums)[i] = group[i];
    }
}

ptrdiff_t ac_fold_lanes(ac_type type, ac_fold fold, void *sums, ptrdiff_t lanes)
{
    lanes -= (ptrdiff_t)(fold.terms - 1) * fold.spacing;
    switch (ac_sum_type(type)) {
    case AC_TYPE_I32: fold_as(AC_TYPE_I32, fold, sums, lanes); break;
    case AC_TYPE_I64: fold_as(AC_TYPE_I64, fold, sums, lanes); break;
    case AC_TYPE_F32: fold_as(AC_TYPE_F32, fold, sums, lanes); break;
    default: fold_as(AC_TYPE_F64, fold, sums, lanes); break;
    }
    return lanes;
}
