/* Which members of an ac_element a fill and a pad take, for each type. */
#include "operators/expectations.h"
#include "operators/groups.h"

#include <math.h>
#include <stdio.h>

/* Both operators give the scalar `expected`, which this frees. */
static void expect_stored(ac_element value, test_tensor expected)
{
    const ac_type type = expected.info.type;
    const ac_tensor_info empty = dense_info(type, SHAPE(0));
    const ac_pad_desc pad = {.count = 1, .after = {1}, .has_value = true, .value = value};
    test_tensor filled = tensor_dense(type, SHAPE(1));
    test_tensor padded = tensor_dense(type, SHAPE(1));
    assert_ok(ac_fill(&filled.info, filled.data, &value, NULL, &error));
    assert_ok(ac_pad(&empty, NULL, &padded.info, padded.data, &pad, NULL, &error));
    assert_memory_equal(filled.data, expected.data, ac_type_size(type));
    assert_memory_equal(padded.data, expected.data, ac_type_size(type));
    tensor_free(&padded);
    tensor_free(&filled);
    tensor_free(&expected);
}

static void expect_value_refused(ac_element value, ac_type type, const char *words)
{
    const ac_tensor_info empty = dense_info(type, SHAPE(0));
    const ac_pad_desc pad = {.count = 1, .after = {1}, .has_value = true, .value = value};
    test_tensor output = tensor_dense(type, SHAPE(1));
    assert_fails(ac_fill(&output.info, output.data, &value, NULL, &error), AC_ERROR_INVALID, words);
    assert_fails(ac_pad(&empty, NULL, &output.info, output.data, &pad, NULL, &error),
                 AC_ERROR_INVALID, words);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
}

/* A 1 in each member, with the types that take it as a 1. */
#define AS(type) (1U << AC_TYPE_##type)
static const struct {
    ac_element value;
    const char *member;
    unsigned types;
} ones[] = {
    {{.u8 = 1}, "u8", AS(U8) | AS(BOOL)},
    {{.i8 = 1}, "i8", AS(I8)},
    {{.u16 = 1}, "u16", AS(U16)},
    {{.i16 = 1}, "i16", AS(I16)},
    {{.u32 = 1}, "u32", AS(U32)},
    {{.i32 = 1}, "i32", AS(I32)},
    {{.u64 = 1}, "u64", AS(U64)},
    {{.i64 = 1}, "i64", AS(I64)},
    {{.f32 = 1}, "f32", AS(F32) | AS(F16) | AS(BF16)},
    {{.f64 = 1}, "f64", AS(F64)},
};

TEST(each_type_takes_its_own_member_and_refuses_the_others)
{
    for (ac_type type = AC_TYPE_BOOL; type <= AC_TYPE_F64; type++) {
        expect_stored((ac_element){0}, TENSOR(type, SCALAR, 0));
        const bool is_half = type == AC_TYPE_F16 || type == AC_TYPE_BF16;
        const char *own = is_half ? "f32" : ac_type_name(type == AC_TYPE_BOOL ? AC_TYPE_U8 : type);
        for (size_t i = 0; i < COUNT_OF(ones); i++) {
            char words[64];
            (void)snprintf(words, sizeof words, "sets .%s|set only .%s", ones[i].member, own);
            if (ones[i].types >> type & 1)
                expect_stored(ones[i].value, TENSOR(type, SCALAR, 1));
            else if (!(is_half && ones[i].value.u16))
                expect_value_refused(ones[i].value, type, words);
        }
    }
}

TEST(f16_and_bf16_take_an_f32_or_their_bits_but_not_both)
{
    expect_stored((ac_element){.u16 = 0x3800}, TENSOR(AC_TYPE_F16, SCALAR, 0.5));
    expect_stored((ac_element){.u16 = 0x3F00}, TENSOR(AC_TYPE_BF16, SCALAR, 0.5));
    expect_stored((ac_element){.f32 = -INFINITY}, TENSOR(AC_TYPE_F16, SCALAR, -INFINITY));
    expect_stored((ac_element){.f32 = -0.0F}, TENSOR(AC_TYPE_F16, SCALAR, -0.0));
    expect_stored((ac_element){.f32 = 2051}, TENSOR(AC_TYPE_F16, SCALAR, 2052));
    expect_stored((ac_element){.f32 = 257}, TENSOR(AC_TYPE_BF16, SCALAR, 256));
    expect_value_refused((ac_element){.f32 = 1, .u16 = 0x3C00}, AC_TYPE_F16, "sets .f32|.u16");
}

TEST(a_negative_zero_or_a_second_member_is_noticed)
{
    expect_value_refused((ac_element){.f32 = -0.0F}, AC_TYPE_F64, "sets .f32");
    expect_value_refused((ac_element){.f32 = 1, .u8 = 1}, AC_TYPE_F32, "sets .u8");
}

TEST(a_value_in_any_member_needs_has_value)
{
    const ac_tensor_info input = dense_info(AC_TYPE_F32, SHAPE(2));
    ac_tensor_info output;
    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        const ac_pad_desc pad = {.count = 1, .value = ones[i].value};
        assert_fails(ac_pad_infer(&input, &pad, &output, &error), AC_ERROR_INVALID, "has_value");
    }
}

TEST(what_is_not_a_type_has_no_member)
{
    assert_null(ac_element_member(&ones[0].value, AC_TYPE_UNKNOWN));
}

int run_elements_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_takes_its_own_member_and_refuses_the_others),
        cmocka_unit_test(f16_and_bf16_take_an_f32_or_their_bits_but_not_both),
        cmocka_unit_test(a_negative_zero_or_a_second_member_is_noticed),
        cmocka_unit_test(a_value_in_any_member_needs_has_value),
        cmocka_unit_test(what_is_not_a_type_has_no_member),
    };
    return cmocka_run_group_tests_name("elements", tests, NULL, NULL);
}
