/* Every sum and finish kernel, on the strides that its pattern allows. The floats are small whole
 * numbers, whose sum is the same in any order, and the gaps between them are NaN. */
#include "cpu/reduce_kernels.h"
#include "core/arithmetic.h"
#include "cpu/harness.h"
#include "cpu/kernels/reduce/finish_args.h"
#include "support/elements.h"
#include "support/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define AS_ENTRY(suffix, type) type,
static const ac_type types[] = {AC_FOR_EACH_MEAN_TYPE(AS_ENTRY)};

typedef struct block {
    ac_type type;
    ac_sum_pattern pattern;
    ac_sum_strides strides;
    ptrdiff_t outputs, rows, length;
    bool accumulate;
    ac_sum_kernel *kernel;
} block;

static ptrdiff_t offset_of(const block *b, ptrdiff_t output, ptrdiff_t row, ptrdiff_t element)
{
    return output * b->strides.output + row * b->strides.row + element * b->strides.element;
}

/* The twin of the portable twin. */
static void sum_naively(const block *b, const uint8_t *src, uint8_t *sums)
{
    const ac_type sum_type = ac_sum_type(b->type);
    for (ptrdiff_t o = 0; o < b->outputs; o++, sums += element_size(sum_type)) {
        double sum = b->accumulate ? element_load(sum_type, sums) : 0;
        for (ptrdiff_t r = 0; r < b->rows; r++)
            for (ptrdiff_t e = 0; e < b->length; e++)
                sum += element_load(b->type, src + offset_of(b, o, r, e));
        element_store(sum_type, sums, sum);
    }
}

static void call_sum(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const block *b = context;
    ac_sum_kernel *const portable = ac_reduce_portable.types[b->type].sum[AC_SUM_ELEMENTS];
    if (twin && b->kernel == portable)
        sum_naively(b, input, output);
    else
        (twin ? portable : b->kernel)(&b->strides, input, b->outputs, b->rows, b->length, output,
                                      b->accumulate);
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
    const size_t span = (size_t)offset_of(&b, b.outputs - 1, b.rows - 1, b.length - 1) + width;
    assert_in_range(span, 1, sizeof input);
    memset(input, 0xff, span);
    size_t next = 0;
    for (ptrdiff_t o = 0; o < b.outputs; o++) {
        element_store(ac_sum_type(b.type), sums + (size_t)o * sum_width, (double)(o - 7));
        for (ptrdiff_t r = 0; r < b.rows; r++)
            for (ptrdiff_t e = 0; e < b.length; e++)
                memcpy(input + offset_of(&b, o, r, e), &values->elements[next++ % PALETTE], width);
    }

    const kernel_trial trial = {
        call_sum, &b, input, sums, span, (size_t)b.outputs * sum_width, width, sum_width};
    AC_FOR_EACH_BACKEND (backend, ac_reduce_backends, ac_cpu_features()) {
        b.kernel = ac_reduce_backends[backend]->types[b.type].sum[b.pattern];
        if (b.kernel && !matches_twin(&trial))
            fail_msg("%s %s pattern %d: %td x %td x %td, strides %td, %td, %td",
                     ac_backend_name(backend), ac_type_name(b.type), b.pattern, b.outputs, b.rows,
                     b.length, b.strides.output, b.strides.row, b.strides.element);
    }
}

