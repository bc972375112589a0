#include "core/suites.h"

#include "core/checks.h"

#include <math.h>

static ac_tensor_info strided(ac_type type, ac_shape shape, ptrdiff_t outer, ptrdiff_t inner)
{
    return (ac_tensor_info){.type = type, .shape = shape, .strides = {outer, inner}};
}

static ac_status check(ac_tensor_info info, ac_error *error)
{
    return ac_check_info(&info, "input", error);
}

static ac_status check_quantized(ac_type type, float scale, int32_t zero_point, ac_error *error)
{
    return check((ac_tensor_info){.type = type, .quantization = {scale, zero_point}}, error);
}

static void a_bad_type_or_shape_is_named_with_its_value(void **state)
{
    (void)state;
    assert_fails(ac_check_info(NULL, "input", &error), AC_ERROR_INVALID, "input is NULL");
    assert_fails(check((ac_tensor_info){0}, &error), AC_ERROR_INVALID, "input has type 0");
    assert_fails(check((ac_tensor_info){.type = (ac_type)14}, &error), AC_ERROR_INVALID, "type 14");
    assert_fails(check(strided(AC_TYPE_U8, (ac_shape){.rank = 9}, 1, 1), &error), AC_ERROR_INVALID,
                 "rank 9");
    assert_fails(check(strided(AC_TYPE_U8, (ac_shape){.rank = -1}, 1, 1), &error), AC_ERROR_INVALID,
                 "rank -1");
    assert_fails(check(strided(AC_TYPE_U8, SHAPE(2, -3), 0, 0), &error), AC_ERROR_INVALID,
                 "extent -3 on axis 1");
    assert_fails(check(strided(AC_TYPE_U8, SHAPE(0, PTRDIFF_MIN), 0, 0), &error), AC_ERROR_INVALID,
                 "negative extent");
}

static void strides_are_whole_elements_of_either_sign_or_zero(void **state)
{
    (void)state;
    assert_ok(check(strided(AC_TYPE_F32, SHAPE(2, 3), -12, 0), &error));
    assert_fails(check(strided(AC_TYPE_F32, SHAPE(2, 3), 12, -6), &error), AC_ERROR_INVALID,
                 "stride -6 on axis 1");
}

static void strides_that_lead_to_no_element_may_be_anything(void **state)
{
    (void)state;
    assert_ok(check(strided(AC_TYPE_F32, SHAPE(1, 1), PTRDIFF_MIN, 3), &error));
    assert_ok(check(strided(AC_TYPE_F32, SHAPE(5, 0), PTRDIFF_MIN, 3), &error));
    assert_ok(check(strided(AC_TYPE_F32, SHAPE(0, 5), 3, PTRDIFF_MAX), &error));
}

static void the_span_may_reach_the_largest_offset_and_no_further(void **state)
{
    (void)state;
    assert_ok(check(strided(AC_TYPE_U8, SHAPE(2, 2), PTRDIFF_MAX - 2, -1), &error));
    const ptrdiff_t too_far[][2] = {
        {PTRDIFF_MAX - 1, -1}, {PTRDIFF_MIN, 0}, {1, PTRDIFF_MIN}, {PTRDIFF_MIN, PTRDIFF_MIN}};
    for (size_t i = 0; i < COUNT_OF(too_far); i++)
        for (ptrdiff_t extent = 2; extent <= 5; extent++)
            assert_fails(
                check(strided(AC_TYPE_U8, SHAPE(extent, extent), too_far[i][0], too_far[i][1]),
                      &error),
                AC_ERROR_OVERFLOW, "span");
}

static void a_broadcast_too_large_to_copy_overflows(void **state)
{
    (void)state;
    assert_ok(check(strided(AC_TYPE_U8, SHAPE(PTRDIFF_MAX), 0, 0), &error));
    assert_fails(check(strided(AC_TYPE_U16, SHAPE(PTRDIFF_MAX), 0, 0), &error), AC_ERROR_OVERFLOW,
                 "bytes");
    assert_fails(check(strided(AC_TYPE_U8, SHAPE(PTRDIFF_MAX, 3), 0, 0), &error), AC_ERROR_OVERFLOW,
                 "elements");
}

static void a_scale_is_finite_and_positive(void **state)
{
    (void)state;
    const float scales[] = {0, -1, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        assert_fails(check_quantized(AC_TYPE_I8, scales[i], 1, &error), AC_ERROR_INVALID,
                     "finite and positive");
    assert_ok(check_quantized(AC_TYPE_I8, 0x1p-149F, 0, &error));
}

static void a_zero_point_lies_within_its_type(void **state)
{
    (void)state;
    static const struct {
        ac_type type;
        int32_t low, high;
    } cases[] = {{AC_TYPE_I8, -128, 127}, {AC_TYPE_U8, 0, 255}, {AC_TYPE_I16, -32768, 32767}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ac_type type = cases[i].type;
        assert_ok(check_quantized(type, 1, cases[i].low, &error));
        assert_ok(check_quantized(type, 1, cases[i].high, &error));
        assert_fails(check_quantized(type, 1, cases[i].low - 1, &error), AC_ERROR_INVALID,
                     "zero point");
        assert_fails(check_quantized(type, 1, cases[i].high + 1, &error), AC_ERROR_INVALID,
                     "zero point");
    }
}

static void only_i8_u8_and_i16_can_be_quantized(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_BOOL; type <= AC_TYPE_F64; type++) {
        const bool can = type == AC_TYPE_I8 || type == AC_TYPE_U8 || type == AC_TYPE_I16;
        assert_int_equal(check_quantized(type, 0.5F, 0, NULL), can ? AC_OK : AC_ERROR_UNSUPPORTED);
        assert_ok(check_quantized(type, 0, 0, &error));
    }
}

int run_checks_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_type_or_shape_is_named_with_its_value),
        cmocka_unit_test(strides_are_whole_elements_of_either_sign_or_zero),
        cmocka_unit_test(strides_that_lead_to_no_element_may_be_anything),
        cmocka_unit_test(the_span_may_reach_the_largest_offset_and_no_further),
        cmocka_unit_test(a_broadcast_too_large_to_copy_overflows),
        cmocka_unit_test(a_scale_is_finite_and_positive),
        cmocka_unit_test(a_zero_point_lies_within_its_type),
        cmocka_unit_test(only_i8_u8_and_i16_can_be_quantized),
    };
    return cmocka_run_group_tests_name("checks", tests, NULL, NULL);
}
