/* The rules of reduce.h, by worked examples. */
#include "operators/expectations.h"
#include "operators/groups.h"
#include "support/random_tensors.h"

#include <float.h>
#include <math.h>

#define ALL .axes.count = 0

#define FOR_EACH_TYPE(type)  for (ac_type type = AC_TYPE_I8; (type) <= AC_TYPE_F64; (type)++)
#define FOR_EACH_FLOAT(type) for (ac_type type = AC_TYPE_F16; (type) <= AC_TYPE_F64; (type)++)

#define F32(shape, ...) TENSOR(AC_TYPE_F32, shape, __VA_ARGS__)
#define I64(shape, ...) TENSOR(AC_TYPE_I64, shape, __VA_ARGS__)

/* A tensor of 64-bit integers, with values that f64 cannot hold. */
#define EXACT(type, shape, ...) exact(type, shape, (const uint64_t[]){__VA_ARGS__})

static test_tensor exact(ac_type type, ac_shape shape, const uint64_t *values)
{
    const test_tensor tensor = tensor_dense(type, shape);
    memcpy(tensor.data, values, (size_t)shape_count(&shape) * sizeof *values);
    return tensor;
}

/* The oracle and every backend give one result, and it is a NaN. Frees the input. */
static void expect_nan(const operator_call *call, test_tensor input)
{
    test_tensor output = call_oracle(call, &input);
    assert_int_equal(shape_count(&output.info.shape), 1);
    assert_true(isnan(tensor_value(&output, 0)));
    FOR_EACH_BACKEND (backend) {
        tensor_reset(&output);
        run_on(backend, call, &input, &output);
        assert_true(isnan(tensor_value(&output, 0)));
    }
    tensor_free(&output);
    tensor_free(&input);
}

static test_tensor sample(ac_type type)
{
    return TENSOR(type, SHAPE(2, 4), 1, 7, 1, 7, 6, 2, 2, 6);
}

TEST(every_type_has_a_sum_a_mean_extremes_and_their_indices)
{
    FOR_EACH_TYPE (type) {
        const ac_shape rows = SHAPE(2);
        expect_result(REDUCE(SUM, .axes = AXES(1)), sample(type), TENSOR(type, rows, 16, 16));
        expect_result(REDUCE(MEAN, .axes = AXES(1)), sample(type), TENSOR(type, rows, 4, 4));
        expect_result(REDUCE(MIN, .axes = AXES(1)), sample(type), TENSOR(type, rows, 1, 2));
        expect_result(REDUCE(MAX, .axes = AXES(1)), sample(type), TENSOR(type, rows, 7, 6));
        expect_result(REDUCE(ARGMIN, .axes = AXES(1)), sample(type), I64(rows, 0, 1));
        expect_result(REDUCE(ARGMAX, .axes = AXES(0)), sample(type), I64(SHAPE(4), 1, 0, 1, 0));
    }
}

TEST(floats_and_bytes_have_squares_and_a_variance)
{
    FOR_EACH_TYPE (type) {
        if (!element_is_float(type) && element_size(type) > 1)
            continue;
        const ac_shape rows = SHAPE(2);
        expect_result(REDUCE(SUM_OF_SQUARES, .axes = AXES(1)), sample(type),
                      TENSOR(type, rows, 100, 80));
        expect_result(REDUCE(MEAN_OF_SQUARES, .axes = AXES(1)), sample(type),
                      TENSOR(type, rows, 25, 20));
        expect_result(REDUCE(VARIANCE, .axes = AXES(1)), sample(type), TENSOR(type, rows, 9, 4));
        expect_result(REDUCE(VARIANCE, .unbiased = true), TENSOR(type, rows, 1, 5),
                      TENSOR(type, SCALAR, 8));
    }
}

