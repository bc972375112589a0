/* Feeds any infos and descriptors to the planners of arithmetic. A refusal must be explained and
 * write nothing. What plans must keep the promises, with the same bits on every backend. */
#include "fuzz/planning.h"
#include "support/conversions.h"
#include "support/operations.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

static void mutate_descriptors(byte_stream *in, test_operation *operation)
{
    ac_unary_desc *unary = &operation->unary;
    float *const reals[] = {&unary->alpha, &unary->min, &unary->max, &unary->quantization.scale,
                            &operation->binary.quantization.scale};
    const int choice = take_byte(in) % 16;
    const uint32_t bits = take_bits(in, 2) << 16;
    if (choice >= 9 && choice < 14)
        memcpy(reals[choice - 9], &bits, sizeof bits);
    if (choice == 14)
        unary->function = (ac_unary_function)take_count(in, UNARY_FUNCTIONS);
    if (choice == 15)
        operation->binary.function = (ac_binary_function)take_count(in, BINARY_FUNCTIONS);
}

static void check_runs(test_random *random, test_operation *operation, const ac_tensor_info *output)
{
    for (test_tensor *input = operation->inputs; input != operation->inputs + operation->count;
         input++) {
        *input = tensor_allocate(&input->info, 0, 0xFF);
        const bool has_values = input->info.type != AC_TYPE_BOOL && random_one_in(random, 2);
        (has_values ? fill_random_values : fill_random_bits)(random, input);
    }
    test_tensor results[] = {tensor_create(output), tensor_allocate(output, 0, 0)};
    const ac_plan_options portable = {.allowed_features = AC_CPU_PORTABLE};
    test_scheduler pool;
    REQUIRE(operation_run(operation, &results[0], &portable, NULL, NULL) == AC_OK);
    REQUIRE(operation_call(operation, &results[1], reversed_scheduler(&pool, 4), NULL) == AC_OK);
    REQUIRE(oracle_accepts_operation(operation, &results[0]));
    REQUIRE(same_but_for_nans(&results[0], &results[1]));
    for (int i = 0; i < 2; i++) {
        REQUIRE(tensor_gaps_intact(&results[i]));
        tensor_free(&results[i]);
    }
    operation_free(operation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_stream in = {data, size};
    test_random random = {take_bits(&in, 2)};
    test_operation operation =
        random_operation(&random, 1 + (size_t)take_byte(&in) % 3, random_shape(&random, 100), 0);
    ac_tensor_info output;
    REQUIRE(operation_infer(&operation, &output, NULL) == AC_OK);
    output = random_layout(&random, output.type, output.shape, false);
    output.quantization = operation.count == 1   ? operation.unary.quantization
                          : operation.count == 2 ? operation.binary.quantization
                                                 : operation.inputs[1].info.quantization;
    ac_tensor_info infos[3] = {{.type = AC_TYPE_UNKNOWN}};
    for (size_t k = 0; k < operation.count; k++)
        infos[k] = operation.inputs[k].info;
    operation_free(&operation);

    mutate_descriptors(&in, &operation);
    mutate_info(&in, &output);
    bool can_run = is_small(&output);
    for (size_t k = 0; k < operation.count; k++) {
        mutate_info(&in, &infos[k]);
        operation.inputs[k].info = infos[k];
        can_run &= is_small(&infos[k]);
    }

    static const ac_plan before;
    ac_plan plan = before;
    ac_error error = {""};
    if (succeeded(operation_plan(&operation, &output, NULL, &plan, &error), &error, &plan, &before,
                  sizeof plan)) {
        REQUIRE(ac_plan_describe(&plan, NULL, 0) > 0);
        if (can_run)
            check_runs(&random, &operation, &output);
    }
    return 0;
}
