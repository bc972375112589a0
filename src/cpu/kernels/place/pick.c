/* An item is one load and one store of a *chunk*: its width, rounded up to a power of two. The next
 * item overwrites the excess. Of items of 3 bytes, at the indices 1, 0 and 2:
 *
 *     input     a a a b b b c c c          output    b b b c
 *                                                          a a a b
 *                                                                c c c
 *
 * Nothing may be read after the input's last item, so a spare copy stands in for it. Nothing may be
 * written after the row, so its last items are left to another kernel. */
#include "cpu/kernels/place/pick.h"

#include "core/arithmetic.h"
#include "core/compiler.h"

enum { MAX_CHUNK = 16, UNROLL = 8 };

bool ac_can_pick(const ac_indices *indices, ptrdiff_t width)
{
    const ac_axis row = ac_space_inner(&indices->space, 0);
    return width <= MAX_CHUNK && row.extent >= 4 * UNROLL && row.src == indices->space.width.src &&
           row.dst == width && indices->stride >= width && indices->stride < INT32_MAX &&
           indices->extent < INT32_MAX;
}

/* An index is loaded without its sign, so one comparison finds the two rare kinds: a negative one,
 * and that of the last item. */
AC_INLINE ptrdiff_t pick(ptrdiff_t chunk, ptrdiff_t index_width, const ac_indices *indices,
                         const uint8_t *data, ptrdiff_t count, const uint8_t *src, uint8_t *dst)
{
    const ptrdiff_t width = chunk <= 2 ? chunk : ac_space_inner(&indices->space, 0).dst;
    const uint32_t bits = (uint32_t)ac_index_bits(index_width);
    const uint32_t last = (uint32_t)indices->extent - 1;
    const uint32_t highest =
        (uint32_t)ac_min((ptrdiff_t)(ac_highest(indices->type) & INT32_MAX), (ptrdiff_t)last);
    const uint32_t highest_usual = highest == last && width < chunk ? last - 1 : highest;
    uint32_t stride = (uint32_t)indices->stride;
    uint8_t spare[MAX_CHUNK] = {0};
    memcpy(spare, src + (size_t)last * stride, (size_t)width);

    const ptrdiff_t done = (count - 1) / UNROLL * UNROLL;
    for (const uint8_t *end = data + done * index_width; data != end;
         data += UNROLL * index_width, dst += UNROLL * width) {
        AC_OPAQUE(stride); /* Both factors stay 32 bits wide, for a faster multiply. */
        AC_UNROLL
        for (ptrdiff_t i = 0; i < UNROLL; i++) {
            uint32_t index = (uint32_t)ac_load_index(data + i * index_width, index_width) & bits;
            AC_OPAQUE(index);
            const uint8_t *item = src + (size_t)index * stride;
            if (__builtin_expect(index > highest_usual, 0)) {
                index = index > highest ? last - (bits - index) : index;
                item = index == last ? spare : src + (size_t)index * stride;
            }
            memcpy(dst + i * width, item, (size_t)chunk);
        }
    }
    return done;
}

ptrdiff_t ac_pick(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                  const uint8_t *src, uint8_t *dst)
{
#define PICK(index_width)                                                                          \
    (width == 1   ? pick(1, index_width, indices, data, count, src, dst)                           \
     : width == 2 ? pick(2, index_width, indices, data, count, src, dst)                           \
     : width <= 4 ? pick(4, index_width, indices, data, count, src, dst)                           \
     : width <= 8 ? pick(8, index_width, indices, data, count, src, dst)                           \
                  : pick(MAX_CHUNK, index_width, indices, data, count, src, dst))
    const ptrdiff_t width = ac_space_inner(&indices->space, 0).dst;
    return AC_WITH_WIDTH_OF(indices, PICK);
}
