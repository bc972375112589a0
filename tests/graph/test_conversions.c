/* Convert layers: their slots, and how they fold with views and with each other. */
#include "graph/builder.h"
#include "graph/suites.h"

#define TABLE(n)                                                                                   \
    {                                                                                              \
        .count = (n), .table = AC_TYPE_F32                                                         \
    }
#define RGB                                                                                        \
    {                                                                                              \
        .count = 3, .at = { 1, 2, 4 }                                                              \
    }
#define ONE(x)                                                                                     \
    {                                                                                              \
        .count = 1, .at = { x }                                                                    \
    }

static void connect(ac_layer *source, ac_layer *layer, size_t slot)
{
    assert_ok(ac_layer_connect(source, layer, slot, &error));
}

static size_t passes_of(ac_tensor_info input, const ac_layer_desc *steps, size_t count)
{
    ac_graph *graph;
    assert_ok(ac_graph_create(NULL, &graph, &error));
    add(graph, add_chain(graph, add_input(graph, input), steps, count), OUTPUT, "y");
    ac_compiled_graph *compiled = compile(graph, NULL);
    const size_t passes = ac_compiled_graph_pass_count(compiled);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled) == 0, passes == 1);
    ac_compiled_graph_destroy(compiled);
    ac_graph_destroy(graph);
    return passes;
}

static void a_conversion_folds_with_the_views_on_both_sides(void **state)
{
    (void)state;
    const ac_tensor_info frame = dense_info(AC_TYPE_U8, SHAPE(6, 8, 4));
    const ac_layer_desc normalise = CONVERT(.type = AC_TYPE_F32, .axis = 2, .scale = RGB);
    assert_int_equal(passes_of(frame, STEPS(slice(2, 2, -5, -1), normalise, TRANSPOSE(2, 0, 1),
                                            slice(0, 1, 3, 1), RESHAPE(2, -1))),
                     1);
    assert_int_equal(
        passes_of(frame, STEPS(slice(2, 0, 3, 1), normalise, TRANSPOSE(2, 0, 1),
                               CONVERT(.type = AC_TYPE_F32, .offset = RGB),
                               CONVERT(.type = AC_TYPE_I8, .quantization = {0.5F, 3}))),
        1);
    assert_int_equal(passes_of(frame, STEPS(CONVERT(.type = AC_TYPE_U8), MEAN(0))), 1);
}

static void channels_whose_bytes_come_out_alike_need_no_planes(void **state)
{
    enum { PIXELS = 2000 };
    const ac_layer_desc nearly_one =
        CONVERT(.type = AC_TYPE_U8, .axis = 1, .scale = {3, .at = {1, 1.0001, 1.0002}});
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_U8, SHAPE(PIXELS, 3)));
    add_chain(*state, x, STEPS(nearly_one, OUTPUT));
    static uint8_t input[PIXELS * 3];
    static uint8_t output[PIXELS * 3];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = (uint8_t)i;
    ac_compiled_graph *compiled = compile(*state, NULL);
    run_one(compiled, input, output);
    ac_compiled_graph_destroy(compiled);
    assert_memory_equal(output, input, sizeof input);
}

static void any_conversions_follow_each_other_in_one_pass(void **state)
{
    (void)state;
    const ac_tensor_info floats = dense_info(AC_TYPE_F32, SHAPE(3, 3));
    const ac_layer_desc by_row = CONVERT(.type = AC_TYPE_F32, .scale = RGB);
    const ac_layer_desc to_f32 = CONVERT(.type = AC_TYPE_F32);
    assert_int_equal(passes_of(floats, STEPS(CONVERT(.type = AC_TYPE_F16), to_f32)), 1);
    assert_int_equal(passes_of(floats, STEPS(CONVERT(.type = AC_TYPE_I32), to_f32)), 1);
    assert_int_equal(passes_of(floats, STEPS(by_row, CONVERT(.type = AC_TYPE_F64))), 1);
    assert_int_equal(passes_of(floats, STEPS(by_row, MEAN(1), by_row)), 1);
}

