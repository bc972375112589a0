/* Vectors as plain bytes, and the operations on them that depend only on the width of a lane.
 *
 * A width, a count or a size below must be a constant once the caller is inlined, so that each
 * function comes down to the instructions of that case. */
#ifndef AC_CPU_NEON_VECTOR_H
#define AC_CPU_NEON_VECTOR_H

#include "core/compiler.h"
#include "cpu/backends.h"

#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef uint8x16_t ac_vector;

/* A vector that starts with the 4, 8 or 16 bytes at `src`. */
AC_INLINE ac_vector ac_load_part(const uint8_t *src, ptrdiff_t bytes)
{
    if (bytes == 16)
        return vld1q_u8(src);
    if (bytes == 8)
        return vcombine_u8(vld1_u8(src), vdup_n_u8(0));
    uint32_t word;
    memcpy(&word, src, sizeof word);
    return vcombine_u8(vcreate_u8(word), vdup_n_u8(0));
}

/* Stores part `index` of a vector that is cut into parts of 4, 8 or 16 bytes. */
AC_INLINE void ac_store_part(uint8_t *dst, ac_vector v, ptrdiff_t bytes, ptrdiff_t index)
{
    if (bytes == 16) {
        vst1q_u8(dst, v);
    } else if (bytes == 8) {
        vst1_u8(dst, index == 0 ? vget_low_u8(v) : vget_high_u8(v));
    } else {
        const uint32_t word = ((uint32x4_t)v)[index];
        memcpy(dst, &word, sizeof word);
    }
}

/* Defines `name(width, a, b)` as an intrinsic on lanes of `width` bytes. */
#define AC_DEFINE_BY_WIDTH(name, intrinsic)                                                        \
    AC_INLINE ac_vector name(ptrdiff_t width, ac_vector a, ac_vector b)                            \
    {                                                                                              \
        return width == 1   ? intrinsic##_u8(a, b)                                                 \
               : width == 2 ? (ac_vector)intrinsic##_u16((uint16x8_t)a, (uint16x8_t)b)             \
               : width == 4 ? (ac_vector)intrinsic##_u32((uint32x4_t)a, (uint32x4_t)b)             \
                            : (ac_vector)intrinsic##_u64((uint64x2_t)a, (uint64x2_t)b);            \
    }

AC_DEFINE_BY_WIDTH(ac_zip_low, vzip1q)
AC_DEFINE_BY_WIDTH(ac_zip_high, vzip2q)
AC_DEFINE_BY_WIDTH(ac_even_lanes, vuzp1q)
AC_DEFINE_BY_WIDTH(ac_odd_lanes, vuzp2q)

/* One perfect shuffle of the lanes of up to 16 vectors: their two halves are dealt alternately. */
AC_INLINE void ac_riffle(ptrdiff_t width, ac_vector *v, ptrdiff_t count)
{
    ac_vector dealt[16];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count / 2; i++) {
        dealt[2 * i] = ac_zip_low(width, v[i], v[i + count / 2]);
        dealt[2 * i + 1] = ac_zip_high(width, v[i], v[i + count / 2]);
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        v[i] = dealt[i];
}

/* Interleaves the lanes of 2, 4, 8 or 16 vectors: all their first lanes, then all their second, and
 * so on. Each riffle rotates the bits of a lane's position by one, so log2(count) of them transpose
 * a matrix of `count` rows. The compiler drops the zips whose results are not used. */
AC_INLINE void ac_interleave(ptrdiff_t width, ac_vector *v, ptrdiff_t count)
{
    ac_riffle(width, v, count);
    if (count >= 4)
        ac_riffle(width, v, count);
    if (count >= 8)
        ac_riffle(width, v, count);
    if (count >= 16)
        ac_riffle(width, v, count);
}

#endif
