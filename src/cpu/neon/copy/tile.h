/* Transposing one tile in registers.
 *
 * A tile loads one line of input for each of its columns, and stores one line of output for each of
 * its rows. Lines shorter than a vector give narrower tiles, for few channels and for edges. The
 * width and the sides must be constants once inlined. */
#ifndef AC_CPU_NEON_COPY_TILE_H
#define AC_CPU_NEON_COPY_TILE_H

#include "core/arithmetic.h"
#include "cpu/neon/channels.h"

/* Stores the low halves of `a` and `b` side by side, and their high halves likewise:
 *
 *     a      a0 | a1         stp d, d      a0 b0
 *     b      b0 | b1         st2 lane 1    a1 b1
 *
 * Each costs what the store of a vector does, so a round of zips is saved. Compilers undo that:
 * they turn the stp into a zip and a store, and GCC copies both vectors for the st2, which needs
 * neighbouring registers. So the registers are named, and calls take them in `turn`. */
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through both.
AC_INLINE void ac_store_halves(uint8_t *lows, uint8_t *highs, ac_vector a, ac_vector b,
                               ptrdiff_t turn)
{
#ifdef __aarch64__
    typedef uint8_t line[AC_VECTOR_BYTES];
    line *const low_line = (line *)lows;
    line *const high_line = (line *)highs;
#define STORE_FROM(first, second)                                                                  \
    do {                                                                                           \
        register ac_vector x __asm__(first) = a;                                                   \
        register ac_vector y __asm__(second) = b;                                                  \
        __asm__("stp %d1, %d2, %0" : "=Q"(*low_line) : "w"(x), "w"(y));                            \
        __asm__("st2 {%1.d, %2.d}[1], %0" : "=Q"(*high_line) : "w"(x), "w"(y));                    \
    } while (0)

    switch (turn % 4) {
    case 0: STORE_FROM("v24", "v25"); break;
    case 1: STORE_FROM("v26", "v27"); break;
    case 2: STORE_FROM("v28", "v29"); break;
    default: STORE_FROM("v30", "v31"); break;
    }
#undef STORE_FROM
#else /* Through SIMDe. */
    (void)turn;
    vst1q_u8(lows, ac_zip_low(8, a, b));
    vst1q_u8(highs, ac_zip_high(8, a, b));
#endif
}

/* Transposes and stores a vector, or a part of one, from each of `columns` lines.
 *
 * They are zipped in one group, or in two side by side. Those are squares where an output line is
 * two vectors. Where it is one vector of narrow lanes, they are its halves. */
AC_INLINE void ac_store_transposed(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns, ac_vector *v,
                                   uint8_t *dst, ptrdiff_t dst_pitch)
{
    const ptrdiff_t group = ac_min(columns, AC_VECTOR_BYTES / width / (width <= 2 ? 2 : 1));
    const ptrdiff_t parts = AC_VECTOR_BYTES / (group * width);
    ac_zip_rounds(width, v, group, group, false);
    if (columns > group)
        ac_zip_rounds(width, v + group, group, group, false);

    if (columns > group && parts == 2) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < rows / 2; i++, dst += 2 * dst_pitch)
            ac_store_halves(dst, dst + dst_pitch, v[i], v[group + i], i);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t r = 0; r < rows; r++, dst += dst_pitch) {
        if (columns > group)
            AC_OPAQUE(dst); /* So that both stores take the same address, and become one stp. */
        ac_store_part(dst, v[r / parts], group * width, r % parts);
        if (columns > group)
            vst1q_u8(dst + AC_VECTOR_BYTES, v[group + r]);
    }
}

AC_INLINE void ac_transpose_lanes(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns,
                                  const uint8_t *src, ptrdiff_t src_pitch, uint8_t *dst,
                                  ptrdiff_t dst_pitch)
{
    const ptrdiff_t lanes = ac_min(rows, AC_VECTOR_BYTES / width);
    const ptrdiff_t per_line = rows / lanes;
    ac_vector v[16];
    AC_UNROLL
    for (ptrdiff_t c = 0; c < columns; c++, src += src_pitch) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < per_line; i++)
            v[i * columns + c] = ac_load_part(src + i * AC_VECTOR_BYTES, lanes * width);
    }
    AC_UNROLL
    for (ptrdiff_t i = 0; i < per_line; i++, dst += lanes * dst_pitch)
        ac_store_transposed(width, lanes, columns, v + i * columns, dst, dst_pitch);
}

/* A square tile of pixels that are three lanes of `lane` bytes. ld3 and st3 part the lanes and join
 * them again, around three tiles of half a vector's side. */
AC_INLINE void ac_transpose_pixels(ptrdiff_t lane, const uint8_t *src, ptrdiff_t src_pitch,
                                   uint8_t *dst, ptrdiff_t dst_pitch)
{
    const ptrdiff_t side = AC_VECTOR_BYTES / 2 / lane;
    ac_vector v[3][8];
    AC_UNROLL
    for (ptrdiff_t c = 0; c < side; c++, src += src_pitch) {
        uint8x8_t parted[3];
        ac_load_3_halves(lane, src, parted);
        AC_UNROLL
        for (int i = 0; i < 3; i++)
            v[i][c] = vcombine_u8(parted[i], vdup_n_u8(0));
    }
    AC_UNROLL
    for (int i = 0; i < 3; i++)
        ac_zip_rounds(lane, v[i], side, side, false);
    AC_UNROLL
    for (ptrdiff_t r = 0; r < side; r++, dst += dst_pitch) {
        uint8x8_t parted[3];
        AC_UNROLL
        for (int i = 0; i < 3; i++)
            parted[i] = r % 2 == 0 ? vget_low_u8(v[i][r / 2]) : vget_high_u8(v[i][r / 2]);
        ac_store_3_halves(lane, dst, parted);
    }
}

AC_INLINE void ac_transpose_tile(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns,
                                 const uint8_t *src, ptrdiff_t src_pitch, uint8_t *dst,
                                 ptrdiff_t dst_pitch)
{
    if (width % 3 != 0) {
        ac_transpose_lanes(width, rows, columns, src, src_pitch, dst, dst_pitch);
        return;
    }
    AC_UNROLL
    for (ptrdiff_t r = 0; r < rows; r += columns)
        ac_transpose_pixels(width / 3, src + r * width, src_pitch, dst + r * dst_pitch, dst_pitch);
}

#endif
