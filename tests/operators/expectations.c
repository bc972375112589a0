#include "operators/expectations.h"

#include <string.h>

void run_on(const test_backend *backend, const operator_call *call, const test_tensor *input,
            test_tensor *output)
{
    ac_plan plan;
    tensor_reset(output);
    assert_ok(call_plan(call, &input->info, &output->info, &backend->options, &plan, &error));
    assert_ok(ac_plan_run(&plan, input->data, output->data, NULL, &error));
}

static void expect_written(const test_tensor *output, const test_tensor *expected)
{
    assert_true(tensors_match(output, expected));
    assert_true(tensor_gaps_intact(output));
}

static test_tensor reference_for(const operator_call *call, const test_tensor *input,
                                 ac_quantization output)
{
    switch (call->kind) {
    case CALL_MEAN: return oracle_mean(input, &call->mean, output);
    case CALL_REDUCE: return oracle_reduce(input, &call->reduce, output);
    default: return call_oracle(call, input);
    }
}

test_tensor quantized(test_tensor tensor, float scale, int32_t zero_point)
{
    tensor.info.quantization = (ac_quantization){scale, zero_point};
    return tensor;
}

void expect_result(const operator_call *call, test_tensor input, test_tensor expected)
{
    test_tensor reference = reference_for(call, &input, expected.info.quantization);
    assert_non_null(reference.data);
    assert_true(tensors_match(&reference, &expected));
    tensor_free(&reference);

    ac_tensor_info info;
    assert_ok(call_infer(call, &input.info, &info, &error));
    info.quantization = expected.info.quantization;
    test_tensor output = tensor_create(&info);
    assert_ok(call_once(call, &input.info, input.data, &info, output.data, NULL, &error));
    expect_written(&output, &expected);
    FOR_EACH_BACKEND (backend) {
        run_on(backend, call, &input, &output);
        expect_written(&output, &expected);
    }
    if (call_has_view(call)) {
        ac_view view = {input.info, 0};
        assert_ok(call_view(call, &view, &error));
        const test_tensor seen = seen_through(&input, &view);
        assert_true(tensors_match(&seen, &expected));
    }
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

void expect_plan_refused(const operator_call *call, const ac_tensor_info *input_info,
                         const ac_tensor_info *output_info, ac_status status, const char *words)
{
    /* One block of canaries stands for the plan, and then for the output. */
    test_tensor output = tensor_dense(AC_TYPE_U64, SHAPE(sizeof(ac_plan)));
    test_tensor input = tensor_iota(AC_TYPE_U64, SHAPE(sizeof(ac_plan)));
    assert_fails(call_plan(call, input_info, output_info, NULL, output.data, &error), status,
                 words);
    assert_fails(call_once(call, input_info, input.data, output_info, output.data, NULL, &error),
                 status, words);
    assert_int_equal(call_once(call, input_info, input.data, output_info, output.data, NULL, NULL),
                     status);
    assert_true(tensor_untouched(&output));
    tensor_free(&input);
    tensor_free(&output);
}

void expect_input_refused(const operator_call *call, const ac_tensor_info *input_info,
                          ac_status status, const char *words)
{
    const ac_tensor_info before = dense_info(AC_TYPE_F32, SCALAR);
    ac_tensor_info info;
    memcpy(&info, &before, sizeof info);
    assert_fails(call_infer(call, input_info, &info, &error), status, words);
    assert_memory_equal(&info, &before, sizeof info);
    expect_plan_refused(call, input_info, &info, status, words);
    if (call_has_view(call)) {
        const ac_view original = {*input_info, 8};
        ac_view view;
        memcpy(&view, &original, sizeof view);
        assert_fails(call_view(call, &view, &error), status, words);
        assert_memory_equal(&view, &original, sizeof view);
    }
}

void expect_refused(const operator_call *call, ac_shape shape, ac_status status, const char *words)
{
    test_tensor input = tensor_iota(AC_TYPE_F32, shape);
    expect_input_refused(call, &input.info, status, words);
    assert_null(call_oracle(call, &input).data);
    tensor_free(&input);
}
