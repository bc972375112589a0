/* What follows the kernels of a sum: the combine of its lanes, and every finish. */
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

typedef struct combining {
    ac_type type;
    ac_combining how;
    ptrdiff_t lanes;
} combining;

/* Combines a copy of the input that ends with its slack, and gives the lanes that are left. */
static void call_combine(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const combining *f = context;
    const ac_type sum_type = ac_sum_type(f->type);
    const ptrdiff_t width = ac_width_of(sum_type);
    const ptrdiff_t left = f->lanes - (f->how.terms - 1) * f->how.spacing;
    if (!twin) {
        uint8_t *sums = (uint8_t *)input; /* The harness's own copy. */
        assert_int_equal(ac_combine_lanes(f->type, f->how, sums, f->lanes), left);
        memcpy(output, sums, (size_t)(left * width));
        return;
    }
    for (ptrdiff_t lane = 0; lane < left; lane++) {
        double sum = 0;
        for (ptrdiff_t term = 0; term < f->how.terms; term++)
            sum += element_load(sum_type, input + (lane + term * f->how.spacing) * width);
        element_store(sum_type, output + lane * width, sum);
    }
}

void combining_adds_up_each_lane_and_those_after_it(void **state)
{
    (void)state;
    static const ac_type summed[] = {AC_TYPE_U8, AC_TYPE_I32, AC_TYPE_F32, AC_TYPE_F64};
    FOR_EACH_ROUND (random, 200) {
        combining f = {
            RANDOM_PICK(random, summed),
            {(int16_t)random_between(random, 2, 7), (int16_t)random_between(random, 1, 20), false},
            0};
        const ptrdiff_t left = random_between(random, 1, 40);
        f.lanes = left + (f.how.terms - 1) * f.how.spacing;
        const size_t width = element_size(ac_sum_type(f.type));
        _Alignas(8) uint8_t sums[160 * 8 + AC_COMBINE_SLACK_BYTES] = {0};
        for (size_t lane = 0; lane < (size_t)f.lanes; lane++)
            element_store(ac_sum_type(f.type), sums + lane * width,
                          (double)random_between(random, -999, 999));
        assert_true(matches_twin(&(kernel_trial){call_combine, &f, sums, NULL,
                                                 (size_t)f.lanes * width + AC_COMBINE_SLACK_BYTES,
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

void checked_finishes_see_each_sum_that_is_not_finite_and_no_other(void **state)
{
    (void)state;
    static const double faults[] = {INFINITY, -INFINITY, NAN};
    test_random random = {3};
    for (ac_type type = AC_TYPE_F32; type <= AC_TYPE_F64; type++) {
        AC_FOR_EACH_BACKEND (backend, ac_sum_backends, ac_cpu_features()) {
            ac_checked_finish_kernel *kernel = ac_sum_backends[backend]->types[type].checked_finish;
            const size_t width = element_size(type);
            finishing f = {.type = type};
            for (size_t count = 1; kernel && count < MOST_MEANS / 2; count++) {
                draw_sums(&random, &f);
                /* The last place is just beyond the sums. */
                for (size_t place = 0; place <= count; place++) {
                    finishing spoilt = f;
                    element_store(type, spoilt.sums + place * width, RANDOM_PICK(&random, faults));
                    assert_int_equal(kernel(&f.args, spoilt.sums, (ptrdiff_t)count, spoilt.sums),
                                     place == count);
                    assert_memory_equal(spoilt.sums, f.means, place * width);
                }
            }
        }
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
