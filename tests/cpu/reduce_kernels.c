/* Every sum and finish kernel, on the strides that its pattern allows. The floats are small whole
 * numbers, whose sum is the same in any order, and the gaps between them are NaN. */
#include "cpu/reduce_kernels.h"
#include "core/arithmetic.h"
#include "cpu/harness.h"
#include "cpu/kernels/reduce/methods/finish_args.h"
#include "cpu/kernels/reduce/methods/methods.h"
#include "support/elements.h"
#include "support/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define AS_ENTRY(suffix, type) type,
static const ac_type types[] = {AC_FOR_EACH_MEAN_TYPE(AS_ENTRY)};

typedef struct block {
    ac_type type;
    ac_reduce_pattern pattern;
    ac_reduce_args args;
    ptrdiff_t outputs, rows, length;
    bool accumulate;
    /* The elements before the input, and the sums before the first, that the pattern lets it touch.
     */
    ptrdiff_t input_lead, sums_lead;
    ac_reduce_kernel *kernel;
} block;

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

static ptrdiff_t sum_offset_of(const block *b, ptrdiff_t output, ptrdiff_t lane)
{
    const ptrdiff_t pitch = b->pattern == AC_BY_NARROW_COLUMNS ? b->args.run_pitch : 1;
    return (b->sums_lead + output * pitch + lane) * ac_width_of(ac_sum_type(b->type));
}

/* The twin of the portable twin. */
static void sum_naively(const block *b, const uint8_t *src, uint8_t *sums)
{
    const ac_type sum_type = ac_sum_type(b->type);
    for (ptrdiff_t o = 0; o < b->outputs; o++, sums += element_size(sum_type)) {
        double sum = b->accumulate ? element_load(sum_type, sums) : 0;
        for (ptrdiff_t r = 0; r < b->rows; r++)
            for (ptrdiff_t e = 0; e < b->length; e++)
                sum += element_load(b->type, src + offset_of(b, o, 0, r, e));
        element_store(sum_type, sums, sum);
    }
}

static void call_sum(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const block *b = context;
    ac_reduce_kernel *const portable = ac_portable_sums.types[b->type].by[AC_BY_ELEMENTS];
    if (twin && b->kernel == portable && b->input_lead == 0) {
        sum_naively(b, input, output);
    } else if (twin && b->pattern == AC_BY_NARROW_COLUMNS) {
        const ac_reduce_args run = {
            .output = ac_width_of(b->type), .row = b->args.row, .element = b->args.element};
        for (ptrdiff_t o = 0; o < b->outputs; o++)
            portable(&run, input + offset_of(b, o, 0, 0, 0), lanes_of(b), b->rows, b->length,
                     output + sum_offset_of(b, o, 0), false);
    } else {
        (twin ? portable : b->kernel)(&b->args, input + offset_of(b, 0, 0, 0, 0), b->outputs,
                                      b->rows, b->length, output + sum_offset_of(b, 0, 0),
                                      b->accumulate);
    }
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

static void check_sum(block b, const palette *values)
{
    static _Alignas(8) uint8_t input[HARNESS_BYTES];
    static _Alignas(8) uint8_t sums[4096];
    const size_t width = element_size(b.type);
    const size_t sum_width = element_size(ac_sum_type(b.type));
    const ptrdiff_t last = lanes_of(&b) - 1;
    const size_t span =
        (size_t)offset_of(&b, b.outputs - 1, last, b.rows - 1, b.length - 1) + width;
    const size_t sums_span = (size_t)sum_offset_of(&b, b.outputs - 1, last) + sum_width;
    assert_true(span <= sizeof input && sums_span <= sizeof sums);
    memset(input, 0xff, span);
    for (size_t at = 0; at < sums_span; at += sum_width)
        element_store(ac_sum_type(b.type), sums + at, (double)at - 7);
    size_t next = 0;
    for (ptrdiff_t o = 0; o < b.outputs; o++)
        for (ptrdiff_t lane = 0; lane <= last; lane++)
            for (ptrdiff_t r = 0; r < b.rows; r++)
                for (ptrdiff_t e = 0; e < b.length; e++)
                    memcpy(input + offset_of(&b, o, lane, r, e),
                           &values->elements[next++ % PALETTE], width);

    const kernel_trial trial = {call_sum, &b, input, sums, span, sums_span, width, sum_width};
    AC_FOR_EACH_BACKEND (backend, ac_sum_backends, ac_cpu_features()) {
        b.kernel = ac_sum_backends[backend]->types[b.type].by[b.pattern];
        if (b.kernel && !matches_twin(&trial))
            fail_msg("%s %s pattern %d: %td x %td x %td, strides %td, %td, %td",
                     ac_backend_name(backend), ac_type_name(b.type), b.pattern, b.outputs, b.rows,
                     b.length, b.args.output, b.args.row, b.args.element);
    }
}

/* Lays out a block as its pattern demands, with `gap` elements wherever it allows a gap. */
static block block_of(ac_type type, ac_reduce_pattern pattern, ptrdiff_t outputs, ptrdiff_t rows,
                      ptrdiff_t length, ptrdiff_t gap)
{
    const ptrdiff_t width = (ptrdiff_t)element_size(type);
    const ptrdiff_t lanes = AC_VECTOR_BYTES / width;
    block b = {type,
               pattern,
               {.element = width},
               outputs,
               rows,
               length,
               .accumulate = (outputs + length) % 2};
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
        b.input_lead = b.sums_lead = lanes - outputs;
        b.accumulate = true;
    } else if (pattern == AC_BY_SHORT_ROWS || pattern == AC_BY_LONG_ROWS) {
        b.input_lead = ac_max(lanes - length, 0);
    }
    return b;
}