static void a_pass_has_one_axis_of_channels_and_six_ops_on_each_side(void **state)
{
    (void)state;
    const ac_tensor_info floats = dense_info(AC_TYPE_F32, SHAPE(3, 3));
    const ac_layer_desc by_row = CONVERT(.type = AC_TYPE_F32, .scale = RGB);
    const ac_layer_desc x = CONVERT(.scale = ONE(0.1));
    assert_int_equal(passes_of(floats, STEPS(by_row, TRANSPOSE(1, 0), by_row)), 2);
    assert_int_equal(passes_of(floats, STEPS(by_row, by_row, by_row)), 2);
    assert_int_equal(passes_of(floats, STEPS(x, x, x, x, x, x, MEAN(0), x, x, x, x, x, x)), 1);
    assert_int_equal(passes_of(floats, STEPS(x, x, x, x, x, x, x)), 2);
}

/* These would take fewer instructions apart, but several times the traffic. */
static void a_dense_tensor_is_widened_in_its_cores_pass(void **state)
{
    (void)state;
    const ac_layer_desc dequantize = CONVERT(.type = AC_TYPE_F32, .scale = ONE(0.05));
    const ac_layer_desc to_f16 = CONVERT(.type = AC_TYPE_F16);
    const ac_layer_desc shrink = {
        AC_LAYER_RESIZE,
        .resize = {LIST(0, 1), {224, 224}, .interpolation = AC_INTERPOLATION_BILINEAR}};
    const ac_tensor_info tokens = dense_info(AC_TYPE_I8, SHAPE(197, 768));
    const ac_tensor_info pixels = dense_info(AC_TYPE_I8, SHAPE(3136, 64));
    const ac_tensor_info frame = dense_info(AC_TYPE_U8, SHAPE(480, 640, 3));
    assert_int_equal(passes_of(tokens, STEPS(dequantize, MEAN(1), to_f16)), 1);
    assert_int_equal(passes_of(pixels, STEPS(dequantize, MEAN(0), to_f16)), 1);
    assert_int_equal(passes_of(frame, STEPS(dequantize, shrink)), 1);
}

/* One pass of a chain gives the bytes 0 to 255 what its conversions give them one by one. */
static void expect_steps_on_all_bytes(const ac_layer_desc *steps, size_t count)
{
    ac_graph *graph;
    assert_ok(ac_graph_create(NULL, &graph, &error));
    test_tensor bytes = tensor_iota(AC_TYPE_U8, SHAPE(8, 256));
    FOR_EACH_ELEMENT (cursor, &bytes)
        *cursor.element = (uint8_t)cursor.at[1];
    add(graph, add_chain(graph, add_input(graph, bytes.info), steps, count), OUTPUT, "y");
    ac_compiled_graph *compiled = compile(graph, NULL);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    test_tensor result = tensor_create(ac_compiled_graph_output_info(compiled, 0));
    run_one(compiled, bytes.data, result.data);
    for (const ac_layer_desc *step = steps; step != steps + count; step++) {
        const test_tensor next = tensor_dense(step->convert.type, bytes.info.shape);
        assert_ok(ac_convert(&bytes.info, bytes.data, &next.info, next.data, &step->convert, NULL,
                             &error));
        tensor_free(&bytes);
        bytes = next;
    }
    assert_true(tensors_match(&result, &bytes));
    ac_compiled_graph_destroy(compiled);
    ac_graph_destroy(graph);
    tensor_free(&result);
    tensor_free(&bytes);
}

static void a_folded_cast_from_a_float_still_saturates(void **state)
{
    const ac_layer_desc to_float = CONVERT(.type = AC_TYPE_F32, .toward_zero = true, .wrap = true);
    const ac_layer_desc to_byte = CONVERT(.type = AC_TYPE_I8, .toward_zero = true, .wrap = true);
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(2))),
              STEPS(to_float, to_byte, OUTPUT));
    ac_compiled_graph *compiled = compile(*state, NULL);
    int8_t result[2];
    run_one(compiled, (uint8_t[]){5, 200}, result);
    assert_values(result, 2, 5, 127);
    ac_compiled_graph_destroy(compiled);
}

