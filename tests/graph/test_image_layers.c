/* The layers of the filters, of YUV to RGB and of the warp, and what folds into their passes. */
#include "graph/builder.h"
#include "operators/random_images.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/oracle_warp.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <math.h>

#define NORMALISE(to, along, ...)                                                                  \
    CONVERT(.type = (to), .axis = (along), .offset = {3, .at = {9, 50, 70}},                       \
            .scale = {3, .at = {0.017, 0.5, 0.3}}, __VA_ARGS__)
#define TO_FLOATS(along) NORMALISE(AC_TYPE_F32, along, .wrap = false)
#define QUANTIZE         CONVERT(.type = AC_TYPE_I8, .quantization = {0.4F, -7})
#define FLIP(axis)       slice(axis, -1, INT32_MIN, -1)
#define BARS             PAD(3, .before = {2, 3}, .after = {1, 0}, .has_value = true, .value.u8 = 114)

/* The call's layer, and then `steps`. */
static ac_graph *graph_of(const image_call *call, const ac_layer_desc *steps, size_t count)
{
    ac_graph *graph;
    assert_ok(ac_graph_create(NULL, &graph, &error));
    ac_layer *inputs[4] = {NULL};
    for (size_t k = 0; k < call->count; k++)
        inputs[k] = add_input(graph, call->inputs[k].info);
    ac_layer *layer = add_join(graph, inputs, call->desc, "mine");
    add(graph, add_chain(graph, layer, steps, count), OUTPUT, NULL);
    return graph;
}

static test_tensor result_of(const ac_compiled_graph *compiled, const image_call *call, bool upper)
{
    const image_call guarded = image_beside_guards(call, upper);
    const test_tensor *in = guarded.inputs;
    const test_tensor result = tensor_create(ac_compiled_graph_output_info(compiled, 0));
    test_scheduler pool;
    run_on_threads(compiled, (const void *[]){in[0].data, in[1].data, in[2].data}, &result.data,
                   reversed_scheduler(&pool, 3));
    return result;
}

typedef struct folded {
    size_t passes, workspace;
    char text[4096];
} folded;

/* Asserts that every backend gives the bits of the unfolded graph. Frees the call. */
static folded fold(image_call call, const ac_layer_desc *steps, size_t count)
{
    ac_graph *graph = graph_of(&call, steps, count);
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.unfolded = true});
    test_tensor expected = result_of(compiled, &call, true);
    ac_compiled_graph_destroy(compiled);
    folded outcome = {0};
    bool upper = true;
    FOR_EACH_BACKEND (backend) {
        compiled = compile(graph, &(ac_compile_options){.plan_options = &backend->options});
        outcome.passes = ac_compiled_graph_pass_count(compiled);
        outcome.workspace = ac_compiled_graph_workspace_size(compiled);
        ac_compiled_graph_describe(compiled, outcome.text, sizeof outcome.text);
        test_tensor result = result_of(compiled, &call, upper);
        if (!same_but_for_nans(&result, &expected) || !tensor_gaps_intact(&result))
            fail_msg("%s", outcome.text);
        upper = !upper;
        tensor_free(&result);
        ac_compiled_graph_destroy(compiled);
    }
    tensor_free(&expected);
    ac_graph_destroy(graph);
    image_free(&call);
    return outcome;
}

static void expect_passes(size_t passes, image_call call, const ac_layer_desc *steps, size_t count)
{
    const folded outcome = fold(call, steps, count);
    if (outcome.passes != passes || outcome.workspace > 0)
        fail_msg("%s", outcome.text);
}

typedef enum source { FROM_YUV, FROM_WARP, FROM_FILTER, KINDS } source;

