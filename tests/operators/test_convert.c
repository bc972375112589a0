/* The rules of a conversion, each on every backend and in every lane of a vector and of a tail. */
#include "operators/groups.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"

#include <arm_compute/ac.h>

#include <float.h>
#include <math.h>

#define ONE(value)                                                                                 \
    {                                                                                              \
        .count = 1, .at = { value }                                                                \
    }

static const ac_convert_desc plain;
static const ac_convert_desc cast = {.toward_zero = true, .wrap = true};

static ac_tensor_info of(ac_type type)
{
    return (ac_tensor_info){.type = type};
}

static ac_tensor_info quantized(ac_type type, float scale, int32_t zero_point)
{
    return (ac_tensor_info){.type = type, .quantization = {scale, zero_point}};
}

static test_tensor list_like(ac_tensor_info like, ptrdiff_t length)
{
    test_tensor list = tensor_dense(like.type, SHAPE(length));
    list.info.quantization = like.quantization;
    return list;
}

/* Converts a list that has the element `x` at every `period`th place from `first`, and zeros. */
static void expect_in_list(const ac_convert_desc *desc, ac_tensor_info from, const void *x,
                           ac_tensor_info to, const void *y, ptrdiff_t length, ptrdiff_t first,
                           ptrdiff_t period)
{
    test_tensor input = list_like(from, length);
    test_tensor output = list_like(to, length);
    memset(input.data, 0, ac_tensor_bytes(&input.info));
    for (ptrdiff_t i = first; i < length; i += period)
        memcpy(tensor_element(&input, i), x, element_size(from.type));
    const test_tensor expected = {.info = to, .data = (void *)y};
    FOR_EACH_BACKEND (backend) {
        tensor_reset(&output);
        assert_ok(conversion_run(&(test_conversion){.desc = *desc}, &input, &output,
                                 &backend->options, NULL, &error));
        for (ptrdiff_t i = first; i < length; i += period)
            assert_true(same_but_for_nans(
                &(test_tensor){.info = to, .data = tensor_element(&output, i)}, &expected));
        assert_true(tensor_gaps_intact(&output));
    }
    tensor_free(&input);
    tensor_free(&output);
}

/* In a list shorter than a vector, in one long enough for every kernel, and alone in each lane. */
static void expect_bits(const ac_convert_desc *desc, ac_tensor_info from, const void *x,
                        ac_tensor_info to, const void *y)
{
    expect_in_list(desc, from, x, to, y, 10, 0, 1);
    expect_in_list(desc, from, x, to, y, 1031, 0, 1);
    for (ptrdiff_t place = 0; place < 21; place++)
        expect_in_list(desc, from, x, to, y, 21, place, 21);
}

static void expect(const ac_convert_desc *desc, ac_tensor_info from, double x, ac_tensor_info to,
                   double y)
{
    double input;
    double output;
    element_store(from.type, &input, x);
    element_store(to.type, &output, y);
    expect_bits(desc, from, &input, to, &output);
}

#define F32_BITS(bits)                                                                             \
    of(AC_TYPE_F32), &(uint32_t)                                                                   \
    {                                                                                              \
        bits                                                                                       \
    }
#define F16_BITS(bits)                                                                             \
    of(AC_TYPE_F16), &(uint16_t)                                                                   \
    {                                                                                              \
        bits                                                                                       \
    }
#define BF16_BITS(bits)                                                                            \
    of(AC_TYPE_BF16), &(uint16_t)                                                                  \
    {                                                                                              \
        bits                                                                                       \
    }
#define I64(value)                                                                                 \
    of(AC_TYPE_I64), &(int64_t)                                                                    \
    {                                                                                              \
        value                                                                                      \
    }
#define U64(value)                                                                                 \
    of(AC_TYPE_U64), &(uint64_t)                                                                   \
    {                                                                                              \
        value                                                                                      \
    }
#define F64(value)                                                                                 \
    of(AC_TYPE_F64), &(double)                                                                     \
    {                                                                                              \
        value                                                                                      \
    }

static const ac_type floats[] = {AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};

