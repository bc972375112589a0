/* Top-k by a heap of the best k so far, with the worst at its root. The heap lies in one of the
 * outputs, so it needs no other memory at any k. A heapsort then puts it in order. */
#include "core/arithmetic.h"
#include "cpu/kernels/top_k/row.h"

/* What stands for an element in the heap. It must fit in an element of the output. */
typedef enum entry_kind {
    KEYS,    /* Where only values are wanted. */
    RANKS,   /* In indices of i64: a narrow key, above the complement of the index. */
    INDICES, /* The key is made from the input for each comparison. */
} entry_kind;

typedef struct heap {
    const ac_top_k_row *plan;
    const uint8_t *input;
    entry_kind kind;
    uint8_t *entries;
    ptrdiff_t width, stride; /* Of the entries. */
} heap;

AC_INLINE uint64_t key_of_width_at(ptrdiff_t width, const heap *h, ptrdiff_t index)
{
    const uint8_t *element = h->input + index * h->plan->input_stride;
    return ac_top_key_of(width, &h->plan->keying, ac_load_bits(width, element));
}

static AC_NOINLINE uint64_t key_at(const heap *h, ptrdiff_t index)
{
    return key_of_width_at(h->plan->keying.width, h, index);
}

static uint64_t entry_for(const heap *h, ptrdiff_t index)
{
    if (h->kind == INDICES)
        return (uint64_t)index;
    return h->kind == KEYS ? key_at(h, index) : key_at(h, index) << 32 | ~(uint32_t)index;
}

static uint64_t entry_at(const heap *h, ptrdiff_t place)
{
    return ac_load_bits(h->width, h->entries + place * h->stride);
}

static void set_entry(const heap *h, ptrdiff_t place, uint64_t entry)
{
    ac_store_bits(h->width, h->entries + place * h->stride, entry);
}

static uint64_t worst_key(const heap *h)
{
    const uint64_t root = entry_at(h, 0);
    return h->kind == INDICES ? key_at(h, (ptrdiff_t)root) : h->kind == RANKS ? root >> 32 : root;
}

/* Where an entry's key is found. */
typedef enum key_source { IN_ENTRY, IN_INPUT, IN_INPUT_OF_32_BITS } key_source;

AC_INLINE ac_rank rank_of(key_source source, const heap *h, uint64_t entry)
{
    if (source == IN_ENTRY)
        return (ac_rank){0, entry};
    const ptrdiff_t index = (ptrdiff_t)entry;
    return (ac_rank){~entry, source == IN_INPUT ? key_at(h, index) : key_of_width_at(4, h, index)};
}

AC_INLINE void sift_down_by(ptrdiff_t width, key_source source, const heap *h, ptrdiff_t count,
                            ptrdiff_t hole, uint64_t entry)
{
    uint8_t *const entries = h->entries;
    const ptrdiff_t stride = h->stride;
    const ac_rank rank = rank_of(source, h, entry);
    while (hole < count / 2) {
        const ptrdiff_t left = 2 * hole + 1;
        const ptrdiff_t right = ac_min(left + 1, count - 1);
        const uint64_t left_entry = ac_load_bits(width, entries + left * stride);
        const uint64_t right_entry = ac_load_bits(width, entries + right * stride);
        const ac_rank left_rank = rank_of(source, h, left_entry);
        const ac_rank right_rank = rank_of(source, h, right_entry);
        const bool right_is_worse = ac_outranks(left_rank, right_rank);
        if (!ac_outranks(rank, right_is_worse ? right_rank : left_rank))
            break;
        ac_store_bits(width, entries + hole * stride, right_is_worse ? right_entry : left_entry);
        hole = left + right_is_worse;
    }
    ac_store_bits(width, entries + hole * stride, entry);
}

/* Puts `entry` where it belongs in a heap of `count`, starting from the empty place `hole`. The
 * commonest widths have loops of their own. */
static void sift_down(const heap *h, ptrdiff_t count, ptrdiff_t hole, uint64_t entry)
{
    const key_source source = h->kind == INDICES ? IN_INPUT : IN_ENTRY;
    if (source == IN_ENTRY && h->width == 8)
        sift_down_by(8, IN_ENTRY, h, count, hole, entry);
    else if (source == IN_ENTRY && h->width == 4)
        sift_down_by(4, IN_ENTRY, h, count, hole, entry);
    else if (h->width == 4 && h->plan->keying.width == 4)
        sift_down_by(4, IN_INPUT_OF_32_BITS, h, count, hole, entry);
    else
        sift_down_by(h->width, source, h, count, hole, entry);
}