TEST(axes_follow_the_rules_of_the_mean)
{
    expect_result(REDUCE(SUM, ALL), IOTA(2, 3), I32(SCALAR, 15));
    expect_result(REDUCE(SUM, .keep_dims = true), IOTA(2, 3), I32(SHAPE(1, 1), 15));
    expect_result(REDUCE(SUM, .empty_means_none = true), IOTA(2, 3), IOTA(2, 3));
    expect_result(REDUCE(SUM, .axes = AXES(1, -1)), IOTA(2, 3), I32(SHAPE(2), 3, 12));
    expect_result(REDUCE(MAX, .axes = AXES(-1, 0)), IOTA(2, 2, 2), I32(SHAPE(2), 5, 7));
    expect_result(REDUCE(ARGMAX, .axes = AXES(-2), .keep_dims = true), IOTA(3, 2),
                  I64(SHAPE(1, 2), 2, 2));
}

TEST(one_term_is_still_squared_and_has_no_variance)
{
    const ac_shape pair = SHAPE(2);
    expect_result(REDUCE(SUM_OF_SQUARES, .empty_means_none = true), F32(pair, -3, 4),
                  F32(pair, 9, 16));
    expect_result(REDUCE(VARIANCE, .empty_means_none = true), F32(pair, -3, 4), F32(pair, 0));
    expect_result(REDUCE(ARGMAX, .axes = AXES(1)), F32(SHAPE(2, 1), -3, 4), I64(pair, 0));
}

TEST(every_result_but_an_index_may_be_f32)
{
    FOR_EACH_TYPE (type) {
        expect_result(REDUCE(MEAN, .type = AC_TYPE_F32), TENSOR(type, SHAPE(2), 1, 2),
                      F32(SCALAR, 1.5));
        expect_result(REDUCE(MAX, .type = AC_TYPE_F32), sample(type), F32(SCALAR, 7));
    }
    expect_result(REDUCE(SUM, .type = AC_TYPE_F32), TENSOR(AC_TYPE_F16, SHAPE(2), 60000),
                  F32(SCALAR, 120000));
    expect_result(REDUCE(MEAN_OF_SQUARES, .type = AC_TYPE_F32), TENSOR(AC_TYPE_F16, SHAPE(2), 1024),
                  F32(SCALAR, 0x1p20));
}

TEST(integer_sums_are_exact_and_then_saturate)
{
    const ac_shape pair = SHAPE(2);
    expect_result(REDUCE(SUM, .type = AC_TYPE_I64), I32(pair, INT32_MAX), I64(SCALAR, 4294967294));
    expect_result(REDUCE(SUM, ALL), I32(pair, INT32_MAX), I32(SCALAR, INT32_MAX));
    expect_result(REDUCE(SUM, ALL), I32(pair, INT32_MIN), I32(SCALAR, INT32_MIN));
    expect_result(REDUCE(SUM, ALL), TENSOR(AC_TYPE_I8, SHAPE(4), 127, 127, -128, -120),
                  TENSOR(AC_TYPE_I8, SCALAR, 6));
    expect_result(REDUCE(SUM, ALL), TENSOR(AC_TYPE_U8, pair, 200), TENSOR(AC_TYPE_U8, SCALAR, 255));
    expect_result(REDUCE(SUM_OF_SQUARES, .type = AC_TYPE_I64),
                  TENSOR(AC_TYPE_U8, SHAPE(70000), 255), I64(SCALAR, 4551750000));
}

/* The colours of an RGBA image: a wide row has many pixels, and all their lanes combine into one.
 */
TEST(squares_of_bytes_do_not_overflow_when_lanes_are_combined)
{
    test_tensor image = TENSOR(AC_TYPE_U8, SHAPE(128 * 128, 4), 255);
    image.info.shape.extents[1] = 3;
    expect_result(REDUCE(MEAN_OF_SQUARES, .type = AC_TYPE_F32), image, F32(SCALAR, 255 * 255));
}

