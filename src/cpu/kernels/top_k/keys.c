/* From a row of any stride to contiguous keys. */
#include "core/arithmetic.h"
#include "cpu/kernels/top_k/row.h"

AC_INLINE void widen(ptrdiff_t width, const uint8_t *src, ptrdiff_t stride, ptrdiff_t count,
                     uint32_t *elements)
{
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4) {
        AC_UNROLL
        for (ptrdiff_t j = 0; j < 4; j++)
            elements[i + j] = (uint32_t)ac_load_bits(width, src + (i + j) * stride);
    }
    for (; i < count; i++)
        elements[i] = (uint32_t)ac_load_bits(width, src + i * stride);
}

void ac_load_keys(const ac_top_k_row *plan, const uint8_t *input, ptrdiff_t first, ptrdiff_t count,
                  uint32_t *keys)
{
    const ptrdiff_t width = plan->keying.width;
    const ptrdiff_t stride = plan->input_stride;
    const ptrdiff_t direct = stride == width ? count & -AC_KEY_GROUP : 0;
    if (direct > 0)
        plan->kernels->make_keys(&plan->keying, input + first * width, width, direct, keys);
    if (direct < count) {
        const uint8_t *src = input + (first + direct) * stride;
        const ptrdiff_t rest = count - direct;
        uint32_t *elements = keys + direct;
        memset(keys + count, 0, AC_KEY_GROUP * sizeof *keys);
        if (width == 4)
            widen(4, src, stride, rest, elements);
        else if (width == 2)
            widen(2, src, stride, rest, elements);
        else
            widen(1, src, stride, rest, elements);
        plan->kernels->make_keys(&plan->keying, (const uint8_t *)elements, sizeof *elements,
                                 (rest + AC_KEY_GROUP - 1) & -AC_KEY_GROUP, elements);
    }
    ac_end_keys(keys, count);
}