/* Offers the heap each element after the first k, of 8 bytes. An equal of the worst loses to it. */
static void offer_wide_elements(const heap *h)
{
    const ac_top_k_row plan = *h->plan;
    const uint8_t *const input = h->input;
    uint64_t worst = worst_key(h);
    for (ptrdiff_t i = plan.k; i < plan.n; i++) {
        const uint64_t element = ac_load_bits(8, input + i * plan.input_stride);
        if (__builtin_expect(ac_top_key_of(8, &plan.keying, element) > worst, 0)) {
            sift_down(h, plan.k, 0, entry_for(h, i));
            worst = worst_key(h);
        }
    }
}

/* The same for elements of up to 4 bytes, which the kernels test a block at a time. */
static void offer_narrow_elements(const heap *h)
{
    const ac_top_k_row *plan = h->plan;
    uint32_t worst = (uint32_t)worst_key(h);
    for (ptrdiff_t first = plan->k, count; first < plan->n && worst < UINT32_MAX; first += count) {
        uint32_t keys[2 * AC_KEY_BLOCK];
        count = ac_min(plan->n - first, AC_KEY_BLOCK);
        ac_load_keys(plan, h->input, first, count, keys);
        for (uint32_t mask = plan->kernels->mask_at_least(keys, worst + 1); mask;
             mask &= mask - 1) {
            const int i = __builtin_ctz(mask);
            if (keys[i] > worst) {
                sift_down(h, plan->k, 0, entry_for(h, first + i));
                worst = (uint32_t)worst_key(h);
            }
        }
    }
}

/* Overwrites the run of `key` that starts at `place` with the row's first elements of that key.
 * Returns the place after the run. */
static ptrdiff_t copy_equals(const heap *h, const ac_top_k_buffers *row, ptrdiff_t place,
                             uint64_t key)
{
    for (ptrdiff_t i = 0; place < h->plan->k && entry_at(h, place) == key; i++)
        if (key_at(h, i) == key)
            ac_write_winner(h->plan, row, place++, i);
    return place;
}

/* Turns sorted keys into their elements. Both zeros of a float share a key, and so do all NaNs, so
 * those two runs are copied from the input. */
static void restore_values(const heap *h, const ac_top_k_buffers *row)
{
    const ac_keying *keying = &h->plan->keying;
    const uint64_t sign = keying->masks.sign;
    const uint64_t nan = ac_low_bytes(keying->width, UINT64_MAX);
    for (ptrdiff_t place = 0; place < h->plan->k;) {
        const uint64_t entry = entry_at(h, place);
        const uint64_t key = entry ^ keying->complement;
        if (sign && (key == sign || key == nan))
            place = copy_equals(h, row, place, entry);
        else
            set_entry(h, place++, ~key & sign ? 0 - key : key ^ sign ^ keying->masks.flip);
    }
}

void ac_top_k_by_heap(const ac_top_k_row *plan, const ac_top_k_buffers *row)
{
    const ptrdiff_t k = plan->k;
    const bool packs = plan->index_width == 8 && ac_has_narrow_ranks(plan);
    const heap h = row->indices ? (heap){plan,         row->input,        packs ? RANKS : INDICES,
                                         row->indices, plan->index_width, plan->index_stride}
                                : (heap){plan,        row->input,         KEYS,
                                         row->values, plan->keying.width, plan->value_stride};
    for (ptrdiff_t i = k; i-- > 0;)
        sift_down(&h, k, i, entry_for(&h, i));
    if (plan->keying.width == 8)
        offer_wide_elements(&h);
    else
        offer_narrow_elements(&h);
    for (ptrdiff_t count = k - 1; count > 0; count--) {
        const uint64_t last = entry_at(&h, count);
        set_entry(&h, count, entry_at(&h, 0));
        sift_down(&h, count, 0, last);
    }

    if (h.kind == KEYS) {
        restore_values(&h, row);
        return;
    }
    for (ptrdiff_t place = 0; place < k; place++) {
        const uint64_t entry = entry_at(&h, place);
        ac_write_winner(plan, row, place, (ptrdiff_t)(packs ? ~(uint32_t)entry : entry));
    }
}