static block narrow_block_of(ac_type type, ptrdiff_t runs, ptrdiff_t lanes, ptrdiff_t rows,
                             ptrdiff_t length)
{
    const ptrdiff_t element = (lanes + runs % 2) * ac_width_of(type);
    const ac_reduce_args args = {rows * length * element, length * element, element,
                                 .run_lanes = (int16_t)lanes,
                                 .run_pitch = (int16_t)(lanes + length % 2)};
    return (block){type, AC_BY_NARROW_COLUMNS, args, runs, rows, length, .accumulate = false};
}

static void check_sums_of(ac_type type)
{
    const palette values = element_is_float(type)
                               ? palette_between(type, -100, 100)
                               : palette_between(type, element_lowest(type), element_highest(type));
    const ptrdiff_t lanes = AC_VECTOR_BYTES / (ptrdiff_t)element_size(type);
    for (ptrdiff_t n = 1; n <= 33 * lanes + 1; n++) {
        if (n > 3 * lanes && (n + 1) % lanes > 2)
            continue; /* Further on, only next to whole vectors. */
        const ptrdiff_t rows = 1 + (n % 3 == 0);
        check_sum(block_of(type, AC_BY_COLUMNS, n, rows, 1 + n / 2 % 9, n % 2), &values);
        check_sum(block_of(type, AC_BY_LONG_ROWS, 1 + n / 2 % 2, rows, n, n % 2), &values);
        if (n > 6 * lanes)
            continue;
        for (ptrdiff_t outputs = 4 + n % 2; outputs <= 9; outputs += 2 - n / 2 % 2)
            check_sum(block_of(type, AC_BY_SHORT_ROWS, outputs, rows, n, n % 2), &values);
        check_sum(block_of(type, AC_BY_ELEMENTS, n, rows, 3, n % 2), &values);
        if (n < lanes)
            continue;
        check_sum(narrow_block_of(type, 4 + n % 7, n, rows, 1 + n / 2 % 3), &values);
        for (ptrdiff_t length = 2; length <= 4 && length < lanes; length++)
            check_sum(block_of(type, AC_BY_CHANNELS, n, rows, length, 1), &values);
    }
}

void sums_match_their_twin(void **state)
{
    (void)state;
    for (size_t t = 0; t < AC_COUNT_OF(types); t++)
        check_sums_of(types[t]);
}

