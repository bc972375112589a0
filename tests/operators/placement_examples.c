#include "operators/placement_examples.h"

void expect_placed(placement call, test_tensor expected)
{
    test_tensor of_oracle = placement_oracle(&call);
    assert_true(tensors_match(&of_oracle, &expected));
    ac_tensor_info info;
    assert_ok(placement_infer(&call, &info, &error));
    test_tensor output = tensor_create(&info);
    assert_ok(placement_call(&call, &output, NULL, &error));
    assert_true(tensors_match(&output, &expected));
    FOR_EACH_BACKEND (backend) {
        placement_plan plan;
        tensor_reset(&output);
        assert_ok(placement_make_plan(&call, &info, &backend->options, &plan, &error));
        assert_ok(placement_run(&call, &plan, output.data, NULL, &error));
        assert_true(tensors_match(&output, &expected) && tensor_gaps_intact(&output));
    }
    tensor_free(&output);
    tensor_free(&of_oracle);
    tensor_free(&expected);
    placement_free(&call);
}

void expect_not_placed(placement call, ac_status status, const char *words)
{
    static const placement_plan blank;
    placement_plan plan = blank;
    test_tensor output = tensor_dense(call.inputs->info.type, SHAPE(4));
    ac_tensor_info info = output.info;
    assert_fails(placement_infer(&call, &info, &error), status, words);
    assert_fails(placement_make_plan(&call, &info, NULL, &plan, &error), status, words);
    assert_fails(placement_call(&call, &output, NULL, &error), status, words);
    assert_memory_equal(&info, &output.info, sizeof info);
    assert_memory_equal(&plan, &blank, sizeof plan);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}