static void ties_go_to_the_even_integer(void **state)
{
    (void)state;
    const double rows[][2] = {{0.25, 0}, {0.75, 2}, {1.25, 2}, {1.75, 4}, {-0.75, -2}, {-1.25, -2}};
    for (size_t f = 0; f < COUNT_OF(floats); f++) {
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            expect(&plain, of(floats[f]), rows[i][0], quantized(AC_TYPE_I8, 0.5F, 0), rows[i][1]);
            expect(&plain, of(floats[f]), rows[i][0], quantized(AC_TYPE_I16, 0.5F, 0), rows[i][1]);
            expect(&plain, of(floats[f]), 2 * rows[i][0], of(AC_TYPE_I32), rows[i][1]);
        }
    }
    for (int x = -3; x <= 3; x += 2)
        for (int zero = 4; zero <= 5; zero++)
            expect(&plain, of(AC_TYPE_I8), x, quantized(AC_TYPE_U8, 2, zero), rint(x / 2.0) + zero);
}

static void the_zero_point_is_added_after_the_rounding(void **state)
{
    (void)state;
    expect(&plain, of(AC_TYPE_F32), 0.5, quantized(AC_TYPE_U8, 1, 1), 1);
    expect(&plain, of(AC_TYPE_F32), 1.5, quantized(AC_TYPE_I16, 1, -3), -1);
    expect(&(ac_convert_desc){.output_zero_point = ONE(1)}, of(AC_TYPE_F32), 0.5, of(AC_TYPE_I32),
           1);
}

static void integers_saturate_last(void **state)
{
    (void)state;
    const double far[] = {200,    16384,   16385,   0x1p21, 0x1p22, 0x1p22 + 16384,
                          0x1p32, FLT_MAX, INFINITY};
    for (size_t i = 0; i < COUNT_OF(far); i++) {
        expect(&plain, of(AC_TYPE_F32), far[i], quantized(AC_TYPE_U8, 0.5F, 1), 255);
        expect(&plain, of(AC_TYPE_F32), -far[i], quantized(AC_TYPE_U8, 0.5F, 255), 0);
        expect(&plain, of(AC_TYPE_F32), -far[i], quantized(AC_TYPE_I8, 0.5F, 127), -128);
    }
    expect(&plain, of(AC_TYPE_F32), 200, quantized(AC_TYPE_I8, 1, -100), 100);
    expect(&plain, of(AC_TYPE_F32), 60000, quantized(AC_TYPE_I16, 1, -30000), 30000);
    expect(&(ac_convert_desc){.output_zero_point = ONE(-256)}, of(AC_TYPE_F32), 0x1p31,
           of(AC_TYPE_I32), 0x1p31 - 256);
    expect(&plain, of(AC_TYPE_F32), 0x1p31, of(AC_TYPE_I32), INT32_MAX);
    expect_bits(&plain, F64(0x1p63), I64(INT64_MAX));
    expect_bits(&plain, F64(-1e300), I64(INT64_MIN));
    expect_bits(&plain, F64(0x1p63), U64(UINT64_C(1) << 63));
    expect_bits(&plain, F64(0x1p64), U64(UINT64_MAX));
}

static void nan_gives_the_zero_point(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(floats); f++) {
        expect(&plain, of(floats[f]), NAN, quantized(AC_TYPE_U8, 0.5F, 7), 7);
        expect(&plain, of(floats[f]), NAN, quantized(AC_TYPE_I16, 0.5F, -7), -7);
        expect(&cast, of(floats[f]), NAN, quantized(AC_TYPE_I8, 0.5F, -7), -7);
        expect(&cast, of(floats[f]), NAN, of(AC_TYPE_I32), 0);
    }
    expect_bits(&plain, F32_BITS(0xffffffff), quantized(AC_TYPE_U8, 1, 9), &(uint8_t){9});
}

static void a_cast_goes_toward_zero_and_saturates(void **state)
{
    (void)state;
    for (ac_type to = AC_TYPE_I8; to <= AC_TYPE_U64; to++) {
        expect(&cast, of(AC_TYPE_F32), 2.75, of(to), 2);
        expect(&cast, of(AC_TYPE_F16), -2.75, of(to), fmax(-2, element_lowest(to)));
    }
    expect(&cast, of(AC_TYPE_F32), 300, of(AC_TYPE_U8), 255);
}

