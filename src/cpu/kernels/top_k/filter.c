/* Top-k by a filter: only elements whose keys reach a threshold become candidates, and only the
 * last few candidates are sorted.
 *
 * The threshold is always one that k elements are known to reach. A good one comes early from the
 * maxima of blocks. For the top 2 of these blocks, say:
 *
 *     elements   1 5 2 | 0 3 3 | 9 4 7 | 2 1 4
 *     maxima       5   |   3   |   9   |   4
 *
 * two maxima reach 5, so two elements do. Only the first and the third block are read again, and
 * they give the candidates 5, 9 and 7.
 *
 * Where too many pass, as in an ascending row, the candidates are pruned to about k whenever their
 * room is full. That takes a bounded number of steps for each, so the time is linear in n. */
#include "core/arithmetic.h"
#include "cpu/kernels/top_k/row.h"

enum {
    ROOM = 2 * AC_MOST_FILTERED, /* For candidates. */
    CHUNK = 1024,   /* The keys, of elements or of blocks, that are searched at once. */
    SHORT_ROW = 16, /* Up to here, sorting all is quicker than choosing candidates. */
};

_Static_assert(AC_MOST_FILTERED * 5 / 4 <= CHUNK / 2, "the last sort needs two words a candidate");

typedef struct filter {
    const ac_top_k_row *plan;
    const uint8_t *input;
    uint64_t threshold; /* It may be above every key. */
    ptrdiff_t passed;   /* The candidates since the threshold last rose. */
    ptrdiff_t count;
    /* The candidates, in the row's order. */
    uint32_t keys[ROOM + AC_KEY_BLOCK];
    uint32_t indices[ROOM];
} filter;

/* So many candidates cost less to sort than to narrow down. */
static ptrdiff_t few_enough(ptrdiff_t k)
{
    return k + (k >> 4) + 3;
}

/* A value that at least k of the keys reach, and few enough exceed. It bisects their range. */
static uint32_t find_threshold(const ac_top_k_row *plan, const uint32_t *keys, ptrdiff_t count)
{
    ac_key_range range = plan->kernels->bound(keys, count, plan->k);
    while (range.low < range.high) {
        const uint32_t middle = range.low + (range.high - range.low) / 2;
        const ptrdiff_t above = plan->kernels->count_above(keys, count, middle);
        if (above < plan->k)
            range.high = middle;
        else if (above > few_enough(plan->k))
            range.low = middle + 1;
        else
            return middle + 1;
    }
    return range.low;
}

static void raise_threshold(filter *f, uint64_t threshold)
{
    if (threshold > f->threshold) {
        f->threshold = threshold;
        f->passed = 0;
    }
}

/* Raises the threshold by a chunk of keys, each of which belongs to another element. */
static void survey(filter *f, const uint32_t *keys, ptrdiff_t count)
{
    const ac_top_k_row *plan = f->plan;
    const ptrdiff_t passing =
        f->threshold == 0 ? count
                          : plan->kernels->count_above(keys, count, (uint32_t)(f->threshold - 1));
    if (passing > few_enough(plan->k))
        raise_threshold(f, find_threshold(plan, keys, count));
}

/* Drops all but few enough of the candidates. */
static void prune(filter *f)
{
    const ac_top_k_row *plan = f->plan;
    ac_end_keys(f->keys, f->count);
    const uint32_t threshold = find_threshold(plan, f->keys, f->count);
    ptrdiff_t equals = plan->k - plan->kernels->count_above(f->keys, f->count, threshold);
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0; i < f->count; i++) {
        const uint32_t key = f->keys[i];
        f->keys[kept] = key;
        f->indices[kept] = f->indices[i];
        equals -= key == threshold;
        kept += (key > threshold) | ((key == threshold) & (equals >= 0));
    }
    f->count = kept;
    raise_threshold(f, (uint64_t)threshold + 1); /* A later equal would lose to these. */
}

/* A bit for each key of a block that reaches the threshold. The chunk has `left` more keys. */
static uint32_t passing_in(const filter *f, const uint32_t *keys, ptrdiff_t left)
{
    if (f->threshold > UINT32_MAX)
        return 0;
    return f->plan->kernels->mask_at_least(keys, (uint32_t)f->threshold) & ac_block_mask(left);
}

/* Takes the candidates among a block of keys, which starts at the row's index `first`. */
AC_INLINE void take_block(filter *f, const uint32_t *keys, ptrdiff_t first, ptrdiff_t left)
{
    if (f->count > ROOM - AC_KEY_BLOCK)
        prune(f);
    ptrdiff_t count = f->count;
    for (uint32_t mask = passing_in(f, keys, left); mask; mask &= mask - 1, count++) {
        const int i = __builtin_ctz(mask);
        f->keys[count] = keys[i];
        f->indices[count] = (uint32_t)(first + i);
        AC_OPAQUE(count); /* GCC would count the mask's bits afterwards, in a vector. */
    }
    f->passed += count - f->count;
    f->count = count;
    if (f->passed >= f->plan->k)
        raise_threshold(f, f->threshold + 1); /* A later equal would lose to these. */
}

