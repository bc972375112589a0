/* Conversions against the oracle: every value of the narrow types, and random views. */
#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <arm_compute/ac.h>

/* The portable result keeps the promises, and every other backend gives its bits. */
static void expect_agreement(const test_conversion *conversion, const test_tensor *input,
                             test_tensor output, const ac_scheduler *scheduler)
{
    const test_backend *portable = first_backend();
    assert_ok(conversion_run(conversion, input, &output, &portable->options, NULL, &error));
    assert_true(oracle_accepts_conversion(conversion, input, &output));
    assert_true(tensor_gaps_intact(&output));
    test_tensor again = tensor_create(&output.info);
    assert_ok(conversion_run(conversion, input, &again, NULL, scheduler, &error));
    assert_true(same_but_for_nans(&again, &output));
    assert_true(tensor_gaps_intact(&again));
    tensor_free(&again);
    tensor_free(&output);
}

/* Each bit pattern of a type of one or two bytes, over and over. */
static test_tensor every_value(ac_type type, ptrdiff_t count)
{
    test_tensor tensor =
        tensor_dense(element_size(type) == 1 ? AC_TYPE_U8 : AC_TYPE_U16, SHAPE(count));
    FOR_EACH_ELEMENT (cursor, &tensor)
        element_store(tensor.info.type, cursor.element, (double)cursor.at[0]);
    tensor.info.type = type;
    return tensor;
}

static void every_value_of_each_narrow_type_converts_to_each_type(void **state)
{
    (void)state;
    const ac_convert_desc forms[] = {
        {.type = AC_TYPE_UNKNOWN},
        {.offset = {.count = 1, .at = {3.25F}}, .scale = {.count = 1, .at = {0.37F}}},
        {.toward_zero = true, .wrap = true},
    };
    for (ac_type from = AC_TYPE_BOOL; from <= AC_TYPE_F64; from++) {
        if (element_size(from) > 2)
            continue;
        test_tensor input = every_value(from, element_size(from) == 1 ? 1029 : 65541);
        for (ac_type to = AC_TYPE_BOOL; to <= AC_TYPE_F64; to++)
            for (size_t f = 0; f < COUNT_OF(forms) - element_is_float(to); f++)
                expect_agreement(&(test_conversion){.desc = forms[f]}, &input,
                                 tensor_dense(to, input.info.shape), NULL);
        tensor_free(&input);
    }
}

/* A long tensor gets fixed point, and a short one floats. */
static void bytes_requantize_to_the_same_bits_at_any_length(void **state)
{
    (void)state;
    const ac_type bytes[] = {AC_TYPE_I8, AC_TYPE_U8};
    int rounds = 0;
    int fitted = 0;
    FOR_EACH_ROUND (random, 600) {
        test_tensor input = every_value(RANDOM_PICK(random, bytes), 1024);
        const ac_type to = RANDOM_PICK(random, bytes);
        test_conversion conversion =
            random_conversion(random, &(ac_tensor_info){.type = input.info.type}, to);
        test_tensor output = tensor_dense(to, input.info.shape);
        assert_ok(conversion_run(&conversion, &input, &output, NULL, NULL, &error));
        ac_plan plan;
        char text[512];
        assert_ok(
            ac_convert_plan(&input.info, &output.info, &conversion.desc, NULL, &plan, &error));
        ac_plan_describe(&plan, text, sizeof text);
        rounds++;
        fitted +=
            !strstr(text, "by affine") && !strstr(text, "by integers") && strstr(text, " by ");

        input.info.shape = output.info.shape = SHAPE(256);
        test_tensor shorter = tensor_create(&output.info);
        assert_ok(conversion_run(&conversion, &input, &shorter, NULL, NULL, &error));
        assert_true(tensors_match(&output, &shorter));
        expect_agreement(&conversion, &input, shorter, NULL);
        tensor_free(&output);
        tensor_free(&input);
        conversion_free(&conversion);
    }
    assert_true(!runs_the_usual_rounds() || fitted > rounds / 4);
}

/* Mostly the types that have vector kernels. */
static ac_type likely_type(test_random *random)
{
    const ac_type usual[] = {AC_TYPE_U8,  AC_TYPE_I8,   AC_TYPE_I16,
                             AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F32};
    return random_one_in(random, 4) ? random_type(random) : RANDOM_PICK(random, usual);
}

