/* Both passes of a filter, one lane at a time: see filter_kernels.h. */
#include "cpu/filter_kernels.h"

#include "core/type_traits.h"
#include "cpu/bits.h"
#include "cpu/portable/float16.h"
#include "cpu/portable/lanes.h"

float ac_load_filtered(ac_type type, const uint8_t *src)
{
    switch (type) {
    case AC_TYPE_U8: return AC_BYTE_BIAS + (float)*src;
    case AC_TYPE_I8: return AC_BYTE_BIAS + (float)(*src ^ 0x80);
    case AC_TYPE_U16: return (float)(uint16_t)ac_load_bits(2, src);
    case AC_TYPE_F16: return ac_f16_to_f32((uint16_t)ac_load_bits(2, src));
    default: return ac_float_of((uint32_t)ac_load_bits(4, src));
    }
}

static uint32_t rounded(double value, uint32_t highest)
{
    return value >= highest ? highest : value > 0 ? (uint32_t)(value + 0.5) : 0;
}

void ac_store_filtered(ac_type type, float value, uint8_t *dst)
{
    switch (type) {
    case AC_TYPE_U8:
    case AC_TYPE_I8:
        *dst =
            (uint8_t)(rounded(value - AC_BYTE_BIAS, UINT8_MAX) ^ (type == AC_TYPE_I8 ? 0x80 : 0));
        break;
    case AC_TYPE_U16: ac_store_bits(2, dst, rounded(value, UINT16_MAX)); break;
    case AC_TYPE_F16: ac_store_bits(2, dst, ac_f32_to_f16(value)); break;
    default: ac_store_bits(4, dst, ac_bits_of(value)); break;
    }
}

/* Adding 0 drops the sign of a zero, which taps of no weight could change. */
static float settled(float sum, float first, bool *is_finite)
{
    *is_finite &= sum - sum == 0;
    return __builtin_fabsf(sum - first) < __builtin_fabsf(first) * AC_SETTLING ? first : sum + 0.0F;
}

static bool vertical(const ac_weighted_rows *rows, ptrdiff_t lanes, uint8_t *dst)
{
    const ac_pair width = {ac_width_of(rows->from), ac_width_of(rows->to)};
    bool is_finite = true;
    for (ptrdiff_t i = 0; i < lanes; i++) {
        const uint8_t *row = rows->first;
        const float first = ac_load_filtered(rows->from, row + i * width.src);
        float sum = first * rows->weights[0];
        for (ptrdiff_t k = 1; k < rows->count; k++) {
            row = ac_next_row(rows, row);
            sum = ac_fused_multiply_add(ac_load_filtered(rows->from, row + i * width.src),
                                        rows->weights[k], sum);
        }
        ac_store_filtered(rows->to, rows->settles ? settled(sum, first, &is_finite) : sum,
                          dst + i * width.dst);
    }
    return is_finite;
}

static bool horizontal(const ac_weighted_columns *columns, const uint8_t *src, uint8_t *dst)
{
    bool is_finite = true;
    for (ptrdiff_t i = 0; i < columns->groups * AC_FILTER_GROUP; i++) {
        const ac_weighted_pixel pixel = ac_pixel_at(columns, i);
        for (ptrdiff_t c = 0; c < columns->channels * 4; c += 4) {
            const uint8_t *taps = src + pixel.src + c;
            const float first = ac_load_filtered(AC_TYPE_F32, taps);
            float sum = first * pixel.weights[0];
            for (ptrdiff_t k = 1; k < columns->taps; k++)
                sum =
                    ac_fused_multiply_add(ac_load_filtered(AC_TYPE_F32, taps + k * columns->stride),
                                          pixel.weights[k * AC_FILTER_GROUP], sum);
            ac_store_filtered(AC_TYPE_F32, columns->settles ? settled(sum, first, &is_finite) : sum,
                              dst + pixel.dst + c);
        }
    }
    return is_finite;
}

static void clamp(uint8_t *line, ptrdiff_t lanes, float lowest, float highest)
{
    for (uint8_t *lane = line; lane != line + 4 * lanes; lane += 4) {
        const float x = ac_load_filtered(AC_TYPE_F32, lane);
        ac_store_filtered(AC_TYPE_F32, x < lowest ? lowest : x > highest ? highest : x, lane);
    }
}

const ac_filter_kernels ac_filter_portable = {vertical, horizontal, clamp, NULL};
