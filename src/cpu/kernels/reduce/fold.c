#include "cpu/kernels/reduce/fold.h"

#include "cpu/kernels/reduce/sum_vectors.h"

enum { GROUP = AC_FOLD_SLACK_BYTES / AC_VECTOR_BYTES };

AC_INLINE void fold_as(ac_type sum_type, ac_fold fold, uint8_t *sums, ptrdiff_t lanes)
{
    const ptrdiff_t spacing = fold.spacing * ac_width_of(sum_type);
    const uint8_t *const end = sums + lanes * ac_width_of(sum_type);
    for (; sums < end; sums += GROUP * AC_VECTOR_BYTES) {
        ac_u32_vector group[GROUP];
        AC_UNROLL
        for (int i = 0; i < GROUP; i++)
            group[i] = ((const ac_u32_vector *)sums)[i];
        for (ptrdiff_t term = 1; term < fold.terms; term++) {
            AC_UNROLL
            for (int i = 0; i < GROUP; i++)
                ac_add_vector(sum_type, &group[i],
                              (const ac_u32_vector *)(sums + term * spacing) + i);
        }
        AC_UNROLL
        for (int i = 0; i < GROUP; i++)
            ((ac_u32_vector *)sums)[i] = group[i];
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
