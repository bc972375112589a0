/* The promises of sums, means and variances at ten million reduced elements, along rows and down
 * columns.
 *
 * Each half of a tensor repeats one period of values. Its exact mean, its variance and their bounds
 * are then those of the two periods alone, and that is all that the oracle has to sum. */
#include "operators/expectations.h"

#include <math.h>
#include <string.h>

enum { PERIOD = 10007, REPEATS = 512, NARROW = 2, WIDE = 17 };

typedef enum pattern { CONSTANT, RANDOM, CANCELLING, NEARLY_CONSTANT, DRIFTING } pattern;

static double float_value(test_random *random, pattern data, ptrdiff_t half)
{
    if (data == CONSTANT)
        return 100.1;
    const double noise = random_real(random);
    if (data == NEARLY_CONSTANT) /* The deviation is just over 1e-5 of the mean. */
        return 1000 + 0.018 * noise;
    if (data == DRIFTING) /* No term is near the mean. */
        return 1000 + 0.001 * noise + (half ? -0.011 : 0.011);
    return data == RANDOM ? 1 + noise : noise + (half ? -30 : 30);
}

static double integer_value(test_random *random, pattern data, ptrdiff_t half, ac_type type)
{
    const double low = element_lowest(type);
    const double high =
        fmin(element_highest(type), 0x1p63 - 1024); /* What both f64 and i64 hold. */
    if (data == RANDOM)
        return floor(low + (high - low) * (1 + random_real(random)) / 2);
    if (data == NEARLY_CONSTANT)
        return high - random_one_in(random, 1000);
    return data != CONSTANT && half ? low : high;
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

static bool is_sum(const operator_call *call)
{
    return call->kind == CALL_REDUCE && (call->reduce.reduction == AC_REDUCE_SUM ||
                                         call->reduce.reduction == AC_REDUCE_SUM_OF_SQUARES);
}

/* Turns sums of the whole input into those of its periods. A power of two divides them exactly. */
static void divide_by_repeats(const test_tensor *sums)
{
    const ac_type type = sums->info.type;
    FOR_EACH_ELEMENT (cursor, sums) {
        if (type == AC_TYPE_I64) {
            int64_t *sum = (int64_t *)cursor.element;
            assert_int_equal(*sum % REPEATS, 0);
            *sum /= REPEATS;
        } else {
            element_store(type, cursor.element, element_load(type, cursor.element) / REPEATS);
        }
    }
}

static void check_call(const operator_call *call, ac_type type, pattern data, ptrdiff_t columns)
{
    test_random random = {1};
    test_tensor periods = tensor_dense(type, SHAPE(2, PERIOD, columns));
    FOR_EACH_ELEMENT (cursor, &periods)
        element_store(type, cursor.element,
                      element_is_float(type) ? float_value(&random, data, cursor.at[0])
                                             : integer_value(&random, data, cursor.at[0], type));
    test_tensor input = repeat_halves(&periods);
    ac_tensor_info info;
    assert_ok(call_infer(call, &input.info, &info, &error));
    test_tensor output = tensor_create(&info);
    FOR_EACH_BACKEND (backend) {
        /* The dot product is of bytes. */
        if (backend->options.allowed_features & AC_CPU_DOTPROD && element_size(type) > 1)
            continue;
        run_on(backend, call, &input, &output);
        if (is_sum(call))
            divide_by_repeats(&output);
        if (!call_answered(call, &periods, &output))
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
        check_call(MEAN(.axes = AXES(0, 1)), types[i], data, 1);
        check_call(MEAN(.axes = AXES(0, 1)), types[i], data, NARROW);
        if (THOROUGH)
            check_call(MEAN(.axes = AXES(0, 1)), types[i], data, WIDE);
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

TEST(sums_of_constant_data_do_not_drift)
{
    check_call(REDUCE(SUM, .axes = AXES(0, 1)), AC_TYPE_F32, CONSTANT, 1);
    check_call(REDUCE(SUM_OF_SQUARES, .axes = AXES(0, 1)), AC_TYPE_F32, CONSTANT, NARROW);
}

TEST(a_variance_holds_down_to_the_smallest_deviation_that_is_promised)
{
    const operator_call *variance = REDUCE(VARIANCE, .axes = AXES(0, 1), .type = AC_TYPE_F32);
    check_call(variance, AC_TYPE_F32, NEARLY_CONSTANT, 1);
    check_call(variance, AC_TYPE_F32, DRIFTING, NARROW);
    check_call(variance, AC_TYPE_U8, NEARLY_CONSTANT, 1);
}

#if THOROUGH
TEST(every_sum_of_every_type_stays_within_its_bound)
{
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_F64; type++) {
        const ac_type wide = !element_is_float(type) ? AC_TYPE_I64
                             : type == AC_TYPE_F64   ? type
                                                     : AC_TYPE_F32;
        const operator_call calls[] = {
            *REDUCE(SUM, .axes = AXES(0, 1), .type = wide),
            *REDUCE(MEAN, .axes = AXES(0, 1), .type = wide),
            *REDUCE(SUM_OF_SQUARES, .axes = AXES(0, 1), .type = wide),
            *REDUCE(MEAN_OF_SQUARES, .axes = AXES(0, 1), .type = AC_TYPE_F32),
        };
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            if (!oracle_has_reduction(calls[i].reduce.reduction, type, calls[i].reduce.type) ||
                (is_sum(&calls[i]) &&
                 (type == AC_TYPE_I64 || type == AC_TYPE_U64))) /* Saturated. */
                continue;
            check_call(&calls[i], type, CONSTANT, 1);
            check_call(&calls[i], type, CANCELLING, NARROW);
            if (is_sum(&calls[i]) && (type == AC_TYPE_F32 || type == AC_TYPE_U8))
                check_call(&calls[i], type, CONSTANT, WIDE);
        }
    }
}

TEST(every_variance_stays_within_its_bound)
{
    const operator_call *variance = REDUCE(VARIANCE, .axes = AXES(0, 1), .type = AC_TYPE_F32);
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_F64; type++) {
        if (!oracle_has_reduction(AC_REDUCE_VARIANCE, type, AC_TYPE_F32))
            continue;
        for (pattern data = RANDOM; data <= DRIFTING; data++) {
            check_call(variance, type, data, 1);
            check_call(variance, type, data, NARROW);
        }
    }
    check_call(variance, AC_TYPE_F32, DRIFTING, WIDE);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constant_data_does_not_drift),
        cmocka_unit_test(random_data_stays_within_the_bound),
        cmocka_unit_test(cancelling_data_stays_within_the_bound),
        cmocka_unit_test(sums_of_constant_data_do_not_drift),
        cmocka_unit_test(a_variance_holds_down_to_the_smallest_deviation_that_is_promised),
#if THOROUGH
        cmocka_unit_test(every_sum_of_every_type_stays_within_its_bound),
        cmocka_unit_test(every_variance_stays_within_its_bound),
#endif
    };
    return cmocka_run_group_tests_name("reduce_accuracy", tests, NULL, NULL);
}