TEST(sums_and_means_of_64_bits_do_not_wrap)
{
    const uint64_t most = INT64_MAX;
    const uint64_t least = most + 1;
    const ac_type i64 = AC_TYPE_I64;
    const ac_type u64 = AC_TYPE_U64;
    expect_result(REDUCE(MEAN, ALL), EXACT(u64, SHAPE(2), UINT64_MAX, UINT64_MAX - 2),
                  EXACT(u64, SCALAR, UINT64_MAX - 1));
    expect_result(REDUCE(SUM, ALL), EXACT(u64, SHAPE(2), UINT64_MAX, 1),
                  EXACT(u64, SCALAR, UINT64_MAX));
    expect_result(REDUCE(SUM, .type = i64), EXACT(u64, SHAPE(1), least), EXACT(i64, SCALAR, most));
    expect_result(REDUCE(SUM, ALL), EXACT(i64, SHAPE(4), most, most, least, least),
                  I64(SCALAR, -2));
    expect_result(REDUCE(SUM, ALL), EXACT(i64, SHAPE(2), least, least), EXACT(i64, SCALAR, least));
    expect_result(REDUCE(MEAN, ALL), EXACT(i64, SHAPE(2), least, least + 1),
                  EXACT(i64, SCALAR, least + 1));
}

TEST(extremes_of_64_bits_differ_by_their_last_bit)
{
    const ac_type u64 = AC_TYPE_U64;
    expect_result(REDUCE(MIN, ALL), EXACT(u64, SHAPE(2), UINT64_MAX, UINT64_MAX - 1),
                  EXACT(u64, SCALAR, UINT64_MAX - 1));
    expect_result(REDUCE(ARGMAX, .axes = AXES(0)),
                  EXACT(u64, SHAPE(3), 1, UINT64_MAX - 1, UINT64_MAX), I64(SCALAR, 2));
}

TEST(means_of_quantizable_types_round_away_from_zero_and_the_others_toward_it)
{
    FOR_EACH_TYPE (type) {
        if (element_is_float(type))
            continue;
        const double sign = element_lowest(type) < 0 ? -1 : 1;
        const double mean = sign * (element_is_quantizable(type) ? 3 : 2);
        expect_result(REDUCE(MEAN, ALL), TENSOR(type, SHAPE(2), 2 * sign, 3 * sign),
                      TENSOR(type, SCALAR, mean));
        expect_result(REDUCE(MEAN, .type = AC_TYPE_I32), TENSOR(type, SHAPE(2), 2 * sign, 3 * sign),
                      I32(SCALAR, mean));
    }
}

/* It stands for -1, 0, 2 and 5. */
static test_tensor halves(void)
{
    return quantized(TENSOR(AC_TYPE_U8, SHAPE(4), 8, 10, 14, 20), 0.5F, 10);
}

TEST(quantized_elements_count_as_the_values_that_they_stand_for)
{
    const ac_type f32 = AC_TYPE_F32;
    expect_result(REDUCE(SUM, .type = f32), halves(), F32(SCALAR, 6));
    expect_result(REDUCE(SUM, .type = AC_TYPE_I32), halves(), I32(SCALAR, 6));
    expect_result(REDUCE(MIN, .type = f32), halves(), F32(SCALAR, -1));
    expect_result(REDUCE(SUM_OF_SQUARES, .type = f32), halves(), F32(SCALAR, 30));
    expect_result(REDUCE(VARIANCE, .type = f32), halves(), F32(SCALAR, 5.25));
    expect_result(REDUCE(SUM, ALL), halves(), quantized(TENSOR(AC_TYPE_U8, SCALAR, 22), 0.5F, 10));
    expect_result(REDUCE(MEAN_OF_SQUARES, ALL), halves(),
                  quantized(TENSOR(AC_TYPE_U8, SCALAR, 33), 0.25F, 3));
}

TEST(an_extreme_is_requantized_as_by_a_conversion)
{
    static const ac_type types[] = {AC_TYPE_I8, AC_TYPE_U8, AC_TYPE_I16};
    FOR_EACH_ROUND (random, 60) {
        const ac_type type = RANDOM_PICK(random, types);
        test_tensor input = tensor_dense(type, SHAPE(256));
        input.info.quantization = random_quantization(random, type);
        fill_random_bits(random, &input);
        test_tensor converted =
            tensor_dense(random_one_in(random, 2) ? type : AC_TYPE_F32, SHAPE(256));
        converted.info.quantization = random_quantization(random, converted.info.type);
        assert_ok(ac_convert(&input.info, input.data, &converted.info, converted.data,
                             &(ac_convert_desc){0}, NULL, &error));

        test_tensor twice = input;
        twice.info.shape = SHAPE(256, 2);
        twice.info.strides[1] = 0;
        test_tensor output = tensor_create(&converted.info);
        FOR_EACH_BACKEND (backend) {
            run_on(backend, REDUCE(MAX, .axes = AXES(1)), &twice, &output);
            assert_true(tensors_match(&output, &converted));
        }
        tensor_free(&output);
        tensor_free(&converted);
        tensor_free(&input);
    }
}

