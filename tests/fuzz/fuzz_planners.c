/* Feeds any infos and descriptors to the planners. A refusal must be explained and write nothing.
 * For a small tensor the oracle must refuse the same calls, and what plans must run and be right.
 */
#include "fuzz/planning.h"
#include "operators/calls.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

static void take_slice(byte_stream *in, const ac_shape *shape, ac_strided_slice_desc *desc)
{
    const int dialect = take_byte(in) % 4;
    desc->count = take_count(in, AC_MAX_SLICE_ENTRIES);
    for (int i = 0; i < desc->count && i < AC_MAX_SLICE_ENTRIES; i++) {
        desc->begin[i] = take_number(in);
        desc->end[i] = take_number(in);
        desc->strides[i] = take_number(in);
    }
    desc->begin_mask = take_bits(in, 3);
    desc->end_mask = take_bits(in, 3);
    desc->ellipsis_mask = take_bits(in, 3);
    desc->new_axis_mask = take_bits(in, 3);
    desc->shrink_axis_mask = take_bits(in, 3);

    const size_t count = (size_t)desc->count;
    ac_status status = AC_ERROR_INVALID;
    if (dialect == 1) {
        const ac_axes axes = take_axes(in);
        status = ac_strided_slice_from_onnx(shape, count, desc->begin, desc->end,
                                            axes.count ? axes.at : NULL, desc->strides, desc, NULL);
    } else if (dialect == 2) {
        status = ac_strided_slice_from_size(shape, count, desc->begin, desc->end, desc, NULL);
    }
    ac_slice_bounds bounds[AC_MAX_RANK];
    REQUIRE(ac_strided_slice_bounds(shape, desc, bounds, NULL) == AC_OK || status != AC_OK);
}

static void take_windows(byte_stream *in, ac_sliding_windows_desc *desc)
{
    desc->axes = take_axes(in);
    for (int i = 0; i < desc->axes.count && i < AC_MAX_RANK; i++) {
        desc->sizes[i] = take_number(in);
        desc->steps[i] = take_number(in);
        desc->dilations[i] = take_number(in);
    }
}

static void take_reduction(byte_stream *in, ac_reduce_desc *desc)
{
    static const ac_type types[] = {AC_TYPE_UNKNOWN, AC_TYPE_UNKNOWN, AC_TYPE_F32,
                                    AC_TYPE_I32,     AC_TYPE_I64,     AC_TYPE_U8};
    desc->reduction = (ac_reduction)take_count(in, AC_REDUCE_ARGMAX);
    desc->axes = take_axes(in);
    desc->type = types[(size_t)take_byte(in) % (sizeof types / sizeof *types)];
    const int flags = take_byte(in);
    desc->keep_dims = flags & 1;
    desc->empty_means_none = flags & 2;
    desc->unbiased = flags / 4 % 4 == 1;
    desc->last_index = flags / 4 % 4 == 2;
}

static operator_call take_call(byte_stream *in, const ac_shape *shape)
{
    operator_call call;
    memset(&call, 0, sizeof call);
    call.kind = (call_kind)(take_byte(in) % CALL_KINDS);
    switch (call.kind) {
    case CALL_PERMUTE: call.permute.order = take_axes(in); break;
    case CALL_SLICE: take_slice(in, shape, &call.slice); break;
    case CALL_UNSQUEEZE: call.unsqueeze.axes = take_axes(in); break;
    case CALL_SQUEEZE: call.squeeze.axes = take_axes(in); break;
    case CALL_RESHAPE:
        call.reshape.shape = take_shape(in);
        call.reshape.zero_copies_extent = take_byte(in) & 1;
        break;
    case CALL_MEAN:
        call.mean.axes = take_axes(in);
        call.mean.keep_dims = take_byte(in) & 1;
        call.mean.empty_means_none = take_byte(in) & 1;
        break;
    case CALL_WINDOWS: take_windows(in, &call.windows); break;
    case CALL_REDUCE: take_reduction(in, &call.reduce); break;
    default: break;
    }
    return call;
}

static void check_view(const operator_call *call, const test_tensor *input, bool inferred)
{
    const ac_view before = {input->info, 0};
    ac_view view = before;
    ac_error error = {""};
    if (!succeeded(call_view(call, &view, &error), &error, &view, &before, sizeof view)) {
        REQUIRE(!inferred || call->kind == CALL_RESHAPE);
        return;
    }
    REQUIRE(ac_tensor_bytes(&view.info) > 0 || shape_count(&view.info.shape) == 0);
    if (inferred && input->data) {
        const test_tensor seen = seen_through(input, &view);
        REQUIRE(call_answered(call, input, &seen));
    }
}

static void check_plan(const operator_call *call, const test_tensor *input,
                       const ac_tensor_info *output_info, const ac_plan_options *options)
{
    static const ac_plan before;
    ac_plan plan = before;
    ac_error error = {""};
    if (!succeeded(call_plan(call, &input->info, output_info, options, &plan, &error), &error,
                   &plan, &before, sizeof plan))
        return;
    char text[32];
    REQUIRE(ac_plan_describe(&plan, text, sizeof text) > 0);
    if (!input->data || !is_small(output_info))
        return;
    test_tensor output = tensor_create(output_info);
    test_scheduler pool;
    REQUIRE(ac_plan_run(&plan, input->data, output.data, reversed_scheduler(&pool, 4), NULL) ==
            AC_OK);
    REQUIRE(call_answered(call, input, &output));
    tensor_free(&output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_stream in = {data, size};
    test_random random = {take_bits(&in, 1)};
    const ac_plan_options options = {.allowed_features = take_bits(&in, 1)};
    test_tensor input = {.info.type = (ac_type)(1 + take_byte(&in) % AC_TYPE_F64)};
    input.info.shape = take_shape(&in);
    (void)ac_copy_infer(&input.info, &input.info, NULL);
    mutate_info(&in, &input.info);
    const operator_call call = take_call(&in, &input.info.shape);

    const ac_tensor_info before = input.info;
    ac_tensor_info output_info = before;
    ac_error error = {""};
    const bool inferred = succeeded(call_infer(&call, &output_info, &output_info, &error), &error,
                                    &output_info, &before, sizeof before);
    if (is_small(&input.info) &&
        (!inferred || call.kind != CALL_WINDOWS || is_small(&output_info))) {
        input = tensor_allocate(&input.info, 0, 0xFF);
        (random_one_in(&random, 2) ? fill_random_bits : fill_random_values)(&random, &input);
        test_tensor expected = call_oracle(&call, &input);
        REQUIRE(inferred == (expected.data != NULL));
        tensor_free(&expected);
    }
    if (call_has_view(&call))
        check_view(&call, &input, inferred);
    mutate_info(&in, &output_info);
    check_plan(&call, &input, &output_info, &options);
    tensor_free(&input);
    return 0;
}