/* A call that makes bytes of [rows, columns, 3]. */
static image_call random_source(test_random *random, source kind, ptrdiff_t rows, ptrdiff_t columns)
{
    if (kind == FROM_YUV)
        return random_yuv_frame(random, (yuv_layout)random_below(random, YUV_LAYOUTS), rows,
                                columns, random_below(random, 2));
    const ptrdiff_t width = random_between(random, 1, 2 * columns);
    const test_tensor frame =
        image_input(dense_info(AC_TYPE_U8, SHAPE(random_between(random, 1, 2 * rows), width, 3)));
    fill_random_bits(random, &frame);
    if (kind == FROM_FILTER) {
        const int filter =
            (int)random_between(random, AC_INTERPOLATION_BILINEAR, AC_INTERPOLATION_CUBIC);
        const bool antialias = filter == AC_INTERPOLATION_BILINEAR ||
                               (filter == AC_INTERPOLATION_CUBIC && random_one_in(random, 2));
        return resize_call(frame, (ac_resize_desc){AXES(0, 1),
                                                   {rows, columns},
                                                   (ac_interpolation)filter,
                                                   .antialias = antialias});
    }
    ac_warp_desc desc = random_warp(random, &frame.info, 0);
    const ac_box box = {-0.6F, 0.3F, (float)width, (float)rows, random_one_in(random, 2) ? 0 : 7};
    desc.axes = AXES(0, 1);
    desc.sizes[0] = rows;
    desc.sizes[1] = columns;
    desc.matrix = ac_affine_from_box(box, rows, columns);
    return warp_call(frame, desc);
}

static void views_a_normalisation_and_a_quantization_follow_in_the_same_pass(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 3) {
        for (source kind = FROM_YUV; kind < KINDS; kind++) {
#define FRAME random_source(random, kind, 9, 37)
            expect_passes(1, FRAME, STEPS(TO_FLOATS(2), TRANSPOSE(2, 0, 1), UNSQUEEZE(0)));
            expect_passes(1, FRAME, STEPS(FLIP(2), TO_FLOATS(2), QUANTIZE));
            expect_passes(1, FRAME, STEPS(slice(0, 1, 8, 1), slice(1, 3, 36, 1), TO_FLOATS(2)));
            expect_passes(1, FRAME, STEPS(TRANSPOSE(1, 0, 2), FLIP(1), TO_FLOATS(2), QUANTIZE));
            expect_passes(1, FRAME, STEPS(FLIP(0), FLIP(1), TRANSPOSE(2, 0, 1), TO_FLOATS(0)));
            expect_passes(4, FRAME, STEPS(BARS, TO_FLOATS(2), QUANTIZE, TRANSPOSE(2, 0, 1)));
        }
    }
}

/* A step of a camera's chain, on a tensor of rank 3 that is not empty. It updates the shape. */
static ac_layer_desc random_step(test_random *random, ac_shape *shape)
{
    const int axis = random_below(random, 3);
    const ptrdiff_t extent = shape->extents[axis];
    const ptrdiff_t first = random_between(random, 0, extent / 3);
    const ptrdiff_t last = extent - 1 - random_between(random, 0, extent / 3);
    const ptrdiff_t step = random_one_in(random, 2) ? 1 : random_between(random, 2, 4);
    int order[3];
    random_shuffle(random, 3, order);
    ac_layer_desc desc = PAD(3, .mode = (ac_pad_mode)(random_one_in(random, 3) * 2));
    switch (random_below(random, 8)) {
    case 0:
    case 1: desc = slice(axis, first, last + 1, step); break;
    case 2: desc = slice(axis, last, first - 1 - extent, -step); break;
    case 3: desc = FLIP(axis); break;
    case 4: desc = TRANSPOSE(order[0], order[1], order[2]); break;
    case 5: desc.pad.before[axis] = desc.pad.after[order[0]] = step; break;
    default: desc = extent == 3 ? TO_FLOATS(axis) : QUANTIZE; break;
    }
    assert_ok(ac_layer_infer_shape(&desc, shape, 1, shape, &error));
    return desc;
}

static void random_crops_steps_mirrors_and_pads_change_no_bit(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 250) {
        const bool is_large = random_one_in(random, 60);
        const ptrdiff_t rows = random_between(random, 1, is_large ? 40 : 7);
        const ptrdiff_t columns = random_between(random, 1, is_large ? 700 : 50);
        const source kind = (source)(random_below(random, KINDS + 1) % KINDS);
        ac_shape shape = SHAPE(rows, columns, 3);
        ac_layer_desc steps[5];
        const size_t count = (size_t)random_between(random, 1, COUNT_OF(steps));
        for (size_t i = 0; i < count; i++)
            steps[i] = random_step(random, &shape);
        fold(random_source(random, kind, rows, columns), steps, count);
    }
}

