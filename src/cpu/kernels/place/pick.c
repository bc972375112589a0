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
#include "cpu/bits.h"

enum { MAX_CHUNK = 16, UNROLL = 8 };

bool ac_can_pick(const ac_indices *indices, ptrdiff_t width)
{
    const ac_axis row = ac_space_inner(&indices->space, 0);
    return width <= MAX_CHUNK && row.extent >= 4 * UNROLL && row.src == indices->space.width.src &&
           row.dst == width && indices->stride >= width && indices->stride < INT32_MAX &&
           indices->extent < INT32_MAX;
}

/* What the rare kinds of index need. */
typedef struct items {
    const uint8_t *first;
    uint32_t stride, last;
    uint32_t bits, highest; /* An index's mask, and the highest index that is not negative. */
    uint8_t spare[MAX_CHUNK];
} items;

/* Out of line, or the unrolled loops would have 160 copies of it. */
static AC_NOINLINE const uint8_t *rare_item(uint32_t index, const items *all)
{
    index = index > all->highest ? all->last - (all->bits - index) : index;
    return index == all->last ? all->spare : all->first + (size_t)index * all->stride;
}

/* An index is loaded without its sign, so one comparison finds the two rare kinds: a negative one,
 * and that of the last item. */
AC_INLINE void pick(ptrdiff_t chunk, ptrdiff_t index_width, ptrdiff_t item_width, const items *all,
                    const uint8_t *data, ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t width = chunk <= 2 ? chunk : item_width;
    const uint32_t bits = (uint32_t)ac_low_bytes(index_width, UINT64_MAX);
    const uint32_t highest_usual = all->highest - (all->highest == all->last && width < chunk);
    const uint8_t *const src = all->first;
    uint32_t stride = all->stride;
    for (const uint8_t *end = data + count * index_width; data != end;
         data += UNROLL * index_width, dst += UNROLL * width) {
        AC_OPAQUE(stride); /* Both factors stay 32 bits wide, for a faster multiply. */
        AC_UNROLL
        for (ptrdiff_t i = 0; i < UNROLL; i++) {
            uint32_t index = (uint32_t)ac_load_index(data + i * index_width, index_width) & bits;
            AC_OPAQUE(index);
            const uint8_t *item = __builtin_expect(index > highest_usual, 0)
                                      ? rare_item(index, all)
                                      : src + (size_t)index * stride;
            memcpy(dst + i * width, item, (size_t)chunk);
        }
    }
}

ptrdiff_t ac_pick(const ac_indices *indices, const uint8_t *data, ptrdiff_t count,
                  const uint8_t *src, uint8_t *dst)
{
    const ptrdiff_t width = ac_space_inner(&indices->space, 0).dst;
    const ptrdiff_t last = indices->extent - 1;
    items all = {.first = src,
                 .stride = (uint32_t)indices->stride,
                 .last = (uint32_t)last,
                 .bits = (uint32_t)ac_low_bytes(indices->space.width.src, UINT64_MAX),
                 .highest =
                     (uint32_t)ac_min((ptrdiff_t)(ac_highest(indices->type) & INT32_MAX), last)};
    memcpy(all.spare, src + last * indices->stride, (size_t)width);
    const ptrdiff_t done = (count - 1) / UNROLL * UNROLL;
#define PICK(index_width)                                                                          \
    (width == 1   ? pick(1, index_width, width, &all, data, done, dst)                             \
     : width == 2 ? pick(2, index_width, width, &all, data, done, dst)                             \
     : width <= 4 ? pick(4, index_width, width, &all, data, done, dst)                             \
     : width <= 8 ? pick(8, index_width, width, &all, data, done, dst)                             \
                  : pick(MAX_CHUNK, index_width, width, &all, data, done, dst))
    AC_WITH_WIDTH_OF(indices, PICK);
    return done;
}