TEST(a_mean_to_the_inputs_type_has_the_bits_of_ac_mean)
{
    FOR_EACH_ROUND (random, 40) {
        test_tensor input =
            random_input(random, random_mean_type(random), random_shape(random, 2000));
        fill_random_values(random, &input);
        const operator_call mean = random_call(random, CALL_MEAN, &input.info.shape);
        const operator_call reduce = {.kind = CALL_REDUCE,
                                      .reduce = reduction_like(&mean.mean, AC_REDUCE_MEAN)};
        test_tensor expected = call_oracle(&mean, &input);
        test_tensor output = tensor_create(&expected.info);
        FOR_EACH_BACKEND (backend) {
            run_on(backend, &mean, &input, &expected);
            run_on(backend, &reduce, &input, &output);
            assert_true(tensors_match(&output, &expected));
        }
        tensor_free(&output);
        tensor_free(&expected);
        tensor_free(&input);
    }
}

/* Short rows are taken as one wide row, where each result's terms lie beside the next one's. On a
 * ramp, a term of a neighbour would win. */
TEST(no_result_takes_a_term_of_its_neighbour)
{
    for (ptrdiff_t results = 2; results <= 40; results++) {
        for (ptrdiff_t terms = 2; terms <= 3; terms++) {
            test_tensor input = tensor_iota(AC_TYPE_F32, SHAPE(results, terms));
            input.info = STRIDED(AC_TYPE_F32, SHAPE(results, 88, terms), 4 * terms, 0, 4);
            const operator_call *max = REDUCE(MAX, .axes = AXES(1, 2));
            expect_result(max, input, call_oracle(max, &input));
        }
    }
}

TEST(a_variance_is_not_lost_beside_a_large_mean)
{
    expect_result(REDUCE(VARIANCE, ALL), F32(SHAPE(4), 40000, 40001, 40002, 40003),
                  F32(SCALAR, 1.25));
    expect_result(REDUCE(VARIANCE, .type = AC_TYPE_F32), TENSOR(AC_TYPE_U8, SHAPE(4096), 254, 255),
                  F32(SCALAR, 0.25));
}

TEST(a_result_that_fits_survives_a_sum_that_does_not)
{
    static const ac_type types[] = {AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const ac_type type = types[i];
        const double huge = type == AC_TYPE_F64 ? 0x1.8p1023 : 0x1.8p127;
        const double root = type == AC_TYPE_F64 ? 0x1p511 : 0x1p63;
        expect_result(MEAN(ALL), TENSOR(type, SHAPE(2), huge), TENSOR(type, SCALAR, huge));
        expect_result(MEAN(.axes = AXES(0)), TENSOR(type, SHAPE(5000, 9), -huge, 1, 0),
                      TENSOR(type, SHAPE(9), -huge, 1, 0));
        expect_result(REDUCE(SUM, ALL), TENSOR(type, SHAPE(5), huge, huge, -huge, huge, -huge),
                      TENSOR(type, SCALAR, huge));
        expect_result(REDUCE(MEAN_OF_SQUARES, ALL), TENSOR(type, SHAPE(64), root),
                      TENSOR(type, SCALAR, root * root));
        expect_result(REDUCE(VARIANCE, ALL), TENSOR(type, SHAPE(5000), root, -root),
                      TENSOR(type, SCALAR, root * root));
        expect_result(REDUCE(VARIANCE, ALL), TENSOR(type, SHAPE(5000), huge),
                      TENSOR(type, SCALAR, 0));
    }
    expect_result(MEAN(ALL), F32(SHAPE(300), FLT_MAX), F32(SCALAR, FLT_MAX));
    expect_result(MEAN(ALL), TENSOR(AC_TYPE_F64, SHAPE(4), DBL_MAX),
                  TENSOR(AC_TYPE_F64, SCALAR, DBL_MAX));
    expect_result(REDUCE(VARIANCE, ALL), F32(SHAPE(5000), 1e25), F32(SCALAR, 0));
}