static void a_cameras_chains_need_no_workspace_at_any_size(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 100) {
        const ptrdiff_t rows = random_between(random, 16, 2200);
        const ptrdiff_t columns = random_between(random, 16, 4000);
        const test_tensor frame = UNREAD(AC_TYPE_U8, 720, 1280, 3);
        const test_tensor uv = {
            .info = STRIDED(AC_TYPE_U8, SHAPE((rows + 1) / 2, (columns + 1) / 2), 4096, 2)};
        const image_call calls[] = {
            yuv_call(UNREAD(AC_TYPE_U8, rows, columns), uv, uv, (ac_yuv_desc){0}),
            warp_call_with(frame, UNREAD(AC_TYPE_F32, 2, 3),
                           (ac_warp_desc){.sizes = {rows, columns}, AC_INTERPOLATION_BILINEAR}),
            resize_call(frame, (ac_resize_desc){AXES(0, 1),
                                                {rows, columns},
                                                AC_INTERPOLATION_CUBIC,
                                                .antialias = true}),
        };
        const ac_layer_desc steps[] = {
            FLIP(random_below(random, 3)),
            random_one_in(random, 2) ? TRANSPOSE(1, 0, 2) : slice(1, 3, -2, 1),
            BARS,
            TO_FLOATS(2),
            random_one_in(random, 2) ? QUANTIZE : CONVERT(.type = AC_TYPE_F16),
            random_one_in(random, 2) ? TRANSPOSE(2, 0, 1) : UNSQUEEZE(0)};
        ac_graph *graph = graph_of(&RANDOM_PICK(random, calls), steps, COUNT_OF(steps));
        assert_needs_no_workspace(graph);
        ac_graph_destroy(graph);
    }
}

/* The call between two ops, into the strides of `output`. Each op may be left out. */
static void compile_between_ops(test_random *random, const image_call *call,
                                const ac_tensor_info *output)
{
    ac_builder b = ac_build_start(NULL);
    ac_layer *inputs[3];
    for (size_t k = 0; k < call->count; k++)
        inputs[k] = ac_build_input(&b, call->inputs[k].info);
    if (call->count == 1 && random_one_in(random, 2))
        inputs[0] = ac_build_convert(&b, inputs[0], AC_TYPE_F32);
    ac_layer *x = ac_build_layer(&b, &call->desc, inputs, call->count);
    x = ac_build_convert(&b, x, AC_TYPE_F32);
    for (int left = random_below(random, 4); left > 0; left--) {
        const ac_shape shape = random_broadcast_source(random, &output->shape);
        x = ac_build_add(&b, x,
                         ac_build_input(&b, random_layout(random, AC_TYPE_F32, shape, true)));
    }
    ac_build_declare(&b, ac_build_output(&b, ac_build_convert(&b, x, output->type)), *output);
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(&b, &compiled, &error));
    ac_compiled_graph_destroy(compiled);
}

/* These are too large to run. A scratch that is overdrawn shows under UBSan. */
static void a_plan_of_any_size_fits_its_bytes_and_its_scratch(void **state)
{
    (void)state;
    static const ac_layer_type types[] = {AC_LAYER_RESIZE, AC_LAYER_RESIZE, AC_LAYER_YUV_TO_RGB,
                                          AC_LAYER_WARP};
    const ac_tensor_info bytes = dense_info(AC_TYPE_U8, SHAPE(sizeof(ac_plan)));
    test_tensor plan = tensor_allocate(&bytes, sizeof(ac_plan), 0xA5);
    FOR_EACH_ROUND (random, 500) {
        const ptrdiff_t budget = (ptrdiff_t)2000 << random_below(random, 11);
        const image_call call = random_unread_call(random, RANDOM_PICK(random, types), budget);
        const ac_tensor_info output = random_image_output(random, &call);
        assert_ok(image_plan(&call, &output, NULL, plan.data, &error));
        assert_true(tensor_gaps_intact(&plan));
        compile_between_ops(random, &call, &output);
    }
    tensor_free(&plan);
}

