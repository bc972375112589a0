/* Resize layers, and how they fold with the views on both sides and with a conversion. */
#include "graph/random_layers.h"
#include "graph/suites.h"
#include "operators/resizes.h"
#include "support/oracle.h"
#include "support/paths.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#define TO(rows, columns, mode)                                                                    \
    ((ac_layer_desc){AC_LAYER_RESIZE,                                                              \
                     .resize = {LIST(0, 1), {rows, columns}, .interpolation = (mode)}})
#define LINEAR(rows, columns)  TO(rows, columns, AC_INTERPOLATION_BILINEAR)
#define NEAREST(rows, columns) TO(rows, columns, AC_INTERPOLATION_NEAREST)
#define NORMALISE(to, along)                                                                       \
    CONVERT(.type = (to), .axis = (along), .offset = {3, .at = {9, 50, 70}},                       \
            .scale = {3, .at = {1, 0.5F, 2}})

/* Computes one layer alone. Resizes and conversions have their own tests, and must give the same
 * bits in a graph. */
static test_tensor alone(const test_tensor *input, const ac_layer_desc *desc)
{
    ac_tensor_info info;
    test_tensor result;
    if (desc->type == AC_LAYER_CONVERT) {
        assert_ok(ac_convert_infer(&input->info, &desc->convert, &info, &error));
        result = tensor_create(&info);
        assert_ok(ac_convert(&input->info, input->data, &info, result.data, &desc->convert, NULL,
                             &error));
    } else {
        result = oracle_layer(input, desc, input->info.quantization);
    }
    return result;
}

typedef struct compiled_chain {
    size_t passes, workspace;
    char text[2048];
} compiled_chain;

/* Runs a chain as a graph, into a tensor that must then match `expected`. */
static compiled_chain expect_chain(const test_tensor *input, const ac_layer_desc *steps,
                                   size_t count, const test_tensor *expected, test_tensor *output,
                                   const ac_scheduler *scheduler)
{
    ac_graph *graph;
    assert_ok(ac_graph_create(NULL, &graph, &error));
    declare(add(graph, add_chain(graph, add_input(graph, input->info), steps, count), OUTPUT, "y"),
            output->info);
    ac_compiled_graph *compiled = compile(graph, NULL);
    ac_graph_destroy(graph);
    run_on_threads(compiled, (const void *[]){input->data}, (void *[]){output->data}, scheduler);
    compiled_chain result = {ac_compiled_graph_pass_count(compiled),
                             ac_compiled_graph_workspace_size(compiled), ""};
    ac_compiled_graph_describe(compiled, result.text, sizeof result.text);
    ac_compiled_graph_destroy(compiled);
    if (!tensors_match(output, expected) || !tensor_gaps_intact(output))
        fail_msg("%s", result.text);
    return result;
}

/* Checks a chain on a BGRA frame against its layers one by one. */
static compiled_chain on_frame(const ac_layer_desc *steps, size_t count)
{
    test_tensor frame = tensor_create(&STRIDED(AC_TYPE_U8, SHAPE(18, 50, 4), 208, 4, 1));
    fill_random_bits(&(test_random){1}, &frame);
    test_tensor expected = oracle_copy(&frame);
    for (size_t i = 0; i < count; i++) {
        const test_tensor next = alone(&expected, &steps[i]);
        tensor_free(&expected);
        expected = next;
    }
    test_tensor output = tensor_create(&expected.info);
    const compiled_chain result = expect_chain(&frame, steps, count, &expected, &output, NULL);
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&frame);
    return result;
}

#define TO_RGB slice(2, 2, -5, -1)

static void a_frame_becomes_normalised_planes_or_quantized_pixels_in_one_pass(void **state)
{
    (void)state;
    const compiled_chain planes = on_frame(
        STEPS(TO_RGB, LINEAR(7, 33), NORMALISE(AC_TYPE_F32, 2), TRANSPOSE(2, 0, 1), UNSQUEEZE(0)));
    assert_int_equal(planes.passes, 1);
    assert_contains(planes.text, "load");
    assert_int_equal(on_frame(STEPS(TO_RGB, LINEAR(7, 33), NORMALISE(AC_TYPE_I8, 2))).passes, 1);
}

