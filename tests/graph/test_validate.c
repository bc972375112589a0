#include "graph/builder.h"
#include "graph/suites.h"

#include <math.h>

#define assert_invalid(graph, mode, words)                                                         \
    assert_fails(ac_graph_validate(graph, mode, &error), AC_ERROR_INVALID, words)

/* f32 [2,3,4] -> mean of axis 1 -> output. Returns the mean. */
static ac_layer *build_pool(ac_graph *graph)
{
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3, 4)));
    ac_layer *mean = add(graph, input, MEAN(1), "pool");
    add(graph, mean, OUTPUT, "y");
    return mean;
}

static const ac_tensor_info *infer(ac_graph *graph, const ac_layer *layer)
{
    assert_int_equal(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL), AC_OK);
    return ac_layer_inferred_info(layer);
}

static void an_open_slot_is_named_with_its_layer(void **state)
{
    build_pool(*state);
    add(*state, NULL, SQUEEZE(0), "loose");
    assert_invalid(*state, AC_INFER_AND_VALIDATE,
                   "layer 3 (squeeze \"loose\"): input slot 0 is not connected");
}

static void a_cycle_is_named_by_a_layer_on_it_and_can_be_mended(void **state)
{
    ac_graph *graph = *state;
    ac_layer *output = add(graph, NULL, OUTPUT, "y");
    ac_layer *a = add(graph, NULL, TRANSPOSE(1, 0), "a");
    ac_layer *b = add(graph, a, TRANSPOSE(1, 0), "b");
    assert_int_equal(ac_layer_connect(b, a, 0, NULL), AC_OK);
    assert_int_equal(ac_layer_connect(add(graph, b, MEAN(0), "off"), output, 0, NULL), AC_OK);
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "layer 2 (transpose \"b\") is part of a cycle");

    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3)));
    assert_int_equal(ac_layer_connect(input, a, 0, NULL), AC_OK);
    assert_shape(&infer(graph, output)->shape, SHAPE(3));
}

static void a_cycle_that_no_output_reads_is_found_too(void **state)
{
    build_pool(*state);
    ac_layer *loop = add(*state, NULL, RESHAPE(-1), "loop");
    assert_int_equal(ac_layer_connect(loop, loop, 0, NULL), AC_OK);
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "\"loop\") is part of a cycle");
}

static void a_type_mismatch_names_the_layer_and_both_types(void **state)
{
    declare(build_pool(*state), dense_info(AC_TYPE_F16, SHAPE(2, 4)));
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_UNSUPPORTED,
                 "layer 1 (mean \"pool\"): the declared type f16 differs from the inferred f32");
}

static void a_shape_mismatch_names_the_layer_and_both_shapes(void **state)
{
    ac_layer *mean = build_pool(*state);
    declare(mean, dense_info(AC_TYPE_F32, SHAPE(2, 3)));
    const char *message =
        "layer 1 (mean \"pool\"): the declared shape [2,3] differs from the inferred [2,4]";
    assert_invalid(*state, AC_INFER_AND_VALIDATE, message);
    assert_invalid(*state, AC_VALIDATE_ONLY, message);

    declare(mean, (ac_tensor_info){.shape = LIST(AC_UNKNOWN_EXTENT, 0)});
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "[?,0] differs from the inferred [2,4]");
    declare(mean, (ac_tensor_info){.shape = LIST(2, 1, 4)});
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "[2,1,4] differs from the inferred [2,4]");
}

static void bad_parameters_are_blamed_on_their_layer(void **state)
{
    add(*state, build_pool(*state), TRANSPOSE(0, 5), "turn");
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "layer 3 (transpose \"turn\"): ");
    assert_int_equal(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, NULL), AC_ERROR_INVALID);
}

static void validate_only_needs_every_shape_declared(void **state)
{
    ac_layer *mean = build_pool(*state);
    assert_invalid(*state, AC_VALIDATE_ONLY, "\"pool\"): AC_VALIDATE_ONLY needs the shape [2,4]");
    declare(mean, (ac_tensor_info){.shape = LIST(2, AC_UNKNOWN_EXTENT)});
    assert_invalid(*state, AC_VALIDATE_ONLY, "the declared one is [2,?]");
    declare(mean, (ac_tensor_info){.shape = LIST(2, 4)});
    assert_int_equal(ac_graph_validate(*state, AC_VALIDATE_ONLY, NULL), AC_OK);
    assert_invalid(*state, (ac_validation)2, "2 is not a validation mode");
    assert_invalid(NULL, AC_VALIDATE_ONLY, "graph is NULL");
}

