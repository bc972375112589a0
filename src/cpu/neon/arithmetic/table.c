/* Looking bytes up in a table of 256. */
#include "cpu/arithmetic_kernels.h"

#if AC_HAVE_NEON

#include "cpu/bits.h"
#include "cpu/neon/vector.h"

enum { WORD_BYTES = 8, PAIR = AC_VECTOR_BYTES + WORD_BYTES };

/* One TBL reaches a quarter of the table, and gives 0 beyond. GCC would keep an array in memory. */
#define QUARTERS uint8x16x4_t first, uint8x16x4_t second, uint8x16x4_t third, uint8x16x4_t fourth

AC_INLINE ac_vector look_up_vector(const uint8_t *src, QUARTERS)
{
    const ac_vector x = vld1q_u8(src);
    return vqtbl4q_u8(first, x) | vqtbl4q_u8(second, x ^ 0x40) | vqtbl4q_u8(third, x ^ 0x80) |
           vqtbl4q_u8(fourth, x ^ 0xc0);
}

AC_INLINE uint64_t look_up_word(const uint8_t *src, const uint8_t *table)
{
    const uint64_t bytes = ac_load_bits(WORD_BYTES, src);
    uint64_t found = 0;
    AC_UNROLL
    for (int shift = 0; shift < 64; shift += 8) {
        found |= (uint64_t)table[bytes >> shift & 0xff] << shift;
        AC_OPAQUE(found); /* Each shift then stays within its OR. */
    }
    return found;
}

/* TBL keeps only the vector pipes busy, so the load and integer pipes take a word beside each
 * vector. The last vector slides back, and is read first in case the row is done in place. */
AC_INLINE void look_up_row(const uint8_t *src, uint8_t *dst, ptrdiff_t columns,
                           const uint8_t *table, QUARTERS)
{
    const ptrdiff_t end = columns - AC_VECTOR_BYTES;
    const ac_vector last = look_up_vector(src + end, first, second, third, fourth);
    ptrdiff_t c = 0;
    for (; c + PAIR <= end; c += PAIR) {
        vst1q_u8(dst + c, look_up_vector(src + c, first, second, third, fourth));
        ac_store_bits(WORD_BYTES, dst + c + AC_VECTOR_BYTES,
                      look_up_word(src + c + AC_VECTOR_BYTES, table));
    }
    for (; c < end; c += AC_VECTOR_BYTES)
        vst1q_u8(dst + c, look_up_vector(src + c, first, second, third, fourth));
    vst1q_u8(dst + end, last);
}

void ac_neon_table_kernel(const ac_op *op, const ac_op_tile *tile)
{
    if (tile->columns < AC_VECTOR_BYTES) {
        ac_run_padded(op, tile, 0);
        return;
    }
    const uint8_t *table = ((const ac_table_op *)op)->table;
    const uint8x16x4_t first = vld1q_u8_x4(table);
    const uint8x16x4_t second = vld1q_u8_x4(table + 0x40);
    const uint8x16x4_t third = vld1q_u8_x4(table + 0x80);
    const uint8x16x4_t fourth = vld1q_u8_x4(table + 0xc0);
    for (ptrdiff_t r = 0; r < tile->rows; r++)
        look_up_row(tile->in->at + r * tile->in->pitch, tile->dst + r * tile->pitch, tile->columns,
                    table, first, second, third, fourth);
}

#endif
