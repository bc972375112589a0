#include "cpu/bits.h"
#include "cpu/portable/float16.h"
#include "cpu/portable/lanes.h"

#define AC_UNROLLS_ROWS 0
#include "cpu/row_loops.h"

static void widen(ac_type type, ptrdiff_t lines, ptrdiff_t count, const uint8_t *src, uint8_t *dst,
                  ac_pair pitch)
{
    for (ptrdiff_t line = 0; line < lines; line++) {
        for (ptrdiff_t i = 0; i < count; i++) {
            const uint16_t half = (uint16_t)ac_load_bits(2, src + line * pitch.src + 2 * i);
            const float x = type == AC_TYPE_F16 ? ac_f16_to_f32(half) : ac_bf16_to_f32(half);
            ac_store_bits(4, dst + line * pitch.dst + 4 * i, ac_bits_of(x));
        }
    }
}

static void narrow(ac_type type, ptrdiff_t lines, ptrdiff_t count, const uint8_t *src, uint8_t *dst,
                   ac_pair pitch)
{
    for (ptrdiff_t line = 0; line < lines; line++) {
        for (ptrdiff_t i = 0; i < count; i++) {
            const float x = ac_float_of((uint32_t)ac_load_bits(4, src + line * pitch.src + 4 * i));
            ac_store_bits(2, dst + line * pitch.dst + 2 * i,
                          type == AC_TYPE_F16 ? ac_f32_to_f16(x) : ac_f32_to_bf16(x));
        }
    }
}

const ac_row_kernels ac_rows_portable = {AC_ROW_LOOPS, .widen = widen, .narrow = narrow};
