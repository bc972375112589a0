/* The judges themselves: each must be able to say no. */
#include "support/assertions.h"
#include "support/oracle.h"

#include <math.h>

static void expect_bits(ac_type type, double value, uint16_t expected)
{
    uint16_t bits;
    element_store(type, &bits, value);
    assert_int_equal(bits, expected);
}

static void short_floats_have_their_standard_encodings(void **state)
{
    (void)state;
    expect_bits(AC_TYPE_F16, -1.5, 0xBE00);
    expect_bits(AC_TYPE_F16, 0x1p-24, 0x0001);
    expect_bits(AC_TYPE_F16, 65519.9, 0x7BFF);
    expect_bits(AC_TYPE_F16, 65520, 0x7C00);
    expect_bits(AC_TYPE_BF16, -1.5, 0xBFC0);
    expect_bits(AC_TYPE_BF16, 0x1p-133, 0x0001);
    expect_bits(AC_TYPE_BF16, 1e39, 0x7F80);
}

static void every_short_float_survives_and_every_tie_goes_to_even(void **state)
{
    (void)state;
    for (ac_type type = AC_TYPE_F16; type <= AC_TYPE_BF16; type++) {
        for (uint16_t pair[2] = {0, 1}; isfinite(element_load(type, &pair[1]));
             pair[0] = pair[1]++) {
            const double low = element_load(type, &pair[0]);
            expect_bits(type, low, pair[0]);
            expect_bits(type, (low + element_load(type, &pair[1])) / 2, pair[pair[0] % 2]);
        }
    }
}

static bool accepts(ac_type type, double a, double b, float output_scale, double mean)
{
    test_tensor input = tensor_of(type, SHAPE(2), (const double[]){a, b}, 2);
    test_tensor output = tensor_of(type, (ac_shape){0}, &mean, 1);
    output.info.quantization.scale = output_scale;
    const bool accepted = oracle_accepts_mean(&input, &(ac_mean_desc){.axes.count = 0}, &output);
    tensor_free(&output);
    tensor_free(&input);
    return accepted;
}

static void a_mean_is_accepted_up_to_its_bound_and_no_further(void **state)
{
    (void)state;
    assert_true(accepts(AC_TYPE_F32, -1, 1, 0, 0.9e-5));
    assert_false(accepts(AC_TYPE_F32, -1, 1, 0, 1.1e-5));
    assert_true(accepts(AC_TYPE_F64, -1, 1, 0, -0.9e-13));
    assert_false(accepts(AC_TYPE_F64, -1, 1, 0, -1.1e-13));
    assert_false(accepts(AC_TYPE_F16, 1024, 1026, 0, 1024));
    assert_false(accepts(AC_TYPE_F32, 1, 1, 0, NAN));
    assert_false(accepts(AC_TYPE_F32, INFINITY, -INFINITY, 0, INFINITY));
    assert_false(accepts(AC_TYPE_I8, 0, 1, 1, 0));
    assert_true(accepts(AC_TYPE_I8, 1, 1, 2, 0));
    assert_false(accepts(AC_TYPE_I8, 1, 1, 1.99F, 0));
}

static void a_write_into_a_gap_or_a_wrong_element_is_noticed(void **state)
{
    (void)state;
    test_tensor tensor =
        tensor_create(&(ac_tensor_info){.shape = SHAPE(3), .strides = {-2}, .type = AC_TYPE_U8});
    test_tensor copy = oracle_copy(&tensor);
    uint8_t *first = tensor.data;
    first[-2] = 0;
    assert_false(tensor_untouched(&tensor));
    assert_false(tensors_match(&tensor, &copy));
    assert_true(tensor_gaps_intact(&tensor));
    first[-1] = 0;
    assert_false(tensor_gaps_intact(&tensor));
    tensor_free(&copy);
    tensor_free(&tensor);
}

/* Dense rows are judged whole, so the fault goes to each byte of the rows and of the gaps. */
static void a_wrong_byte_is_noticed_anywhere_in_or_between_rows(void **state)
{
    (void)state;
    enum { ROWS = 3, ROW_BYTES = 16, PITCH = 20 };
    test_tensor tensor = tensor_create(&STRIDED(AC_TYPE_U16, SHAPE(ROWS, 2, 1, 4), PITCH, 8, 0, 2));
    test_tensor copy = oracle_copy(&tensor);
    uint8_t *bytes = tensor.data;
    for (int i = -1; i < ROWS * PITCH; i++) {
        const bool is_element = i >= 0 && i % PITCH < ROW_BYTES;
        bytes[i] = 0;
        assert_int_equal(tensors_match(&tensor, &copy), !is_element);
        assert_int_equal(tensors_match(&copy, &tensor), !is_element);
        assert_int_equal(tensor_gaps_intact(&tensor), is_element);
        tensor_reset(&tensor);
    }
    tensor_free(&copy);
    tensor_free(&tensor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_floats_have_their_standard_encodings),
        cmocka_unit_test(every_short_float_survives_and_every_tie_goes_to_even),
        cmocka_unit_test(a_mean_is_accepted_up_to_its_bound_and_no_further),
        cmocka_unit_test(a_write_into_a_gap_or_a_wrong_element_is_noticed),
        cmocka_unit_test(a_wrong_byte_is_noticed_anywhere_in_or_between_rows),
    };
    return cmocka_run_group_tests_name("oracle", tests, NULL, NULL);
}
