/* Softmax and the norms: their rules, one by one. */
#include "operators/groups.h"
#include "operators/rows.h"
#include "support/assertions.h"
#include "support/backends.h"

#include <float.h>
#include <math.h>

#define ALONG_ROW(name, ...) ((ac_rowwise_desc){AC_ROWWISE_##name, {1, {-1}}, __VA_ARGS__})
#define VALUES(...)          ((const double[]){__VA_ARGS__})
#define ROW(type, ...)                                                                             \
    tensor_of(AC_TYPE_##type, SHAPE(COUNT_OF(VALUES(__VA_ARGS__))), VALUES(__VA_ARGS__),           \
              COUNT_OF(VALUES(__VA_ARGS__)))

/* On every backend, the results repeat the `count` values to within `tolerance` of each. It frees
 * the input. */
static void expect_results(test_tensor input, ac_rowwise_desc desc, double tolerance,
                           const double *values, size_t count)
{
    test_tensor output = tensor_dense(input.info.type, input.info.shape);
    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        assert_ok(ac_rowwise_plan(&input.info, NULL, NULL, &output.info, &desc, &backend->options,
                                  &plan, &error));
        assert_ok(ac_plan_run(&plan, input.data, output.data, NULL, &error));
        for (ptrdiff_t i = 0; i < shape_count(&input.info.shape); i++) {
            const double actual = tensor_value(&output, i);
            const double wanted = values[(size_t)i % count];
            if (!(actual == wanted || (isnan(actual) && isnan(wanted)) ||
                  (isfinite(wanted) && fabs(actual - wanted) <= tolerance * fabs(wanted))))
                fail_msg("%s: element %td is %.9g, not %.9g", backend->name, i, actual, wanted);
        }
    }
    tensor_free(&output);
    tensor_free(&input);
}

#define expect_near(input, desc, ...)                                                              \
    expect_results(input, desc, 1e-5, VALUES(__VA_ARGS__), COUNT_OF(VALUES(__VA_ARGS__)))
#define expect_exactly(input, desc, ...)                                                           \
    expect_results(input, desc, 0, VALUES(__VA_ARGS__), COUNT_OF(VALUES(__VA_ARGS__)))

static void minus_infinity_gives_exactly_zero_or_its_log(void **state)
{
    (void)state;
    expect_near(ROW(F32, -INFINITY, 0, 1), ALONG_ROW(SOFTMAX, .eps = 0), 0, 0.268941, 0.731059);
    expect_near(ROW(F32, -INFINITY, 0, 1), ALONG_ROW(LOG_SOFTMAX, .eps = 0), -INFINITY, -1.313262,
                -0.313262);
    expect_exactly(ROW(F32, -INFINITY, 7), ALONG_ROW(SOFTMAX, .eps = 0), 0, 1);
    expect_exactly(ROW(F32, -FLT_MAX), ALONG_ROW(LOG_SOFTMAX, .safe = true), 0);
}

static void nan_or_plus_infinity_spoils_the_whole_row(void **state)
{
    (void)state;
    for (int safe = 0; safe <= 1; safe++) {
        expect_exactly(ROW(F32, 1, NAN, -INFINITY), ALONG_ROW(SOFTMAX, .safe = safe), NAN);
        expect_exactly(ROW(F16, 1, INFINITY, -INFINITY), ALONG_ROW(SOFTMAX, .safe = safe), NAN);
        expect_exactly(ROW(BF16, 1, NAN, -INFINITY), ALONG_ROW(LOG_SOFTMAX, .safe = safe), NAN);
        expect_exactly(ROW(F32, 1, INFINITY, -INFINITY), ALONG_ROW(LOG_SOFTMAX, .safe = safe), NAN);
    }
    expect_exactly(ROW(F32, 1, NAN), ALONG_ROW(L2_NORM, .eps = 1), NAN);
    expect_exactly(ROW(F32, 1, INFINITY), ALONG_ROW(LAYER_NORM, .eps = 1), NAN);
}

static void a_row_of_only_minus_infinity_is_nan_unless_safe(void **state)
{
    (void)state;
    expect_exactly(ROW(F32, -INFINITY, -INFINITY), ALONG_ROW(SOFTMAX, .safe = false), NAN);
    expect_exactly(ROW(F32, -INFINITY, -INFINITY), ALONG_ROW(LOG_SOFTMAX, .safe = false), NAN);
    expect_exactly(ROW(F32, -INFINITY, -INFINITY), ALONG_ROW(SOFTMAX, .safe = true), 0);
    expect_exactly(ROW(F32, -INFINITY, -INFINITY), ALONG_ROW(LOG_SOFTMAX, .safe = true), -INFINITY);
}

