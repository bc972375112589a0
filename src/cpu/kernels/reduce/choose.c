/* Each matcher offers one way to read the input, if the strides allow it, and says what it would
 * cost. They are tried in order, until one is cheaper than any load could be. */
#include "cpu/kernels/reduce/choose.h"

#include "core/arithmetic.h"
#include "core/reduction.h"
#include "cpu/kernels/reduce/costs.h"

#include <float.h>

enum {
    LONG_ROW_BYTES = 512, /* From here on, one row keeps all the accumulators busy. */
    WIDE_ROW_BYTES = 512, /* What narrow rows are put together to: four full strips of columns. */
    MAX_COMBINED = 32,    /* Lanes into one output. They count in its error bound. */
};

#define LEAST_LOAD_COST 3.5F

ac_reduce_kernel *ac_find_reduce_kernel(const ac_reduce_problem *problem, ac_reduce_pattern pattern,
                                        uint8_t *backend)
{
    const ac_reduce_kernels *const *family = problem->method.family;
    AC_FOR_EACH_BACKEND (candidate, family, problem->features) {
        ac_reduce_kernel *const kernel = family[candidate]->types[problem->type].by[pattern];
        if (kernel) {
            *backend = (uint8_t)candidate;
            return kernel;
        }
    }
    return NULL;
}

bool ac_has_kernel(const ac_reduce_problem *problem, ac_reduce_pattern pattern)
{
    uint8_t backend;
    return ac_find_reduce_kernel(problem, pattern, &backend) != NULL;
}

ac_reduce_pattern ac_row_pattern(const ac_reduce_problem *problem, ptrdiff_t bytes,
                                 ptrdiff_t outputs)
{
    if (bytes >= LONG_ROW_BYTES || outputs < 4 || problem->method.short_row_step == 0)
        return AC_BY_LONG_ROWS;
    if (ac_finds_index(problem->method.reduction) && bytes > AC_MOST_SHORT_RANKS * problem->width)
        return AC_BY_LONG_ROWS;
    /* Short rows go in fours, so the last four slide back and take some outputs twice. Long rows go
     * one by one, which costs each as much as 100 bytes more. */
    const ptrdiff_t twice = -outputs & 3;
    return twice * bytes / 100 >= outputs ? AC_BY_LONG_ROWS : AC_BY_SHORT_ROWS;
}

bool ac_are_channels(const ac_reduce_problem *problem, ptrdiff_t length, ptrdiff_t outputs)
{
    return length >= 2 && length <= 4 && length * problem->width < AC_VECTOR_BYTES &&
           outputs * problem->width >= AC_VECTOR_BYTES && ac_has_kernel(problem, AC_BY_CHANNELS);
}

/* The most lanes in one step of a wide row's last axis. Threads cannot cut a step, so where there
 * are only three of them, their totals must leave room for two segments. */
static ptrdiff_t most_pitch(const ac_reduce_problem *problem)
{
    return problem->total_words / (2 * (AC_LEAST_PIECES - 1)) / problem->method.total_words;
}

/* Out of cache a wide row is one or two strips, so that the kernel reads it nearly in order. The
 * types that are quick to add need the second to repay the kernel's call. */
static ptrdiff_t wide_enough(const ac_reduce_problem *problem)
{
    if (!problem->is_uncached)
        return WIDE_ROW_BYTES;
    return problem->width >= 4 ? WIDE_ROW_BYTES / 2 : WIDE_ROW_BYTES / 4;
}

ptrdiff_t ac_copies_in_row(const ac_reduce_problem *problem, ptrdiff_t steps, ptrdiff_t pitch,
                           ptrdiff_t capacity)
{
    ptrdiff_t copies = 1;
    for (; 2 * copies * pitch <= capacity; copies *= 2) {
        /* Enough wide rows must be left to repay combining them: more once they fill a line. */
        const ptrdiff_t bytes = copies * pitch * problem->width;
        const bool is_narrow = bytes < AC_LINE_BYTES;
        if (steps < 2 * copies * (is_narrow ? 1 : 4) ||
            problem->count < 2 * copies * (is_narrow ? 2 : 32) ||
            (bytes >= wide_enough(problem) && bytes % AC_LINE_BYTES == 0))
            break;
    }
    return copies;
}