/* Filters a chunk of elements. */
static void filter_elements(filter *f, ptrdiff_t first, ptrdiff_t count, uint32_t *keys)
{
    ac_load_keys(f->plan, f->input, first, count, keys);
    if (first == 0 || count > AC_KEY_BLOCK)
        survey(f, keys, count);
    for (ptrdiff_t i = 0; i < count; i += AC_KEY_BLOCK)
        take_block(f, keys + i, first + i, count - i);
}

/* Filters a chunk of contiguous blocks. */
static void filter_blocks(filter *f, ptrdiff_t first, ptrdiff_t blocks, uint32_t *maxima)
{
    const ac_top_k_kernels *kernels = f->plan->kernels;
    const ac_keying *keying = &f->plan->keying;
    memset(maxima + blocks, 0, AC_KEY_GROUP * sizeof *maxima);
    kernels->find_winners(keying, f->input + first * keying->width, blocks, maxima);
    kernels->make_keys(keying, (const uint8_t *)maxima, sizeof *maxima,
                       ac_round_up(blocks, AC_KEY_GROUP), maxima);
    ac_end_keys(maxima, blocks);
    survey(f, maxima, blocks);
    for (ptrdiff_t group = 0; group < blocks; group += AC_KEY_BLOCK) {
        for (uint32_t mask = passing_in(f, maxima + group, blocks - group); mask;
             mask &= mask - 1) {
            const ptrdiff_t block = group + __builtin_ctz(mask);
            if (maxima[block] < f->threshold)
                continue;
            const ptrdiff_t start = first + block * AC_KEY_BLOCK;
            uint32_t keys[AC_KEY_BLOCK];
            kernels->make_keys(keying, f->input + start * keying->width, keying->width,
                               AC_KEY_BLOCK, keys);
            take_block(f, keys, start, AC_KEY_BLOCK);
        }
    }
}

static void take_all(filter *f)
{
    f->count = f->plan->n;
    ac_load_keys(f->plan, f->input, 0, f->count, f->keys);
    for (uint32_t i = 0; (ptrdiff_t)i < f->count; i++)
        f->indices[i] = i;
}

static void find_candidates(filter *f, uint32_t *chunk)
{
    const ac_top_k_row *plan = f->plan;
    const ptrdiff_t n = plan->n;
    f->threshold = 0;
    f->passed = f->count = 0;
    ptrdiff_t done = 0;
    /* Maxima pay only if some of their blocks can be skipped. */
    if (plan->input_stride == plan->keying.width && n / AC_KEY_BLOCK > few_enough(plan->k)) {
        for (ptrdiff_t blocks; (blocks = (n - done) / AC_KEY_BLOCK) >= AC_FEWEST_BLOCKS;
             done += ac_min(blocks, CHUNK) * AC_KEY_BLOCK)
            filter_blocks(f, done, ac_min(blocks, CHUNK), chunk);
    }
    for (ptrdiff_t count; (count = ac_min(n - done, CHUNK)) > 0; done += count)
        filter_elements(f, done, count, chunk);
    if (f->count > few_enough(plan->k) + AC_KEY_GROUP)
        prune(f);
    ac_end_keys(f->keys, f->count);
}

/* Sorts the candidates' indices into the room of their keys. It works in a chunk's `room`. */
static const uint32_t *sort_candidates(filter *f, uint32_t *room)
{
    const ptrdiff_t count = f->count;
    uint32_t *above = room;
    uint32_t *equals = room + CHUNK / 2; /* For each count above: those that have been placed. */
    f->plan->kernels->count_above_each(f->keys, count, above);
    for (ptrdiff_t i = 0; i < count; i += AC_KEY_GROUP)
        memset(equals + i, 0, AC_KEY_GROUP * sizeof *equals);
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t place = above[i];
        f->keys[place + equals[place]++] = f->indices[i];
    }
    return f->keys;
}

void ac_top_k_by_filter(const ac_top_k_row *plan, const ac_top_k_buffers *row)
{
    filter f;
    uint32_t chunk[CHUNK + AC_KEY_BLOCK];
    f.plan = plan;
    f.input = row->input;
    if (plan->n <= ac_max(SHORT_ROW, few_enough(plan->k)))
        take_all(&f);
    else
        find_candidates(&f, chunk);
    const uint32_t *winners = sort_candidates(&f, chunk);
    /* As far as the compiler knows, a store to an output could change the originals. */
    const ac_top_k_row own_plan = *plan;
    const ac_top_k_buffers own_row = *row;
    for (ptrdiff_t place = 0; place < own_plan.k; place++)
        ac_write_winner(&own_plan, &own_row, place, (ptrdiff_t)winners[place]);
}
