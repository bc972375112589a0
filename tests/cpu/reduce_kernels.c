/* The reduce kernels of every family, on the strides that their patterns allow. The floats that are
 * summed are small whole numbers, whose sum is the same in any order. The gaps hold NaNs. */
#include "core/arithmetic.h"
#include "core/reduction.h"
#include "cpu/harness.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "cpu/moments.h"
#include "support/elements.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const ac_reduce_kernels *const *family_of(ac_reduction reduction)
{
    switch (reduction) {
    case AC_REDUCE_SUM: return ac_sum_backends;
    case AC_REDUCE_SUM_OF_SQUARES: return ac_squares_backends;
    case AC_REDUCE_MIN: return ac_min_backends;
    case AC_REDUCE_MAX: return ac_max_backends;
    case AC_REDUCE_ARGMIN: return ac_argmin_backends;
    case AC_REDUCE_ARGMAX: return ac_argmax_backends;
    default: return ac_moments_backends;
    }
}

/* What is computed, and of which type. */
typedef struct task {
    ac_reduction reduction;
    ac_type type;
} task;

typedef struct block {
    ac_reduction reduction;
    ac_type type;
    ac_reduce_pattern pattern;
    ac_reduce_args args;
    ptrdiff_t outputs, rows, length;
    ptrdiff_t held;
    /* The elements before the input, and the partials before the first, that the pattern lets it
     * touch.
     */
    ptrdiff_t input_lead, partials_lead;
    ac_reduce_kernel *kernel;
} block;

static ptrdiff_t partial_bytes(const block *b)
{
    if (ac_finds_extreme(b->reduction))
        return ac_width_of(b->type);
    if (ac_finds_index(b->reduction))
        return 2 * ac_half_rank_bytes(ac_width_of(b->type));
    return b->reduction == AC_REDUCE_VARIANCE ? ac_moments_bytes(b->type)
                                              : ac_width_of(ac_sum_type(b->type));
}

static ac_reduce_kernel *twin_of(const block *b)
{
    return family_of(b->reduction)[AC_BACKEND_PORTABLE]->types[b->type].by[AC_BY_ELEMENTS];
}

static ptrdiff_t lanes_of(const block *b)
{
    return b->pattern == AC_BY_NARROW_COLUMNS ? b->args.run_lanes : 1;
}

static ptrdiff_t offset_of(const block *b, ptrdiff_t output, ptrdiff_t lane, ptrdiff_t row,
                           ptrdiff_t element)
{
    return (b->input_lead + lane) * ac_width_of(b->type) + output * b->args.output +
           row * b->args.row + element * b->args.element;
}

static ptrdiff_t partial_offset_of(const block *b, ptrdiff_t output, ptrdiff_t lane)
{
    const ptrdiff_t pitch = b->pattern == AC_BY_NARROW_COLUMNS ? b->args.run_pitch : 1;
    return (b->partials_lead + output * pitch + lane) * partial_bytes(b);
}

/* The twin of the portable twin. */
static void sum_naively(const block *b, const uint8_t *src, uint8_t *sums)
{
    const ac_type sum_type = ac_sum_type(b->type);
    for (ptrdiff_t o = 0; o < b->outputs; o++, sums += element_size(sum_type)) {
        double sum = b->held > 0 ? element_load(sum_type, sums) : 0;
        for (ptrdiff_t r = 0; r < b->rows; r++)
            for (ptrdiff_t e = 0; e < b->length; e++)
                sum += element_load(b->type, src + offset_of(b, o, 0, r, e));
        element_store(sum_type, sums, sum);
    }
}

