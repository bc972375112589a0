#include "operators/images.h"

#include "support/assertions.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/guard_pages.h"
#include "support/oracle.h"
#include "support/oracle_resize.h"
#include "support/oracle_warp.h"
#include "support/oracle_yuv.h"
#include "support/random_tensors.h"

#include <math.h>
#include <stdio.h>

test_tensor image_input(ac_tensor_info info)
{
    return tensor_allocate(&info, 0, 0xFF);
}

test_tensor image_noise(test_random *random, ac_tensor_info info)
{
    const test_tensor image = image_input(info);
    fill_random_values(random, &image);
    return image;
}

test_tensor image_of(ac_type type, ac_shape shape, const double *values, size_t count)
{
    const test_tensor image = image_input(dense_info(type, shape));
    size_t next = 0;
    FOR_EACH_ELEMENT (cursor, &image)
        element_store(type, cursor.element, values[next++ % count]);
    return image;
}

image_call resize_call(test_tensor input, ac_resize_desc desc)
{
    return (image_call){{AC_LAYER_RESIZE, .resize = desc}, 1, {input}};
}

image_call yuv_call(test_tensor y, test_tensor u, test_tensor v, ac_yuv_desc desc)
{
    return (image_call){{AC_LAYER_YUV_TO_RGB, .yuv_to_rgb = desc}, 3, {y, u, v}};
}

image_call warp_call(test_tensor input, ac_warp_desc desc)
{
    return (image_call){{AC_LAYER_WARP, .warp = desc}, 1, {input}};
}

image_call warp_call_with(test_tensor input, test_tensor matrices, ac_warp_desc desc)
{
    desc.takes_matrices = true;
    return (image_call){{AC_LAYER_WARP, .warp = desc}, 2, {input, matrices}};
}

void image_free(image_call *call)
{
    for (size_t k = 0; k < call->count; k++)
        tensor_free(&call->inputs[k]);
}

static const ac_tensor_info *matrices_info(const image_call *call)
{
    return call->count == 2 ? &call->inputs[1].info : NULL;
}

ac_status image_infer(const image_call *call, ac_tensor_info *output_info, ac_error *error)
{
    const test_tensor *in = call->inputs;
    const ac_layer_desc *desc = &call->desc;
    if (desc->type == AC_LAYER_RESIZE)
        return ac_resize_infer(&in[0].info, &desc->resize, output_info, error);
    if (desc->type == AC_LAYER_WARP)
        return ac_warp_infer(&in[0].info, matrices_info(call), &desc->warp, output_info, error);
    return ac_yuv_to_rgb_infer(&in[0].info, &in[1].info, &in[2].info, &desc->yuv_to_rgb,
                               output_info, error);
}

ac_status image_plan(const image_call *call, const ac_tensor_info *output_info,
                     const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const test_tensor *in = call->inputs;
    const ac_layer_desc *desc = &call->desc;
    if (desc->type == AC_LAYER_RESIZE)
        return ac_resize_plan(&in[0].info, output_info, &desc->resize, options, plan, error);
    if (desc->type == AC_LAYER_WARP)
        return ac_warp_plan(&in[0].info, matrices_info(call), output_info, &desc->warp, options,
                            plan, error);
    return ac_yuv_to_rgb_plan(&in[0].info, &in[1].info, &in[2].info, output_info, &desc->yuv_to_rgb,
                              options, plan, error);
}

ac_status image_run(const image_call *call, const ac_plan *plan, void *output,
                    const ac_scheduler *scheduler, ac_error *error)
{
    const void *const inputs[] = {call->inputs[0].data, call->inputs[1].data, call->inputs[2].data};
    return ac_plan_run_inputs(plan, inputs, call->count, output, scheduler, error);
}

ac_status image_call_once(const image_call *call, const test_tensor *output,
                          const ac_scheduler *scheduler, ac_error *error)
{
    const test_tensor *in = call->inputs;
    const ac_layer_desc *desc = &call->desc;
    if (desc->type == AC_LAYER_RESIZE)
        return ac_resize(&in[0].info, in[0].data, &output->info, output->data, &desc->resize,
                         scheduler, error);
    if (desc->type == AC_LAYER_WARP)
        return ac_warp(&in[0].info, in[0].data, matrices_info(call), in[1].data, &output->info,
                       output->data, &desc->warp, scheduler, error);
    return ac_yuv_to_rgb(&in[0].info, in[0].data, &in[1].info, in[1].data, &in[2].info, in[2].data,
                         &output->info, output->data, &desc->yuv_to_rgb, scheduler, error);
}

test_tensor image_result(const image_call *call)
{
    ac_tensor_info info;
    assert_ok(image_infer(call, &info, &error));
    const test_tensor result = tensor_create(&info);
    assert_ok(image_call_once(call, &result, NULL, &error));
    return result;
}