typedef struct chooser {
    const ac_reduce_problem *problem;
    ac_reduce_choice best;
    float best_cost;
} chooser;

static const ac_wide_row one_lane = {
    .span = 1, .elements = 1, .combined = 1, .pitch = 1, .copies = 1};

static void offer(chooser *c, const ac_reduce_choice *choice, float cost)
{
    if (cost < c->best_cost) {
        c->best = *choice;
        c->best_cost = cost;
    }
}

static void offer_direct(chooser *c, ac_reduce_pattern pattern, float cost)
{
    offer(c, &(ac_reduce_choice){.pattern = pattern, .row = one_lane}, cost);
}

/* The elements of the reduced axis that is contiguous, or 0 if none is. */
static ptrdiff_t row_length(const ac_reduce_problem *problem)
{
    const ac_axis along = ac_space_inner(&problem->reduced, 0);
    return along.src == problem->width ? along.extent : 0;
}

static void match_rows(chooser *c)
{
    const ac_reduce_problem *problem = c->problem;
    const ptrdiff_t length = row_length(problem);
    if (length * problem->width >= AC_VECTOR_BYTES)
        offer_direct(c, AC_BY_SHORT_ROWS,
                     ac_rows_cost(problem, length * problem->width, problem->count / length));
}

static void match_channels(chooser *c)
{
    const ac_reduce_problem *problem = c->problem;
    const ptrdiff_t length = row_length(problem);
    const ac_axis across = ac_input_run(&problem->kept);
    if (ac_are_channels(problem, length, across.extent) && across.src == length * problem->width)
        offer_direct(c, AC_BY_CHANNELS, ac_channels_cost(problem, across.extent));
}

/* Offers the wide row that has the whole axes of `whole`, and ends with a part of `last`. */
static void offer_wide_row(chooser *c, const ac_wide_row *whole, const ac_axis *last)
{
    const ac_reduce_problem *problem = c->problem;
    const ac_scratch scratch = ac_scratch_for_tile(problem, true);
    const ptrdiff_t capacity = ac_scratch_left(&scratch) / ac_lane_bytes(problem);
    ac_reduce_choice choice = {.pattern = AC_BY_COLUMNS, .row = *whole};
    ac_wide_row *row = &choice.row;
    row->pitch = last->src / problem->width;
    const bool is_reduced = last->dst == 0;
    if (is_reduced)
        row->copies = ac_copies_in_row(problem, last->extent, row->pitch, capacity);
    const ptrdiff_t lanes =
        ((is_reduced ? row->copies : last->extent) - 1) * row->pitch + row->span;
    if (lanes * problem->width >= AC_VECTOR_BYTES && (!is_reduced || row->copies > 1))
        offer(c, &choice, ac_wide_row_cost(problem, row, last));
}

/* Tries the wide rows that end in each of the input's axes, from the innermost outwards. */
static void match_columns(chooser *c)
{
    const ac_reduce_problem *problem = c->problem;
    ac_wide_row row = one_lane;
    for (int a = problem->all.rank - 1; a >= 0; a--) {
        const ac_axis *axis = &problem->all.axes[a];
        const ptrdiff_t pitch = axis->src / problem->width;
        if (pitch > most_pitch(problem) || (axis->dst == 0 && !problem->method.reducer->combine))
            return;
        if (pitch < row.span) {
            /* Windows may overlap: a combining gives every lane its own, and a store picks some. */
            if (pitch > 1 && axis->dst != 0 && row.kept_axes == 0)
                offer_wide_row(c, &row, axis);
            return;
        }
        offer_wide_row(c, &row, axis);

        row.span += (axis->extent - 1) * pitch;
        row.elements *= axis->extent;
        if (axis->dst != 0) {
            if (++row.kept_axes == AC_TILE_AXES - 1)
                return;
        } else {
            row.combined *= axis->extent;
            row.spacing = pitch;
            if (++row.reduced_axes > AC_MAX_COMBININGS || row.combined > MAX_COMBINED ||
                row.span > most_pitch(problem))
                return;
            offer_wide_row(c, &row, &(ac_axis){1, row.span * problem->width, problem->width, 0});
        }
    }
}