static void a_conversion_before_a_resize_is_in_its_pass(void **state)
{
    (void)state;
    assert_int_equal(on_frame(STEPS(CONVERT(.type = AC_TYPE_F32), LINEAR(7, 33))).passes, 1);
    const ac_layer_desc by_channel =
        CONVERT(.type = AC_TYPE_F32, .axis = 2, .scale = {4, .at = {0.1, 0.2, 0.3, 0.4}});
    assert_int_equal(
        on_frame(STEPS(by_channel, LINEAR(30, 70), CONVERT(.type = AC_TYPE_F16))).passes, 1);
}

static void a_letterbox_needs_no_workspace(void **state)
{
    (void)state;
    const compiled_chain letterbox =
        on_frame(STEPS(TO_RGB, LINEAR(9, 25),
                       PAD(3, .before = {8}, .after = {8}, .has_value = true, .value.u8 = 114),
                       NORMALISE(AC_TYPE_F32, 2), TRANSPOSE(2, 0, 1)));
    assert_int_equal(letterbox.passes, 3);
    assert_int_equal(letterbox.workspace, 0);
}

/* The manual's programs give such chains no workspace, and users change their sizes. */
static void a_cameras_chains_need_no_workspace_at_any_size(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 500) {
        const ptrdiff_t channels = random_between(random, 3, 4);
        const ptrdiff_t height = random_between(random, 16, 2200);
        const ptrdiff_t width = random_between(random, 16, 4000);
        const ptrdiff_t rows = random_between(random, 16, 1300);
        const ptrdiff_t columns = random_between(random, 16, 1300);
        const bool is_bgr = random_one_in(random, 2);
        const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_I8};
        const ac_layer_desc steps[] = {
            is_bgr ? slice(2, 2, -5, -1) : slice(2, 0, 3, 1),
            random_one_in(random, 4) ? NEAREST(rows, columns) : LINEAR(rows, columns),
            PAD(3, .before = {random_below(random, 2) * 9, random_below(random, 2) * 7}),
            NORMALISE(RANDOM_PICK(random, types), 2),
            random_one_in(random, 2) ? TRANSPOSE(2, 0, 1) : UNSQUEEZE(0),
            OUTPUT};
        ac_graph *graph;
        assert_ok(ac_graph_create(NULL, &graph, &error));
        add_chain(graph, add_input(graph, dense_info(AC_TYPE_U8, SHAPE(height, width, channels))),
                  steps, COUNT_OF(steps));
        assert_needs_no_workspace(graph);
        ac_graph_destroy(graph);
    }
}

static void only_the_part_of_a_resize_that_is_taken_is_computed(void **state)
{
    (void)state;
    const compiled_chain crop =
        on_frame(STEPS(LINEAR(40, 70), slice(0, 5, 30, 2), slice(1, 60, 9, -1)));
    assert_int_equal(crop.passes, 1);
    assert_contains(crop.text, "[18,50] to [13,51]");
    assert_int_equal(on_frame(STEPS(LINEAR(40, 70), slice(0, 5, 6, 1), RESHAPE(-1))).passes, 1);
}

static void nearest_by_a_whole_factor_is_a_view(void **state)
{
    (void)state;
    const compiled_chain view = on_frame(STEPS(NEAREST(36, 25), MEAN(2)));
    assert_int_equal(view.passes, 1);
    assert_null(strstr(view.text, "resize nearest"));
}

static void channels_may_run_along_a_resized_axis(void **state)
{
    (void)state;
    assert_int_equal(on_frame(STEPS(LINEAR(3, 33), NORMALISE(AC_TYPE_F32, 0))).passes, 1);
}

static void what_one_pass_cannot_resize_is_stored(void **state)
{
    (void)state;
    assert_int_equal(on_frame(STEPS(LINEAR(7, 33), LINEAR(9, 9))).passes, 2);
    assert_int_equal(on_frame(STEPS(LINEAR(7, 33), MEAN(1))).passes, 2);
    assert_int_equal(on_frame(STEPS(LINEAR(7, 33), TILE(2, 1, 1))).passes, 2);
    assert_int_equal(
        on_frame(STEPS(LINEAR(8, 32), RESHAPE(2, 4, 8, 4, 4), TRANSPOSE(0, 2, 1, 3, 4))).passes, 2);
}