static void halves_are_computed_in_f32(void **state)
{
    (void)state;
    expect_exactly(tensor_of(AC_TYPE_F16, SHAPE(4096), VALUES(0), 1), ALONG_ROW(SOFTMAX, .eps = 0),
                   0x1p-12);
    /* The nearest to 1.2 and to -1.6. */
    expect_exactly(ROW(F16, 300, -400, 0, 0), ALONG_ROW(RMS_NORM, .eps = 1e-5F), 0x1.334p0,
                   -0x1.998p0, 0, 0);
}

static void layer_norm_keeps_its_digits_far_from_zero(void **state)
{
    (void)state;
    expect_near(ROW(F32, 80000, 80001, 80002, 80003), ALONG_ROW(LAYER_NORM, .eps = 1e-5F),
                -1.341635, -0.447212, 0.447212, 1.341635);
}

static void a_constant_row_gives_exactly_zero(void **state)
{
    (void)state;
    static const double constants[] = {0, 0.1, -7e4 / 3, 3.3e17, 3e38, 3e-23, 1e-30, 7e-45};
    static const ptrdiff_t lengths[] = {1, 3, 49, 1031};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        for (size_t k = 0; k < 2 * COUNT_OF(lengths); k++)
            expect_exactly(tensor_of(AC_TYPE_F32, SHAPE(lengths[k / 2]), &constants[i], 1),
                           ALONG_ROW(LAYER_NORM, .eps = k % 2 ? 1e-5F : 0), 0);
}

static void eps_is_added_to_a_mean_and_is_a_floor_for_a_norm(void **state)
{
    (void)state;
    expect_near(ROW(F32, 3, -3), ALONG_ROW(RMS_NORM, .eps = 16), 0.6, -0.6);
    expect_near(ROW(F32, 4, -2), ALONG_ROW(LAYER_NORM, .eps = 16), 0.6, -0.6);
    expect_near(ROW(F32, 3, -4), ALONG_ROW(L2_NORM, .eps = 4), 0.6, -0.8);
    expect_near(ROW(F32, 3, -4), ALONG_ROW(L2_NORM, .eps = 10), 0.3, -0.4);
    expect_exactly(ROW(F32, 0, 0), ALONG_ROW(L2_NORM, .eps = 1e-12F), 0);
    expect_exactly(ROW(F32, 0, 0), ALONG_ROW(RMS_NORM, .eps = 0), NAN);
}

static void nothing_overflows_or_underflows_where_the_result_fits(void **state)
{
    (void)state;
    static const double sizes[] = {1e30, 8e37, 1e-30, 0x1p-149};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const double s = sizes[i];
        expect_near(ROW(F32, 3 * s, -4 * s), ALONG_ROW(L2_NORM, .eps = 0), 0.6, -0.8);
        expect_near(ROW(F32, 3 * s, -4 * s, 0, 0), ALONG_ROW(RMS_NORM, .eps = 0), 1.2, -1.6, 0, 0);
        expect_near(ROW(F32, 4 * s, 4 * s, 4 * s, 4 * s, -4 * s), ALONG_ROW(LAYER_NORM, .eps = 0),
                    0.5, 0.5, 0.5, 0.5, -2);
    }
    expect_near(ROW(F32, 3e38, -3e38, 3e38), ALONG_ROW(SOFTMAX, .eps = 0), 0.5, 0, 0.5);
    expect_near(ROW(F32, 3e38, 0), ALONG_ROW(LOG_SOFTMAX, .eps = 0), 0, -3e38);
    expect_near(ROW(F32, 3e38, 1e10), ALONG_ROW(L2_NORM, .eps = 0), 1, 1e10 / 3e38);
}

static void with_a_reshape_layer_norm_is_group_norm(void **state)
{
    (void)state;
    /* Two groups of two channels, each of two pixels, and a weight and a bias for each channel. */
    const float x[] = {1, 1, 3, 3, 0, 10, 10, 0};
    const float weight[] = {1, 2, 3, 4};
    const float bias[] = {0, 0, 100, 200};
    const ac_tensor_info groups = dense_info(AC_TYPE_F32, SHAPE(1, 2, 2, 2));
    const ac_tensor_info channels = dense_info(AC_TYPE_F32, SHAPE(2, 2, 1));
    const ac_rowwise_desc desc = {AC_ROWWISE_LAYER_NORM, .axes = AXES(2, 3)};
    float y[8];
    assert_ok(ac_rowwise(&groups, x, &channels, weight, &channels, bias, &groups, y, &desc, NULL,
                         &error));
    assert_values(y, 8, -1, -1, 2, 2, 97, 103, 204, 196);
}

