/* The portable lanes against libm, where they must be exact without it. */
#include "cpu/portable/lanes.h"
#include "support/assertions.h"
#include "support/random.h"

#include <math.h>

static float any_float(test_random *random)
{
    static const float edges[] = {0,   -0.0F,     INFINITY,        -INFINITY,
                                  NAN, 0x1p-149F, 0x1.fffffep127F, 1};
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)random_bits(random)}, sizeof value);
    return random_one_in(random, 8) ? RANDOM_PICK(random, edges) : value;
}

static void assert_fused(float a, float b, float c)
{
    const float expected = fmaf(a, b, c);
    float x[3][AC_LANES] = {{a}, {b}, {c}};
    const float actual = ac_fma(ac_load_lanes(x[0]), ac_load_lanes(x[1]), ac_load_lanes(x[2]))[0];
    if (isnan(expected) ? !isnan(actual)
                        : actual != expected || signbit(actual) != signbit(expected))
        fail_msg("%a x %a + %a is %a, not %a", a, b, c, expected, actual);
}

static void a_multiply_add_is_exact_on_any_floats(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 20000) {
        const float a = any_float(random);
        const float b = any_float(random);
        assert_fused(a, b, any_float(random));
        assert_fused(a, b, -(a * b));
    }
}

/* The product is a tie of f32, and only an addend that f64 would lose decides it. */
static void a_multiply_add_is_rounded_once(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 2000) {
        const float a = (float)(random_between(random, 4096, 5700) | 1);
        const float b = (float)(random_between(random, 4096, 5700) | 1);
        assert_fused(random_one_in(random, 2) ? a : -a, b, (float)(0x1p-40 * random_real(random)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_multiply_add_is_exact_on_any_floats),
        cmocka_unit_test(a_multiply_add_is_rounded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