/* Rewrites what may rightly differ between kernels. */
static void normalize(const block *b, uint8_t *partials)
{
    if (ac_finds_extreme(b->reduction))
        memset(partials, 0, (size_t)partial_offset_of(b, 0, 0));
    for (ptrdiff_t o = 0; b->reduction == AC_REDUCE_VARIANCE && o < b->outputs; o++) {
        for (ptrdiff_t lane = 0; lane < lanes_of(b); lane++) {
            /* To the sums of the terms and of their squares, which are whole. */
            uint8_t *partial = partials + partial_offset_of(b, o, lane);
            const ac_moments m = ac_load_moments(b->type, partial, 0);
            const ac_moments sums = {m.count, round(m.count * m.mean) + 0.0,
                                     round(m.squares + m.count * m.mean * m.mean)};
            ac_put_moments(b->type, partial, 0, sums, false);
        }
    }
}

static void call_kernel(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const block *b = context;
    if (twin && b->kernel == twin_of(b) && b->input_lead == 0) {
        sum_naively(b, input, output);
    } else if (twin && b->pattern == AC_BY_NARROW_COLUMNS) {
        ac_reduce_args run = b->args;
        run.output = ac_width_of(b->type);
        for (ptrdiff_t o = 0; o < b->outputs; o++)
            twin_of(b)(&run, input + offset_of(b, o, 0, 0, 0), lanes_of(b), b->rows, b->length,
                       output + partial_offset_of(b, o, 0), b->held);
    } else {
        (twin ? twin_of(b) : b->kernel)(&b->args, input + offset_of(b, 0, 0, 0, 0), b->outputs,
                                        b->rows, b->length, output + partial_offset_of(b, 0, 0),
                                        b->held);
    }
    normalize(b, output);
}

enum { PALETTE = 61 };

/* Elements to fill a block with, each in a word of its own. */
typedef struct palette {
    uint64_t elements[PALETTE];
} palette;

static palette palette_between(ac_type type, double low, double high)
{
    palette result;
    for (int i = 0; i < PALETTE; i++) {
        const int64_t above = (int64_t)((high - low) * (i * 37 % PALETTE) / (PALETTE - 1));
        element_store(type, &result.elements[i], low + (double)above);
    }
    return result;
}

/* For a min or a max: with both zeros and infinities, and if `with_nans` a rare NaN. */
static palette palette_of_ties(ac_type type, bool with_nans)
{
    if (!element_is_float(type))
        return palette_between(type, fmax(element_lowest(type), -0x1p60),
                               fmin(element_highest(type), 0x1p60));
    static const double values[] = {-0.0, 0.0, -0.0, -1.5, 0.0, 2, -0.0, -INFINITY, 0.0, INFINITY};
    palette result;
    for (size_t i = 0; i < PALETTE; i++)
        element_store(type, &result.elements[i],
                      with_nans && i == 7 ? NAN : values[i * i % (i < 40 ? 5 : 10)]);
    return result;
}

/* Gives each partial one term, and so a value that a kernel could have left. */
static void seed_partials(const block *b, const palette *values, uint8_t *partials, size_t bytes)
{
    for (size_t at = 0, i = 0; at < bytes; at += (size_t)partial_bytes(b), i += 7)
        twin_of(b)(&b->args, (const uint8_t *)&values->elements[i % PALETTE], 1, 1, 1,
                   partials + at, 0);
}