static void a_slice_and_its_requantization_are_one_pass(void **state)
{
    ac_tensor_info info = dense_info(AC_TYPE_I8, SHAPE(5));
    info.quantization.scale = 0.5F;
    add_chain(*state, add_input(*state, info),
              STEPS(slice(0, 1, 5, 1), CONVERT(.quantization = {0.25F, 0}), OUTPUT));
    ac_compiled_graph *compiled = compile(*state, NULL);
    int8_t result[4];
    run_one(compiled, (int8_t[]){0, 10, 20, 30, 40}, result);
    assert_values(result, 4, 20, 40, 60, 80);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    assert_true(ac_compiled_graph_output_info(compiled, 0)->quantization.scale == 0.25F);
    ac_compiled_graph_destroy(compiled);
}

static void a_table_has_a_slot_that_validation_checks(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_input(graph, dense_info(AC_TYPE_I8, SHAPE(5, 2)));
    ac_layer *layer = add(graph, x, CONVERT(.type = AC_TYPE_F32, .scale = TABLE(5)), "w");
    add(graph, layer, OUTPUT, "y");
    assert_int_equal(ac_layer_input_count(layer), 2);
    assert_fails(ac_graph_validate(graph, 0, &error), AC_ERROR_INVALID,
                 "\"w\"|slot 1 is not connected");
    assert_fails(ac_layer_connect(x, layer, 2, &error), AC_ERROR_INVALID, "no input slot 2");
    connect(x, layer, 1);
    assert_fails(ac_graph_validate(graph, 0, &error), AC_ERROR_INVALID,
                 "\"w\"|scale has 5 values|slot 1 has shape [5,2]");
    connect(add_input(graph, dense_info(AC_TYPE_F16, SHAPE(5))), layer, 1);
    assert_fails(ac_graph_validate(graph, 0, &error), AC_ERROR_INVALID,
                 "table of f32|slot 1 has f16");

    ac_layer *pool = add(graph, layer, MEAN(1), "pool");
    connect(pool, layer, 1);
    assert_fails(ac_graph_validate(graph, 0, &error), AC_ERROR_INVALID,
                 "\"w\") is part of a cycle");

    ac_layer *table = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(5, 1)));
    connect(table, layer, 1);
    assert_ok(ac_graph_validate(graph, 0, &error));
    assert_ptr_equal(ac_layer_source(layer, 1), table);
    char dot[1024];
    ac_graph_to_dot(graph, dot, sizeof dot);
    assert_contains(dot, "n5 -> n1 [headlabel=1]");
}

static void a_table_may_be_computed_and_lives_until_its_pass(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(5, 2)));
    ac_layer *centred = add(graph, x, CONVERT(.offset = TABLE(5)), "centred");
    connect(add(graph, x, MEAN(1), "means"), centred, 1);
    add_chain(graph, centred,
              STEPS(TRANSPOSE(1, 0), slice(1, 4, 1, -1), CONVERT(.type = AC_TYPE_I16), OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 2);
    int16_t result[6];
    run_one(compiled, (float[]){0, 2, 0, 4, 0, 6, 0, 8, 0, 10}, result);
    assert_values(result, 6, -5, -4, -3, 5, 4, 3);
    char text[1024];
    ac_compiled_graph_describe(compiled, text, sizeof text);
    assert_contains(text, "input 0, workspace+0 -> output 0");
    ac_compiled_graph_destroy(compiled);
}

static ac_status add_inputs(void *context, const void *const *inputs, void *output,
                            const ac_scheduler *scheduler, ac_error *error)
{
    (void)context, (void)scheduler, (void)error;
    for (int i = 0; i < 2; i++)
        ((float *)output)[i] = ((const float *)inputs[0])[i] + ((const float *)inputs[1])[i];
    return AC_OK;
}

