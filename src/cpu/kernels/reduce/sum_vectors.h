/* Sums in the compiler's own vectors, which it builds from whatever the target has. */
#ifndef AC_CPU_KERNELS_REDUCE_SUM_VECTORS_H
#define AC_CPU_KERNELS_REDUCE_SUM_VECTORS_H

#include "cpu/reduce_kernels.h"

/* The integers are unsigned, since unused lanes may overflow. */
#define AC_VECTOR_OF(lane) lane __attribute__((vector_size(AC_VECTOR_BYTES), aligned(4), may_alias))
typedef AC_VECTOR_OF(uint32_t) ac_u32_vector;
typedef AC_VECTOR_OF(uint64_t) ac_u64_vector;
typedef AC_VECTOR_OF(float) ac_f32_vector;
typedef AC_VECTOR_OF(double) ac_f64_vector;

/* Adds the vector of `sum_type` at `terms` to `sum`. */
AC_INLINE void ac_add_vector(ac_type sum_type, ac_u32_vector *sum, const void *terms)
{
#define ADD_AS(vector) *sum = (ac_u32_vector)((vector)(*sum) + *(const vector *)terms)
    switch (sum_type) {
    case AC_TYPE_I32: ADD_AS(ac_u32_vector); break;
    case AC_TYPE_I64: ADD_AS(ac_u64_vector); break;
    case AC_TYPE_F32: ADD_AS(ac_f32_vector); break;
    default: ADD_AS(ac_f64_vector); break;
    }
#undef ADD_AS
}

#endif