TEST(only_a_result_that_does_not_fit_is_infinite)
{
    expect_result(REDUCE(SUM, ALL), F32(SHAPE(2), -3e38), F32(SCALAR, -INFINITY));
    expect_result(REDUCE(VARIANCE, ALL), F32(SHAPE(64), 3e38, -3e38), F32(SCALAR, INFINITY));
    /* An overflow does not cancel an infinite term into a NaN. */
    expect_result(REDUCE(SUM, ALL), F32(SHAPE(3), 3e38, 3e38, -INFINITY), F32(SCALAR, -INFINITY));
}

TEST(a_nan_at_the_end_of_a_long_constant_row_is_found)
{
    enum { LENGTH = 1 << 20 };
    test_tensor input = F32(SHAPE(LENGTH), 0);
    element_store(AC_TYPE_F32, tensor_element(&input, LENGTH - 1), NAN);
    expect_nan(REDUCE(SUM, ALL), input);
}

TEST(squares_that_underflow_still_add_up)
{
    expect_result(REDUCE(SUM_OF_SQUARES, ALL), F32(SHAPE(4096), 0x1p-76), F32(SCALAR, 0x1p-140));
    expect_result(REDUCE(SUM_OF_SQUARES, .axes = AXES(0)),
                  TENSOR(AC_TYPE_F64, SHAPE(64, 6), 0x1p-538, 0, 1),
                  TENSOR(AC_TYPE_F64, SHAPE(6), 0x1p-1070, 0, 64));
}

TEST(nan_and_infinities_propagate)
{
    FOR_EACH_FLOAT (type) {
        expect_nan(REDUCE(MAX, ALL), TENSOR(type, SHAPE(4), NAN, NAN, NAN, 42));
        expect_nan(REDUCE(MIN, ALL), TENSOR(type, SHAPE(2), -INFINITY, NAN));
        expect_nan(REDUCE(SUM, ALL), TENSOR(type, SHAPE(2), -INFINITY, INFINITY));
        expect_nan(REDUCE(VARIANCE, ALL), TENSOR(type, SHAPE(2), 1, INFINITY));
        expect_result(REDUCE(MAX, ALL), TENSOR(type, SHAPE(2), -INFINITY),
                      TENSOR(type, SCALAR, -INFINITY));
        expect_result(REDUCE(SUM_OF_SQUARES, ALL), TENSOR(type, SHAPE(2), -INFINITY, INFINITY),
                      TENSOR(type, SCALAR, INFINITY));
    }
}

TEST(negative_zero_is_below_zero_but_not_for_an_index)
{
    FOR_EACH_FLOAT (type) {
        const ac_shape square = SHAPE(2, 2);
        expect_result(REDUCE(MAX, .axes = AXES(1)), TENSOR(type, square, -0.0, 0, 0, -0.0),
                      TENSOR(type, SHAPE(2), 0));
        expect_result(REDUCE(MIN, .axes = AXES(1)), TENSOR(type, square, -0.0, 0, 0, -0.0),
                      TENSOR(type, SHAPE(2), -0.0));
        expect_result(REDUCE(ARGMAX, .axes = AXES(1)), TENSOR(type, square, -0.0, 0, 0, -0.0),
                      I64(SHAPE(2), 0));
    }
}