void the_deepest_blocks_of_the_largest_values_do_not_overflow(void **state)
{
    (void)state;
    for (size_t t = 0; t < AC_COUNT_OF(types); t++) {
        const ac_type type = types[t];
        if (element_is_float(type))
            continue;
        const double value =
            element_lowest(type) < 0 ? element_lowest(type) : element_highest(type);
        const palette values = palette_between(type, value, value);
        const ptrdiff_t width = (ptrdiff_t)element_size(type);
        const ptrdiff_t long_step = ac_long_row_step(type);
        const ptrdiff_t short_step = AC_SHORT_ROW_STEP_BYTES / width;
        const ptrdiff_t column_depth = ac_column_depth(AC_COLUMN_DEPTH, width);
        check_sum(block_of(type, AC_BY_COLUMNS, 33, 1, column_depth, 0), &values);
        check_sum(narrow_block_of(type, 4, 17, 1, AC_COLUMN_DEPTH), &values);
        check_sum(block_of(type, AC_BY_CHANNELS, 17, AC_COLUMN_DEPTH / 2, 2, 0), &values);
        check_sum(block_of(type, AC_BY_LONG_ROWS, 1, 1, AC_ROW_DEPTH * long_step, 0), &values);
        check_sum(block_of(type, AC_BY_LONG_ROWS, 1, AC_ROW_DEPTH, long_step - 1, 0), &values);
        check_sum(block_of(type, AC_BY_SHORT_ROWS, 5, 1, AC_ROW_DEPTH * short_step, 0), &values);
        check_sum(block_of(type, AC_BY_SHORT_ROWS, 5, AC_COLUMN_DEPTH, short_step, 0), &values);
    }
}

typedef struct folding {
    ac_type type;
    ac_fold fold;
    ptrdiff_t lanes;
} folding;

/* Folds a copy of the input that ends with its slack, and gives the lanes that are left. */
static void call_fold(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const folding *f = context;
    const ac_type sum_type = ac_sum_type(f->type);
    const ptrdiff_t width = ac_width_of(sum_type);
    const ptrdiff_t left = f->lanes - (f->fold.terms - 1) * f->fold.spacing;
    if (!twin) {
        uint8_t *sums = (uint8_t *)input; /* The harness's own copy. */
        assert_int_equal(ac_fold_lanes(f->type, f->fold, sums, f->lanes), left);
        memcpy(output, sums, (size_t)(left * width));
        return;
    }
    for (ptrdiff_t lane = 0; lane < left; lane++) {
        double sum = 0;
        for (ptrdiff_t term = 0; term < f->fold.terms; term++)
            sum += element_load(sum_type, input + (lane + term * f->fold.spacing) * width);
        element_store(sum_type, output + lane * width, sum);
    }
}

void folds_add_up_each_lane_and_those_after_it(void **state)
{
    (void)state;
    static const ac_type summed[] = {AC_TYPE_U8, AC_TYPE_I32, AC_TYPE_F32, AC_TYPE_F64};
    FOR_EACH_ROUND (random, 200) {
        folding f = {
            RANDOM_PICK(random, summed),
            {(int16_t)random_between(random, 2, 7), (int16_t)random_between(random, 1, 20)},
            0};
        const ptrdiff_t left = random_between(random, 1, 40);
        f.lanes = left + (f.fold.terms - 1) * f.fold.spacing;
        const size_t width = element_size(ac_sum_type(f.type));
        _Alignas(8) uint8_t sums[160 * 8 + AC_FOLD_SLACK_BYTES] = {0};
        for (size_t lane = 0; lane < (size_t)f.lanes; lane++)
            element_store(ac_sum_type(f.type), sums + lane * width,
                          (double)random_between(random, -999, 999));
        assert_true(matches_twin(&(kernel_trial){call_fold, &f, sums, NULL,
                                                 (size_t)f.lanes * width + AC_FOLD_SLACK_BYTES,
                                                 (size_t)left * width, width, width}));
    }
}

enum { MOST_MEANS = 90 };

typedef struct finishing {
    ac_type type;
    ac_finish_args args;
    ptrdiff_t count;
    bool in_place;
    ac_finish_kernel *kernel;
    _Alignas(8) uint8_t sums[MOST_MEANS * 8];
    _Alignas(8) uint8_t means[MOST_MEANS * 8]; /* Worked out from the definition. */
} finishing;