static void integers_are_exact_and_saturate_unless_they_wrap(void **state)
{
    (void)state;
    expect_bits(&plain, I64(INT64_MAX - 1), U64(INT64_MAX - 1));
    expect_bits(&plain, U64(INT64_MAX - 2), I64(INT64_MAX - 2));
    expect_bits(&plain, U64(UINT64_MAX - 1), I64(INT64_MAX));
    expect_bits(&plain, I64(-1), U64(0));
    expect_bits(&cast, I64(-2), U64(UINT64_MAX - 1));
    expect_bits(&cast, I64(INT64_MIN + 5), of(AC_TYPE_I32), &(int32_t){5});
    expect(&plain, of(AC_TYPE_I32), 0x1p24 + 1, of(AC_TYPE_U32), 0x1p24 + 1);
    expect(&plain, of(AC_TYPE_I16), 300, of(AC_TYPE_I8), 127);
    expect(&cast, of(AC_TYPE_I16), 300, of(AC_TYPE_I8), 44);
    expect(&plain, of(AC_TYPE_I8), -1, of(AC_TYPE_U8), 0);
    expect(&cast, of(AC_TYPE_I8), -1, of(AC_TYPE_U8), 255);
    expect(&(ac_convert_desc){.scale = ONE(2), .wrap = true}, of(AC_TYPE_U8), 200, of(AC_TYPE_U8),
           255);
}

static void f16_rounds_once_and_keeps_subnormals(void **state)
{
    (void)state;
    expect_bits(&plain, of(AC_TYPE_F32), &(float){0x1p-25F}, F16_BITS(0));
    expect_bits(&plain, of(AC_TYPE_F32), &(float){0x1.000002p-25F}, F16_BITS(1));
    expect_bits(&plain, of(AC_TYPE_F32), &(float){65519.996F}, F16_BITS(0x7bff));
    expect_bits(&plain, of(AC_TYPE_F32), &(float){65520}, F16_BITS(0x7c00));
    expect_bits(&plain, F32_BITS(0x80000000), F16_BITS(0x8000));
    expect_bits(&plain, F32_BITS(0x7f800001), F16_BITS(0x7e00));
    expect_bits(&plain, F64(1 + 0x1p-11 + 0x1p-50), F16_BITS(0x3c01));
    expect_bits(&plain, F64(1 + 0x3p-11 - 0x1p-50), F16_BITS(0x3c01));
    expect_bits(&plain, F64(-1e300), F16_BITS(0xfc00));
}

static void bf16_rounds_once_and_keeps_nans(void **state)
{
    (void)state;
    expect_bits(&plain, F32_BITS(0x3f80c000), BF16_BITS(0x3f81));
    expect_bits(&plain, F32_BITS(0x3f808000), BF16_BITS(0x3f80));
    expect_bits(&plain, F32_BITS(0x3f818000), BF16_BITS(0x3f82));
    expect_bits(&plain, F32_BITS(0x7f800001), BF16_BITS(0x7fc0));
    expect_bits(&plain, F32_BITS(0xffffffff), BF16_BITS(0x7fc0));
    expect_bits(&plain, F32_BITS(0x7f7fffff), BF16_BITS(0x7f80));
    expect_bits(&plain, F32_BITS(0x00008001), BF16_BITS(1));
    expect_bits(&plain, F64(1 + 0x1p-8 + 0x1p-50), BF16_BITS(0x3f81));
    expect_bits(&plain, F64(0x1.000000001p-134), BF16_BITS(1));
}

static void wide_integers_round_once_to_a_float(void **state)
{
    (void)state;
    const int64_t above_a_tie = (INT64_C(1) << 60) + (INT64_C(1) << 36) + 1;
    expect_bits(&plain, I64(above_a_tie), of(AC_TYPE_F32), &(float){0x1.000002p60F});
    expect_bits(&plain, I64(-above_a_tie), of(AC_TYPE_F32), &(float){-0x1.000002p60F});
    expect_bits(&plain, U64(UINT64_MAX), of(AC_TYPE_F32), &(float){0x1p64F});
    expect_bits(&plain, I64((INT64_C(1) << 53) + 1), F64(0x1p53));
    expect(&plain, of(AC_TYPE_I32), 0x1p30 + 0x1p22 + 1, of(AC_TYPE_BF16), 0x1p30 + 0x1p23);
}

static void only_zero_is_false(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT_OF(floats); f++) {
        expect(&plain, of(floats[f]), -0.0, of(AC_TYPE_BOOL), 0);
        expect(&cast, of(floats[f]), 0x1p-24, of(AC_TYPE_BOOL), 1);
        expect(&plain, of(floats[f]), NAN, of(AC_TYPE_BOOL), 1);
        expect(&plain, of(AC_TYPE_BOOL), 2, of(floats[f]), 1);
    }
    expect_bits(&plain, F64(1e-300), of(AC_TYPE_BOOL), &(uint8_t){1});
    expect(&cast, of(AC_TYPE_I32), 256, of(AC_TYPE_BOOL), 1);
    expect(&plain, quantized(AC_TYPE_U8, 0.5F, 9), 9, of(AC_TYPE_BOOL), 0);
    expect(&cast, of(AC_TYPE_BOOL), 2, of(AC_TYPE_U8), 1);
}