static void the_planes_of_one_buffer_are_views_in_the_same_pass(void **state)
{
    (void)state;
    ac_builder b = ac_build_start(NULL);
    ac_layer *yuyv = ac_build_input(&b, ac_dense(AC_TYPE_U8, AC_SHAPE(1, 4)));
    ac_layer *planes[3];
    const ac_layer_desc views[] = {slice(1, 0, 4, 2), slice(1, 1, 4, 4), slice(1, 3, 4, 4)};
    for (size_t k = 0; k < 3; k++)
        planes[k] = ac_build_layer(&b, &views[k], &yuyv, 1);
    ac_build_output(&b, ac_build_yuv_to_rgb(&b, planes[0], planes[1], planes[2],
                                            (ac_yuv_desc){.full_range = true}));
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(&b, &compiled, &error));
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    uint8_t rgb[6];
    run_one(compiled, (uint8_t[]){120, 90, 130, 180}, rgb);
    assert_values(rgb, 6, 193, 96, 53, 203, 106, 63);
    ac_compiled_graph_destroy(compiled);
}

static void the_builder_normalises_each_channel_or_all_alike(void **state)
{
    (void)state;
    static const float mean[] = {0.5F, 0, 1}, deviation[] = {0.25F, 0.2F, 0.1F};
    static const float wanted[][6] = {{2, -2, 5, 0, 0, -10}, {2, -2, 2, -2, 2, -2}};
    for (size_t alike = 0; alike <= 1; alike++) {
        ac_builder b = ac_build_start(NULL);
        ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_U8, AC_SHAPE(3, 2)));
        ac_build_output(&b, ac_build_normalize(&b, x, -2, mean, deviation, alike ? 1 : 3));
        ac_compiled_graph *compiled;
        assert_ok(ac_build_finish(&b, &compiled, &error));
        float result[6];
        run_one(compiled, (uint8_t[]){255, 0, 255, 0, 255, 0}, result);
        for (size_t i = 0; i < 6; i++)
            assert_true(fabsf(result[i] - wanted[alike][i]) < 1e-5F);
        ac_compiled_graph_destroy(compiled);
    }
}

static void a_reshaped_graph_gives_what_the_operator_does(void **state)
{
    (void)state;
    for (source kind = FROM_YUV; kind < KINDS; kind++) {
        image_call first = random_source(&(test_random){1}, kind, 6, 20);
        ac_graph *graph = graph_of(&first, NULL, 0);
        ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.reshapable = true});
        ac_graph_destroy(graph);
        FOR_EACH_ROUND (random, 15) {
            const ptrdiff_t rows = random_between(random, 1, 9);
            image_call call = random_source(random, kind, rows, random_between(random, 1, 40));
            call.desc = first.desc;
            const ac_tensor_info infos[] = {call.inputs[0].info, call.inputs[1].info,
                                            call.inputs[2].info};
            assert_ok(ac_compiled_graph_reshape(compiled, infos, call.count, &error));
            const ac_tensor_info bad[] = {dense_info(AC_TYPE_I32, infos[0].shape), infos[1],
                                          infos[2]};
            assert_fails(ac_compiled_graph_reshape(compiled, bad, call.count, &error),
                         AC_ERROR_UNSUPPORTED, "\"mine\"|i32");
            test_tensor result = result_of(compiled, &call, true);
            test_tensor expected = image_result(&call);
            assert_true(tensors_match(&result, &expected));
            tensor_free(&expected);
            tensor_free(&result);
            image_free(&call);
        }
        ac_compiled_graph_destroy(compiled);
        image_free(&first);
    }
}