TEST(an_index_is_the_first_of_equals_or_by_option_the_last)
{
    FOR_EACH_TYPE (type) {
        const ac_shape row = SHAPE(3);
        expect_result(REDUCE(ARGMAX, .axes = AXES(0)), TENSOR(type, row, 1, 3, 3), I64(SCALAR, 1));
        expect_result(REDUCE(ARGMAX, .axes = AXES(0), .last_index = true),
                      TENSOR(type, row, 1, 3, 3), I64(SCALAR, 2));
        expect_result(REDUCE(ARGMIN, .axes = AXES(0), .last_index = true, .type = AC_TYPE_I32),
                      TENSOR(type, row, 1, 1, 3), I32(SCALAR, 1));
    }
}

TEST(indices_may_have_any_integer_type_that_holds_the_last)
{
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_U64; type++) {
        const operator_call *argmax = REDUCE(ARGMAX, .axes = AXES(-1), .type = type);
        const ptrdiff_t last = (ptrdiff_t)fmin(element_highest(type), 70000);
        expect_result(argmax, IOTA(5, last + 1), TENSOR(type, SHAPE(5), (double)last));
        const ac_tensor_info longer = dense_info(AC_TYPE_F32, SHAPE(last + 2));
        const ac_tensor_info index = dense_info(type, SCALAR);
        if (element_size(type) <= 2)
            expect_plan_refused(argmax, &longer, &index, AC_ERROR_UNSUPPORTED,
                                "cannot hold the indices of axis 0");
    }
    expect_refused(REDUCE(ARGMIN, .axes = AXES(0), .type = AC_TYPE_F32), SHAPE(3),
                   AC_ERROR_UNSUPPORTED, "gives integers, not f32");
}

TEST(indices_have_no_quantization)
{
    const operator_call *argmax = REDUCE(ARGMAX, .axes = AXES(1), .type = AC_TYPE_U8);
    expect_result(argmax, quantized(sample(AC_TYPE_U8), 0.5F, 3),
                  TENSOR(AC_TYPE_U8, SHAPE(2), 1, 0));
    const ac_tensor_info input = dense_info(AC_TYPE_U8, SHAPE(2, 4));
    ac_tensor_info output = dense_info(AC_TYPE_U8, SHAPE(2));
    output.quantization = (ac_quantization){0.5F, 3};
    expect_plan_refused(argmax, &input, &output, AC_ERROR_INVALID, "indices|quantization");
}

TEST(a_nan_wins_an_argmax_and_an_argmin)
{
    FOR_EACH_FLOAT (type) {
        const double values[] = {5, NAN, 3, NAN, 7, NAN};
        const ac_shape shape = SHAPE(2, 3);
        expect_result(REDUCE(ARGMAX, .axes = AXES(1)), tensor_of(type, shape, values, 6),
                      I64(SHAPE(2), 1, 0));
        expect_result(REDUCE(ARGMIN, .axes = AXES(1), .last_index = true),
                      tensor_of(type, shape, values, 6), I64(SHAPE(2), 1, 2));
    }
}

TEST(no_elements_have_a_sum_of_zero_and_the_limits_as_extremes)
{
    FOR_EACH_TYPE (type) {
        const ac_shape none = SHAPE(0);
        const bool is_float = element_is_float(type);
        const bool is_signed = element_lowest(type) < 0;
        test_tensor highest = TENSOR(type, SCALAR, is_float ? INFINITY : -1);
        if (!is_float && is_signed)
            ((uint8_t *)highest.data)[element_size(type) - 1] = 0x7F;
        expect_result(REDUCE(SUM, ALL), tensor_dense(type, none), TENSOR(type, SCALAR, 0));
        expect_result(REDUCE(MIN, ALL), tensor_dense(type, none), highest);
        expect_result(REDUCE(MAX, ALL), tensor_dense(type, none),
                      TENSOR(type, SCALAR, is_float ? -INFINITY : element_lowest(type)));
    }
    expect_result(REDUCE(MAX, .type = AC_TYPE_F32),
                  quantized(tensor_dense(AC_TYPE_U8, SHAPE(0)), 0.5F, 10), F32(SCALAR, -5));
}