static void a_plain_dequantize_is_one_product_in_f32(void **state)
{
    (void)state;
    const float scales[] = {0.05F, 0.0123F, 1e-33F, 1e-42F, 1e35F};
    for (size_t s = 0; s < COUNT_OF(scales); s++) {
        for (int x = -128; x < 128; x += 51)
            expect(&plain, quantized(AC_TYPE_I8, scales[s], 3), x, of(AC_TYPE_F32),
                   (float)(x - 3) * scales[s]);
        expect(&plain, quantized(AC_TYPE_I16, scales[s], -77), 32767, of(AC_TYPE_F32),
               32844 * scales[s]);
    }
    expect(&(ac_convert_desc){.input_scale = ONE(0.05F)}, of(AC_TYPE_I32), 0x1p24 + 1,
           of(AC_TYPE_F32), 0x1p24F * 0.05F);
}

static void constants_near_the_ends_of_f32_lose_nothing(void **state)
{
    (void)state;
    expect(&plain, of(AC_TYPE_F32), 0x5p-140, quantized(AC_TYPE_I8, 0x1p-140F, 0), 5);
    expect(&plain, of(AC_TYPE_F32), 0x3p126, quantized(AC_TYPE_I8, 0x1p126F, 0), 3);
    expect(&plain, quantized(AC_TYPE_I8, 0x1p127F, 3), 3, quantized(AC_TYPE_U8, 0x1p-127F, 9), 9);
    const ac_convert_desc beyond = {.input_scale = ONE(1e-30), .offset = ONE(1e30)};
    expect(&beyond, of(AC_TYPE_I8), 5, of(AC_TYPE_I8), -128);
    const ac_convert_desc halving = {.offset = ONE(-0x1p127F), .scale = ONE(0.5F)};
    expect(&halving, of(AC_TYPE_F32), 0x1p127, of(AC_TYPE_F32), 0x1p127);
}

static void integers_and_offsets_keep_the_bits_that_f32_lacks(void **state)
{
    (void)state;
    const ac_convert_desc centred = {.input_zero_point = ONE(0x1p24 + 1)};
    for (int step = 0; step < 4; step++)
        expect(&centred, of(AC_TYPE_I32), 0x1p24 + step, of(AC_TYPE_F32), step - 1);
    const ac_convert_desc near_the_top = {.input_zero_point = ONE(2147483600),
                                          .input_scale = ONE(0.5)};
    expect(&near_the_top, of(AC_TYPE_I32), 2147483647, of(AC_TYPE_F32), 23.5);
    const ac_convert_desc since = {.offset = ONE(1700000001)};
    expect(&since, of(AC_TYPE_F64), 1700000001, of(AC_TYPE_F64), 0);
    expect(&since, of(AC_TYPE_U32), 1700000004, of(AC_TYPE_F16), 3);
    expect(&since, of(AC_TYPE_F32), 1700000000, of(AC_TYPE_F32), -1);
    expect(&(ac_convert_desc){.scale = ONE(3)}, of(AC_TYPE_I32), 0x1p24 + 1, of(AC_TYPE_I32),
           0x3p24 + 3);
    expect(&(ac_convert_desc){.output_zero_point = ONE(0x1p30 + 1)}, of(AC_TYPE_F32), 2,
           of(AC_TYPE_I32), 0x1p30 + 3);
    const ac_convert_desc shifted = {.input_zero_point = ONE(5), .output_zero_point = ONE(7)};
    expect_bits(&shifted, I64(INT64_MAX - 10), U64((uint64_t)INT64_MAX - 8));
    expect_bits(&shifted, I64(INT64_MAX - 1), I64(INT64_MAX));
}

static void each_channel_takes_its_own_scale(void **state)
{
    (void)state;
    const ac_convert_desc desc = {.axis = 0, .output_scale = {.count = 2, .at = {0.5F, 0.25F}}};
    for (ptrdiff_t columns = 2; columns <= 38; columns += 36) {
        test_tensor input = tensor_of(AC_TYPE_F32, SHAPE(2, columns), (double[]){1, 2}, 2);
        test_tensor output = tensor_dense(AC_TYPE_I8, SHAPE(2, columns));
        assert_ok(
            ac_convert(&input.info, input.data, &output.info, output.data, &desc, NULL, &error));
        for (ptrdiff_t i = 0; i < 2 * columns; i++)
            assert_int_equal(tensor_value(&output, i), (i < columns ? 2 : 4) << i % 2);
        tensor_free(&input);
        tensor_free(&output);
    }
}