static void the_result_is_dense_and_like_the_input(void **state)
{
    (void)state;
    ac_tensor_info info = STRIDED(AC_TYPE_BF16, SHAPE(3, 5), 2, -64);
    assert_ok(ac_rowwise_infer(&info, &ALONG_ROW(SOFTMAX, .eps = 0), &info, &error));
    assert_int_equal(info.type, AC_TYPE_BF16);
    assert_values(info.shape.extents, info.shape.rank, 3, 5);
    assert_values(info.strides, info.shape.rank, 10, 2);
}

static void a_bad_descriptor_or_type_is_refused(void **state)
{
    (void)state;
    const struct {
        ac_rowwise_desc desc;
        const char *words;
    } faults[] = {
        {{.axes = AXES(0)}, "desc.function 0"},
        {{(ac_rowwise_function)6, .axes = AXES(0)}, "desc.function 6"},
        {{.function = AC_ROWWISE_SOFTMAX}, "softmax needs at least one"},
        {{AC_ROWWISE_SOFTMAX, .axes = {.at = {1}}}, ".count is 0"},
        {{AC_ROWWISE_SOFTMAX, .axes = AXES(2)}, "axis 2|rank 2"},
        {ALONG_ROW(LOG_SOFTMAX, .eps = 1), "desc.eps|log_softmax does not take"},
        {ALONG_ROW(RMS_NORM, .safe = true), "desc.safe|rms_norm does not take"},
        {ALONG_ROW(L2_NORM, .eps = -1), "desc.eps is -1"},
        {ALONG_ROW(LAYER_NORM, .eps = NAN), "desc.eps|finite"},
        {ALONG_ROW(LAYER_NORM, .eps = INFINITY), "desc.eps|finite"},
    };
    ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(2, 3));
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails(ac_rowwise_infer(&info, &faults[i].desc, &info, &error), AC_ERROR_INVALID,
                     faults[i].words);
    assert_fails(ac_rowwise_infer(&info, NULL, &info, &error), AC_ERROR_INVALID, "desc is NULL");
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I32, AC_TYPE_F64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        info = dense_info(types[i], SHAPE(2, 3));
        assert_fails(ac_rowwise_infer(&info, &ALONG_ROW(SOFTMAX, .eps = 0), &info, &error),
                     AC_ERROR_UNSUPPORTED, "softmax takes f32, f16 or bf16");
    }
}