static test_tensor random_boxes(test_random *random, ptrdiff_t count, ptrdiff_t side)
{
    const test_tensor matrices = tensor_dense(AC_TYPE_F32, SHAPE(count, 2, 3));
    for (ac_affine *m = matrices.data; count-- > 0; m++) {
        ac_box box = {.left = (float)(20 + 22 * random_real(random))};
        box.top = (float)(10 + 12 * random_real(random));
        box.right = box.left + (float)(20 + 16 * random_real(random));
        box.bottom = box.top + (float)(12 + 8 * random_real(random));
        *m = ac_affine_from_box(box, side, side);
    }
    return matrices;
}

static void twenty_new_boxes_on_each_run_take_one_pass_and_no_allocation(void **state)
{
    (void)state;
    enum { BOXES = 20, SIDE = 9 };
    test_tensor frame = tensor_dense(AC_TYPE_U8, SHAPE(36, 64, 3));
    fill_random_bits(&(test_random){1}, &frame);
    const ac_warp_desc desc = {.sizes = {SIDE, SIDE}, AC_INTERPOLATION_BILINEAR};
    const ac_layer_desc normalise = TO_FLOATS(3);

    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    ac_builder b = ac_build_start(&allocator);
    b.options.reshapable = true;
    ac_layer *x = ac_build_input(&b, frame.info);
    x = ac_build_warp(&b, x, ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(BOXES, 2, 3))),
                      desc);
    x = ac_build_transpose(&b, ac_build_layer(&b, &normalise, &x, 1), AC_AXES(0, 3, 1, 2));
    ac_build_output(&b, x);
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(&b, &compiled, &error));
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);

    const size_t requests = memory.requests;
    test_random random = {2};
    static const ptrdiff_t counts[] = {BOXES, BOXES, 7, 0, 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        image_call call = warp_call_with(frame, random_boxes(&random, counts[i], SIDE), desc);
        if (counts[i] != BOXES)
            assert_ok(ac_compiled_graph_reshape(
                compiled, (ac_tensor_info[]){frame.info, call.inputs[1].info}, 2, &error));
        test_tensor planes = result_of(compiled, &call, true);
        test_tensor pixels = image_result(&call);
        assert_true(oracle_accepts_warp(call.inputs, &call.desc.warp, &pixels));
        assert_shape(&planes.info.shape, SHAPE(counts[i], 3, SIDE, SIDE));
        FOR_EACH_ELEMENT (pixel, &pixels) {
            const ptrdiff_t *at = pixel.at;
            const double wanted = (*pixel.element - normalise.convert.offset.at[at[3]]) *
                                  normalise.convert.scale.at[at[3]];
            const ptrdiff_t index = ((at[0] * 3 + at[3]) * SIDE + at[1]) * SIDE + at[2];
            assert_true(fabs(tensor_value(&planes, index) - wanted) < 1e-4);
        }
        tensor_free(&pixels);
        tensor_free(&planes);
        tensor_free(&call.inputs[1]);
    }
    assert_int_equal(memory.requests, requests);
    ac_compiled_graph_destroy(compiled);
    tensor_free(&frame);
}

static void shapes_are_inferred_with_no_graph(void **state)
{
    (void)state;
    ac_shape shape;
    const ac_shape planes[] = {SHAPE(69, 80), SHAPE(35, 40), SHAPE(35, 40)};
    const ac_layer_desc yuv = {.type = AC_LAYER_YUV_TO_RGB};
    assert_ok(ac_layer_infer_shape(&yuv, planes, 3, &shape, &error));
    assert_shape(&shape, SHAPE(69, 80, 3));
    assert_fails(ac_layer_infer_shape(&yuv, planes, 2, &shape, &error), AC_ERROR_INVALID,
                 "count is 2");

    const ac_shape inputs[] = {SHAPE(3, 69, 80), SHAPE(20, 2, 3)};
    ac_layer_desc warp = {AC_LAYER_WARP, .warp = {AXES(1, 2), {7, 9}, .value = -0.5F}};
    assert_ok(ac_layer_infer_shape(&warp, inputs, 1, &shape, &error));
    assert_shape(&shape, SHAPE(3, 7, 9));
    warp.warp.takes_matrices = true;
    assert_ok(ac_layer_infer_shape(&warp, inputs, 2, &shape, &error));
    assert_shape(&shape, SHAPE(20, 3, 7, 9));

    const ac_layer_desc area = {
        AC_LAYER_RESIZE,
        .resize = {AXES(-1), .interpolation = AC_INTERPOLATION_AREA, .scales = {0.25F}}};
    assert_ok(ac_layer_infer_shape(&area, inputs, 1, &shape, &error));
    assert_shape(&shape, SHAPE(3, 69, 20));
}