static void the_helper_normalises_pixels_as_torchvision_does(void **state)
{
    (void)state;
    ac_convert_desc desc = {.axis = -1};
    assert_ok(ac_convert_from_mean_std((float[]){.485F, .456F, .406F},
                                       (float[]){.229F, .224F, .225F}, 3, &desc, &error));
    test_tensor input = tensor_of(AC_TYPE_U8, SHAPE(23, 3), (double[]){255, 128, 0}, 3);
    test_tensor output = tensor_dense(AC_TYPE_F32, SHAPE(23, 3));
    assert_ok(ac_convert(&input.info, input.data, &output.info, output.data, &desc, NULL, &error));
    const double expected[] = {2.248908, 0.205182, -1.804444};
    for (ptrdiff_t i = 0; i < 23 * 3; i++)
        assert_true(fabs(tensor_value(&output, i) - expected[i % 3]) < 1e-6);
    tensor_free(&input);
    tensor_free(&output);
}

static void a_slice_is_requantized_through_its_view(void **state)
{
    (void)state;
    for (ptrdiff_t count = 4; count <= 1044; count += 1040) {
        test_tensor input = tensor_of(AC_TYPE_I8, SHAPE(count + 1), (double[]){40, 10, 20, 30}, 4);
        input.info.quantization.scale = 0.5F;
        test_tensor output = list_like(quantized(AC_TYPE_I8, 0.25F, 0), count);
        ac_view view = {input.info, 0};
        const ac_strided_slice_desc rest = {
            .count = 1, .begin = {1}, .strides = {1}, .end_mask = 1};
        assert_ok(ac_strided_slice_view(&view, &rest, &error));
        assert_ok(ac_convert(&view.info, (char *)input.data + view.offset, &output.info,
                             output.data, &plain, NULL, &error));
        for (ptrdiff_t i = 0; i < count; i++)
            assert_int_equal(tensor_value(&output, i), 20 * (i % 4 + 1));
        tensor_free(&input);
        tensor_free(&output);
    }
}

static void in_place_each_element_is_converted_once(void **state)
{
    (void)state;
    for (ptrdiff_t step = 1; step <= 2; step++) {
        test_tensor tensor = tensor_create(&STRIDED(AC_TYPE_I8, SHAPE(20011), step));
        FOR_EACH_ELEMENT (cursor, &tensor)
            *(int8_t *)cursor.element = -100;
        ac_tensor_info shifted = tensor.info;
        shifted.type = AC_TYPE_U8;
        shifted.quantization = (ac_quantization){1, 128};
        assert_ok(
            ac_convert(&tensor.info, tensor.data, &shifted, tensor.data, &plain, NULL, &error));
        FOR_EACH_ELEMENT (cursor, &tensor)
            assert_int_equal(*cursor.element, 28);
        assert_true(tensor_gaps_intact(&tensor));
        tensor_free(&tensor);
    }
}

int run_convert_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_go_to_the_even_integer),
        cmocka_unit_test(the_zero_point_is_added_after_the_rounding),
        cmocka_unit_test(integers_saturate_last),
        cmocka_unit_test(nan_gives_the_zero_point),
        cmocka_unit_test(a_cast_goes_toward_zero_and_saturates),
        cmocka_unit_test(integers_are_exact_and_saturate_unless_they_wrap),
        cmocka_unit_test(f16_rounds_once_and_keeps_subnormals),
        cmocka_unit_test(bf16_rounds_once_and_keeps_nans),
        cmocka_unit_test(wide_integers_round_once_to_a_float),
        cmocka_unit_test(only_zero_is_false),
        cmocka_unit_test(a_plain_dequantize_is_one_product_in_f32),
        cmocka_unit_test(constants_near_the_ends_of_f32_lose_nothing),
        cmocka_unit_test(integers_and_offsets_keep_the_bits_that_f32_lacks),
        cmocka_unit_test(each_channel_takes_its_own_scale),
        cmocka_unit_test(the_helper_normalises_pixels_as_torchvision_does),
        cmocka_unit_test(a_slice_is_requantized_through_its_view),
        cmocka_unit_test(in_place_each_element_is_converted_once),
    };
    return cmocka_run_group_tests_name("convert", tests, NULL, NULL);
}