TEST(no_elements_have_no_mean_and_no_variance)
{
    const operator_call calls[] = {*REDUCE(MEAN, ALL), *REDUCE(MEAN_OF_SQUARES, ALL),
                                   *REDUCE(VARIANCE, ALL), *REDUCE(VARIANCE, .unbiased = true)};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const ac_shape too_few = SHAPE(calls[i].reduce.unbiased);
        FOR_EACH_FLOAT (type)
            expect_nan(&calls[i], TENSOR(type, too_few, 1));
        expect_result(&calls[i], quantized(TENSOR(AC_TYPE_I8, too_few, 1), 2, 7),
                      quantized(TENSOR(AC_TYPE_I8, SCALAR, 7), 2, 7));
    }
    expect_nan(REDUCE(MEAN, .type = AC_TYPE_F32), tensor_dense(AC_TYPE_I8, SHAPE(0)));
}

TEST(an_empty_axis_has_no_index_but_an_empty_result_is_fine)
{
    expect_refused(REDUCE(ARGMAX, .axes = AXES(0)), SHAPE(0), AC_ERROR_INVALID,
                   "axis 0 is empty|argmax");
    expect_result(REDUCE(ARGMAX, .axes = AXES(1)), IOTA(0, 2), tensor_dense(AC_TYPE_I64, SHAPE(0)));
}

TEST(a_descriptor_that_contradicts_itself_is_invalid)
{
    const ac_shape shape = SHAPE(2, 3);
    expect_refused(&(operator_call){.kind = CALL_REDUCE, .reduce.reduction = (ac_reduction)9},
                   shape, AC_ERROR_INVALID, "reduction 9");
    expect_refused(REDUCE(SUM, .unbiased = true), shape, AC_ERROR_INVALID, "unbiased|sum");
    expect_refused(REDUCE(MAX, .last_index = true), shape, AC_ERROR_INVALID, "last_index|max");
    expect_refused(REDUCE(ARGMIN, ALL), shape, AC_ERROR_INVALID, "one axis, not 0");
    expect_refused(REDUCE(ARGMAX, .axes = AXES(0, 1)), shape, AC_ERROR_INVALID, "one axis, not 2");
    expect_refused(REDUCE(SUM, .axes = AXES(2)), shape, AC_ERROR_INVALID, "axis 2 is out of range");
    expect_refused(REDUCE(SUM, .type = (ac_type)14), shape, AC_ERROR_INVALID, "type 14");

    const ac_tensor_info input = dense_info(AC_TYPE_I8, shape);
    const ac_tensor_info output = dense_info(AC_TYPE_I32, SCALAR);
    expect_plan_refused(REDUCE(SUM, .type = AC_TYPE_I64), &input, &output, AC_ERROR_INVALID,
                        "output_info|i32|i64");
}

TEST(exactly_the_listed_pairs_of_types_are_supported)
{
    for (ac_reduction reduction = AC_REDUCE_SUM; reduction <= AC_REDUCE_ARGMAX; reduction++) {
        const ac_reduce_desc desc = {.reduction = reduction, .axes = AXES(0)};
        for (ac_type from = AC_TYPE_BOOL; from <= AC_TYPE_F64; from++) {
            for (ac_type to = AC_TYPE_BOOL; to <= AC_TYPE_F64; to++) {
                const ac_tensor_info input = dense_info(from, SHAPE(3));
                const ac_tensor_info output = dense_info(to, SCALAR);
                const bool supported = oracle_has_reduction(reduction, from, to);
                ac_plan plan;
                assert_fails(ac_reduce_plan(&input, &output, &desc, NULL, &plan, &error),
                             supported ? AC_OK : AC_ERROR_UNSUPPORTED, "");
            }
        }
    }
    const ac_tensor_info wide = dense_info(AC_TYPE_I16, SCALAR);
    expect_plan_refused(REDUCE(VARIANCE, ALL), &wide, &wide, AC_ERROR_UNSUPPORTED,
                        "variance|i16|floats, i8 and u8");
}

