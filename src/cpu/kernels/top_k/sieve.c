/* Top-k by a sieve: only elements whose keys reach a threshold become candidates, and only the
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
    ROOM = 2 * AC_MOST_SIEVED, /* For candidates. */
    CHUNK = 1024,              /* The keys, of elements or of blocks, that are searched at once. */
    SHORT_ROW = 16,            /* Up to here, sorting all is quicker than choosing candidates. */
};

_Static_assert(AC_MOST_SIEVED * 5 / 4 <= CHUNK / 2, "the last sort needs two words a candidate");

typedef struct sieve {
    const ac_top_k_row *plan;
    const uint8_t *input;
    uint64_t threshold; /* It may be above every key. */
    ptrdiff_t passed;   /* The candidates since the threshold last rose. */
    ptrdiff_t count;
    /* The candidates, in the row's order. */
    uint32_t keys[ROOM + AC_KEY_BLOCK];
    uint32_t indices[ROOM];
} sieve;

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

static void raise_threshold(sieve *s, uint64_t threshold)
{
    if (threshold > s->threshold) {
        s->threshold = threshold;
        s->passed = 0;
    }
}

/* Raises the threshold by a chunk of keys, each of which belongs to another element. */
static void survey(sieve *s, const uint32_t *keys, ptrdiff_t count)
{
    const ac_top_k_row *plan = s->plan;
    const ptrdiff_t passing =
        s->threshold == 0 ? count
                          : plan->kernels->count_above(keys, count, (uint32_t)(s->threshold - 1));
    if (passing > few_enough(plan->k))
        raise_threshold(s, find_threshold(plan, keys, count));
}

/* Drops all but few enough of the candidates. */
static void prune(sieve *s)
{
    const ac_top_k_row *plan = s->plan;
    ac_end_keys(s->keys, s->count);
    const uint32_t threshold = find_threshold(plan, s->keys, s->count);
    ptrdiff_t equals = plan->k - plan->kernels->count_above(s->keys, s->count, threshold);
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0; i < s->count; i++) {
        const uint32_t key = s->keys[i];
        s->keys[kept] = key;
        s->indices[kept] = s->indices[i];
        equals -= key == threshold;
        kept += (key > threshold) | ((key == threshold) & (equals >= 0));
    }
    s->count = kept;
    raise_threshold(s, (uint64_t)threshold + 1); /* A later equal would lose to these. */
}

/* A bit for each key of a block that reaches the threshold. The chunk has `left` more keys. */
static uint32_t passing_in(const sieve *s, const uint32_t *keys, ptrdiff_t left)
{
    if (s->threshold > UINT32_MAX)
        return 0;
    return s->plan->kernels->mask_at_least(keys, (uint32_t)s->threshold) & ac_block_mask(left);
}

/* Takes the candidates among a block of keys, which starts at the row's index `first`. */
AC_INLINE void take_block(sieve *s, const uint32_t *keys, ptrdiff_t first, ptrdiff_t left)
{
    if (s->count > ROOM - AC_KEY_BLOCK)
        prune(s);
    ptrdiff_t count = s->count;
    for (uint32_t mask = passing_in(s, keys, left); mask; mask &= mask - 1, count++) {
        const int i = __builtin_ctz(mask);
        s->keys[count] = keys[i];
        s->indices[count] = (uint32_t)(first + i);
        AC_OPAQUE(count); /* GCC would count the mask's bits afterwards, in a vector. */
    }
    s->passed += count - s->count;
    s->count = count;
    if (s->passed >= s->plan->k)
        raise_threshold(s, s->threshold + 1); /* A later equal would lose to these. */
}

/* Sieves a chunk of elements. */
static void sieve_elements(sieve *s, ptrdiff_t first, ptrdiff_t count, uint32_t *keys)
{
    ac_load_keys(s->plan, s->input, first, count, keys);
    if (first == 0 || count > AC_KEY_BLOCK)
        survey(s, keys, count);
    for (ptrdiff_t i = 0; i < count; i += AC_KEY_BLOCK)
        take_block(s, keys + i, first + i, count - i);
}

