/* The kernels of row_kernels.h, on lanes. A backend's file includes its lanes.h, defines
 * AC_UNROLLS_ROWS, and then includes this. With 0 the code is small. With 1 each sweep and the
 * usual extras have loops of their own, and a column-major kernel takes sixteen rows at once. */
#ifndef AC_CPU_ROW_LOOPS_H
#define AC_CPU_ROW_LOOPS_H

#include "cpu/elementary.h"
#include "cpu/row_kernels.h"

enum {
    STEP_VECTORS = AC_PARTIAL_SUMS / AC_LANES, /* What a kernel takes at once, at most. */
    STEP = STEP_VECTORS * AC_LANES,
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define FOR_EACH_VECTOR(v, vectors)                                                                \
    AC_UNROLL                                                                                      \
    for (ptrdiff_t v = 0; v < (vectors); v++)
#define FOR_EACH_TOTAL(k, sweep)                                                                   \
    FOR_EACH_VECTOR (k, AC_ROW_TOTALS)                                                             \
        if (k < count_totals(sweep))
// NOLINTEND(bugprone-macro-parentheses)

/* Loads `count` elements, at least 1 and at most a vector. The other lanes are those of `x`. */
AC_INLINE ac_lanes load_some(const float *src, ptrdiff_t count, ac_lanes x)
{
    if (count >= AC_LANES)
        return ac_load_lanes(src);
    x[0] = src[0];
    if (count > 1)
        x[1] = src[1];
    if (count > 2)
        x[2] = src[2];
    return x;
}

AC_INLINE void store_some(float *dst, ptrdiff_t count, ac_lanes x)
{
    if (count >= AC_LANES) {
        ac_store_lanes(dst, x);
        return;
    }
    dst[0] = x[0];
    if (count > 1)
        dst[1] = x[1];
    if (count > 2)
        dst[2] = x[2];
}

/* Sweeping. */

typedef struct totals {
    ac_lanes at[AC_ROW_TOTALS];
} totals;

AC_INLINE int count_totals(ac_row_sweep sweep)
{
    return sweep == AC_SWEEP_MOMENTS ? 2 : 1;
}

AC_INLINE bool takes_pivots(ac_row_sweep sweep)
{
    return sweep == AC_SWEEP_EXPS || sweep == AC_SWEEP_MOMENTS;
}

AC_INLINE totals no_totals(ac_row_sweep sweep)
{
    return (totals){{ac_splat(sweep == AC_SWEEP_MAXIMA ? -__builtin_inff() : 0), ac_splat(0)}};
}

AC_INLINE ac_lanes combine_lanes(ac_row_sweep sweep, ac_lanes a, ac_lanes b)
{
    return sweep == AC_SWEEP_MAXIMA ? ac_higher(a, b) : a + b;
}

AC_INLINE totals combine(ac_row_sweep sweep, totals a, const totals *b)
{
    FOR_EACH_TOTAL (k, sweep)
        a.at[k] = combine_lanes(sweep, a.at[k], b->at[k]);
    return a;
}

/* e^x for x <= 0. Taking ln(2) as one float costs up to 3e-7, far less than the sums may lose. */
AC_INLINE ac_lanes softmax_exp(ac_lanes x)
{
    const ac_reduced_argument reduced = ac_reduce_argument(ac_higher(x, ac_splat(-88)), AC_LN2);
    return AC_EVALUATE(ac_exp_polynomial, reduced.rest) * ac_two_to_the_n(reduced);
}

/* Adds `vectors` vectors, each of `count` elements, to their totals. */
AC_INLINE void accumulate(ac_row_sweep sweep, ptrdiff_t vectors, ptrdiff_t count, const float *src,
                          const ac_lanes *pivots, bool stores, float *dst, totals *sums)
{
    ac_lanes x[STEP_VECTORS];
    FOR_EACH_VECTOR (v, vectors) {
        const ac_lanes neutral = sweep <= AC_SWEEP_EXPS ? ac_splat(-__builtin_inff()) : pivots[v];
        x[v] = load_some(src + v * AC_LANES, count, neutral);
        if (takes_pivots(sweep))
            x[v] -= pivots[v];
        if (sweep == AC_SWEEP_EXPS)
            x[v] = softmax_exp(x[v]);
        ac_lanes *const sum = sums[v].at;
        sum[0] = sweep <= AC_SWEEP_EXPS ? combine_lanes(sweep, sum[0], x[v])
                                        : ac_fma(x[v], x[v], sum[0]);
        if (count_totals(sweep) == 2)
            sum[1] += x[v];
    }
    if (sweep == AC_SWEEP_EXPS && stores)
        FOR_EACH_VECTOR (v, vectors)
            store_some(dst + v * AC_LANES, count, x[v]);
}

/* Where an open block keeps, for its first row, the partial sum of one of the tile's columns. */
AC_INLINE float *open_sum(const ac_row_tile *tile, ptrdiff_t total, ptrdiff_t column)
{
    const ptrdiff_t partial = (tile->block.first + column) & (AC_PARTIAL_SUMS - 1);
    return tile->block.sums +
           (total * AC_PARTIAL_SUMS + partial) * ((tile->rows + AC_LANES - 1) & -AC_LANES);
}

/* Moves one row's partial sums to an open block, or from it. */
static AC_NOINLINE void move_open_sums(const ac_row_tile *tile, ac_row_sweep sweep, ptrdiff_t row,
                                       bool saves, totals *sums)
{
    for (int k = 0; k < count_totals(sweep); k++) {
        for (size_t i = 0; i < AC_PARTIAL_SUMS; i++) {
            float *const saved = open_sum(tile, k, (ptrdiff_t)i) + row;
            void *const lane = (uint8_t *)&sums[i / AC_LANES].at[k] + i % AC_LANES * sizeof(float);
            __builtin_memcpy(saves ? saved : lane, saves ? lane : saved, sizeof(float));
        }
    }
}

AC_INLINE float combine_all_lanes(ac_row_sweep sweep, ac_lanes x)
{
    x = combine_lanes(sweep, x, (ac_lanes){x[2], x[3], x[0], x[1]});
    return combine_lanes(sweep, x, ac_splat(x[1]))[0];
}

/* Adds a run of one row to its partial sums. */
AC_INLINE void accumulate_run(ac_row_sweep sweep, ptrdiff_t columns, const float *src, float pivot,
                              bool stores, float *dst, totals *sums)
{
    const ac_lanes each = ac_splat(pivot);
    const ac_lanes pivots[STEP_VECTORS] = {each, each, each, each};
    if (!AC_UNROLLS_ROWS) {
        for (ptrdiff_t c = 0; c < columns; c += AC_LANES)
            accumulate(sweep, 1, columns - c, src + c, pivots, stores, dst + c,
                       &sums[c % STEP / AC_LANES]);
        return;
    }
    for (const float *end = src + (columns & -STEP); src != end; src += STEP, dst += STEP)
        accumulate(sweep, STEP_VECTORS, AC_LANES, src, pivots, stores, dst, sums);
    const ptrdiff_t rest = columns & (STEP - 1);
    FOR_EACH_VECTOR (v, STEP_VECTORS) {
        const ptrdiff_t c = v * AC_LANES;
        if (c >= rest)
            break;
        accumulate(sweep, 1, rest - c, src + c, pivots, stores, dst + c, &sums[v]);
    }
}

AC_INLINE void sweep_rows(ac_row_sweep sweep, const ac_row_tile *tile)
{
    const ptrdiff_t columns = tile->columns;
    const bool stores = tile->stores_exps;
    const bool is_sum = sweep != AC_SWEEP_MAXIMA;
    for (ptrdiff_t r = 0; r < tile->rows; r++) {
        totals sums[STEP_VECTORS];
        FOR_EACH_VECTOR (v, STEP_VECTORS)
            sums[v] = no_totals(sweep);
        if (is_sum && __builtin_expect(tile->block.resumes, false)) {
            totals saved[STEP_VECTORS];
            move_open_sums(tile, sweep, r, false, saved);
            FOR_EACH_VECTOR (v, STEP_VECTORS)
                FOR_EACH_TOTAL (k, sweep)
                    sums[v].at[k] = saved[v].at[k];
        }
        accumulate_run(sweep, columns, tile->src + r * tile->pitch.src,
                       takes_pivots(sweep) ? tile->statistics.pivots[r] : 0, stores,
                       tile->dst + r * tile->pitch.dst, sums);
        if (is_sum && __builtin_expect(tile->block.pauses, false)) {
            move_open_sums(tile, sweep, r, true, (totals[]){sums[0], sums[1], sums[2], sums[3]});
            continue;
        }
        const totals odd = combine(sweep, sums[1], &sums[3]);
        const totals all = combine(sweep, combine(sweep, sums[0], &sums[2]), &odd);
        FOR_EACH_TOTAL (k, sweep)
            tile->statistics.totals[k][r] = combine_all_lanes(sweep, all.at[k]);
    }
}

/* A strip is `vectors` vectors of `count` rows each, from `row` on. It takes one partial sum at a
 * time, in the order in which they are combined, so that at most four results wait. */
AC_INLINE void sweep_strip(ac_row_sweep sweep, ptrdiff_t vectors, ptrdiff_t count,
                           const ac_row_tile *tile, ptrdiff_t row)
{
    enum { LEVELS = 4 };
    static const uint8_t order[AC_PARTIAL_SUMS] = {0, 8, 4, 12, 2, 10, 6, 14,
                                                   1, 9, 5, 13, 3, 11, 7, 15};
    const ac_row_tile t = *tile;
    const bool resumes = sweep != AC_SWEEP_MAXIMA && t.block.resumes;
    const bool pauses = sweep != AC_SWEEP_MAXIMA && t.block.pauses;
    /* A maximum needs no partial results, and a short row leaves most of them at zero. */
    const int levels = sweep == AC_SWEEP_MAXIMA ? 0
                       : resumes || pauses      ? LEVELS
                                                : (int)ac_min(AC_LOG2(2 * t.columns - 1), LEVELS);
    ac_lanes pivots[STEP_VECTORS];
    FOR_EACH_VECTOR (v, vectors)
        pivots[v] = takes_pivots(sweep) ? ac_load_lanes(t.statistics.pivots + row + v * AC_LANES)
                                        : ac_splat(0);
    totals waiting[LEVELS][STEP_VECTORS];
    totals sums[STEP_VECTORS];
    for (int done = 0;; done++) {
        const ptrdiff_t first = order[done << (LEVELS - levels)];
        FOR_EACH_VECTOR (v, vectors)
            sums[v] = no_totals(sweep);
        if (__builtin_expect(resumes, false))
            FOR_EACH_VECTOR (v, vectors)
                FOR_EACH_TOTAL (k, sweep)
                    sums[v].at[k] = ac_load_lanes(open_sum(tile, k, first) + row + v * AC_LANES);
        for (ptrdiff_t c = first; c < t.columns;
             c += sweep == AC_SWEEP_MAXIMA ? 1 : AC_PARTIAL_SUMS)
            accumulate(sweep, vectors, count, t.src + c * t.pitch.src + row, pivots, t.stores_exps,
                       t.dst + c * t.pitch.dst + row, sums);
        if (__builtin_expect(pauses, false))
            FOR_EACH_VECTOR (v, vectors)
                FOR_EACH_TOTAL (k, sweep)
                    ac_store_lanes(open_sum(tile, k, first) + row + v * AC_LANES, sums[v].at[k]);
        int level = 0;
        for (; done >> level & 1; level++)
            FOR_EACH_VECTOR (v, vectors)
                sums[v] = combine(sweep, sums[v], &waiting[level][v]);
        if (level == levels)
            break;
        FOR_EACH_VECTOR (v, vectors)
            FOR_EACH_TOTAL (k, sweep)
                waiting[level][v].at[k] = sums[v].at[k];
    }
    FOR_EACH_VECTOR (v, vectors)
        FOR_EACH_TOTAL (k, sweep)
            ac_store_lanes(t.statistics.totals[k] + row + v * AC_LANES, sums[v].at[k]);
}

AC_INLINE void sweep_strips(ac_row_sweep sweep, const ac_row_tile *tile)
{
    ptrdiff_t row = 0;
    for (; AC_UNROLLS_ROWS && row + STEP <= tile->rows; row += STEP)
        sweep_strip(sweep, STEP_VECTORS, AC_LANES, tile, row);
    for (; row < tile->rows; row += AC_LANES)
        sweep_strip(sweep, 1, tile->rows - row, tile, row);
}

#define DEFINE_SWEEPER(name, loop)                                                                 \
    static void name(const ac_row_tile *tile, ac_row_sweep sweep)                                  \
    {                                                                                              \
        if (!AC_UNROLLS_ROWS)                                                                      \
            loop(sweep, tile);                                                                     \
        else if (sweep == AC_SWEEP_MAXIMA)                                                         \
            loop(AC_SWEEP_MAXIMA, tile);                                                           \
        else if (sweep == AC_SWEEP_EXPS)                                                           \
            loop(AC_SWEEP_EXPS, tile);                                                             \
        else if (sweep == AC_SWEEP_SQUARES)                                                        \
            loop(AC_SWEEP_SQUARES, tile);                                                          \
        else                                                                                       \
            loop(AC_SWEEP_MOMENTS, tile);                                                          \
    }

DEFINE_SWEEPER(sweep_row_major, sweep_rows)
DEFINE_SWEEPER(sweep_column_major, sweep_strips)

/* Finishing. The lanes beyond a tile's rows hold anything, and decide nothing. */

static void finish_maxima(const ac_row_tile *tile, float lowest)
{
    const ac_row_statistics s = tile->statistics;
    for (ptrdiff_t r = 0; r < tile->rows; r += AC_LANES)
        ac_store_lanes(s.pivots + r, ac_higher(ac_load_lanes(s.totals[0] + r), ac_splat(lowest)));
}

/* A row's maximum gives the term 1, so only a safe row of -inf has a lower sum. */
AC_INLINE ac_lanes sum_of_exps(const float *sums)
{
    return ac_higher(ac_load_lanes(sums), ac_splat(1));
}

static void finish_softmax(const ac_row_tile *tile)
{
    const ac_row_statistics s = tile->statistics;
    for (ptrdiff_t r = 0; r < tile->rows; r += AC_LANES)
        ac_store_lanes(s.scales + r, 1.0F / sum_of_exps(s.totals[0] + r));
}

static void finish_log_softmax(const ac_row_tile *tile)
{
    const ac_row_statistics s = tile->statistics;
    for (ptrdiff_t r = 0; r < tile->rows; r += AC_LANES) {
        ac_store_lanes(s.shifts + r, ac_log(sum_of_exps(s.totals[0] + r)));
        ac_store_lanes(s.scales + r, ac_splat(1));
    }
}

AC_INLINE bool is_any(ac_int_lanes mask)
{
    uint64_t halves[2];
    __builtin_memcpy(halves, &mask, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

AC_INLINE ac_int_lanes are_rows(const ac_row_tile *tile, ptrdiff_t first)
{
    return (ac_int_lanes){0, 1, 2, 3} < (int32_t)(tile->rows - first);
}

/* The 2^-120 catches a constant row whose squares underflow. */
static bool recentre(const ac_row_tile *tile, const ac_norm *norm)
{
    const ac_row_statistics s = tile->statistics;
    const float share = norm->share;
    ac_int_lanes moved = {0};
    for (ptrdiff_t r = 0; r < tile->rows; r += AC_LANES) {
        const ac_lanes mean = ac_load_lanes(s.totals[1] + r) * share;
        const ac_lanes variance = ac_load_lanes(s.totals[0] + r) * share - mean * mean;
        const ac_int_lanes moves = (mean != 0.0F) & (variance < mean * mean + 0x1p-120F);
        const ac_lanes pivot = ac_load_lanes(s.pivots + r);
        ac_store_lanes(s.pivots + r, ac_choose(moves, pivot + mean, pivot));
        moved |= moves & are_rows(tile, r);
    }
    return is_any(moved);
}

static bool finish_norm(const ac_row_tile *tile, const ac_norm *norm)
{
    const ac_row_statistics s = tile->statistics;
    const ac_norm n = *norm;
    ac_int_lanes out_of_range = {0};
    for (ptrdiff_t r = 0; r < tile->rows; r += AC_LANES) {
        ac_lanes variance = ac_load_lanes(s.totals[0] + r) * n.share;
        if (n.centres) {
            const ac_lanes mean = ac_load_lanes(s.totals[1] + r) * n.share;
            variance = ac_higher(variance - mean * mean, ac_splat(0));
            ac_store_lanes(s.shifts + r, mean);
        }
        const ac_lanes divisor = ac_higher(ac_sqrt(variance + n.eps), ac_splat(n.least));
        const ac_int_lanes is_in_range = (divisor >= 0x1p-50F) & (divisor <= 0x1p100F);
        ac_store_lanes(s.scales + r, ac_choose(is_in_range, 1.0F / divisor, ac_splat(0)));
        out_of_range |= ~is_in_range & are_rows(tile, r);
    }
    return !is_any(out_of_range);
}

/* Normalizing. */

/* The statistics of the rows in some vectors. */
typedef struct statistic_lanes {
    ac_lanes pivots[STEP_VECTORS], shifts[STEP_VECTORS], scales[STEP_VECTORS];
} statistic_lanes;

/* The values for a vector, from an array whose index either differs from lane to lane or not. */
AC_INLINE ac_lanes load_values(bool differ, const float *values, ptrdiff_t v, ptrdiff_t count)
{
    return differ ? load_some(values + v * AC_LANES, count, ac_splat(0)) : ac_splat(*values);
}

/* A pivot or a shift that the tile's extras leave out is loaded, but never used. */
AC_INLINE statistic_lanes load_statistics(ac_row_layout layout, ptrdiff_t vectors,
                                          const ac_row_statistics *s, ptrdiff_t row)
{
    statistic_lanes f;
    FOR_EACH_VECTOR (v, vectors) {
        f.pivots[v] = load_values(layout == AC_COLUMN_MAJOR, s->pivots + row, v, AC_LANES);
        f.shifts[v] = load_values(layout == AC_COLUMN_MAJOR, s->shifts + row, v, AC_LANES);
        f.scales[v] = load_values(layout == AC_COLUMN_MAJOR, s->scales + row, v, AC_LANES);
    }
    return f;
}

typedef struct cursor {
    const float *src, *weights, *biases;
    float *dst;
} cursor;

/* Normalizes `vectors` vectors of `count` elements each, and moves on in the weights and biases. */
AC_INLINE void normalize_step(ac_row_layout layout, unsigned extras, ptrdiff_t vectors,
                              ptrdiff_t count, const statistic_lanes *f, cursor *at)
{
    const bool is_row_major = layout == AC_ROW_MAJOR;
    const ptrdiff_t columns = is_row_major ? vectors * count : 1;
    ac_lanes x[STEP_VECTORS];
    FOR_EACH_VECTOR (v, vectors)
        x[v] = load_some(at->src + v * AC_LANES, count, ac_splat(0));
    if (extras & AC_WITH_SHIFT) {
        if (extras & AC_WITH_PIVOT)
            FOR_EACH_VECTOR (v, vectors)
                x[v] -= f->pivots[v];
        FOR_EACH_VECTOR (v, vectors)
            x[v] -= f->shifts[v];
    }
    FOR_EACH_VECTOR (v, vectors)
        x[v] *= f->scales[v];
    if (extras & AC_WITH_WEIGHT) {
        FOR_EACH_VECTOR (v, vectors)
            x[v] *= load_values(is_row_major, at->weights, v, count);
        at->weights += columns;
    }
    if (extras & AC_WITH_BIAS) {
        FOR_EACH_VECTOR (v, vectors)
            x[v] += load_values(is_row_major, at->biases, v, count);
        at->biases += columns;
    }
    FOR_EACH_VECTOR (v, vectors)
        store_some(at->dst + v * AC_LANES, count, x[v]);
}

AC_INLINE void normalize_run(unsigned extras, ptrdiff_t vectors, ptrdiff_t count, ptrdiff_t columns,
                             const statistic_lanes *f, cursor *at)
{
    for (const float *end = at->src + columns; at->src != end;
         at->src += vectors * count, at->dst += vectors * count)
        normalize_step(AC_ROW_MAJOR, extras, vectors, count, f, at);
}

AC_INLINE void normalize_rows(unsigned extras, const ac_row_tile *tile)
{
    const ac_row_tile t = *tile;
    const ptrdiff_t in_steps = AC_UNROLLS_ROWS ? t.columns & -STEP : 0;
    for (ptrdiff_t r = 0; r < t.rows; r++) {
        const statistic_lanes f = load_statistics(AC_ROW_MAJOR, STEP_VECTORS, &t.statistics, r);
        cursor at = {t.src + r * t.pitch.src, t.weights, t.biases, t.dst + r * t.pitch.dst};
        normalize_run(extras, STEP_VECTORS, AC_LANES, in_steps, &f, &at);
        normalize_run(extras, 1, AC_LANES, (t.columns & -AC_LANES) - in_steps, &f, &at);
        normalize_run(extras, 1, 1, t.columns & (AC_LANES - 1), &f, &at);
    }
}

static void normalize_row_major(const ac_row_tile *tile)
{
    enum { OF_SOFTMAX = 0, OF_RMS_NORM = AC_WITH_WEIGHT };
    if (AC_UNROLLS_ROWS && tile->extras == OF_SOFTMAX)
        normalize_rows(OF_SOFTMAX, tile);
    else if (AC_UNROLLS_ROWS && tile->extras == OF_RMS_NORM)
        normalize_rows(OF_RMS_NORM, tile);
    else
        normalize_rows(tile->extras, tile);
}

AC_INLINE void normalize_strip(ptrdiff_t vectors, ptrdiff_t count, const ac_row_tile *t,
                               ptrdiff_t row)
{
    const statistic_lanes f = load_statistics(AC_COLUMN_MAJOR, vectors, &t->statistics, row);
    cursor at = {.weights = t->weights, .biases = t->biases};
    for (ptrdiff_t c = 0; c < t->columns; c++) {
        at.src = t->src + c * t->pitch.src + row;
        at.dst = t->dst + c * t->pitch.dst + row;
        normalize_step(AC_COLUMN_MAJOR, t->extras, vectors, count, &f, &at);
    }
}

static void normalize_column_major(const ac_row_tile *tile)
{
    const ac_row_tile t = *tile;
    ptrdiff_t row = 0;
    for (; AC_UNROLLS_ROWS && row + STEP <= t.rows; row += STEP)
        normalize_strip(STEP_VECTORS, AC_LANES, &t, row);
    for (; row < t.rows; row += AC_LANES)
        normalize_strip(1, t.rows - row, &t, row);
}

/* All of an ac_row_kernels but its converters. */
#define AC_ROW_LOOPS                                                                               \
    .sweep = {sweep_row_major, sweep_column_major},                                                \
    .normalize = {normalize_row_major, normalize_column_major}, .finish_maxima = finish_maxima,    \
    .finish_softmax = finish_softmax, .finish_log_softmax = finish_log_softmax,                    \
    .recentre = recentre, .finish_norm = finish_norm

#endif