static void check_block(block b, const palette *values)
{
    static _Alignas(8) uint8_t input[HARNESS_BYTES];
    static _Alignas(8) uint8_t partials[1 << 15];
    const ac_reduce_kernels *const *family = family_of(b.reduction);
    const size_t width = element_size(b.type);
    const ptrdiff_t last = lanes_of(&b) - 1;
    const size_t span =
        (size_t)offset_of(&b, b.outputs - 1, last, b.rows - 1, b.length - 1) + width;
    const size_t partials_span =
        (size_t)(partial_offset_of(&b, b.outputs - 1, last) + partial_bytes(&b));
    assert_true(span <= sizeof input && partials_span <= sizeof partials);
    memset(input, 0xff, span);
    seed_partials(&b, values, partials, partials_span);
    size_t next = 0;
    for (ptrdiff_t o = 0; o < b.outputs; o++)
        for (ptrdiff_t lane = 0; lane <= last; lane++)
            for (ptrdiff_t r = 0; r < b.rows; r++)
                for (ptrdiff_t e = 0; e < b.length; e++)
                    memcpy(input + offset_of(&b, o, lane, r, e),
                           &values->elements[next++ % PALETTE], width);

    const kernel_trial trial = {call_kernel, &b,
                                input,       partials,
                                span,        partials_span,
                                width,       (size_t)ac_min(partial_bytes(&b), 8)};
    AC_FOR_EACH_BACKEND (backend, family, ac_cpu_features()) {
        b.kernel = family[backend]->types[b.type].by[b.pattern];
        /* The operators' oracle checks the other families' twins. */
        const bool is_checked =
            b.kernel && (b.kernel != twin_of(&b) || b.reduction == AC_REDUCE_SUM);
        if (is_checked && !matches_twin(&trial))
            fail_msg("%s %s of %s, pattern %d: %td x %td x %td, strides %td, %td, %td",
                     ac_backend_name(backend), ac_reduction_name(b.reduction), ac_type_name(b.type),
                     b.pattern, b.outputs, b.rows, b.length, b.args.output, b.args.row,
                     b.args.element);
    }
}

/* Lays out a block as its pattern demands, with `gap` elements wherever it allows a gap. */
static block block_of(task t, ac_reduce_pattern pattern, ptrdiff_t outputs, ptrdiff_t rows,
                      ptrdiff_t length, ptrdiff_t gap)
{
    const ptrdiff_t width = (ptrdiff_t)element_size(t.type);
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    const ac_order order = {(uint8_t)t.type,
                            t.reduction == AC_REDUCE_MIN || t.reduction == AC_REDUCE_ARGMIN,
                            (outputs + length) % 4 > 1};
    rows = ac_finds_index(t.reduction) ? 1 : rows;
    block b = {t.reduction, t.type,
               pattern,     {.element = width, .zero_point = (int16_t)(gap * 9), .order = order},
               outputs,     rows,
               length,      .held = (outputs + length) % 2 * 1000};
    if (pattern == AC_BY_COLUMNS) {
        b.args.output = width;
        b.args.element = (outputs + gap) * width;
    } else if (pattern == AC_BY_ELEMENTS) {
        b.args.element = (1 + gap) * width;
        b.args.output = length * b.args.element;
    } else {
        b.args.output = (length + (pattern == AC_BY_CHANNELS ? 0 : gap)) * width;
    }
    b.args.row = offset_of(&b, outputs - 1, 0, 0, length - 1) + (1 + gap) * width;

    if (pattern == AC_BY_COLUMNS && outputs < lanes) {
        b.input_lead = b.partials_lead = lanes - outputs;
        b.held = 1;
    } else if (pattern == AC_BY_SHORT_ROWS || pattern == AC_BY_LONG_ROWS) {
        b.input_lead = ac_max(lanes - length, 0);
    }
    return b;
}

static block narrow_block_of(task t, ptrdiff_t runs, ptrdiff_t lanes, ptrdiff_t rows,
                             ptrdiff_t length)
{
    block b = block_of(t, AC_BY_COLUMNS, lanes, rows, length, runs % 2);
    b.pattern = AC_BY_NARROW_COLUMNS;
    b.outputs = runs;
    b.args.output = b.rows * b.args.row;
    b.args.run_lanes = (int16_t)lanes;
    b.args.run_pitch = (int16_t)(lanes + length % 2);
    b.held = t.reduction == AC_REDUCE_SUM ? 0 : b.held;
    return b;
}