/* Lays out a block as its pattern demands, with `gap` elements wherever it allows a gap. */
static block block_of(ac_type type, ac_sum_pattern pattern, ptrdiff_t outputs, ptrdiff_t rows,
                      ptrdiff_t length, ptrdiff_t gap)
{
    const ptrdiff_t width = (ptrdiff_t)element_size(type);
    block b = {type, pattern, {0, 0, width}, outputs, rows, length, (outputs + length) % 2, NULL};
    if (pattern == AC_SUM_COLUMNS) {
        b.strides.output = width;
        b.strides.element = (outputs + gap) * width;
    } else if (pattern == AC_SUM_ELEMENTS) {
        b.strides.element = (1 + gap) * width;
        b.strides.output = length * b.strides.element;
    } else {
        b.strides.output = (length + (pattern == AC_SUM_CHANNELS ? 0 : gap)) * width;
    }
    b.strides.row = offset_of(&b, outputs - 1, 0, length - 1) + (1 + gap) * width;
    return b;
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
        check_sum(block_of(type, AC_SUM_COLUMNS, n, rows, 1 + n / 2 % 5, n % 2), &values);

        check_sum(block_of(type, AC_SUM_LONG_ROWS, 1 + n / 2 % 2, rows, n, n % 2), &values);
        if (n <= 6 * lanes)
            check_sum(block_of(type, AC_SUM_SHORT_ROWS, 4 + n / 2 % 6, rows, n, n % 2), &values);
        if (n > 3 * lanes)
            continue;
        check_sum(block_of(type, AC_SUM_ELEMENTS, n, rows, 3, n % 2), &values);
        for (ptrdiff_t length = 1; length <= 5; length++) {
            check_sum(block_of(type, AC_SUM_CHANNELS, n, rows, length, 1), &values);
            check_sum(block_of(type, AC_SUM_SHORT_ROWS, n, rows, length, n % 2), &values);
        }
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
        check_sum(block_of(type, AC_SUM_COLUMNS, 33, 1, AC_COLUMN_DEPTH, 0), &values);
        check_sum(block_of(type, AC_SUM_CHANNELS, 17, AC_COLUMN_DEPTH / 2, 2, 0), &values);
        check_sum(block_of(type, AC_SUM_LONG_ROWS, 1, 1, AC_ROW_DEPTH * long_step, 0), &values);
        check_sum(block_of(type, AC_SUM_LONG_ROWS, 1, AC_ROW_DEPTH, long_step - 1, 0), &values);
        check_sum(block_of(type, AC_SUM_SHORT_ROWS, 5, 1, AC_ROW_DEPTH * short_step, 0), &values);
        check_sum(block_of(type, AC_SUM_SHORT_ROWS, 5, AC_ROW_DEPTH, short_step, 0), &values);
    }
}

typedef struct finishing {
    ac_type type;
    ac_finish_args finish_args;
    ptrdiff_t count;
    ac_finish_kernel *kernel;
} finishing;

static void call_finish(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const finishing *f = context;
    (twin ? ac_reduce_portable.types[f->type].finish
          : f->kernel)(&f->finish_args, input, f->count, output, (ptrdiff_t)element_size(f->type));
}

/* A float sum is a whole multiple of the count, so that every backend must give the exact mean. */
static double random_sum(test_random *random, ac_type type, ptrdiff_t count)
{
    if (element_is_float(type))
        return (double)(count * random_between(random, -4000, 4000)) / 64;
    const double low = type == AC_TYPE_U8 ? 0 : -128;
    const ptrdiff_t tie = count * random_below(random, 255) + count / 2;
    return low * (double)count + (double)(tie + random_between(random, -(count > 1), 1));
}

void finishes_match_their_twin(void **state)
{
    (void)state;
    static const float scales[] = {1, 1, 0.8F, 2, 0.3F, 1e-30F, 1e30F};
    static const ptrdiff_t counts[] = {1, 2, 3, 6, 49, 1000, 4094, 4096};
    test_random random = {2};
    for (size_t t = 0; t < AC_COUNT_OF(types); t++) {
        for (ptrdiff_t outputs = 1; outputs <= 50; outputs++) {
            const ac_type type = types[t];
            const ac_type sum_type = ac_sum_type(type);
            ac_tensor_info input = {.type = type};
            ac_tensor_info output = input;
            if (element_is_quantizable(type)) {
                input.quantization = (ac_quantization){1, random_below(&random, 128)};
                output.quantization =
                    (ac_quantization){RANDOM_PICK(&random, scales), random_below(&random, 128)};
            }
            finishing f = {.type = type, .count = outputs};
            const ptrdiff_t count = RANDOM_PICK(&random, counts);
            assert_int_equal(ac_plan_finish(&input, &output, count, &f.finish_args, NULL), AC_OK);

            const size_t width = element_size(type);
            const size_t sum_width = element_size(sum_type);
            _Alignas(8) uint8_t sums[50 * 8];
            for (size_t i = 0; i < (size_t)outputs; i++)
                element_store(sum_type, sums + i * sum_width, random_sum(&random, type, count));
            const kernel_trial trial = {
                call_finish, &f,   sums, NULL, (size_t)outputs * sum_width, (size_t)outputs * width,
                sum_width,   width};
            AC_FOR_EACH_BACKEND (backend, ac_reduce_backends, ac_cpu_features()) {
                f.kernel = ac_reduce_backends[backend]->types[type].finish;
                if (f.kernel && !matches_twin(&trial))
                    fail_msg("%s %s: %td means of %td", ac_backend_name(backend),
                             ac_type_name(type), outputs, count);
            }
        }
    }
}
