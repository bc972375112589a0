/* The promises of mean at ten million reduced elements, along rows and down columns.
 *
 * Each half of a tensor repeats one period of values. Its exact mean and its bound are then those
 * of the two periods alone, and that is all that the oracle has to sum. */
#include "operators/expectations.h"

#include <math.h>
#include <string.h>

enum { PERIOD = 10007, REPEATS = 500, NARROW = 2, WIDE = 17 };

typedef enum pattern { CONSTANT, RANDOM, CANCELLING } pattern;

static double float_value(test_random *random, pattern data, ptrdiff_t half)
{
    if (data == CONSTANT)
        return 100.1;
    const double noise = random_real(random);
    return data == RANDOM ? 1 + noise : noise + (half ? -30 : 30);
}

static double integer_value(test_random *random, pattern data, ptrdiff_t half, ac_type type)
{
    const double low = element_lowest(type);
    const double high = element_highest(type);
    if (data == RANDOM)
        return floor(low + (high - low) * (1 + random_real(random)) / 2);
    return data == CANCELLING && half ? low : high;
}

/* Turns [2, PERIOD, columns] into [2 * REPEATS, PERIOD, columns]. */
static test_tensor repeat_halves(const test_tensor *periods)
{
    ac_tensor_info info = periods->info;
    info.shape.extents[0] *= REPEATS;
    const test_tensor tensor = tensor_create(&info);
    const ptrdiff_t bytes = info.strides[0];
    for (ptrdiff_t i = 0; i < info.shape.extents[0]; i++)
        memcpy((char *)tensor.data + i * bytes, (char *)periods->data + i / REPEATS * bytes,
               (size_t)bytes);
    return tensor;
}

static void check_mean(ac_type type, pattern data, ptrdiff_t columns)
{
    test_random random = {1};
    test_tensor periods = tensor_dense(type, SHAPE(2, PERIOD, columns));
    FOR_EACH_ELEMENT (cursor, &periods)
        element_store(type, cursor.element,
                      element_is_float(type) ? float_value(&random, data, cursor.at[0])
                                             : integer_value(&random, data, cursor.at[0], type));
    test_tensor input = repeat_halves(&periods);
    test_tensor output = tensor_dense(type, SHAPE(columns));
    const operator_call *call = MEAN(.axes = AXES(0, 1));
    FOR_EACH_BACKEND (backend) {
        /* The dot product is of bytes. */
        if (backend->options.allowed_features & AC_CPU_DOTPROD && element_size(type) > 1)
            continue;
        run_on(backend, call, &input, &output);
        if (!oracle_accepts_mean(&periods, &call->mean, &output))
            fail_msg("%s on %s", ac_type_name(type), backend->name);
    }
    tensor_free(&output);
    tensor_free(&input);
    tensor_free(&periods);
}

/* Constant data drifts and overflows soonest, so unless THOROUGH only f32 gets the other patterns.
 */
static void check_types(pattern data)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F64,
                                    AC_TYPE_I8,  AC_TYPE_U8,  AC_TYPE_I16,  AC_TYPE_I32};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!THOROUGH && data != CONSTANT && types[i] != AC_TYPE_F32)
            continue;
        check_mean(types[i], data, 1);
        check_mean(types[i], data, NARROW);
        if (THOROUGH)
            check_mean(types[i], data, WIDE);
    }
}

TEST(constant_data_does_not_drift)
{
    check_types(CONSTANT);
}

TEST(random_data_stays_within_the_bound)
{
    check_types(RANDOM);
}

TEST(cancelling_data_stays_within_the_bound)
{
    check_types(CANCELLING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constant_data_does_not_drift),
        cmocka_unit_test(random_data_stays_within_the_bound),
        cmocka_unit_test(cancelling_data_stays_within_the_bound),
    };
    return cmocka_run_group_tests_name("mean_accuracy", tests, NULL, NULL);
}
