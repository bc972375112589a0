/* A first pass over an output's terms finds their size. The later passes scale the terms by a power
 * of two, so that no sum or square leaves the range of f64, and add them with compensation. */
#include "cpu/kernels/reduce/careful.h"

#include "core/reduction.h"
#include "cpu/compensated.h"
#include "cpu/moments.h"
#include "cpu/portable/element.h"
#include "cpu/portable/reduce/scalar.h"

enum { BATCH = 32 }; /* Terms that are read at once. */

/* The terms of one output. */
typedef struct terms {
    const ac_reduce_plan_body *plan;
    ac_map_worker *ops; /* NULL if the input holds the terms themselves. */
    const uint8_t *src;
    ptrdiff_t index, count;
} terms;

/* Terms that lie along the innermost reduced axis. */
typedef struct row {
    const uint8_t *src;
    ptrdiff_t stride, length;
    ptrdiff_t index, index_stride;
} row;

/* The row from term `first` to the end of its axis. */
static row row_from(const terms *all, ptrdiff_t first)
{
    const ac_tiled_axis *axes = all->plan->axes + all->plan->kept_rank;
    const int inner = all->plan->reduced_rank - 1;
    row rest = {all->src, 0, 1, all->index, 0};
    for (int a = inner; a >= 0; first /= axes[a--].extent) {
        const ptrdiff_t place = first % axes[a].extent;
        rest.src += place * axes[a].src;
        rest.index += place * axes[a].index;
        if (a == inner) {
            rest.stride = axes[a].src;
            rest.index_stride = axes[a].index;
            rest.length = axes[a].extent - place;
        }
    }
    return rest;
}

AC_INLINE void widen(ac_type type, row from, ptrdiff_t count, double *batch)
{
    for (ptrdiff_t i = 0; i < count; i++)
        batch[i] = ac_element_value(type, from.src + i * from.stride, 0);
}

/* Takes the first elements of a row through the ops, and gives the row of their results. */
static row apply_ops(const terms *all, row from, uint64_t results[BATCH])
{
    const ac_planned_map *map = all->ops->map;
    const ptrdiff_t width = map->widths[AC_SRC];
    const ptrdiff_t count =
        map->operand_count > 0 ? 1 : ac_min(ac_min(from.length, BATCH), map->volume);
    uint64_t elements[BATCH];
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy((uint8_t *)elements + i * width, from.src + i * from.stride, (size_t)width);
    ac_run_ops_of_map(all->ops, elements, results, count, from.index);
    return (row){(const uint8_t *)results, map->widths[AC_DST], count, 0, 0};
}

/* Reads the first terms of a row, and returns how many. Every pass gets its terms here. */
static ptrdiff_t read_terms(const terms *all, row from, double batch[BATCH])
{
    uint64_t results[BATCH];
    if (all->ops)
        from = apply_ops(all, from, results);
    const ptrdiff_t count = ac_min(from.length, BATCH);
    switch (all->plan->finish_args.from) {
    case AC_TYPE_F16: widen(AC_TYPE_F16, from, count, batch); break;
    case AC_TYPE_BF16: widen(AC_TYPE_BF16, from, count, batch); break;
    case AC_TYPE_F32: widen(AC_TYPE_F32, from, count, batch); break;
    default: widen(AC_TYPE_F64, from, count, batch); break;
    }
    return count;
}

AC_INLINE bool repeats_first(row r, size_t width)
{
    if (r.stride == (ptrdiff_t)width)
        return memcmp(r.src, r.src + width, (size_t)(r.length - 1) * width) == 0;
    ptrdiff_t i = 1;
    while (i < r.length && memcmp(r.src, r.src + i * r.stride, width) == 0)
        i++;
    return i == r.length;
}

/* Whether a row repeats one element, as the zeros of padding do. */
static bool is_constant(const terms *all, row r)
{
    const ptrdiff_t width = ac_width_of(all->plan->finish_args.from);
    return !all->ops && (width == 2   ? repeats_first(r, 2)
                         : width == 4 ? repeats_first(r, 4)
                                      : repeats_first(r, 8));
}

typedef struct survey {
    double peak;       /* The largest finite magnitude. */
    double not_finite; /* The sum of the infinities and NaNs, or of their squares; 0 if none. */
} survey;

