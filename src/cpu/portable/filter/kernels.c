/* Both passes of a filter, one lane at a time: see filter_kernels.h. */
#include "cpu/filter_kernels.h"

#include "core/type_traits.h"
#include "cpu/portable/float_pixels.h"
#include "cpu/portable/lanes.h"

float ac_load_filtered(ac_type type, const uint8_t *src)
{
    switch (type) {
    case AC_TYPE_U8: return AC_BYTE_BIAS + (float)*src;
    case AC_TYPE_I8: return AC_BYTE_BIAS + (float)(*src ^ 0x80);
    case AC_TYPE_U16: return (float)(uint16_t)ac_load_bits(2, src);
    default: return ac_load_float_pixel(type, src);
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
    default: ac_store_float_pixel(type, value, dst); break;
    }
}

/* The sum of one element, as its taps come. */
typedef struct sum {
    float first, rounded;
    double exact; /* Used where `rounded` overflows. */
} sum;

static void add_tap(sum *s, float tap, float weight)
{
    if (weight == 0)
        return;
    s->rounded = ac_fused_multiply_add(tap, weight, s->rounded);
    s->exact += (double)tap * (double)weight;
}

/* Adding 0 drops the sign of a zero, which taps of no weight could change. */
static float end_sum(const sum *s, const ac_sum_ending *ending)
{
    const float x = s->rounded;
    if (ending->clamps)
        return x < ending->lowest ? ending->lowest : x > ending->highest ? ending->highest : x;
    if (!ending->settles)
        return x;
    const double total = x - x == 0 ? (double)x : s->exact;
    const float distance = (float)__builtin_fabs(total - (double)s->first);
    return distance < __builtin_fabsf(s->first) * AC_SETTLING ? s->first : (float)total + 0.0F;
}

static bool vertical(const ac_weighted_rows *rows, ptrdiff_t lanes, uint8_t *dst)
{
    const ac_pair width = {ac_width_of(rows->from), ac_width_of(rows->to)};
    for (ptrdiff_t i = 0; i < lanes; i++) {
        const uint8_t *row = rows->first;
        sum s = {.first = ac_load_filtered(rows->from, row + i * width.src)};
        for (ptrdiff_t k = 0; k < rows->count; k++) {
            row = k > 0 ? ac_next_row(rows, row) : row;
            add_tap(&s, ac_load_filtered(rows->from, row + i * width.src),
                    rows->weights[k * AC_FILTER_GROUP]);
        }
        ac_store_filtered(rows->to, end_sum(&s, &rows->ending), dst + i * width.dst);
    }
    return true;
}

static bool horizontal(const ac_weighted_columns *columns, const uint8_t *src, uint8_t *dst)
{
    for (ptrdiff_t i = 0; i < columns->groups * AC_FILTER_GROUP; i++) {
        const ac_pixel_group *group = ac_group_of(columns, i);
        const ptrdiff_t j = i % AC_FILTER_GROUP;
        for (ptrdiff_t c = 0; c < columns->channels * 4; c += 4) {
            const uint8_t *taps = src + group->src[j] + c;
            sum s = {.first = ac_load_filtered(AC_TYPE_F32, taps)};
            for (ptrdiff_t k = 0; k < columns->taps; k++)
                add_tap(&s, ac_load_filtered(AC_TYPE_F32, taps + k * columns->stride),
                        group->weights[k][j]);
            ac_store_filtered(AC_TYPE_F32, end_sum(&s, &columns->ending), dst + group->dst[j] + c);
        }
    }
    return true;
}

const ac_filter_kernels ac_filter_portable = {vertical, horizontal, NULL};