static void bad_tensors_are_refused_before_anything_is_written(void **state)
{
    (void)state;
    const ac_rowwise_desc desc = ALONG_ROW(RMS_NORM, .eps = 1);
    const ac_tensor_info matrix = dense_info(AC_TYPE_F32, SHAPE(2, 3));
    const ac_tensor_info row = dense_info(AC_TYPE_F32, SHAPE(3));
    const ac_tensor_info column = dense_info(AC_TYPE_F32, SHAPE(2));
    const ac_tensor_info cube = dense_info(AC_TYPE_F32, SHAPE(1, 2, 3));
    const ac_tensor_info halves = dense_info(AC_TYPE_F16, SHAPE(2, 3));
    const ac_tensor_info turned = STRIDED(AC_TYPE_F32, SHAPE(2, 3), 4, 8);
    const ac_tensor_info repeated = STRIDED(AC_TYPE_F32, SHAPE(2, 3), 0, 4);
    const float x[6] = {1};
    test_tensor y = tensor_create(&matrix);
    const struct {
        const ac_tensor_info *weight_info, *bias_info, *output_info;
        const void *input, *weight, *bias;
        ac_status status;
        const char *words;
    } faults[] = {
        {&column, NULL, &matrix, x, x, NULL, AC_ERROR_INVALID, "weight_info: shape [2] does not"},
        {NULL, &cube, &matrix, x, NULL, x, AC_ERROR_INVALID, "bias_info: shape [1,2,3] does not"},
        {&halves, NULL, &matrix, x, x, NULL, AC_ERROR_UNSUPPORTED, "weight_info: type f16"},
        {NULL, NULL, &matrix, x, x, NULL, AC_ERROR_INVALID, "weight is given"},
        {&row, NULL, &matrix, x, x, x, AC_ERROR_INVALID, "bias is given"},
        {&row, &row, &matrix, x, x, NULL, AC_ERROR_INVALID, "bias is NULL"},
        {&row, NULL, &matrix, x, y.data, NULL, AC_ERROR_OVERLAP, "weight|overlaps"},
        {NULL, &matrix, &matrix, x, NULL, y.data, AC_ERROR_OVERLAP, "bias|overlaps"},
        {NULL, NULL, &turned, y.data, NULL, NULL, AC_ERROR_OVERLAP, "overlaps"},
        {NULL, NULL, &repeated, x, NULL, NULL, AC_ERROR_OVERLAP, "may overlap"},
        {NULL, NULL, &row, x, NULL, NULL, AC_ERROR_INVALID, "output_info: shape"},
        {NULL, NULL, &halves, x, NULL, NULL, AC_ERROR_UNSUPPORTED, "output_info: type"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails(ac_rowwise(&matrix, faults[i].input, faults[i].weight_info, faults[i].weight,
                                faults[i].bias_info, faults[i].bias, faults[i].output_info, y.data,
                                &desc, NULL, &error),
                     faults[i].status, faults[i].words);
    assert_true(tensor_untouched(&y));
    assert_fails(ac_rowwise_plan(&matrix, NULL, NULL, &matrix, &desc, NULL, NULL, &error),
                 AC_ERROR_INVALID, "plan is NULL");
    tensor_free(&y);
}

/* Such a call makes no plan, and must refuse all that a plan's run would. */
static void bad_pointers_to_contiguous_rows_are_refused(void **state)
{
    (void)state;
    const ac_rowwise_desc desc = ALONG_ROW(RMS_NORM, .eps = 1);
    const ac_tensor_info matrix = dense_info(AC_TYPE_F32, SHAPE(2, 3));
    const ac_tensor_info row = dense_info(AC_TYPE_F32, SHAPE(3));
    const ac_tensor_info padded = STRIDED(AC_TYPE_F32, SHAPE(2, 3), 16, 4);
    const ac_tensor_info askew = STRIDED(AC_TYPE_F32, SHAPE(2, 3), 14, 4);
    test_tensor memory = tensor_dense(AC_TYPE_F32, SHAPE(64));
    char *const at = memory.data;
    const struct {
        const ac_tensor_info *input_info;
        char *input, *weight, *output;
        ac_status status;
        const char *words;
    } faults[] = {
        {NULL, at, at + 64, at + 128, AC_ERROR_INVALID, "input_info is NULL"},
        {&askew, at, at + 64, at + 128, AC_ERROR_INVALID, "stride 14"},
        {&matrix, NULL, at + 64, at + 128, AC_ERROR_INVALID, "input is NULL"},
        {&matrix, at, at + 64, NULL, AC_ERROR_INVALID, "output is NULL"},
        {&matrix, at + 2, at + 64, at + 128, AC_ERROR_INVALID, "input|not aligned"},
        {&matrix, at, at + 66, at + 128, AC_ERROR_INVALID, "weight|not aligned"},
        {&matrix, at, at + 64, at + 130, AC_ERROR_INVALID, "output|not aligned"},
        {&matrix, at + 108, at, at + 128, AC_ERROR_OVERLAP, "input|overlaps"},
        {&matrix, at + 148, at, at + 128, AC_ERROR_OVERLAP, "input|overlaps"},
        {&matrix, at, at + 120, at + 128, AC_ERROR_OVERLAP, "weight|overlaps"},
        {&padded, at + 128, at, at + 128, AC_ERROR_OVERLAP, "input|overlaps"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails(ac_rowwise(faults[i].input_info, faults[i].input, &row, faults[i].weight, NULL,
                                NULL, &matrix, faults[i].output, &desc, NULL, &error),
                     faults[i].status, faults[i].words);
    const ac_scheduler idle = {.size = sizeof idle};
    assert_fails(ac_rowwise(&matrix, at, NULL, NULL, NULL, NULL, &matrix, at, &desc, &idle, &error),
                 AC_ERROR_INVALID, "parallel_for");
    assert_true(tensor_untouched(&memory));
    tensor_free(&memory);
}

int run_rowwise_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minus_infinity_gives_exactly_zero_or_its_log),
        cmocka_unit_test(nan_or_plus_infinity_spoils_the_whole_row),
        cmocka_unit_test(a_row_of_only_minus_infinity_is_nan_unless_safe),
        cmocka_unit_test(halves_are_computed_in_f32),
        cmocka_unit_test(layer_norm_keeps_its_digits_far_from_zero),
        cmocka_unit_test(a_constant_row_gives_exactly_zero),
        cmocka_unit_test(eps_is_added_to_a_mean_and_is_a_floor_for_a_norm),
        cmocka_unit_test(nothing_overflows_or_underflows_where_the_result_fits),
        cmocka_unit_test(with_a_reshape_layer_norm_is_group_norm),
        cmocka_unit_test(the_result_is_dense_and_like_the_input),
        cmocka_unit_test(a_bad_descriptor_or_type_is_refused),
        cmocka_unit_test(bad_tensors_are_refused_before_anything_is_written),
        cmocka_unit_test(bad_pointers_to_contiguous_rows_are_refused),
    };
    return cmocka_run_group_tests_name("row-wise", tests, NULL, NULL);
}