static void fill(test_random *random, const test_tensor *input)
{
    if (random_one_in(random, 2))
        fill_random_values(random, input);
    else if (element_is_float(input->info.type))
        FOR_EACH_ELEMENT (cursor, input)
            element_store(input->info.type, cursor.element,
                          (double)random_between(random, -999, 999) / 8);
}

static void expect_random_views(test_random *random, ac_shape shape, const ac_scheduler *scheduler)
{
    test_tensor input = random_input(random, likely_type(random), shape);
    fill(random, &input);
    ac_tensor_info like = dense_info(likely_type(random), shape);
    test_conversion conversion = random_conversion(random, &input.info, like.type);
    const ac_convert_desc *desc = &conversion.desc;
    const bool is_plain = conversion.table_count == 0 && desc->offset.count == 0 &&
                          desc->input_scale.count <= 1 && desc->output_scale.count <= 1;
    input.info.quantization =
        is_plain ? random_quantization(random, input.info.type) : (ac_quantization){0};
    like.quantization = is_plain ? random_quantization(random, like.type) : (ac_quantization){0};
    expect_agreement(&conversion, &input, random_output(random, &like), scheduler);
    conversion_free(&conversion);
    tensor_free(&input);
}

static void any_view_converts_to_any_view(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 1500)
        expect_random_views(random, random_shape(random, 1500), NULL);
}

static void large_views_convert_in_boxes_and_in_pieces(void **state)
{
    (void)state;
    test_scheduler pool;
    FOR_EACH_ROUND (random, 60) {
        ac_shape shape;
        do
            shape = random_shape(random, 70000);
        while (shape_count(&shape) < 9000);
        expect_random_views(random, shape, reversed_scheduler(&pool, 5));
    }
}

static void in_place_gives_the_same_bits(void **state)
{
    (void)state;
    test_scheduler pool;
    FOR_EACH_ROUND (random, 200) {
        const ac_shape shape = random_shape(random, random_one_in(random, 3) ? 60000 : 2000);
        const ac_tensor_info like = dense_info(likely_type(random), shape);
        test_tensor input = random_output(random, &like);
        fill_random_values(random, &input);
        test_tensor output = input;
        do
            output.info.type = likely_type(random);
        while (element_size(output.info.type) != element_size(like.type));
        test_conversion conversion = random_conversion(random, &input.info, output.info.type);
        test_tensor expected = tensor_dense(output.info.type, shape);
        assert_ok(conversion_run(&conversion, &input, &expected, NULL, NULL, &error));
        assert_ok(conversion_run(&conversion, &input, &output, NULL, reversed_scheduler(&pool, 3),
                                 &error));
        assert_true(same_but_for_nans(&output, &expected));
        assert_true(tensor_gaps_intact(&output));
        conversion_free(&conversion);
        tensor_free(&expected);
        tensor_free(&input);
    }
}

static void the_oracle_refuses_a_result_that_is_one_step_off(void **state)
{
    (void)state;
    const test_conversion halving = {.desc.scale = {.count = 1, .at = {0.5F}}};
    test_tensor input = tensor_of(AC_TYPE_F32, SHAPE(1), (double[]){6}, 1);
    for (ac_type to = AC_TYPE_I8; to <= AC_TYPE_F64; to++) {
        for (int y = 2; y <= 4; y++) {
            test_tensor output = tensor_of(to, SHAPE(1), (double[]){y}, 1);
            assert_int_equal(oracle_accepts_conversion(&halving, &input, &output), y == 3);
            tensor_free(&output);
        }
    }
    tensor_free(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_of_each_narrow_type_converts_to_each_type),
        cmocka_unit_test(bytes_requantize_to_the_same_bits_at_any_length),
        cmocka_unit_test(any_view_converts_to_any_view),
        cmocka_unit_test(large_views_convert_in_boxes_and_in_pieces),
        cmocka_unit_test(in_place_gives_the_same_bits),
        cmocka_unit_test(the_oracle_refuses_a_result_that_is_one_step_off),
    };
    return cmocka_run_group_tests_name("convert properties", tests, NULL, NULL);
}
