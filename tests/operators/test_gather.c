/* The rules of gather, each on an example, and what it refuses. */
#include "operators/groups.h"
#include "operators/placement_examples.h"

#include <stdio.h>

#define GATHER(along)                                                                              \
    {                                                                                              \
        AC_LAYER_GATHER, .gather.axis = (along)                                                    \
    }

TEST(a_gather_takes_indices_of_any_rank_and_either_sign)
{
    expect_placed((placement){GATHER(0), {LIST(10, 20), I32(SCALAR, -1)}}, I32(SCALAR, 20));
    expect_placed((placement){GATHER(-1), {IOTA(2, 3), TENSOR(AC_TYPE_I64, SHAPE(2, 1), 2, -3)}},
                  I32(SHAPE(2, 2, 1), 2, 0, 5, 3));
    expect_placed((placement){GATHER(0), {IOTA(0, 3), IOTA(0)}}, IOTA(0, 3));
    expect_not_placed((placement){GATHER(1), {IOTA(4), IOTA(4)}}, AC_ERROR_INVALID, "axis 1");
    expect_not_placed((placement){GATHER(0), {IOTA(4), tensor_iota(AC_TYPE_F32, SHAPE(4))}},
                      AC_ERROR_UNSUPPORTED, "f32|integer");
    expect_not_placed((placement){GATHER(0), {IOTA(2, 2), IOTA(1, 1, 1, 1, 1, 1, 1, 1)}},
                      AC_ERROR_UNSUPPORTED, "9");
}

TEST(a_mask_of_bytes_goes_through_a_colour_table)
{
    const ac_type u8 = AC_TYPE_U8;
    placement call = {GATHER(0),
                      {tensor_dense(u8, SHAPE(256, 3)), tensor_dense(u8, SHAPE(16, 16))}};
    test_tensor expected = tensor_dense(u8, SHAPE(16, 16, 3));
    for (int label = 0; label < 256; label++) {
        const uint8_t colour[3] = {(uint8_t)label, (uint8_t)(label * 7), (uint8_t)~label};
        const ptrdiff_t pixel = 255 - label;
        memcpy(tensor_element(&call.inputs[0], (ptrdiff_t)3 * label), colour, sizeof colour);
        memcpy(tensor_element(&expected, 3 * pixel), colour, sizeof colour);
        *(uint8_t *)tensor_element(&call.inputs[1], pixel) = (uint8_t)label;
    }
    expect_placed(call, expected);
}

TEST(narrow_indices_reach_both_ends_of_a_longer_axis)
{
    for (ptrdiff_t extent = 128; extent <= 1000; extent += extent < 257 ? 1 : 743) {
        const double ends[] = {0, 127, (double)extent - 128, (double)extent - 1};
        expect_placed(
            (placement){GATHER(0), {IOTA(extent), TENSOR(AC_TYPE_I8, SHAPE(40), 0, 127, -128, -1)}},
            tensor_of(AC_TYPE_I32, SHAPE(40), ends, COUNT_OF(ends)));
    }
    expect_placed(
        (placement){GATHER(0), {IOTA(70000), TENSOR(AC_TYPE_U16, SHAPE(40), 65535, 32768)}},
        I32(SHAPE(40), 65535, 32768));
}

static void expect_bad_index(ac_type type, ptrdiff_t place, int64_t value)
{
    const bool is_signed = ac_type_name(type)[0] == 'i';
    placement call = {GATHER(0),
                      {LIST(10, 20), is_signed ? TENSOR(type, SHAPE(2, 35), 0, 1, -1, -2)
                                               : TENSOR(type, SHAPE(2, 35), 0, 1)}};
    memcpy(tensor_element(&call.inputs[1], place), &value, element_size(type));
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(2, 35));
    char words[64];
    (void)snprintf(words, sizeof words,
                   is_signed ? "indices[%td,%td] is %lld,|extent 2"
                             : "indices[%td,%td] is %llu,|extent 2",
                   place / 35, place % 35, (long long)value);
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_INVALID, words);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

TEST(a_bad_index_is_named_and_nothing_is_written)
{
    const int64_t narrow[] = {2, -3, INT32_MAX, INT32_MIN};
    const int64_t wide[] = {INT64_MAX, INT64_MIN, INT64_C(1) << 32, -(INT64_C(1) << 32)};
    for (ptrdiff_t place = 0; place < 70; place++) {
        for (size_t i = 0; i < COUNT_OF(narrow); i++) {
            expect_bad_index(AC_TYPE_I32, place, narrow[i]);
            expect_bad_index(AC_TYPE_I64, place, narrow[i]);
            expect_bad_index(AC_TYPE_I64, place, wide[i]);
            expect_bad_index(AC_TYPE_U64, place, wide[i]);
        }
        for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_U64; type++)
            expect_bad_index(type, place, 2);
        expect_bad_index(AC_TYPE_I8, place, -3);
        expect_bad_index(AC_TYPE_I16, place, INT16_MIN);
        expect_bad_index(AC_TYPE_U8, place, UINT8_MAX);
        expect_bad_index(AC_TYPE_U16, place, UINT16_MAX);
        expect_bad_index(AC_TYPE_U32, place, UINT32_MAX);
        expect_bad_index(AC_TYPE_U64, place, -1);
    }
}

TEST(an_empty_axis_has_no_good_index)
{
    placement call = {GATHER(0), {IOTA(0), I32(SHAPE(64), 0)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(64));
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_INVALID,
                 "indices[0] is 0|extent 0");
    tensor_free(&output);
    placement_free(&call);
}

int run_gather_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gather_takes_indices_of_any_rank_and_either_sign),
        cmocka_unit_test(a_mask_of_bytes_goes_through_a_colour_table),
        cmocka_unit_test(narrow_indices_reach_both_ends_of_a_longer_axis),
        cmocka_unit_test(a_bad_index_is_named_and_nothing_is_written),
        cmocka_unit_test(an_empty_axis_has_no_good_index),
    };
    return cmocka_run_group_tests_name("gather", tests, NULL, NULL);
}