static ac_status take_conversions(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                                  const ac_tensor_info *input_infos,
                                  const ac_tensor_info *output_info, ac_workload *workload,
                                  ac_error *error)
{
    (void)context, (void)layer, (void)output_info, (void)error;
    if (desc->type == AC_LAYER_CONVERT) {
        assert_values(input_infos[1].strides, 1, 4);
        workload->run = add_inputs;
    }
    return AC_OK;
}

static void a_factory_gets_every_slot_densely(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(4)));
    ac_layer *layer =
        add(graph, add(graph, x, slice(0, 0, 2, 1), "a"), CONVERT(.scale = TABLE(2)), "sum");
    connect(add(graph, x, slice(0, 3, 1, -1), "b"), layer, 1);
    add(graph, layer, OUTPUT, "y");
    const ac_workload_factory factory = {.create = take_conversions};
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.factory = &factory});
    float result[2];
    run_one(compiled, (float[]){1, 2, 30, 40}, result);
    assert_values(result, 2, 41, 32);
    ac_compiled_graph_destroy(compiled);
}

/* One conversion with the product of their scales would give other results. */
static void a_chain_rounds_where_each_of_its_steps_does(void **state)
{
    (void)state;
    const ac_layer_desc to_unit = CONVERT(.type = AC_TYPE_F32, .scale = ONE(1 / 255.0F));
    expect_steps_on_all_bytes(
        STEPS(to_unit, CONVERT(.type = AC_TYPE_F32, .offset = ONE(0.5), .scale = ONE(2))));
    expect_steps_on_all_bytes(STEPS(to_unit, CONVERT(.type = AC_TYPE_F32, .offset = ONE(1)),
                                    CONVERT(.type = AC_TYPE_BOOL)));
    expect_steps_on_all_bytes(STEPS(CONVERT(.type = AC_TYPE_F32, .input_scale = ONE(0.1F)),
                                    CONVERT(.type = AC_TYPE_I8, .output_scale = ONE(0.2F))));
}

/* The table is a constant or an input, so the first output need not be written to find that. */
static void a_bad_table_is_refused_before_any_pass_writes(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(5)));
    add_chain(graph, x, STEPS(slice(0, 4, -6, -1), OUTPUT));
    const ac_layer_desc quantize = CONVERT(.type = AC_TYPE_I8, .output_scale = TABLE(5));
    ac_layer *scales = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(5)));
    add(graph, add_join(graph, SOURCES(x, scales), quantize, "q"), OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(graph, NULL);
    float reversed[5] = {0};
    int8_t bytes[5] = {0};
    const void *const inputs[] = {(float[]){1, 2, 3, 4, 5}, (float[]){1, 0, 1, 1, 1}};
    assert_fails(
        ac_compiled_graph_run(compiled, inputs, (void *[]){reversed, bytes}, NULL, 0, NULL, &error),
        AC_ERROR_INVALID, "\"q\"|output_scale[1] is 0");
    assert_values(reversed, 5, 0, 0, 0, 0, 0);
    assert_values(bytes, 5, 0, 0, 0, 0, 0);
    ac_compiled_graph_destroy(compiled);
}

int test_conversions(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_conversion_folds_with_the_views_on_both_sides),
        GRAPH_TEST(channels_whose_bytes_come_out_alike_need_no_planes),
        GRAPH_TEST(any_conversions_follow_each_other_in_one_pass),
        GRAPH_TEST(a_pass_has_one_axis_of_channels_and_six_ops_on_each_side),
        cmocka_unit_test(a_dense_tensor_is_widened_in_its_cores_pass),
        GRAPH_TEST(a_folded_cast_from_a_float_still_saturates),
        GRAPH_TEST(a_slice_and_its_requantization_are_one_pass),
        GRAPH_TEST(a_table_has_a_slot_that_validation_checks),
        GRAPH_TEST(a_table_may_be_computed_and_lives_until_its_pass),
        GRAPH_TEST(a_factory_gets_every_slot_densely),
        GRAPH_TEST(a_chain_rounds_where_each_of_its_steps_does),
        GRAPH_TEST(a_bad_table_is_refused_before_any_pass_writes),
    };
    return cmocka_run_group_tests_name("conversions", tests, NULL, NULL);
}
