#include "operators/expectations.h"
#include "operators/groups.h"

#include <string.h>

TEST(output_axis_i_is_input_axis_order_i)
{
    expect_result(PERMUTE(.order = AXES(1, 2, 0)), IOTA(2, 3, 4),
                  I32(SHAPE(3, 4, 2), 0, 12, 1, 13, 2, 14, 3, 15, 4, 16, 5, 17, 6, 18, 7, 19, 8, 20,
                      9, 21, 10, 22, 11, 23));
}

TEST(negative_entries_count_from_the_end)
{
    expect_result(PERMUTE(.order = AXES(-1, -2)), IOTA(2, 3), I32(SHAPE(3, 2), 0, 3, 1, 4, 2, 5));
}

TEST(an_empty_order_reverses_the_axes)
{
    const operator_call *reverse = PERMUTE(.order.count = 0);
    expect_result(reverse, IOTA(2, 1, 3), I32(SHAPE(3, 1, 2), 0, 3, 1, 4, 2, 5));
    expect_result(reverse, I32(SCALAR, 7), I32(SCALAR, 7));
    expect_result(reverse, IOTA(2, 0, 3), IOTA(3, 0, 2));
}

TEST(the_inverse_order_gives_arm_nns_permute)
{
    /* That mapping says where each input axis goes. */
    const ac_axes mapping = AXES(1, 2, 0);
    expect_result(PERMUTE(.order = ac_inverse_order(&mapping)), IOTA(1, 2, 3),
                  I32(SHAPE(3, 1, 2), 0, 3, 1, 4, 2, 5));
}

TEST(nan_payloads_and_negative_zero_keep_their_bits)
{
    static const uint32_t bits[] = {0x7F800001, 0xFFC12345, 0x80000000, 0x00000001};
    static const uint32_t transposed[] = {0x7F800001, 0x80000000, 0xFFC12345, 0x00000001};
    const test_tensor input = tensor_dense(AC_TYPE_F32, SHAPE(2, 2));
    const test_tensor expected = tensor_dense(AC_TYPE_F32, SHAPE(2, 2));
    memcpy(input.data, bits, sizeof bits);
    memcpy(expected.data, transposed, sizeof transposed);
    expect_result(PERMUTE(.order = AXES(1, 0)), input, expected);
}

TEST(an_order_that_is_no_permutation_is_refused)
{
    const ac_shape shape = SHAPE(2, 3, 4);
    expect_refused(PERMUTE(.order = AXES(0, 1, 1)), shape, AC_ERROR_INVALID,
                   "order|axis 1 is repeated");
    expect_refused(PERMUTE(.order = AXES(2, 0, -1)), shape, AC_ERROR_INVALID,
                   "order|axis -1 is repeated");
    expect_refused(PERMUTE(.order = AXES(0, 1, 3)), shape, AC_ERROR_INVALID, "order|axis 3|rank 3");
    expect_refused(PERMUTE(.order = AXES(0, 1, -4)), shape, AC_ERROR_INVALID,
                   "order|axis -4|rank 3");
    expect_refused(PERMUTE(.order = AXES(0, 1, 0x100000002)), shape, AC_ERROR_INVALID,
                   "order|4294967298");
    expect_refused(PERMUTE(.order = AXES(0, 1, INT64_MIN)), shape, AC_ERROR_INVALID,
                   "order|-9223372036854775808");
    expect_refused(PERMUTE(.order = AXES(1, 0)), shape, AC_ERROR_INVALID, "order|count 2|3");
    expect_refused(PERMUTE(.order.count = -1), shape, AC_ERROR_INVALID, "order|count -1");
}

int run_permute_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_axis_i_is_input_axis_order_i),
        cmocka_unit_test(negative_entries_count_from_the_end),
        cmocka_unit_test(an_empty_order_reverses_the_axes),
        cmocka_unit_test(the_inverse_order_gives_arm_nns_permute),
        cmocka_unit_test(nan_payloads_and_negative_zero_keep_their_bits),
        cmocka_unit_test(an_order_that_is_no_permutation_is_refused),
    };
    return cmocka_run_group_tests_name("permute", tests, NULL, NULL);
}
