#include "cpu/row_kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/lanes.h"
#include "cpu/neon/narrow.h"

#define AC_UNROLLS_ROWS 1
#include "cpu/row_loops.h"

/* Converts 1 or 8 elements. It loads them all before it stores any. */
AC_INLINE void convert_step(ac_type type, bool widens, ptrdiff_t count, const uint8_t *src,
                            uint8_t *dst)
{
    if (widens) {
        const ac_vector halves = ac_load_part(src, 2 * count);
        ac_store_part(dst, (ac_vector)ac_widen_float(type, halves, false), count == 1 ? 4 : 16, 0);
        if (count > 1)
            vst1q_u8(dst + 16, (ac_vector)ac_widen_float(type, halves, true));
    } else {
        const float32x4_t low = (float32x4_t)ac_load_part(src, count == 1 ? 4 : 16);
        const float32x4_t high = count == 1 ? low : (float32x4_t)vld1q_u8(src + 16);
        ac_store_part(dst, type == AC_TYPE_F16 ? ac_to_f16(low, high) : ac_to_bf16(low, high),
                      2 * count, 0);
    }
}

AC_INLINE void convert(ac_type type, bool widens, ptrdiff_t lines, ptrdiff_t count,
                       const uint8_t *src, uint8_t *dst, ac_pair pitch)
{
    const ac_pair width = {widens ? 2 : 4, widens ? 4 : 2};
    for (ptrdiff_t line = 0; line < lines; line++) {
        const uint8_t *from = src + line * pitch.src;
        uint8_t *to = dst + line * pitch.dst;
        for (ptrdiff_t n = count / 16; n > 0; n--, from += 16 * width.src, to += 16 * width.dst) {
            convert_step(type, widens, 8, from, to);
            convert_step(type, widens, 8, from + 8 * width.src, to + 8 * width.dst);
        }
        if (count & 8)
            convert_step(type, widens, 8, from, to);
        for (ptrdiff_t i = count & 8; i < (count & 15); i++)
            convert_step(type, widens, 1, from + i * width.src, to + i * width.dst);
    }
}

static void widen(ac_type type, ptrdiff_t lines, ptrdiff_t count, const uint8_t *src, uint8_t *dst,
                  ac_pair pitch)
{
    if (type == AC_TYPE_F16)
        convert(AC_TYPE_F16, true, lines, count, src, dst, pitch);
    else
        convert(AC_TYPE_BF16, true, lines, count, src, dst, pitch);
}

static void narrow(ac_type type, ptrdiff_t lines, ptrdiff_t count, const uint8_t *src, uint8_t *dst,
                   ac_pair pitch)
{
    if (type == AC_TYPE_F16)
        convert(AC_TYPE_F16, false, lines, count, src, dst, pitch);
    else
        convert(AC_TYPE_BF16, false, lines, count, src, dst, pitch);
}

const ac_row_kernels ac_rows_neon = {AC_ROW_LOOPS, .widen = widen, .narrow = narrow};

#endif
