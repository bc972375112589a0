/* A gather along a short axis: see ac_table_args. */
#include "cpu/neon/place/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/vector.h"

AC_INLINE void look_up_rows(ptrdiff_t vectors, const ac_table_args *args, const uint8_t *src,
                            uint8_t *dst, ptrdiff_t rows)
{
    const ac_table_args a = *args; /* Which the stores cannot alias. */
    const ptrdiff_t last = a.bytes - AC_VECTOR_BYTES;
    const ac_vector last_indices = vld1q_u8(a.indices + last);
    for (; rows > 0; rows--, src += a.row.src, dst += a.row.dst) {
        ac_vector table[AC_MAX_TABLE_VECTORS];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < vectors; i++)
            table[i] = vld1q_u8(src + i * AC_VECTOR_BYTES);
        for (ptrdiff_t i = 0; i < last; i += AC_VECTOR_BYTES)
            vst1q_u8(dst + i, ac_look_up(table, vectors, vld1q_u8(a.indices + i)));
        vst1q_u8(dst + last, ac_look_up(table, vectors, last_indices));
    }
}

void ac_neon_table(const ac_table_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t rows)
{
    switch (args->vectors) {
    case 1: look_up_rows(1, args, src, dst, rows); break;
    case 2: look_up_rows(2, args, src, dst, rows); break;
    case 3: look_up_rows(3, args, src, dst, rows); break;
    default: look_up_rows(4, args, src, dst, rows); break;
    }
}

#endif