/* Up to `vectors` in a row. Beyond the first few, it tries only those next to whole ones. */
static void check_blocks(task t, const palette *values, ptrdiff_t vectors, ptrdiff_t stride)
{
    const ptrdiff_t lanes = AC_VECTOR_BYTES / (ptrdiff_t)element_size(t.type);
    for (ptrdiff_t n = 1; n <= vectors * lanes + 1; n += stride) {
        if (n > 3 * lanes && (n + 1) % lanes > 2)
            continue;
        const ptrdiff_t rows = 1 + (n % 3 == 0);
        if (n >= lanes || !ac_finds_index(t.reduction)) /* Only wide rows leave less. */
            check_block(block_of(t, AC_BY_COLUMNS, n, rows, 1 + n / 2 % 9, n % 2), values);
        check_block(block_of(t, AC_BY_LONG_ROWS, 1 + n / 2 % 2, rows, n, n % 2), values);
        if (n > 6 * lanes)
            continue;
        for (ptrdiff_t outputs = 4 + n % 2; outputs <= 9; outputs += 2 * stride - n / 2 % 2)
            check_block(block_of(t, AC_BY_SHORT_ROWS, outputs, rows, n, n % 2), values);
        check_block(block_of(t, AC_BY_ELEMENTS, n, rows, 3, n % 2), values);
        if (n < lanes)
            continue;
        check_block(narrow_block_of(t, 4 + n % 7, n, rows, 1 + n / 2 % 3), values);
        for (ptrdiff_t length = 2; length <= 4 && length < lanes; length++)
            check_block(block_of(t, AC_BY_CHANNELS, n, rows, length, 1), values);
    }
    if (t.reduction != AC_REDUCE_SUM)
        check_block(narrow_block_of(t, 5, 9 * lanes + 1, 2, 2), values);
}

static bool has_kernels(task t)
{
    return family_of(t.reduction)[AC_BACKEND_PORTABLE]->types[t.type].by[AC_BY_ELEMENTS] != NULL;
}

void sums_match_their_twin(void **state)
{
    (void)state;
    for (task t = {AC_REDUCE_SUM, AC_TYPE_I8}; t.type <= AC_TYPE_F64; t.type++) {
        if (!has_kernels(t))
            continue;
        const palette values =
            element_is_float(t.type)
                ? palette_between(t.type, -100, 100)
                : palette_between(t.type, element_lowest(t.type), element_highest(t.type));
        check_blocks(t, &values, 33, 1);
    }
}

void squares_and_moments_match_their_twin(void **state)
{
    (void)state;
    for (task t = {AC_REDUCE_SUM_OF_SQUARES, AC_TYPE_I8}; t.type <= AC_TYPE_F64; t.type++) {
        if (!has_kernels(t))
            continue;
        const palette values =
            element_is_float(t.type)
                ? palette_between(t.type, -7, 12)
                : palette_between(t.type, element_lowest(t.type), element_highest(t.type));
        check_blocks(t, &values, 17, element_size(t.type) == 1 ? 3 : 1);
        /* So small that f32 has places to spare below their squares' sum. */
        const double low = t.type == AC_TYPE_U8 ? 120 : -7;
        const palette near = palette_between(t.type, low, low + 19);
        check_blocks((task){AC_REDUCE_VARIANCE, t.type}, &near, 9, 3);
    }
}

void extremes_and_ranks_match_their_twin(void **state)
{
    (void)state;
    static const ac_reduction reductions[] = {AC_REDUCE_MIN, AC_REDUCE_MAX, AC_REDUCE_ARGMIN,
                                              AC_REDUCE_ARGMAX};
    for (size_t r = 0; r < AC_COUNT_OF(reductions); r++) {
        for (task t = {reductions[r], AC_TYPE_I8}; t.type <= AC_TYPE_F64; t.type++) {
            for (int with_nans = 0; has_kernels(t) && with_nans <= element_is_float(t.type);
                 with_nans++) {
                const palette values = palette_of_ties(t.type, with_nans);
                check_blocks(t, &values, 10, element_size(t.type) < 4 ? 5 : 3);
            }
        }
    }
}

