/* Spoils the infos and descriptors of sound filters, conversions from YUV, warps and jobs for
 * ac_image_compile(). A refusal must be explained and write nothing, and what is accepted must run
 * inside buffers of exactly its size. */
#include "fuzz/planning.h"
#include "graph/frames.h"
#include "operators/random_images.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

static float take_float(byte_stream *in)
{
    const uint32_t bits = take_bits(in, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void mutate_resize(byte_stream *in, ac_resize_desc *desc)
{
    const int choice = take_byte(in);
    switch (choice / 2 % 8) {
    case 1: desc->axes = take_axes(in); break;
    case 2: desc->sizes[choice % 2] = take_number(in); break;
    case 3:
        desc->sizes[choice % 2] = 0;
        desc->scales[choice % 2] = take_float(in);
        break;
    case 4: desc->interpolation = (ac_interpolation)take_count(in, AC_INTERPOLATION_CUBIC); break;
    case 5: desc->grid = (ac_resize_grid)take_count(in, AC_GRID_ALIGN_CORNERS); break;
    case 6: desc->cubic_a = take_float(in); break;
    case 7: desc->antialias = !desc->antialias; break;
    default: break;
    }
}

static void mutate_warp(byte_stream *in, ac_warp_desc *desc)
{
    const int choice = take_byte(in);
    switch (choice / 6 % 8) {
    case 0: break;
    case 1: desc->axes = take_axes(in); break;
    case 2: desc->sizes[choice % 2] = take_number(in); break;
    case 3: desc->value = take_float(in); break;
    case 4: desc->interpolation = (ac_interpolation)take_count(in, AC_INTERPOLATION_CUBIC); break;
    default: desc->matrix.at[choice % 2][choice % 3] = take_float(in); break;
    }
}

/* The input at `spoilt` gets new memory, and matrices there may hold any bits. */
static void check_run(test_random *random, image_call call, size_t spoilt,
                      const ac_tensor_info *output_info, const ac_plan *plan)
{
    for (size_t k = 0; k < call.count; k++) {
        test_tensor *input = &call.inputs[k];
        input->block = NULL;
        if (k == spoilt) {
            *input = image_input(input->info);
            (k == 0 ? fill_random_values : fill_random_bits)(random, input);
        }
    }
    test_tensor output = tensor_create(output_info);
    test_scheduler pool;
    REQUIRE(image_run(&call, plan, output.data, reversed_scheduler(&pool, 4), NULL) == AC_OK);
    REQUIRE(oracle_accepts_image(&call, &output) && tensor_gaps_intact(&output));
    tensor_free(&output);
    image_free(&call);
}

static void check_operator(byte_stream *in, test_random *random, ac_layer_type type)
{
    image_call sound = random_image_call(random, type, 200);
    image_call call = sound;
    for (int changes = take_byte(in) % 4; changes > 0; changes--) {
        if (type == AC_LAYER_RESIZE)
            mutate_resize(in, &call.desc.resize);
        else if (type == AC_LAYER_WARP)
            mutate_warp(in, &call.desc.warp);
    }
    const size_t spoilt = (size_t)take_byte(in) % 8;
    if (spoilt < call.count)
        mutate_info(in, &call.inputs[spoilt].info);

    const ac_tensor_info unset = call.inputs[0].info;
    ac_tensor_info output_info = unset;
    ac_error error = {""};
    if (succeeded(image_infer(&call, &output_info, &error), &error, &output_info, &unset,
                  sizeof unset) &&
        is_small(&output_info))
        output_info = random_image_output(random, &call);
    if (spoilt == 3)
        mutate_info(in, &output_info);

    static const ac_plan before;
    ac_plan plan = before;
    if (succeeded(image_plan(&call, &output_info, NULL, &plan, &error), &error, &plan, &before,
                  sizeof plan)) {
        REQUIRE(ac_plan_describe(&plan, NULL, 0) > 0);
        bool are_small = is_small(&output_info);
        for (size_t k = 0; k < call.count; k++)
            are_small = are_small && is_small(&call.inputs[k].info);
        if (are_small)
            check_run(random, call, spoilt, &output_info, &plan);
    }
    image_free(&sound);
}

static void mutate_job(byte_stream *in, ac_image_desc *desc)
{
    ac_frame_info *frame = &desc->frame;
    ptrdiff_t *const numbers[] = {&frame->width,      &frame->height,     &frame->pitches[0],
                                  &frame->pitches[1], &frame->pitches[2], &frame->chroma_step,
                                  &desc->short_side};
    const int choice = take_byte(in) % 16;
    switch (choice) {
    case 7: frame->format = (ac_frame_format)take_count(in, AC_FRAME_YUYV); break;
    case 8: desc->degrees = (int)take_number(in); break;
    case 9: desc->fit = (ac_fit)take_count(in, AC_FIT_CROP); break;
    case 10: desc->filter = (ac_filter)take_count(in, AC_FILTER_CUBIC_ANTIALIASED); break;
    case 11: desc->mean[0] = take_float(in); break;
    case 12: desc->deviation[0] = take_float(in); break;
    case 13: desc->model.layout = (ac_layout)take_count(in, AC_LAYOUT_NDHWC); break;
    case 14:
    case 15: mutate_info(in, &desc->model); break;
    default: *numbers[choice] = (ptrdiff_t)take_number(in); break;
    }
}

static void check_job(byte_stream *in, test_random *random)
{
    ac_image_desc desc = random_image_desc(
        random, (ac_frame_format)random_between(random, AC_FRAME_RGB, AC_FRAME_YUYV), 12);
    for (int changes = take_byte(in) % 4; changes > 0; changes--)
        mutate_job(in, &desc);
    const ac_affine before = {{{7}}};
    ac_affine to_frame = before;
    ac_compiled_graph *compiled = NULL;
    ac_error error = {""};
    if (!succeeded(ac_image_compile(&desc, NULL, &compiled, &to_frame, &error), &error, &to_frame,
                   &before, sizeof before))
        return;
    bool are_small = is_small(&desc.model);
    for (size_t p = 0; ac_compiled_graph_input_info(compiled, p); p++)
        are_small = are_small && is_small(ac_compiled_graph_input_info(compiled, p));
    if (are_small) {
        test_frame frame = random_frame(random, &desc.frame);
        const void *planes[] = {frame.planes[0].data, frame.planes[1].data, frame.planes[2].data};
        test_tensor output = tensor_create(&desc.model);
        REQUIRE(ac_compiled_graph_run(compiled, planes, &output.data, NULL, 0, NULL, NULL) ==
                AC_OK);
        REQUIRE(tensor_gaps_intact(&output));
        tensor_free(&output);
        frame_free(&frame);
    }
    ac_compiled_graph_destroy(compiled);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ac_layer_type types[] = {AC_LAYER_RESIZE, AC_LAYER_YUV_TO_RGB, AC_LAYER_WARP};
    byte_stream in = {data, size};
    const int target = take_byte(&in) % 4;
    test_random random = {take_bits(&in, 2)};
    if (target == 3)
        check_job(&in, &random);
    else
        check_operator(&in, &random, types[target]);
    return 0;
}
