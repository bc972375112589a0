#include "cpu/convert_kernels.h"
#include "cpu/harness.h"
#include "support/assertions.h"
#include "support/elements.h"
#include "support/random.h"

#include <string.h>

enum { MOST_SWEEPS = 3, MOST_STEPS = 6 };

typedef struct convert_trial {
    ac_convert_kernel *kernel, *twin;
    ac_convert_args args;
    ac_sweeps sweeps;
} convert_trial;

static void call(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const convert_trial *t = context;
    (twin ? t->twin : t->kernel)(&t->args, &t->sweeps, input, output);
}

typedef union constant {
    float real;
    int32_t integer;
} constant;

static constant random_constant(test_random *random, ac_convert_pattern pattern,
                                const ac_convert_args *args, int index)
{
    if (pattern == AC_CONVERT_SPLIT_TABLE)
        return (constant){.integer = (int32_t)random_bits(random)};
    if (pattern != AC_CONVERT_AFFINE)
        return (constant){.integer = index == 0 ? random_below(random, 256)
                                                : (int32_t)random_between(random, -32767, 32767)};
    const bool has_whole_offset = ac_is_integer(args->from) && ac_width_of(args->from) <= 2;
    if (index == 0)
        return (constant){args->subtracts
                              ? (float)(50 * random_real(random))
                              : (float)(has_whole_offset * random_between(random, -99, 99))};
    if (index == 1)
        return (constant){args->multiplies ? (float)(3 * random_real(random)) : 1};
    const bool has_zero_point = ac_is_integer(args->to) && args->to != AC_TYPE_I32;
    return (constant){(float)(has_zero_point * random_below(random, 128))};
}

static double random_wide_constant(test_random *random, int index)
{
    static const double sizes[] = {3, 3, 0x1p31, 0x1p200, 0x1p-190};
    return index == 2 ? (int32_t)random_bits(random)
                      : RANDOM_PICK(random, sizes) * random_real(random);
}

static void try_kernel(test_random *random, ac_convert_pattern pattern, convert_trial *t)
{
    static constant constants[AC_CONVERT_CONSTANTS][MOST_SWEEPS * AC_OP_LANES];
    static double wide[AC_CONVERT_CONSTANTS][MOST_SWEEPS * AC_OP_LANES];
    const ac_pair width = {ac_width_of(t->args.from), ac_width_of(t->args.to)};
    const ptrdiff_t spacings[] = {0, 1, AC_OP_LANES};
    const bool has_constants = pattern != AC_CONVERT_INTEGERS && pattern != AC_CONVERT_SPLIT_TABLE;
    const ptrdiff_t spacing = has_constants ? RANDOM_PICK(random, spacings) : 0;
    const ptrdiff_t step = AC_OP_LANES + random_below(random, 3);
    const ptrdiff_t sweep = MOST_STEPS * step + random_below(random, 3);
    t->sweeps = (ac_sweeps){.count = random_between(random, 1, MOST_SWEEPS),
                            .steps = random_between(random, 1, MOST_STEPS),
                            .sweep = {sweep * width.src, sweep * width.dst},
                            .step = {step * width.src, step * width.dst},
                            .share_constants = spacing == 0};
    const bool is_wide = pattern == AC_CONVERT_AFFINE && !t->args.single;
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++) {
        for (size_t i = 0; i < COUNT_OF(constants[k]); i++) {
            constants[k][i] = random_constant(random, pattern, &t->args, k);
            wide[k][i] = random_wide_constant(random, k);
        }
        t->sweeps.constants[k] = (ac_sweep_constant){is_wide ? (void *)wide[k] : constants[k],
                                                     random_one_in(random, 3) ? 0 : spacing};
    }
    if (pattern == AC_CONVERT_SPLIT_TABLE && random_one_in(random, 2)) {
        ac_split_table *table = (ac_split_table *)constants[0];
        memcpy(table->by_high[1], table->by_high[0], sizeof table->by_high[0]);
    }
    const ptrdiff_t span =
        (t->sweeps.count - 1) * sweep + (t->sweeps.steps - 1) * step + AC_OP_LANES;

    /* With no NaN, whose payload may differ. */
    static _Alignas(8) uint8_t input[4096];
    const double range = random_one_in(random, 4) ? 40000 : 200;
    for (ptrdiff_t i = 0; i < span; i++) {
        const double value = range * random_real(random);
        element_store(t->args.from, input + i * width.src,
                      ac_is_float(t->args.from) ? value : (double)(int)value);
    }
    const kernel_trial trial = {call,
                                t,
                                input,
                                NULL,
                                (size_t)(span * width.src),
                                (size_t)(span * width.dst),
                                (size_t)width.src,
                                (size_t)width.dst};
    assert_true(matches_twin(&trial));
    if (pattern != AC_CONVERT_AFFINE)
        return;
    /* A row with a scale for each column may have a loop of its own. */
    t->sweeps.steps = 1;
    t->sweeps.share_constants = false;
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++)
        t->sweeps.constants[k].spacing = k == 1 ? AC_OP_LANES : 0;
    assert_true(matches_twin(&trial));
}

static bool suits(ac_convert_pattern pattern, ac_type from, ac_type to)
{
    return pattern <= AC_CONVERT_AFFINE ||
           (ac_is_integer(from) && ac_is_integer(to) && ac_width_of(from) + ac_width_of(to) == 2);
}

static void try_pair(test_random *random, ac_type from, ac_type to)
{
#define LISTED(bits) bits,
    const uint8_t fraction_bits[] = {AC_FOR_EACH_FRACTION_BITS(LISTED)};
    /* In f32, a conversion to i32 is only ever a cast. */
    const int flags = random_below(random, to == AC_TYPE_I32 ? 4 : 16);
    convert_trial t = {.args = {from, to, flags & 1, RANDOM_PICK(random, fraction_bits), flags & 2,
                                !random_one_in(random, 3), flags & 4, flags & 8}};
    AC_FOR_EACH_BACKEND (backend, ac_convert_backends,
                         ac_cpu_features() & ~(uint64_t)AC_CPU_PORTABLE) {
        for (ac_convert_pattern pattern = 0; pattern < AC_CONVERT_PATTERNS; pattern++) {
            t.kernel = ac_convert_backends[backend](pattern, &t.args);
            t.twin = ac_convert_portable(pattern, &t.args);
            if (t.kernel && suits(pattern, from, to))
                try_kernel(random, pattern, &t);
        }
    }
}

void conversions_match_their_twin(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 24)
        for (ac_type from = AC_TYPE_BOOL; from <= AC_TYPE_F64; from++)
            for (ac_type to = AC_TYPE_BOOL; to <= AC_TYPE_F64; to++)
                try_pair(random, from, to);
}