/* Asserts the error of a builder's call on `x`, which is bytes of shape [2, 3]. */
#define assert_refuses(call, status, text)                                                         \
    do {                                                                                           \
        ac_builder builder = ac_build_start(NULL), *b = &builder;                                  \
        ac_layer *x = ac_build_input(b, ac_dense(AC_TYPE_U8, AC_SHAPE(2, 3)));                     \
        assert_null(call);                                                                         \
        assert_fails(ac_build_finish(b, &(ac_compiled_graph *){NULL}, &error), status, text);      \
    } while (0)

static void a_builders_call_blames_its_layer(void **state)
{
    (void)state;
    const ac_yuv_desc yuv = {0};
    const ac_warp_desc warp = {.sizes = {2, 2}};
    const ac_warp_desc taking = {.sizes = {2, 2}, .takes_matrices = true};
    assert_refuses(ac_build_resize(b, x, (ac_resize_desc){.axes = AXES(2)}), AC_ERROR_INVALID,
                   "layer 1 (resize)|axis 2");
    const float halves[] = {0.5F, 0.5F, 0};
    assert_refuses(ac_build_normalize(b, x, 1, halves, halves, 2), AC_ERROR_INVALID,
                   "layer 1 (convert)|2 values");
    assert_refuses(ac_build_normalize(b, x, 1, halves, halves, 3), AC_ERROR_INVALID,
                   "layer 1 (convert)|channel 2|deviation 0");
    assert_refuses(ac_build_normalize(b, x, 1, NULL, halves, 3), AC_ERROR_INVALID,
                   "layer 1 (convert)|mean is NULL");
    assert_refuses(ac_build_normalize(b, x, 1, halves, halves, 0), AC_ERROR_INVALID,
                   "layer 1 (convert)|count is 0");
    assert_refuses(ac_build_yuv_to_rgb(b, x, x, NULL, yuv), AC_ERROR_INVALID,
                   "layer 1|input 2 is NULL");
    assert_refuses(ac_build_yuv_to_rgb(b, x, x, ac_build_slice(b, x, 1, 0, 2), yuv),
                   AC_ERROR_INVALID, "layer 2|[2,2]");
    assert_refuses(ac_build_warp(b, x, x, warp), AC_ERROR_UNSUPPORTED, "layer 1 (warp)|u8");
    assert_refuses(ac_build_warp(b, NULL, x, warp), AC_ERROR_INVALID, "layer 1 (warp)|NULL");
    assert_refuses(ac_build_warp(b, x, ac_build_slice(b, x, 5, 0, 1), taking), AC_ERROR_INVALID,
                   "axis 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_a_normalisation_and_a_quantization_follow_in_the_same_pass),
        cmocka_unit_test(random_crops_steps_mirrors_and_pads_change_no_bit),
        cmocka_unit_test(a_cameras_chains_need_no_workspace_at_any_size),
        cmocka_unit_test(a_plan_of_any_size_fits_its_bytes_and_its_scratch),
        cmocka_unit_test(the_planes_of_one_buffer_are_views_in_the_same_pass),
        cmocka_unit_test(the_builder_normalises_each_channel_or_all_alike),
        cmocka_unit_test(a_reshaped_graph_gives_what_the_operator_does),
        cmocka_unit_test(twenty_new_boxes_on_each_run_take_one_pass_and_no_allocation),
        cmocka_unit_test(shapes_are_inferred_with_no_graph),
        cmocka_unit_test(a_builders_call_blames_its_layer),
    };
    return cmocka_run_group_tests_name("image layers", tests, NULL, NULL);
}
