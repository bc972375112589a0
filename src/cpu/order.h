/* Keys: the elements of any type as unsigned integers, of which the winner's is the highest.
 *
 * One comparison of keys then serves min and max, signed and unsigned integers, and floats. For the
 * max of f16, say:
 *
 *     element   -inf    -1      -0      +0      1       +inf    any NaN
 *     key       0x0000  0x4000  0x7c00  0x7c01  0xb801  0xf801  above that
 *
 * Argmin and argmax use ranks. A rank has a key in its high half and a place in its low half, where
 * the place is the element's index if the last of equals wins, and else its complement. So again
 * the highest wins, and in whatever order they are compared. */
#ifndef AC_CPU_ORDER_H
#define AC_CPU_ORDER_H

#include "core/compiler.h"
#include "core/type_traits.h"
#include "cpu/bits.h"

typedef struct ac_order {
    uint8_t type; /* An ac_type. */
    bool lowest;  /* Whether the lowest element wins. */
    bool last;    /* Whether the last of equals does. */
} ac_order;

/* What makes keys. Only the low bits of each count, as many as an element has. */
typedef struct ac_key_masks {
    uint64_t flip; /* XORed with an integer, it gives the key. It negates a float for a min. */
    uint64_t sign; /* The sign bit of a float; 0 for an integer. */
    uint64_t nans; /* The NaNs of each sign, which is also the mask of the mantissa. */
} ac_key_masks;

/* `width` is that of the order's type. As a constant, it leaves only a few instructions. */
AC_INLINE ac_key_masks ac_key_masks_of(ptrdiff_t width, ac_order order)
{
    const uint64_t top = UINT64_C(1) << (8 * width - 1);
    if (width == 1 || !ac_is_float(order.type))
        return (ac_key_masks){.flip = (ac_is_signed_integer(order.type) ? top : 0) ^
                                      (0 - (uint64_t)order.lowest)};
    const int mantissa = width == 8 ? 52 : width == 4 ? 23 : order.type == AC_TYPE_F16 ? 10 : 7;
    return (ac_key_masks){order.lowest ? top : 0, top, (UINT64_C(1) << mantissa) - 1};
}

/* The key for a min or a max. No two elements share one. Negative floats are complemented, and the
 * subtraction wraps their NaNs around to the top. */
AC_INLINE uint64_t ac_key_of(ptrdiff_t width, const ac_key_masks *masks, uint64_t element)
{
    const uint64_t bits = element ^ masks->flip;
    return ac_low_bytes(width, (bits & masks->sign ? ~bits : bits | masks->sign) - masks->nans);
}

AC_INLINE uint64_t ac_element_of_key(const ac_key_masks *masks, uint64_t key)
{
    const uint64_t bits = key + masks->nans;
    return (~bits & masks->sign ? ~bits : bits ^ masks->sign) ^ masks->flip;
}

/* The key for a rank. Both zeros share one, and so do all NaNs. */
AC_INLINE uint64_t ac_rank_key_of(ptrdiff_t width, const ac_key_masks *masks, uint64_t element)
{
    const uint64_t bits = element ^ masks->flip;
    const bool is_nan = ac_low_bytes(width, bits | masks->sign) > ac_low_bytes(width, ~masks->nans);
    return ac_low_bytes(width, is_nan               ? UINT64_MAX
                               : bits & masks->sign ? 0 - bits
                                                    : bits | masks->sign);
}

/* A rank, unpacked. Those of 8-byte elements are stored so. */
typedef struct AC_MAY_ALIAS ac_rank {
    uint64_t place, key;
} ac_rank;

/* The bytes of either half of a stored rank, for elements of `width`. */
AC_INLINE ptrdiff_t ac_half_rank_bytes(ptrdiff_t width)
{
    return width == 1 ? 2 : width;
}

/* From an index to a place, or back. */
AC_INLINE uint64_t ac_place_of(ac_order order, uint64_t index)
{
    return order.last ? index : ~index;
}

/* The index in a rank that was stored for elements of `width`. */
AC_INLINE uint64_t ac_index_of(ptrdiff_t width, ac_order order, ac_rank rank)
{
    return ac_low_bytes(ac_half_rank_bytes(width), ac_place_of(order, rank.place));
}

AC_INLINE bool ac_outranks(ac_rank a, ac_rank b)
{
    return a.key > b.key || (a.key == b.key && a.place > b.place);
}

AC_INLINE ac_rank ac_load_rank(ptrdiff_t width, const void *ranks, ptrdiff_t i)
{
    const ptrdiff_t half = ac_half_rank_bytes(width);
    if (width == 8)
        return ((const ac_rank *)ranks)[i];
    const uint64_t packed = ac_load_bits(2 * half, (const uint8_t *)ranks + 2 * half * i);
    return (ac_rank){ac_low_bytes(half, packed), packed >> 8 * half};
}

/* Stores a rank, unless it `accumulates` and a higher one is there. */
AC_INLINE void ac_put_rank(ptrdiff_t width, void *ranks, ptrdiff_t i, ac_rank rank, bool accumulate)
{
    const ptrdiff_t half = ac_half_rank_bytes(width);
    rank.place = ac_low_bytes(half, rank.place);
    if (accumulate && !ac_outranks(rank, ac_load_rank(width, ranks, i)))
        return;
    if (width == 8)
        ((ac_rank *)ranks)[i] = rank;
    else
        ac_store_bits(2 * half, (uint8_t *)ranks + 2 * half * i, rank.key << 8 * half | rank.place);
}

#endif
