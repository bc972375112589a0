#include "cpu/top_k_kernels.h"

static void make_keys(const ac_keying *keying, const uint8_t *src, ptrdiff_t step, ptrdiff_t count,
                      uint32_t *keys)
{
    for (ptrdiff_t i = 0; i < count; i++)
        keys[i] =
            (uint32_t)ac_top_key_of(keying->width, keying, ac_load_bits(step, src + i * step));
}

static void find_winners(const ac_keying *keying, const uint8_t *src, ptrdiff_t blocks,
                         uint32_t *winners)
{
    const ptrdiff_t width = keying->width;
    for (ptrdiff_t block = 0; block < blocks; block++) {
        uint64_t highest = 0;
        for (int i = 0; i < AC_KEY_BLOCK; i++, src += width) {
            const uint64_t element = ac_load_bits(width, src);
            const uint64_t key = ac_top_key_of(width, keying, element);
            if (key >= highest) {
                highest = key;
                winners[block] = (uint32_t)element;
            }
        }
    }
}

static ac_key_range bound(const uint32_t *keys, ptrdiff_t count, ptrdiff_t k)
{
    ac_key_range range = {UINT32_MAX, 0};
    for (ptrdiff_t column = 0; column < k; column++) {
        uint32_t highest = 0;
        for (ptrdiff_t i = column; i < count; i += k)
            highest = keys[i] > highest ? keys[i] : highest;
        range.low = highest < range.low ? highest : range.low;
        range.high = highest > range.high ? highest : range.high;
    }
    return range;
}

static ptrdiff_t count_above(const uint32_t *keys, ptrdiff_t count, uint32_t limit)
{
    ptrdiff_t above = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        above += keys[i] > limit;
    return above;
}

static uint32_t mask_at_least(const uint32_t *keys, uint32_t threshold)
{
    uint32_t mask = 0;
    for (int i = 0; i < AC_KEY_BLOCK; i++)
        mask |= (uint32_t)(keys[i] >= threshold) << i;
    return mask;
}

static void count_above_each(const uint32_t *keys, ptrdiff_t count, uint32_t *counts)
{
    for (ptrdiff_t i = 0; i < count; i++)
        counts[i] = (uint32_t)count_above(keys, count, keys[i]);
}

const ac_top_k_kernels ac_top_k_portable = {.make_keys = make_keys,
                                            .find_winners = find_winners,
                                            .bound = bound,
                                            .count_above = count_above,
                                            .mask_at_least = mask_at_least,
                                            .count_above_each = count_above_each};