static void inferred_shapes_stay_apart_from_declared_ones_and_are_worked_out_anew(void **state)
{
    ac_graph *graph = *state;
    ac_layer *mean = build_pool(graph);
    declare(mean, (ac_tensor_info){.shape = LIST(AC_UNKNOWN_EXTENT, 4)});
    assert_null(ac_layer_inferred_info(mean));
    assert_shape(&infer(graph, mean)->shape, SHAPE(2, 4));
    assert_shape(&ac_layer_declared_info(mean)->shape, SHAPE(AC_UNKNOWN_EXTENT, 4));

    declare(ac_graph_layer(graph, 0), dense_info(AC_TYPE_I32, SHAPE(0, 5, 4)));
    assert_null(ac_layer_inferred_info(mean));
    assert_shape(&infer(graph, mean)->shape, SHAPE(0, 4));
    assert_int_equal(ac_layer_inferred_info(mean)->type, AC_TYPE_I32);

    assert_invalid(graph, AC_VALIDATE_ONLY, "pool");
    assert_null(ac_layer_inferred_info(mean));
}

static void a_result_of_rank_0_may_be_declared_as_one_element(void **state)
{
    ac_graph *graph = *state;
    ac_layer *mean = add(graph, add_input(graph, dense_info(AC_TYPE_F32, SHAPE(4))), MEAN(0), NULL);
    const ac_layer *output = add_chain(graph, mean, STEPS(UNSQUEEZE(0), OUTPUT));
    assert_shape(&infer(graph, output)->shape, SHAPE(1));
    declare(mean, dense_info(AC_TYPE_F32, SHAPE(1)));
    assert_shape(&infer(graph, output)->shape, SHAPE(1, 1));

    float result = 0;
    ac_compiled_graph *compiled = compile(graph, NULL);
    run_one(compiled, (float[]){1, 2, 3, 6}, &result);
    assert_true(result == 3);
    ac_compiled_graph_destroy(compiled);

    declare(mean, dense_info(AC_TYPE_F32, SHAPE(1, 1)));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "[1,1] differs from the inferred []");
}

static void an_input_needs_a_whole_and_sound_info(void **state)
{
    ac_layer *input = add(*state, NULL, INPUT, "x");
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "\"x\"): an input must declare its whole shape");
    declare(input, (ac_tensor_info){.shape = LIST(AC_UNKNOWN_EXTENT, 3), .type = AC_TYPE_U8});
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "[?,3]");
    declare(input, (ac_tensor_info){.shape = LIST(3)});
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "type 0");
    declare(input, (ac_tensor_info){.shape = LIST(3), .strides = {6}, .type = AC_TYPE_F32});
    assert_invalid(*state, AC_INFER_AND_VALIDATE, "stride 6");
}

static void only_a_mean_may_change_the_quantization(void **state)
{
    ac_graph *graph = *state;
    ac_tensor_info info = dense_info(AC_TYPE_I8, SHAPE(2, 2));
    info.quantization = (ac_quantization){0.5F, 3};
    ac_layer *turn = add(graph, add_input(graph, info), TRANSPOSE(1, 0), "turn");
    ac_layer *mean = add(graph, turn, MEAN(0), "pool");
    const ac_layer *output = add(graph, mean, OUTPUT, NULL);
    assert_int_equal(infer(graph, output)->quantization.zero_point, 3);

    ac_tensor_info other = {.shape.rank = AC_UNKNOWN_RANK, .quantization = {0.25F, -2}};
    declare(mean, other);
    assert_int_equal(infer(graph, output)->quantization.zero_point, -2);
    int8_t result[2];
    ac_compiled_graph *compiled = compile(graph, NULL);
    run_one(compiled, (int8_t[]){3, 5, 10, 13}, result);
    assert_memory_equal(result, ((int8_t[]){0, 15}), 2);
    ac_compiled_graph_destroy(compiled);

    declare(turn, other);
    assert_fails(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, &error), AC_ERROR_UNSUPPORTED,
                 "\"turn\"): the declared scale 0.25 and zero point -2 differ from the inferred "
                 "0.5 and 3");
    other.quantization.zero_point = 200;
    declare(turn, other);
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "zero point 200");
}

static void only_inputs_and_outputs_keep_their_declared_strides(void **state)
{
    ac_graph *graph = *state;
    ac_layer *mean = build_pool(graph);
    ac_layer *output = ac_graph_layer(graph, 2);
    const ac_tensor_info padded = {.shape = LIST(AC_UNKNOWN_EXTENT, 4), .strides = {64, 4}};
    declare(mean, padded);
    declare(output, padded);
    assert_int_equal(infer(graph, mean)->strides[0], 16);
    assert_int_equal(infer(graph, output)->strides[0], 64);
    declare(output, (ac_tensor_info){.shape = LIST(2, 4)});
    assert_int_equal(infer(graph, output)->strides[0], 16);
}

/* f32 [2,3] -> mean of axis 1 -> custom, declared f32 [2] -> output. Returns the custom layer. */
static ac_layer *build_custom(ac_graph *graph)
{
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3)));
    const ac_layer_desc desc = {AC_LAYER_CUSTOM, .custom.input_count = 1};
    ac_layer *custom = add(graph, add(graph, input, MEAN(1), NULL), desc, "mine");
    declare(custom, dense_info(AC_TYPE_F32, SHAPE(2)));
    add(graph, custom, OUTPUT, NULL);
    return custom;
}