#if PTRDIFF_MAX > INT32_MAX
/* Plans a reduction of one element that is repeated. */
static ac_status plan_repeated(ac_reduction reduction, ac_type from, ptrdiff_t count, ac_type to,
                               ac_error *error)
{
    const ac_tensor_info output = dense_info(to, SCALAR);
    ac_plan plan;
    return ac_reduce_plan(&STRIDED(from, SHAPE(count), 0), &output,
                          &(ac_reduce_desc){.reduction = reduction, .axes = AXES(0)}, NULL, &plan,
                          error);
}
#endif

TEST(what_would_overflow_is_refused_when_planning)
{
#if PTRDIFF_MAX > INT32_MAX
    const struct {
        ac_reduction reduction;
        ac_type from, to;
        int bits; /* Of the greatest count. */
    } limits[] = {
        {AC_REDUCE_ARGMAX, AC_TYPE_U8, AC_TYPE_I32, 31},
        {AC_REDUCE_SUM, AC_TYPE_I16, AC_TYPE_I64, 46},
        {AC_REDUCE_SUM, AC_TYPE_U32, AC_TYPE_I64, 32},
        {AC_REDUCE_MEAN, AC_TYPE_I64, AC_TYPE_I64, 32},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        for (int extra = 0; extra <= 1; extra++)
            assert_fails(plan_repeated(limits[i].reduction, limits[i].from,
                                       ((ptrdiff_t)1 << limits[i].bits) + extra, limits[i].to,
                                       &error),
                         extra ? AC_ERROR_UNSUPPORTED : AC_OK, "");
#else
    skip();
#endif
}

int run_reduce_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_a_sum_a_mean_extremes_and_their_indices),
        cmocka_unit_test(floats_and_bytes_have_squares_and_a_variance),
        cmocka_unit_test(axes_follow_the_rules_of_the_mean),
        cmocka_unit_test(one_term_is_still_squared_and_has_no_variance),
        cmocka_unit_test(every_result_but_an_index_may_be_f32),
        cmocka_unit_test(integer_sums_are_exact_and_then_saturate),
        cmocka_unit_test(squares_of_bytes_do_not_overflow_when_lanes_are_combined),
        cmocka_unit_test(sums_and_means_of_64_bits_do_not_wrap),
        cmocka_unit_test(extremes_of_64_bits_differ_by_their_last_bit),
        cmocka_unit_test(means_of_quantizable_types_round_away_from_zero_and_the_others_toward_it),
        cmocka_unit_test(quantized_elements_count_as_the_values_that_they_stand_for),
        cmocka_unit_test(an_extreme_is_requantized_as_by_a_conversion),
        cmocka_unit_test(a_mean_to_the_inputs_type_has_the_bits_of_ac_mean),
        cmocka_unit_test(no_result_takes_a_term_of_its_neighbour),
        cmocka_unit_test(a_variance_is_not_lost_beside_a_large_mean),
        cmocka_unit_test(a_result_that_fits_survives_a_sum_that_does_not),
        cmocka_unit_test(only_a_result_that_does_not_fit_is_infinite),
        cmocka_unit_test(a_nan_at_the_end_of_a_long_constant_row_is_found),
        cmocka_unit_test(squares_that_underflow_still_add_up),
        cmocka_unit_test(nan_and_infinities_propagate),
        cmocka_unit_test(negative_zero_is_below_zero_but_not_for_an_index),
        cmocka_unit_test(an_index_is_the_first_of_equals_or_by_option_the_last),
        cmocka_unit_test(indices_may_have_any_integer_type_that_holds_the_last),
        cmocka_unit_test(indices_have_no_quantization),
        cmocka_unit_test(a_nan_wins_an_argmax_and_an_argmin),
        cmocka_unit_test(no_elements_have_a_sum_of_zero_and_the_limits_as_extremes),
        cmocka_unit_test(no_elements_have_no_mean_and_no_variance),
        cmocka_unit_test(an_empty_axis_has_no_index_but_an_empty_result_is_fine),
        cmocka_unit_test(a_descriptor_that_contradicts_itself_is_invalid),
        cmocka_unit_test(exactly_the_listed_pairs_of_types_are_supported),
        cmocka_unit_test(what_would_overflow_is_refused_when_planning),
    };
    return cmocka_run_group_tests_name("reduce", tests, NULL, NULL);
}
