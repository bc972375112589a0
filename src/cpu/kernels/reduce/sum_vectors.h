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

/* A vector of sums, in the member of their type. Were it one member that is cast, GCC would copy it
 * on every turn of a loop. */
typedef struct ac_sum_vector {
    ac_u32_vector u32;
    ac_u64_vector u64;
    ac_f32_vector f32;
    ac_f64_vector f64;
} ac_sum_vector;

AC_INLINE void ac_load_vector(ac_sum_vector *sum, const void *src)
{
    sum->u32 = *(const ac_u32_vector *)src;
    sum->u64 = (ac_u64_vector)sum->u32;
    sum->f32 = (ac_f32_vector)sum->u32;
    sum->f64 = (ac_f64_vector)sum->u32;
}

AC_INLINE void ac_add_vector(ac_type sum_type, ac_sum_vector *sum, const void *terms)
{
    switch (sum_type) {
    case AC_TYPE_I32: sum->u32 += *(const ac_u32_vector *)terms; break;
    case AC_TYPE_I64: sum->u64 += *(const ac_u64_vector *)terms; break;
    case AC_TYPE_F32: sum->f32 += *(const ac_f32_vector *)terms; break;
    default: sum->f64 += *(const ac_f64_vector *)terms; break;
    }
}

AC_INLINE void ac_store_vector(ac_type sum_type, void *dst, const ac_sum_vector *sum)
{
    switch (sum_type) {
    case AC_TYPE_I32: *(ac_u32_vector *)dst = sum->u32; break;
    case AC_TYPE_I64: *(ac_u64_vector *)dst = sum->u64; break;
    case AC_TYPE_F32: *(ac_f32_vector *)dst = sum->f32; break;
    default: *(ac_f64_vector *)dst = sum->f64; break;
    }
}

#endif
