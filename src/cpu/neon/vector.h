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

typedef uint8x16_t ac_vector;

/* Loads part `index` of a vector that is cut into parts of 1, 2 or 4 bytes. */
AC_INLINE ac_vector ac_insert_part(ac_vector v, const uint8_t *src, ptrdiff_t bytes,
                                   ptrdiff_t index)
{
#define INSERT(lane, lanes)                                                                        \
    do {                                                                                           \
        lane part;                                                                                 \
        __builtin_memcpy(&part, src, sizeof part);                                                 \
        lanes parts = (lanes)v;                                                                    \
        parts[index] = part;                                                                       \
        return (ac_vector)parts;                                                                   \
    } while (0)

    switch (bytes) {
    case 1: INSERT(uint8_t, uint8x16_t);
    case 2: INSERT(uint16_t, uint16x8_t);
    default: INSERT(uint32_t, uint32x4_t);
    }
#undef INSERT
}

/* A vector that starts with the 1, 2, 4, 8 or 16 bytes at `src`. The rest of it is of no use. */
AC_INLINE ac_vector ac_load_part(const uint8_t *src, ptrdiff_t bytes)
{
    if (bytes == 16)
        return vld1q_u8(src);
    uint64_t word = 0;
    __builtin_memcpy(&word, src, (size_t)bytes);
    const uint8x8_t half = bytes == 8 ? vld1_u8(src) : vcreate_u8(word);
#ifdef __clang__ /* It would spend an instruction on zeros. */
    return __builtin_shufflevector(half, half, 0, 1, 2, 3, 4, 5, 6, 7, -1, -1, -1, -1, -1, -1, -1,
                                   -1);
#else
    return vcombine_u8(half, vdup_n_u8(0));
#endif
}

/* Stores part `index` of a vector that is cut into parts of 1, 2, 4, 8 or 16 bytes. */
AC_INLINE void ac_store_part(uint8_t *dst, ac_vector v, ptrdiff_t bytes, ptrdiff_t index)
{
    switch (bytes) {
    case 1: *dst = v[index]; break;
    case 2: __builtin_memcpy(dst, &(uint16_t){((uint16x8_t)v)[index]}, 2); break;
    case 4: __builtin_memcpy(dst, &(uint32_t){((uint32x4_t)v)[index]}, 4); break;
    case 8: vst1_u8(dst, index == 0 ? vget_low_u8(v) : vget_high_u8(v)); break;
    default: vst1q_u8(dst, v); break;
    }
}

/* The low `width` bytes of `bits`, in every lane. */
AC_INLINE ac_vector ac_repeat_bits(ptrdiff_t width, uint64_t bits)
{
    return width == 1   ? vdupq_n_u8((uint8_t)bits)
           : width == 2 ? (ac_vector)vdupq_n_u16((uint16_t)bits)
           : width == 4 ? (ac_vector)vdupq_n_u32((uint32_t)bits)
                        : (ac_vector)vdupq_n_u64(bits);
}

/* TBL on 1 to 4 vectors. An index beyond them gives 0. */
AC_INLINE ac_vector ac_look_up(const ac_vector *v, ptrdiff_t count, ac_vector indices)
{
    switch (count) {
    case 1: return vqtbl1q_u8(v[0], indices);
    case 2: return vqtbl2q_u8(((uint8x16x2_t){{v[0], v[1]}}), indices);
    case 3: return vqtbl3q_u8(((uint8x16x3_t){{v[0], v[1], v[2]}}), indices);
    default: return vqtbl4q_u8(((uint8x16x4_t){{v[0], v[1], v[2], v[3]}}), indices);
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

enum { AC_MAX_ZIPPED = 22 }; /* Vectors that, with a few to spare, stay in registers. */

/* One round of zips over an even number of vectors: the lanes of their first half alternate with
 * those of their second half. With `undo` it is a round of unzips. */
AC_INLINE void ac_zip_round(ptrdiff_t width, ac_vector *v, ptrdiff_t count, bool undo)
{
    const ptrdiff_t half = count / 2;
    ac_vector dealt[AC_MAX_ZIPPED];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < half; i++) {
        if (undo) {
            dealt[i] = ac_even_lanes(width, v[2 * i], v[2 * i + 1]);
            dealt[half + i] = ac_odd_lanes(width, v[2 * i], v[2 * i + 1]);
        } else {
            dealt[2 * i] = ac_zip_low(width, v[i], v[half + i]);
            dealt[2 * i + 1] = ac_zip_high(width, v[i], v[half + i]);
        }
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        v[i] = dealt[i];
}

/* Transposes the row-major matrix that the lanes of `count` vectors make up, and which has `rows`
 * rows: a power of two up to 32. That takes log2(rows) rounds of zips:
 *
 *     a0 a1 a2 a3        a0 c0 a1 c1        a0 b0 c0 d0
 *     b0 b1 b2 b3   ->   a2 c2 a3 c3   ->   a1 b1 c1 d1
 *     c0 c1 c2 c3        b0 d0 b1 d1        a2 b2 c2 d2
 *     d0 d1 d2 d3        b2 d2 b3 d3        a3 b3 c3 d3
 *
 * The rows need not be whole vectors. Of n lanes, a round takes the one at place i to 2i modulo
 * n - 1, and a transpose takes it to i x rows modulo n - 1. With `undo` it is the columns that
 * number `rows`. The compiler drops the zips whose results are not used. */
AC_INLINE void ac_zip_rounds(ptrdiff_t width, ac_vector *v, ptrdiff_t count, ptrdiff_t rows,
                             bool undo)
{
    AC_UNROLL
    for (int round = 0; round < __builtin_ctz((unsigned)rows); round++)
        ac_zip_round(width, v, count, undo);
}

#endif