/* Offers to load a tile whose innermost axes are those of `inner`, and to reduce it for
 * `kernel_cost`. If their own order would leave a vector's lanes empty, another of them may go
 * innermost. */
static void offer_load(chooser *c, ac_reduce_choice choice, const ac_space *inner,
                       const ac_space *outer, float kernel_cost)
{
    const float dear = 24;
    const float out_of_order = 4; /* For the lines that it fetches more than once. */
    if (c->problem->features == AC_CPU_PORTABLE && !c->problem->before)
        return; /* A load pays only if vectors do it. */
    choice.loads = true;
    choice.cost = kernel_cost;
    choice.innermost = inner->rank - 1;
    offer(c, &choice, ac_load_cost(c->problem, inner, outer) + kernel_cost);
    while (--choice.innermost >= 0 && c->best_cost > dear + kernel_cost && choice.row.pitch == 1) {
        ac_space turned = *inner;
        const ac_axis axis = ac_space_take(&turned, choice.innermost);
        turned.axes[turned.rank++] = axis;
        offer(c, &choice, ac_load_cost(c->problem, &turned, outer) + out_of_order + kernel_cost);
    }
}

static void match_loaded_columns(chooser *c)
{
    const ac_reduce_problem *problem = c->problem;
    ac_reduce_choice choice = {.pattern = AC_BY_COLUMNS, .row = one_lane};
    ptrdiff_t bytes = problem->outputs * problem->width;
    /* Of a few outputs, several terms go in one wide row. */
    if (problem->outputs > 1 && bytes < 2 * AC_LINE_BYTES && problem->count >= AC_SHORT_COUNT &&
        problem->kept.rank <= AC_TILE_AXES - 2 && problem->method.reducer->combine &&
        problem->outputs * ac_lane_bytes(problem) <= AC_FEW_PARTIALS_BYTES / 2) {
        choice.row.pitch = problem->outputs;
        bytes = WIDE_ROW_BYTES;
    }
    if (bytes >= AC_VECTOR_BYTES)
        offer_load(c, choice, &problem->kept, &problem->reduced, ac_columns_cost(problem, bytes));
}

static void match_loaded_rows(chooser *c)
{
    const ac_reduce_problem *problem = c->problem;
    const float kernel_cost = ac_are_channels(problem, problem->count, problem->outputs)
                                  ? ac_channels_cost(problem, problem->outputs)
                                  : ac_rows_cost(problem, problem->count * problem->width, 1);
    if (problem->count > 1)
        offer_load(c, (ac_reduce_choice){.pattern = AC_BY_SHORT_ROWS, .row = one_lane},
                   &problem->reduced, &problem->kept, kernel_cost);
}

static void match_elements(chooser *c)
{
    offer_direct(c, AC_BY_ELEMENTS, ac_elements_cost(c->problem));
}

static void (*const matchers[])(chooser *c) = {
    match_rows,           match_columns,     match_channels,
    match_loaded_columns, match_loaded_rows, match_elements,
};

ac_reduce_choice ac_choose_reduction(const ac_reduce_problem *problem)
{
    /* A family that has a kernel for columns has one for long rows too. */
    if (!ac_has_kernel(problem, AC_BY_COLUMNS))
        return (ac_reduce_choice){.pattern = AC_BY_ELEMENTS,
                                  .row = one_lane,
                                  .loads = problem->before,
                                  .innermost = problem->reduced.rank - 1,
                                  .cost = ac_elements_cost(problem)};
    chooser c = {.problem = problem, .best_cost = FLT_MAX};
    if (problem->before) { /* The ops run in the load. */
        match_loaded_columns(&c);
        match_loaded_rows(&c);
        return c.best;
    }
    const float good_enough = ac_least_cost(problem) + LEAST_LOAD_COST;
    for (size_t i = 0; i < AC_COUNT_OF(matchers) && c.best_cost > good_enough; i++)
        matchers[i](&c);
    c.best.cost = c.best_cost;
    return c.best;
}