bool oracle_accepts_image(const image_call *call, const test_tensor *output)
{
    switch (call->desc.type) {
    case AC_LAYER_RESIZE: return oracle_accepts_resize(call->inputs, &call->desc.resize, output);
    case AC_LAYER_WARP: return oracle_accepts_warp(call->inputs, &call->desc.warp, output);
    default: return oracle_accepts_yuv_to_rgb(call->inputs, &call->desc.yuv_to_rgb, output);
    }
}

image_call image_beside_guards(const image_call *call, bool upper)
{
    image_call moved = *call;
    for (size_t k = 0; k < call->count; k++) {
        const test_tensor *input = &call->inputs[k];
        if (input->block || k == 0)
            moved.inputs[k] = copy_beside_guard(input, upper);
        else
            moved.inputs[k].data = (char *)moved.inputs[k - 1].data +
                                   ((char *)input->data - (char *)call->inputs[k - 1].data);
    }
    return moved;
}

static void fail_with_plan(const image_call *call, const ac_tensor_info *output_info,
                           const ac_plan_options *options)
{
    for (size_t k = 0; k < call->count; k++)
        print_info("input", &call->inputs[k].info);
    print_info("output", output_info);
    ac_plan plan;
    char text[512];
    assert_ok(image_plan(call, output_info, options, &plan, &error));
    ac_plan_describe(&plan, text, sizeof text);
    fail_msg("%s", text);
}

static test_tensor accepted_dense_result(const image_call *call)
{
    image_call dense = *call;
    for (size_t k = 0; k < call->count; k++)
        dense.inputs[k] = oracle_copy(&call->inputs[k]);
    const test_tensor result = image_result(&dense);
    if (!oracle_accepts_image(&dense, &result) || !tensor_gaps_intact(&result))
        fail_with_plan(&dense, &result.info, NULL);
    image_free(&dense);
    return result;
}

test_tensor expect_image(const image_call *call, const ac_tensor_info *output_info,
                         const ac_scheduler *scheduler)
{
    const test_tensor expected = accepted_dense_result(call);
    test_tensor blank = tensor_allocate(output_info ? output_info : &expected.info, 0, 0xA5);
    /* The guards take turns. Two backends have NEON, so its kernels meet both. */
    bool upper = blank.block_size % 5 < 3;
    FOR_EACH_BACKEND (backend) {
        const image_call guarded = image_beside_guards(call, upper);
        const test_tensor output = copy_beside_guard(&blank, upper);
        ac_plan plan;
        assert_ok(image_plan(call, &output.info, &backend->options, &plan, &error));
        assert_ok(image_run(&guarded, &plan, output.data, scheduler, &error));
        if (!same_but_for_nans(&output, &expected) || !tensor_gaps_intact(&output))
            fail_with_plan(call, &output.info, &backend->options);
        upper = !upper;
    }
    tensor_free(&blank);
    return expected;
}

void check_image(image_call call)
{
    expect_image_starts(call, 0, NULL, 0);
}

void expect_image_starts(image_call call, double bound, const double *values, size_t count)
{
    test_tensor result = expect_image(&call, NULL, NULL);
    assert_true((size_t)shape_count(&result.info.shape) >= count);
    for (size_t i = 0; i < count; i++) {
        const double actual = tensor_value(&result, (ptrdiff_t)i);
        if (actual != values[i] && !(isnan(actual) && isnan(values[i])) &&
            !(fabs(actual - values[i]) <= bound))
            fail_msg("element %zu is %.9g, not %.9g", i, actual, values[i]);
    }
    tensor_free(&result);
    image_free(&call);
}

void expect_output_refused(const image_call *call, const ac_tensor_info *output_info,
                           ac_status status, const char *words)
{
    /* One block of canaries stands for the plan, and then for the output. */
    test_tensor room = tensor_dense(AC_TYPE_U64, SHAPE(sizeof(ac_plan)));
    const test_tensor output = {.info = *output_info, .data = room.data};
    assert_fails(image_plan(call, output_info, NULL, room.data, &error), status, words);
    assert_fails(image_call_once(call, &output, NULL, &error), status, words);
    assert_int_equal(image_call_once(call, &output, NULL, NULL), status);
    assert_true(tensor_untouched(&room));
    tensor_free(&room);
}

void expect_image_refused(image_call call, ac_status status, const char *words)
{
    const ac_tensor_info before = dense_info(AC_TYPE_U8, SHAPE(1));
    ac_tensor_info info;
    memcpy(&info, &before, sizeof info);
    assert_fails(image_infer(&call, &info, &error), status, words);
    assert_memory_equal(&info, &before, sizeof info);
    expect_output_refused(&call, &info, status, words);
}
