/* Feeds any infos and constants to the conversion's planner. A refusal must be explained and write
 * nothing. What plans must keep the promises, with the same bits on every backend. */
#include "fuzz/planning.h"
#include "support/conversions.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

/* Gives a listed constant any count or any bits. */
static void mutate_constants(byte_stream *in, ac_convert_desc *desc)
{
    ac_channel_values *const constants[] = {&desc->input_scale,  &desc->input_zero_point,
                                            &desc->offset,       &desc->scale,
                                            &desc->output_scale, &desc->output_zero_point};
    for (int changes = take_byte(in) % 4; changes > 0; changes--) {
        const int choice = take_byte(in);
        ac_channel_values *constant = constants[choice % TEST_CONSTANTS];
        const uint64_t bits = (uint64_t)take_bits(in, 4) << 32; /* Any exponent. */
        if (choice >= 224)
            desc->axis = (int)take_number(in);
        else if (choice >= 128)
            constant->count = (ptrdiff_t)take_number(in);
        else
            memcpy(&constant->at[choice / 32], &bits, sizeof bits);
    }
}

static void check_runs(const test_conversion *conversion, const test_tensor *input,
                       const ac_tensor_info *output_info)
{
    const ac_plan_options portable = {.allowed_features = AC_CPU_PORTABLE};
    test_tensor first = tensor_create(output_info);
    test_tensor second = tensor_allocate(output_info, 0, 0);
    test_scheduler pool;
    REQUIRE(conversion_run(conversion, input, &first, &portable, NULL, NULL) == AC_OK);
    REQUIRE(conversion_run(conversion, input, &second, NULL, reversed_scheduler(&pool, 4), NULL) ==
            AC_OK);
    REQUIRE(oracle_accepts_conversion(conversion, input, &first));
    REQUIRE(same_but_for_nans(&first, &second));
    REQUIRE(tensor_gaps_intact(&first) && tensor_gaps_intact(&second));
    tensor_free(&first);
    tensor_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_stream in = {data, size};
    test_random random = {take_bits(&in, 2)};
    test_tensor input = {.info.type = (ac_type)(1 + take_byte(&in) % AC_TYPE_F64)};
    ac_tensor_info output = {.type = (ac_type)(1 + take_byte(&in) % AC_TYPE_F64)};
    input.info.shape = output.shape = take_shape(&in);
    (void)ac_copy_infer(&input.info, &input.info, NULL);
    (void)ac_copy_infer(&output, &output, NULL);
    test_conversion conversion = {.table_count = 0};
    if (is_small(&input.info)) {
        input.info = random_layout(&random, input.info.type, input.info.shape, true);
        output = random_layout(&random, output.type, output.shape, false);
        conversion = random_conversion(&random, &input.info, output.type);
    }
    /* A run may refuse a table for the constants beside it, so those stay ordinary. */
    if (conversion.table_count == 0) {
        mutate_constants(&in, &conversion.desc);
        mutate_info(&in, &input.info);
        mutate_info(&in, &output);
    }

    static const ac_plan before;
    ac_plan plan = before;
    ac_error error = {""};
    if (succeeded(ac_convert_plan(&input.info, &output, &conversion.desc, NULL, &plan, &error),
                  &error, &plan, &before, sizeof plan)) {
        REQUIRE(ac_plan_describe(&plan, NULL, 0) > 0);
        if (is_small(&input.info) && is_small(&output)) {
            input = tensor_allocate(&input.info, 0, 0xFF);
            (random_one_in(&random, 2) ? fill_random_bits : fill_random_values)(&random, &input);
            check_runs(&conversion, &input, &output);
            tensor_free(&input);
        }
    }
    conversion_free(&conversion);
    return 0;
}
