/* The top-k of one row, by either of two methods. */
#ifndef AC_CPU_KERNELS_TOP_K_ROW_H
#define AC_CPU_KERNELS_TOP_K_ROW_H

#include "cpu/top_k_kernels.h"

/* What all rows of a plan share. */
typedef struct ac_top_k_row {
    const ac_top_k_kernels *kernels;
    ac_keying keying;
    ptrdiff_t n, k;        /* k is at least 1. */
    ptrdiff_t index_width; /* 4 or 8, if there are indices. */
    ptrdiff_t input_stride, value_stride, index_stride;
} ac_top_k_row;

/* Where a row starts in each tensor. An output that is not wanted is NULL. */
typedef struct ac_top_k_buffers {
    const uint8_t *input;
    uint8_t *values, *indices;
} ac_top_k_buffers;

typedef void ac_top_k_method(const ac_top_k_row *plan, const ac_top_k_buffers *row);

enum { AC_MOST_SIEVED = 384 };

/* Whether a row's keys and indices fit in 32 bits each. */
static inline bool ac_has_narrow_ranks(const ac_top_k_row *plan)
{
    return plan->keying.width <= 4 && (uint64_t)plan->n >> 32 == 0;
}

/* sieve.c: for narrow ranks, and k up to AC_MOST_SIEVED. */
ac_top_k_method ac_top_k_by_sieve;

/* heap.c: for any row. */
ac_top_k_method ac_top_k_by_heap;

/* keys.c: loads the keys of `count` elements of up to 4 bytes, from the row's index `first` on,
 * and puts a block of zeros after them. */
void ac_load_keys(const ac_top_k_row *plan, const uint8_t *input, ptrdiff_t first, ptrdiff_t count,
                  uint32_t *keys);

static inline void ac_end_keys(uint32_t *keys, ptrdiff_t count)
{
    memset(keys + count, 0, AC_KEY_BLOCK * sizeof *keys);
}

/* A mask with a bit for each element of a block, where the row has `left` more. */
static inline uint32_t ac_block_mask(ptrdiff_t left)
{
    return left < AC_KEY_BLOCK ? (UINT32_C(1) << left) - 1 : UINT32_MAX;
}

/* Puts the row's element `index` at `place` in the outputs. */
static inline void ac_write_winner(const ac_top_k_row *plan, const ac_top_k_buffers *row,
                                   ptrdiff_t place, ptrdiff_t index)
{
    const ptrdiff_t width = plan->keying.width;
    if (row->values)
        ac_store_bits(width, row->values + place * plan->value_stride,
                      ac_load_bits(width, row->input + index * plan->input_stride));
    if (row->indices)
        ac_store_bits(plan->index_width == 4 ? 4 : 8, row->indices + place * plan->index_stride,
                      (uint64_t)index);
}

#endif