static void survey_batch(const double *batch, ptrdiff_t count, bool squares, survey *found)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        const double magnitude = __builtin_fabs(batch[i]);
        if (magnitude <= found->peak)
            continue;
        if (__builtin_isfinite(magnitude))
            found->peak = magnitude;
        else
            found->not_finite += squares ? magnitude : batch[i];
    }
}

/* It stops once `not_finite` is NaN, which no later term can change. */
static survey survey_terms(const terms *all, bool squares)
{
    survey found = {0, 0};
    for (ptrdiff_t first = 0; first < all->count;) {
        row rest = row_from(all, first);
        first += rest.length;
        if (is_constant(all, rest))
            rest.length = 1;
        for (;;) {
            double batch[BATCH];
            const ptrdiff_t count = read_terms(all, rest, batch);
            survey_batch(batch, count, squares, &found);
            if (__builtin_isnan(found.not_finite))
                return found;
            if (count == rest.length)
                break;
            rest.src += count * rest.stride;
            rest.index += count * rest.index_stride;
            rest.length -= count;
        }
    }
    return found;
}

typedef struct sums {
    double distances, squares;
} sums;

/* The sums of term x `scale` - `centre`, and of its square. */
static sums sum_about(const terms *all, double scale, double centre)
{
    ac_compensated distances = {0, 0};
    ac_compensated squares = {0, 0};
    for (ptrdiff_t first = 0; first < all->count;) {
        double batch[BATCH];
        const ptrdiff_t count = read_terms(all, row_from(all, first), batch);
        for (ptrdiff_t i = 0; i < count; i++) {
            const double distance = batch[i] * scale - centre;
            ac_add_compensated(&distances, distance);
            ac_add_compensated(&squares, distance * distance);
        }
        first += count;
    }
    return (sums){ac_compensated_value(&distances), ac_compensated_value(&squares)};
}

static double result_of(const terms *all)
{
    const ac_reduction reduction = all->plan->reduction;
    const survey found = survey_terms(all, ac_sums_squares(reduction));
    if (found.not_finite != 0)
        return reduction == AC_REDUCE_VARIANCE ? __builtin_nan("") : found.not_finite;
    if (found.peak == 0)
        return 0;

    /* The scaled peak is from 2^-474 to 2^424, so its square has room on both sides. */
    const double scale = found.peak > 0x1p400 ? 0x1p-600 : found.peak < 0x1p-400 ? 0x1p600 : 1;
    const double divisor = (double)all->plan->finish_args.sum.divisor;
    sums total = sum_about(all, scale, 0);
    if (!ac_sums_squares(reduction))
        return total.distances / divisor / scale;
    if (reduction == AC_REDUCE_VARIANCE) {
        const double count = (double)all->count;
        const double mean = total.distances / count;
        total = sum_about(all, scale, mean);
        total.squares = ac_moments_about(mean, total.distances, total.squares, count).squares;
    }
    return total.squares / divisor / scale / scale;
}

/* Moves from a tile's first term to that of the output in its `lane`; false if the lane is a gap.
 * The tile's axes nest among the final lanes, so the longest stride is divided out first. */
static bool find_lane(terms *all, ptrdiff_t lane)
{
    const ac_reduce_plan_body *plan = all->plan;
    while (lane > 0) {
        int outer = -1;
        for (int a = 0; a < plan->kept_rank; a++)
            if (plan->axes[a].step > 1 && plan->layout.strides[a] <= lane &&
                (outer < 0 || plan->layout.strides[a] > plan->layout.strides[outer]))
                outer = a;
        if (outer < 0 || lane / plan->layout.strides[outer] >= plan->axes[outer].step)
            return false;
        all->src += lane / plan->layout.strides[outer] * plan->axes[outer].src;
        all->index += lane / plan->layout.strides[outer] * plan->axes[outer].index;
        lane %= plan->layout.strides[outer];
    }
    return true;
}

void ac_reduce_carefully(const ac_reduce_plan_body *plan, ac_map_worker *load, const uint8_t *src,
                         ptrdiff_t index, ptrdiff_t lane, uint8_t *result)
{
    static const ac_sum_finish as_it_is = {.divisor = 1, .factor = 1};
    const bool has_ops = ac_loads_blocks(plan) && ac_is_linked(&load->map->ops);
    terms all = {plan, has_ops ? load : NULL, src, index, ac_count_terms(plan)};
    if (find_lane(&all, lane))
        ac_store_float_mean(plan->finish_args.to, &as_it_is, result_of(&all), result);
}