/* One pass would take each pixel in 14 slices, for the 2 channels that have their own scales. */
static void a_resize_that_folding_would_slow_is_left_apart(void **state)
{
    const ac_layer_desc by_pair =
        CONVERT(.type = AC_TYPE_F32, .axis = 3, .scale = {2, .at = {3, 5}});
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_U8, SHAPE(20, 20, 14, 2)));
    add_chain(*state, x, STEPS(LINEAR(30, 30), by_pair, OUTPUT));
    assert_compiles_to(*state, NULL, 2, (size_t)30 * 30 * 14 * 2);

    negator maker = {0};
    const ac_workload_factory factory = negator_factory(&maker);
    ac_compiled_graph_destroy(compile(*state, &(ac_compile_options){.factory = &factory}));
    assert_int_equal(maker.offers, 2); /* Once for each layer, however many tries it takes. */
}

/* Where it lies, the input is planes with rows of 3. Transposed, it has pixels of 64 channels. */
static void a_view_that_would_slow_a_resize_is_stored(void **state)
{
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(64, 50, 3)));
    add_chain(*state, x, STEPS(TRANSPOSE(1, 2, 0), LINEAR(100, 6), OUTPUT));
    assert_compiles_to(*state, NULL, 2, sizeof(float) * 64 * 50 * 3);
}

/* The channels' scales keep the axes inside the height from merging. */
static void a_split_width_is_walked_along_its_longest_axis(void **state)
{
    const ac_layer_desc height = {
        AC_LAYER_RESIZE, .resize = {LIST(0), {180}, .interpolation = AC_INTERPOLATION_BILINEAR}};
    const ac_layer_desc scale = CONVERT(.type = AC_TYPE_F32, .axis = 3, .scale = {2, .at = {3, 7}});
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(256, 2, 24, 2))),
              STEPS(height, scale, OUTPUT));
    ac_compiled_graph *compiled = compile(*state, NULL);
    char text[1024];
    ac_compiled_graph_describe(compiled, text, sizeof text);
    assert_contains(text, "[256,24] to [180,24]");
    ac_compiled_graph_destroy(compiled);
}

/* A last tile slides over rows that are made already, and a shrink reads two loaded rows. */
static void a_resize_between_conversions_is_right_at_any_height(void **state)
{
    (void)state;
    for (ptrdiff_t rows = 1; rows <= 40; rows++)
        on_frame(
            STEPS(CONVERT(.type = AC_TYPE_F32), LINEAR(rows, 61), CONVERT(.type = AC_TYPE_F16)));
}

static void a_conversion_with_a_table_follows_in_the_same_pass(void **state)
{
    ac_layer *resized =
        add(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(1, 2))), LINEAR(1, 4), "resize");
    ac_layer *scale = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(1)));
    const ac_layer_desc convert =
        CONVERT(.type = AC_TYPE_I32, .scale = {.count = 1, .table = AC_TYPE_F32});
    add(*state, add_join(*state, SOURCES(resized, scale), convert, NULL), OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(*state, NULL);
    int32_t result[4];
    run(compiled, (const void *[]){(uint8_t[]){5, 1}, (float[]){10}}, (void *[]){result});
    assert_values(result, 4, 50, 40, 20, 10);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    ac_compiled_graph_destroy(compiled);
}

static void a_resize_with_two_readers_is_computed_once(void **state)
{
    ac_layer *resized =
        add(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(9, 9))), LINEAR(8, 8), "resize");
    add_chain(*state, resized, STEPS(TRANSPOSE(1, 0), OUTPUT));
    add_chain(*state, resized, STEPS(CONVERT(.type = AC_TYPE_F32), OUTPUT));
    assert_compiles_to(*state, NULL, 3, 64);
}

/* No double could tell these two indices apart. */
static void nearest_is_exact_on_the_longest_axis(void **state)
{
    const ptrdiff_t size = PTRDIFF_MAX / 2 + 1;
    const ac_layer_desc resize = {AC_LAYER_RESIZE,
                                  .resize = {LIST(0), {size}, .grid = AC_GRID_ASYMMETRIC}};
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(3))),
              STEPS(resize, slice(0, size / 3, size / 3 + 2, 1), OUTPUT));
    ac_compiled_graph *compiled = compile(*state, NULL);
    uint8_t result[2];
    run_one(compiled, (uint8_t[]){10, 20, 30}, result);
    assert_values(result, 2, 10, 20);
    ac_compiled_graph_destroy(compiled);
}

