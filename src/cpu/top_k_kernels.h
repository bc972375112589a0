/* The micro-kernels of top-k, for elements of up to 4 bytes. They work on arrays of 32-bit keys. */
#ifndef AC_CPU_TOP_K_KERNELS_H
#define AC_CPU_TOP_K_KERNELS_H

#include "cpu/backends.h"
#include "cpu/order.h"

enum {
    AC_KEY_GROUP = 8,  /* A kernel may round a count up to this, and its arrays must have room. */
    AC_KEY_BLOCK = 32, /* Neighbours that are skipped together. A mask has a bit for each. */
    AC_FEWEST_BLOCKS = 4,
};

/* How elements become keys, of which the highest wins. These are the rank keys of an argmax (see
 * order.h), complemented for the smallest. So a NaN then comes last, where an argmin has it win. */
typedef struct ac_keying {
    ptrdiff_t width; /* Of an element, and of its key. */
    ac_key_masks masks;
    uint64_t complement; /* All the bits of a key for the smallest, and else 0. */
} ac_keying;

/* `width` is the keying's. As a constant, it leaves only a few instructions. */
AC_INLINE uint64_t ac_top_key_of(ptrdiff_t width, const ac_keying *keying, uint64_t element)
{
    return ac_rank_key_of(width, &keying->masks, element) ^ keying->complement;
}

typedef struct ac_key_range {
    uint32_t low, high;
} ac_key_range;

typedef struct ac_top_k_kernels {
    /* The keys of `count` elements that lie `step` bytes apart: their width, or 4 if they have been
     * zero-extended. Then `src` may be `keys`. `count` is a multiple of AC_KEY_GROUP, and not 0. */
    void (*make_keys)(const ac_keying *keying, const uint8_t *src, ptrdiff_t step, ptrdiff_t count,
                      uint32_t *keys);
    /* An element with the highest key in each contiguous block, zero-extended. There are at least
     * AC_FEWEST_BLOCKS. */
    void (*find_winners)(const ac_keying *keying, const uint8_t *src, ptrdiff_t blocks,
                         uint32_t *winners);

    /* A bit for each key of a block that is at least `threshold`. */
    uint32_t (*mask_at_least)(const uint32_t *keys, uint32_t threshold);

    /* The rest take one key or more, and need a block of zeros after them. */

    /* Bounds on the k-th highest key. */
    ac_key_range (*bound)(const uint32_t *keys, ptrdiff_t count, ptrdiff_t k);
    /* How many keys are above `limit`. */
    ptrdiff_t (*count_above)(const uint32_t *keys, ptrdiff_t count, uint32_t limit);
    /* How many keys are above each key. This sorts a few of them with no branch. */
    void (*count_above_each)(const uint32_t *keys, ptrdiff_t count, uint32_t *counts);
} ac_top_k_kernels;

/* Each has every kernel. */
extern const ac_top_k_kernels ac_top_k_portable, ac_top_k_neon;

#endif