void the_deepest_blocks_of_the_largest_values_do_not_overflow(void **state)
{
    (void)state;
    for (task t = {AC_REDUCE_SUM, AC_TYPE_I8}; t.type <= AC_TYPE_U64; t.type++) {
        if (!has_kernels(t))
            continue;
        const double value =
            element_lowest(t.type) < 0 ? element_lowest(t.type) : element_highest(t.type);
        const palette values = palette_between(t.type, value, value);
        const ptrdiff_t width = (ptrdiff_t)element_size(t.type);
        const ptrdiff_t long_step = ac_long_row_step(t.type);
        const ptrdiff_t short_step = AC_SHORT_ROW_STEP_BYTES / width;
        const ptrdiff_t column_depth = ac_column_depth(AC_COLUMN_DEPTH, width);
        check_block(block_of(t, AC_BY_COLUMNS, 33, 1, column_depth, 0), &values);
        check_block(narrow_block_of(t, 4, 17, 1, AC_COLUMN_DEPTH), &values);
        check_block(block_of(t, AC_BY_CHANNELS, 17, AC_COLUMN_DEPTH / 2, 2, 0), &values);
        check_block(block_of(t, AC_BY_LONG_ROWS, 1, 1, AC_ROW_DEPTH * long_step, 0), &values);
        check_block(block_of(t, AC_BY_LONG_ROWS, 1, AC_ROW_DEPTH, long_step - 1, 0), &values);
        check_block(block_of(t, AC_BY_SHORT_ROWS, 5, 1, AC_ROW_DEPTH * short_step, 0), &values);
        check_block(block_of(t, AC_BY_SHORT_ROWS, 5, AC_COLUMN_DEPTH, short_step, 0), &values);
        if (width > 1)
            continue;
        const task variance = {AC_REDUCE_VARIANCE, t.type};
        check_block(block_of(variance, AC_BY_COLUMNS, 33, 1, column_depth, 0), &values);
        check_block(block_of(variance, AC_BY_LONG_ROWS, 1, 1, AC_ROW_DEPTH * AC_SQUARES_STEP, 0),
                    &values);
    }
}

void lanes_of_8_bits_can_count_the_steps_of_the_deepest_block_of_ranks(void **state)
{
    (void)state;
    static uint8_t input[AC_ROW_DEPTH * AC_RANKS_STEP_BYTES];
    AC_FOR_EACH_BACKEND (backend, ac_argmax_backends, ac_cpu_features()) {
        const ac_reduce_kernels *kernels = ac_argmax_backends[backend];
        for (ac_reduce_pattern pattern = 0; pattern < AC_REDUCE_PATTERNS; pattern++) {
            if (!kernels->types[AC_TYPE_U8].by[pattern] || pattern == AC_BY_NARROW_COLUMNS)
                continue;
            const bool by_columns = pattern == AC_BY_COLUMNS;
            const bool is_short = pattern == AC_BY_SHORT_ROWS;
            const ptrdiff_t outputs = by_columns || is_short ? AC_VECTOR_BYTES : 1;
            const ptrdiff_t length = by_columns ? ac_column_depth(kernels->column_depth, 1)
                                     : is_short ? AC_MOST_SHORT_RANKS
                                                : (ptrdiff_t)sizeof input;
            const ac_reduce_args args = {.output = by_columns ? 1 : length,
                                         .element = by_columns ? outputs : 1,
                                         .order.type = AC_TYPE_U8};
            uint32_t ranks[AC_VECTOR_BYTES];
            memset(input, 0, sizeof input);
            input[(length - 1) * args.element] = 1;
            kernels->types[AC_TYPE_U8].by[pattern](&args, input, outputs, 1, length, ranks, 0);
            assert_int_equal(ac_index_of(1, args.order, ac_load_rank(1, ranks, 0)), length - 1);
        }
    }
}