static void a_bad_resize_is_blamed_on_its_layer(void **state)
{
    ac_layer *input = add_input(*state, dense_info(AC_TYPE_I32, SHAPE(9, 9)));
    add(*state, input, LINEAR(8, 8), "shrink");
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_UNSUPPORTED,
                 "shrink|i32");
    ac_shape shape;
    assert_fails(ac_layer_infer_shape(&LINEAR(8, -1), &SHAPE(9, 9), 1, &shape, &error),
                 AC_ERROR_INVALID, "sizes[1] is -1");
}

static ac_layer_desc random_conversion(test_random *random, const ac_shape *shape)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_I8, AC_TYPE_F64};
    ac_layer_desc desc = CONVERT(.type = RANDOM_PICK(random, types), .scale = {1, .at = {0.75F}});
    for (int a = 0; a < shape->rank; a++) {
        const ptrdiff_t channels = shape->extents[a];
        if (channels >= 1 && channels <= AC_MAX_LISTED_CHANNELS && !random_one_in(random, 4)) {
            desc.convert.axis = a;
            desc.convert.offset = (ac_channel_values){.count = channels, .at = {3, -20, 40, 7}};
        }
    }
    return desc;
}

static ac_layer_desc random_later_layer(test_random *random, const ac_shape *shape)
{
    if (shape->rank == 0 || !random_one_in(random, 5))
        return random_view_layer(random, shape);
    ac_layer_desc pad = PAD(shape->rank);
    pad.pad.before[random_below(random, shape->rank)] = 1;
    pad.pad.after[random_below(random, shape->rank)] = 2;
    return pad;
}

static void random_views_and_a_conversion_after_a_resize_change_no_bit(void **state)
{
    (void)state;
    test_paths paths = {.words = {"packed|load", "planar|convert", "packed|convert",
                                  "resize nearest|convert", "convert|store"}};
    FOR_EACH_ROUND (random, 1000) {
        const ptrdiff_t budget = random_one_in(random, 40) ? 20000 : 600;
        test_tensor input =
            random_input(random, random_resize_type(random), random_image_shape(random, budget));
        fill_random_values(random, &input);
        ac_layer_desc steps[5] = {
            {AC_LAYER_RESIZE, .resize = random_resize(random, &input.info, budget)}};
        test_tensor expected = alone(&input, &steps[0]);
        const int count = (int)random_between(random, 1, COUNT_OF(steps));
        const int conversion = random_below(random, count);
        for (int i = 1; i < count; i++) {
            steps[i] = (i == conversion ? random_conversion
                                        : random_later_layer)(random, &expected.info.shape);
            const test_tensor next = alone(&expected, &steps[i]);
            tensor_free(&expected);
            expected = next;
        }
        test_tensor output = random_output(random, &expected.info);
        test_scheduler pool;
        const compiled_chain chain = expect_chain(&input, steps, (size_t)count, &expected, &output,
                                                  reversed_scheduler(&pool, 3));
        if (chain.passes == 1)
            note_paths(&paths, chain.text);
        tensor_free(&output);
        tensor_free(&expected);
        tensor_free(&input);
    }
    assert_paths_taken(&paths);
}

int test_resizes(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_becomes_normalised_planes_or_quantized_pixels_in_one_pass),
        cmocka_unit_test(a_conversion_before_a_resize_is_in_its_pass),
        cmocka_unit_test(a_letterbox_needs_no_workspace),
        cmocka_unit_test(a_cameras_chains_need_no_workspace_at_any_size),
        cmocka_unit_test(only_the_part_of_a_resize_that_is_taken_is_computed),
        cmocka_unit_test(nearest_by_a_whole_factor_is_a_view),
        cmocka_unit_test(channels_may_run_along_a_resized_axis),
        cmocka_unit_test(what_one_pass_cannot_resize_is_stored),
        GRAPH_TEST(a_resize_that_folding_would_slow_is_left_apart),
        GRAPH_TEST(a_view_that_would_slow_a_resize_is_stored),
        GRAPH_TEST(a_split_width_is_walked_along_its_longest_axis),
        cmocka_unit_test(a_resize_between_conversions_is_right_at_any_height),
        GRAPH_TEST(a_conversion_with_a_table_follows_in_the_same_pass),
        GRAPH_TEST(a_resize_with_two_readers_is_computed_once),
        GRAPH_TEST(nearest_is_exact_on_the_longest_axis),
        GRAPH_TEST(a_bad_resize_is_blamed_on_its_layer),
        cmocka_unit_test(random_views_and_a_conversion_after_a_resize_change_no_bit),
    };
    return cmocka_run_group_tests_name("resizes", tests, NULL, NULL);
}
