#include "operators/calls.h"

#include "support/random_operators.h"

#include <arm_compute/copy.h>

operator_call random_call(test_random *random, call_kind kind, const ac_shape *shape)
{
    operator_call call = {.kind = kind};
    switch (kind) {
    case CALL_PERMUTE: call.permute = random_permute(random, shape); break;
    case CALL_SLICE: call.slice = random_strided_slice(random, shape); break;
    case CALL_UNSQUEEZE: call.unsqueeze = random_unsqueeze(random, shape); break;
    case CALL_SQUEEZE: call.squeeze = random_squeeze(random, shape); break;
    case CALL_RESHAPE: call.reshape = random_reshape(random, shape); break;
    case CALL_WINDOWS: call.windows = random_sliding_windows(random, shape); break;
    case CALL_MEAN: call.mean = random_mean(random, shape); break;
    default: break;
    }
    return call;
}

bool call_has_view(const operator_call *call)
{
    return call->kind != CALL_COPY && call->kind != CALL_MEAN && call->kind != CALL_REDUCE;
}

/* The members of a union share their address. */
static const void *desc_of(const operator_call *call)
{
    return call->no_desc ? NULL : &call->permute;
}

ac_status call_infer(const operator_call *call, const ac_tensor_info *input_info,
                     ac_tensor_info *output_info, ac_error *error)
{
    const void *desc = desc_of(call);
    switch (call->kind) {
    case CALL_PERMUTE: return ac_permute_infer(input_info, desc, output_info, error);
    case CALL_SLICE: return ac_strided_slice_infer(input_info, desc, output_info, error);
    case CALL_UNSQUEEZE: return ac_unsqueeze_infer(input_info, desc, output_info, error);
    case CALL_SQUEEZE: return ac_squeeze_infer(input_info, desc, output_info, error);
    case CALL_RESHAPE: return ac_reshape_infer(input_info, desc, output_info, error);
    case CALL_WINDOWS: return ac_sliding_windows_infer(input_info, desc, output_info, error);
    case CALL_MEAN: return ac_mean_infer(input_info, desc, output_info, error);
    case CALL_REDUCE: return ac_reduce_infer(input_info, desc, output_info, error);
    default: return ac_copy_infer(input_info, output_info, error);
    }
}

ac_status call_view(const operator_call *call, ac_view *view, ac_error *error)
{
    const void *desc = desc_of(call);
    switch (call->kind) {
    case CALL_PERMUTE: return ac_permute_view(view, desc, error);
    case CALL_SLICE: return ac_strided_slice_view(view, desc, error);
    case CALL_UNSQUEEZE: return ac_unsqueeze_view(view, desc, error);
    case CALL_SQUEEZE: return ac_squeeze_view(view, desc, error);
    case CALL_WINDOWS: return ac_sliding_windows_view(view, desc, error);
    default: return ac_reshape_view(view, desc, error);
    }
}

ac_status call_plan(const operator_call *call, const ac_tensor_info *input_info,
                    const ac_tensor_info *output_info, const ac_plan_options *options,
                    ac_plan *plan, ac_error *error)
{
    const void *desc = desc_of(call);
    switch (call->kind) {
    case CALL_PERMUTE: return ac_permute_plan(input_info, output_info, desc, options, plan, error);
    case CALL_SLICE:
        return ac_strided_slice_plan(input_info, output_info, desc, options, plan, error);
    case CALL_UNSQUEEZE:
        return ac_unsqueeze_plan(input_info, output_info, desc, options, plan, error);
    case CALL_SQUEEZE: return ac_squeeze_plan(input_info, output_info, desc, options, plan, error);
    case CALL_RESHAPE: return ac_reshape_plan(input_info, output_info, desc, options, plan, error);
    case CALL_WINDOWS:
        return ac_sliding_windows_plan(input_info, output_info, desc, options, plan, error);
    case CALL_MEAN: return ac_mean_plan(input_info, output_info, desc, options, plan, error);
    case CALL_REDUCE: return ac_reduce_plan(input_info, output_info, desc, options, plan, error);
    default: return ac_copy_plan(input_info, output_info, options, plan, error);
    }
}

ac_status call_once(const operator_call *call, const ac_tensor_info *input_info, const void *input,
                    const ac_tensor_info *output_info, void *output, const ac_scheduler *scheduler,
                    ac_error *error)
{
    const void *desc = desc_of(call);
    switch (call->kind) {
    case CALL_PERMUTE:
        return ac_permute(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_SLICE:
        return ac_strided_slice(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_UNSQUEEZE:
        return ac_unsqueeze(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_SQUEEZE:
        return ac_squeeze(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_RESHAPE:
        return ac_reshape(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_WINDOWS:
        return ac_sliding_windows(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_MEAN: return ac_mean(input_info, input, output_info, output, desc, scheduler, error);
    case CALL_REDUCE:
        return ac_reduce(input_info, input, output_info, output, desc, scheduler, error);
    default: return ac_copy(input_info, input, output_info, output, scheduler, error);
    }
}

test_tensor call_oracle(const operator_call *call, const test_tensor *input)
{
    switch (call->kind) {
    case CALL_PERMUTE: return oracle_permute(input, &call->permute);
    case CALL_SLICE: return oracle_strided_slice(input, &call->slice);
    case CALL_UNSQUEEZE: return oracle_unsqueeze(input, &call->unsqueeze);
    case CALL_SQUEEZE: return oracle_squeeze(input, &call->squeeze);
    case CALL_RESHAPE: return oracle_reshape(input, &call->reshape);
    case CALL_MEAN: return oracle_mean(input, &call->mean, input->info.quantization);
    case CALL_WINDOWS: return oracle_sliding_windows(input, &call->windows);
    case CALL_REDUCE: return oracle_reduce(input, &call->reduce, input->info.quantization);
    default: return oracle_copy(input);
    }
}

bool call_answered(const operator_call *call, const test_tensor *input, const test_tensor *output)
{
    if (output->block && !tensor_gaps_intact(output))
        return false;
    if (call->kind == CALL_MEAN)
        return oracle_accepts_mean(input, &call->mean, output);
    if (call->kind == CALL_REDUCE)
        return oracle_accepts_reduce(input, &call->reduce, output);
    test_tensor expected = call_oracle(call, input);
    const bool right = expected.data && tensors_match(output, &expected);
    if (!right)
        print_info("input", &input->info);
    tensor_free(&expected);
    return right;
}

test_tensor seen_through(const test_tensor *tensor, const ac_view *view)
{
    return (test_tensor){.info = view->info, .data = (char *)tensor->data + view->offset};
}
