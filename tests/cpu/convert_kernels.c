#include "cpu/convert_kernels.h"
#include "cpu/harness.h"
#include "support/assertions.h"
#include "support/elements.h"
#include "support/random.h"

enum { MOST_SWEEPS = 3, MOST_STEPS = 3 };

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

static ac_constants random_constants(test_random *random, ac_convert_pattern pattern,
                                     const ac_convert_args *args)
{
    ac_constants k;
    if (pattern == AC_CONVERT_FIXED_POINT) {
        k.fixed_point = (ac_fixed_point){
            (int16_t)random_below(random, 256), (int16_t)random_between(random, -32767, 32767),
            (int16_t)random_bits(random), (int16_t)(1 << random_below(random, 8)),
            (int16_t)random_below(random, 256)};
        return k;
    }
    const bool has_whole_offset = ac_is_integer(args->from) && ac_width_of(args->from) <= 2;
    k.affine.offset = args->subtracts ? (float)(50 * random_real(random))
                                      : (float)(has_whole_offset * random_between(random, -99, 99));
    k.affine.scale = args->multiplies ? (float)(3 * random_real(random)) : 1;
    k.affine.zero_point = (float)(args->adds_zero_point * random_below(random, 128));
    return k;
}

static void try_kernel(test_random *random, ac_convert_pattern pattern, convert_trial *t)
{
    static ac_constants constants[MOST_SWEEPS * AC_CONVERT_LANES];
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        constants[i] = random_constants(random, pattern, &t->args);
    const ac_pair width = {ac_width_of(t->args.from), ac_width_of(t->args.to)};
    const ptrdiff_t spacings[] = {AC_SAME_CONSTANTS, AC_CONSTANTS_BY_SWEEP, AC_CONSTANTS_BY_LANE};
    const ptrdiff_t step = AC_CONVERT_LANES + random_below(random, 3);
    const ptrdiff_t sweep = MOST_STEPS * step + random_below(random, 3);
    t->sweeps = (ac_sweeps){random_between(random, 1, MOST_SWEEPS),
                            random_between(random, 1, MOST_STEPS),
                            {sweep * width.src, sweep * width.dst},
                            {step * width.src, step * width.dst},
                            constants,
                            RANDOM_PICK(random, spacings)};
    const ptrdiff_t span =
        (t->sweeps.count - 1) * sweep + (t->sweeps.steps - 1) * step + AC_CONVERT_LANES;

    /* With no NaN, whose payload may differ. */
    static _Alignas(8) uint8_t input[1024];
    const double range = random_one_in(random, 4) ? 40000 : 200;
    for (ptrdiff_t i = 0; i < span; i++) {
        const double value = range * random_real(random);
        element_store(t->args.from, input + i * width.src,
                      ac_is_float(t->args.from) ? value : (double)(int)value);
    }
    assert_true(matches_twin(&(kernel_trial){call, t, input, NULL, (size_t)(span * width.src),
                                             (size_t)(span * width.dst), (size_t)width.src,
                                             (size_t)width.dst}));
}

static bool suits(ac_convert_pattern pattern, ac_type from, ac_type to)
{
    return pattern != AC_CONVERT_FIXED_POINT ||
           (ac_is_integer(from) && ac_is_integer(to) && ac_width_of(from) + ac_width_of(to) == 2);
}

static void try_pair(test_random *random, ac_type from, ac_type to)
{
#define LISTED(bits) bits,
    const uint8_t fraction_bits[] = {AC_FOR_EACH_FRACTION_BITS(LISTED)};
    const int flags = random_below(random, 64);
    const bool has_zero_point = ac_is_integer(to) && flags & 32;
    convert_trial t = {.args = {from, to, flags & 1, flags & 2, RANDOM_PICK(random, fraction_bits),
                                flags & 4, true, flags & 8, flags & 16, has_zero_point, 1}};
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