static void call_finish(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const finishing *f = context;
    const size_t bytes = (size_t)f->count * element_size(f->type);
    if (twin) {
        memcpy(output, f->means, bytes);
    } else if (f->in_place) {
        f->kernel(&f->args, input, f->count, (uint8_t *)input); /* The harness's own copy. */
        memcpy(output, input, bytes);
    } else {
        f->kernel(&f->args, input, f->count, output);
    }
}

/* A sum at or beside a tie, or for i32 a whole quotient, and its mean. `ratio`, of the scales, is a
 * power of two, so that the mean has just one right value. */
static int64_t draw_integer_sum(test_random *random, const finishing *f, double ratio, double *mean)
{
    const int64_t count = f->args.sum.divisor;
    const double low = element_lowest(f->type);
    const double high = element_highest(f->type);
    const double place =
        random_one_in(random, 4) ? random_below(random, 2) : (random_real(random) + 1) / 2;
    const int64_t whole = (int64_t)(low + 1 + place * (high - low - 3));
    const int64_t sum =
        count * whole + (f->type == AC_TYPE_I32 ? 0 : count / 2) + random_between(random, -1, 1);
    const int64_t quotient = sum / count;
    const double steps = round((double)(sum - f->args.sum.bias) * ratio / (double)count);
    *mean = f->type == AC_TYPE_I32 ? (double)quotient
                                   : fmin(fmax(steps + f->args.sum.zero_point, low), high);
    return sum;
}

static void draw_sums(test_random *random, finishing *f)
{
    static const float scales[] = {1, 1, 1, 0.5F, 0x1p-9F, 0x1p-100F, 0x1p100F};
    static const ptrdiff_t counts[] = {1, 2, 3, 6, 49, 1000, 4094, 4096, 4098, 65534};
    ptrdiff_t count = RANDOM_PICK(random, counts);
    ac_tensor_info input = {.type = f->type};
    ac_tensor_info output = input;
    if (element_is_quantizable(f->type)) {
        input.quantization = (ac_quantization){1, random_below(random, 128)};
        output.quantization =
            (ac_quantization){RANDOM_PICK(random, scales), random_below(random, 128)};
        if (output.quantization.scale !=
            1) /* Odd counts keep well away from the ties, which may go either way. */
            count = 2 * random_between(random, 0, 100) + 1;
    }
    assert_int_equal(ac_plan_finish(&input, &output, &(ac_reduce_desc){.reduction = AC_REDUCE_MEAN},
                                    count, &f->args, NULL),
                     AC_OK);
    const ac_type sum_type = ac_sum_type(f->type);
    for (size_t i = 0; i < MOST_MEANS; i++) {
        /* A float sum is a whole multiple of the count, so its mean must come out exact. */
        double mean = (double)random_between(random, -120, 120) / 64;
        const double ratio = output.quantization.scale ? 1 / (double)output.quantization.scale : 1;
        const double sum = element_is_float(f->type)
                               ? mean * (double)count
                               : (double)draw_integer_sum(random, f, ratio, &mean);
        element_store(sum_type, f->sums + i * element_size(sum_type), sum);
        element_store(f->type, f->means + i * element_size(f->type), mean);
    }
}

void finishes_give_the_exact_means(void **state)
{
    (void)state;
    test_random random = {2};
    for (size_t t = 0; t < AC_COUNT_OF(types); t++) {
        for (ptrdiff_t count = 1; count <= MOST_MEANS; count++) {
            finishing f = {.type = types[t], .count = count, .in_place = random_one_in(&random, 2)};
            draw_sums(&random, &f);
            const size_t width = element_size(f.type);
            const size_t sum_width = element_size(ac_sum_type(f.type));
            const size_t read = (size_t)ac_max(count, AC_VECTOR_BYTES / (ptrdiff_t)width);
            const kernel_trial trial = {
                call_finish,           &f,        f.sums, NULL, read * sum_width,
                (size_t)count * width, sum_width, width};
            AC_FOR_EACH_BACKEND (backend, ac_sum_backends, ac_cpu_features()) {
                f.kernel = ac_sum_backends[backend]->types[f.type].finish;
                if (f.kernel && !matches_twin(&trial))
                    fail_msg("%s %s: %td means of %td", ac_backend_name(backend),
                             ac_type_name(f.type), count, (ptrdiff_t)f.args.sum.divisor);
            }
        }
    }
}