/* Sieves a chunk of contiguous blocks. */
static void sieve_blocks(sieve *s, ptrdiff_t first, ptrdiff_t blocks, uint32_t *maxima)
{
    const ac_top_k_kernels *kernels = s->plan->kernels;
    const ac_keying *keying = &s->plan->keying;
    memset(maxima + blocks, 0, AC_KEY_GROUP * sizeof *maxima);
    kernels->find_winners(keying, s->input + first * keying->width, blocks, maxima);
    kernels->make_keys(keying, (const uint8_t *)maxima, sizeof *maxima,
                       ac_round_up(blocks, AC_KEY_GROUP), maxima);
    ac_end_keys(maxima, blocks);
    survey(s, maxima, blocks);
    for (ptrdiff_t group = 0; group < blocks; group += AC_KEY_BLOCK) {
        for (uint32_t mask = passing_in(s, maxima + group, blocks - group); mask;
             mask &= mask - 1) {
            const ptrdiff_t block = group + __builtin_ctz(mask);
            if (maxima[block] < s->threshold)
                continue;
            const ptrdiff_t start = first + block * AC_KEY_BLOCK;
            uint32_t keys[AC_KEY_BLOCK];
            kernels->make_keys(keying, s->input + start * keying->width, keying->width,
                               AC_KEY_BLOCK, keys);
            take_block(s, keys, start, AC_KEY_BLOCK);
        }
    }
}

static void take_all(sieve *s)
{
    s->count = s->plan->n;
    ac_load_keys(s->plan, s->input, 0, s->count, s->keys);
    for (uint32_t i = 0; (ptrdiff_t)i < s->count; i++)
        s->indices[i] = i;
}

static void find_candidates(sieve *s, uint32_t *chunk)
{
    const ac_top_k_row *plan = s->plan;
    const ptrdiff_t n = plan->n;
    s->threshold = 0;
    s->passed = s->count = 0;
    ptrdiff_t done = 0;
    /* Maxima pay only if some of their blocks can be skipped. */
    if (plan->input_stride == plan->keying.width && n / AC_KEY_BLOCK > few_enough(plan->k)) {
        for (ptrdiff_t blocks; (blocks = (n - done) / AC_KEY_BLOCK) >= AC_FEWEST_BLOCKS;
             done += ac_min(blocks, CHUNK) * AC_KEY_BLOCK)
            sieve_blocks(s, done, ac_min(blocks, CHUNK), chunk);
    }
    for (ptrdiff_t count; (count = ac_min(n - done, CHUNK)) > 0; done += count)
        sieve_elements(s, done, count, chunk);
    if (s->count > few_enough(plan->k) + AC_KEY_GROUP)
        prune(s);
    ac_end_keys(s->keys, s->count);
}

/* Sorts the candidates' indices into the room of their keys. It works in a chunk's `room`. */
static const uint32_t *sort_candidates(sieve *s, uint32_t *room)
{
    const ptrdiff_t count = s->count;
    uint32_t *above = room;
    uint32_t *equals = room + CHUNK / 2; /* For each count above: those that have been placed. */
    s->plan->kernels->count_above_each(s->keys, count, above);
    for (ptrdiff_t i = 0; i < count; i += AC_KEY_GROUP)
        memset(equals + i, 0, AC_KEY_GROUP * sizeof *equals);
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t place = above[i];
        s->keys[place + equals[place]++] = s->indices[i];
    }
    return s->keys;
}

void ac_top_k_by_sieve(const ac_top_k_row *plan, const ac_top_k_buffers *row)
{
    sieve s;
    uint32_t chunk[CHUNK + AC_KEY_BLOCK];
    s.plan = plan;
    s.input = row->input;
    if (plan->n <= ac_max(SHORT_ROW, few_enough(plan->k)))
        take_all(&s);
    else
        find_candidates(&s, chunk);
    const uint32_t *winners = sort_candidates(&s, chunk);
    /* As far as the compiler knows, a store to an output could change the originals. */
    const ac_top_k_row own_plan = *plan;
    const ac_top_k_buffers own_row = *row;
    for (ptrdiff_t place = 0; place < own_plan.k; place++)
        ac_write_winner(&own_plan, &own_row, place, (ptrdiff_t)winners[place]);
}