static void a_custom_layer_is_refused_once_its_input_has_changed(void **state)
{
    ac_graph *graph = *state;
    ac_layer *custom = build_custom(graph);
    ac_layer *input = ac_graph_layer(graph, 0);

    /* The first change comes before any validation. */
    declare(input, dense_info(AC_TYPE_F32, SHAPE(1, 3)));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "mine|input 0 was f32 [2]|now f32 [1]|declare");
    declare(custom, dense_info(AC_TYPE_F32, SHAPE(1)));
    assert_shape(&infer(graph, custom)->shape, SHAPE(1));

    declare(input, dense_info(AC_TYPE_F16, SHAPE(1, 3)));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "was f32 [1]|now f16 [1]");
    declare(input, dense_info(AC_TYPE_F32, SHAPE(1, 3)));
    assert_shape(&infer(graph, custom)->shape, SHAPE(1));

    assert_ok(ac_layer_connect(input, custom, 0, &error));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "was f32 [1]|now f32 [1,3]");
}

static void a_custom_layer_may_be_declared_anew_before_its_input(void **state)
{
    ac_graph *graph = *state;
    ac_layer *custom = build_custom(graph);
    for (ptrdiff_t rows = 3; rows <= 4; rows++) {
        declare(custom, dense_info(AC_TYPE_F32, SHAPE(rows)));
        declare(ac_graph_layer(graph, 0), dense_info(AC_TYPE_F32, SHAPE(rows, 3)));
        assert_shape(&infer(graph, custom)->shape, SHAPE(rows));
    }
}

static void a_change_that_does_not_reach_a_custom_layer_leaves_it_valid(void **state)
{
    ac_graph *graph = *state;
    ac_layer *custom = build_custom(graph);
    declare(ac_graph_layer(graph, 0), dense_info(AC_TYPE_F32, SHAPE(2, 7)));
    assert_shape(&infer(graph, custom)->shape, SHAPE(2));
}

static void a_cloned_custom_layer_is_declared_for_the_inputs_of_its_original(void **state)
{
    ac_graph *graph = *state;
    const ac_layer *custom = build_custom(graph);
    infer(graph, custom);
    ac_layer *clone = NULL;
    assert_ok(ac_graph_clone_layer(graph, custom, &clone, &error));
    assert_ok(ac_layer_connect(ac_graph_layer(graph, 0), clone, 0, &error));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "layer 4|was f32 [2]|now f32 [2,3]");
}

static void a_pad_is_refused_if_its_value_is_for_another_type(void **state)
{
    ac_graph *graph = *state;
    const ac_layer_desc pad = PAD(1, .after = {1}, .has_value = true, .value.u8 = 114);
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(2)));
    add_chain(graph, input, STEPS(CONVERT(.type = AC_TYPE_F32), pad, OUTPUT));
    assert_invalid(graph, AC_INFER_AND_VALIDATE, "layer 2|sets .u8|type f32|set only .f32");
}

static void a_pad_of_f16_takes_its_value_as_f32(void **state)
{
    ac_graph *graph = *state;
    const ac_layer_desc pad = PAD(1, .after = {1}, .has_value = true, .value.f32 = -INFINITY);
    add_chain(graph, add_input(graph, dense_info(AC_TYPE_F16, SHAPE(1))), STEPS(pad, OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    uint16_t padded[2];
    run_one(compiled, &(uint16_t){0x3C00}, padded);
    assert_values(padded, 2, 0x3C00, 0xFC00);
    ac_compiled_graph_destroy(compiled);
}

int test_validate(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(an_open_slot_is_named_with_its_layer),
        GRAPH_TEST(a_cycle_is_named_by_a_layer_on_it_and_can_be_mended),
        GRAPH_TEST(a_cycle_that_no_output_reads_is_found_too),
        GRAPH_TEST(a_type_mismatch_names_the_layer_and_both_types),
        GRAPH_TEST(a_shape_mismatch_names_the_layer_and_both_shapes),
        GRAPH_TEST(bad_parameters_are_blamed_on_their_layer),
        GRAPH_TEST(validate_only_needs_every_shape_declared),
        GRAPH_TEST(inferred_shapes_stay_apart_from_declared_ones_and_are_worked_out_anew),
        GRAPH_TEST(a_result_of_rank_0_may_be_declared_as_one_element),
        GRAPH_TEST(an_input_needs_a_whole_and_sound_info),
        GRAPH_TEST(only_a_mean_may_change_the_quantization),
        GRAPH_TEST(only_inputs_and_outputs_keep_their_declared_strides),
        GRAPH_TEST(a_custom_layer_is_refused_once_its_input_has_changed),
        GRAPH_TEST(a_custom_layer_may_be_declared_anew_before_its_input),
        GRAPH_TEST(a_change_that_does_not_reach_a_custom_layer_leaves_it_valid),
        GRAPH_TEST(a_cloned_custom_layer_is_declared_for_the_inputs_of_its_original),
        GRAPH_TEST(a_pad_is_refused_if_its_value_is_for_another_type),
        GRAPH_TEST(a_pad_of_f16_takes_its_value_as_f32),
    };
    return cmocka_run_group_tests_name("validate", tests, NULL, NULL);
}
