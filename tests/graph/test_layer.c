#include "graph/builder.h"
#include "graph/suites.h"

#include <string.h>

static void assert_infers(ac_layer_desc desc, ac_shape input, ac_shape expected)
{
    ac_shape output;
    assert_int_equal(ac_layer_infer_shape(&desc, &input, 1, &output, NULL), AC_OK);
    assert_shape(&output, expected);
}

static void shapes_are_inferred_with_no_graph(void **state)
{
    (void)state;
    const ac_shape input = SHAPE(2, 3, 4);
    assert_infers(TRANSPOSE(1, 2, 0), input, SHAPE(3, 4, 2));
    assert_infers(slice(2, 3, 0, -2), input, SHAPE(2, 3, 2));
    assert_infers(MEAN(0, -1), input, SHAPE(3));
    assert_infers(UNSQUEEZE(-1, 0), input, SHAPE(1, 2, 3, 4, 1));
    assert_infers(SQUEEZE(1), SHAPE(1, 1, 4), SHAPE(1, 4));
    assert_infers(RESHAPE(-1, 4), input, SHAPE(6, 4));
    assert_infers(OUTPUT, input, input);
}

static void a_permute_layer_is_the_inverse_of_a_transpose(void **state)
{
    (void)state;
    assert_infers(PERMUTE(1, 2, 0), SHAPE(2, 3, 4), SHAPE(4, 2, 3));
    assert_infers(PERMUTE(-2, -1, 0), SHAPE(2, 3, 4), SHAPE(4, 2, 3));
    assert_infers((ac_layer_desc){.type = AC_LAYER_INVERSE_PERMUTE}, SHAPE(2, 3, 4),
                  SHAPE(4, 3, 2));
    assert_infers((ac_layer_desc){.type = AC_LAYER_INVERSE_PERMUTE}, (ac_shape){0}, (ac_shape){0});
}

static void inference_refuses_bad_arguments_and_writes_nothing(void **state)
{
    (void)state;
    const ac_shape input = SHAPE(2, 3);
    const ac_layer_desc unknown = {.type = (ac_layer_type)77};
    ac_shape output = SHAPE(9);
    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_layer_infer_shape(NULL, &input, 1, &output, &error), invalid, "desc is NULL");
    assert_fails(ac_layer_infer_shape(&unknown, &input, 1, &output, &error), invalid, "77");
    assert_fails(ac_layer_infer_shape(&INPUT, NULL, 0, &output, &error), invalid, "declared");
    assert_fails(ac_layer_infer_shape(&MEAN(0), &input, 2, &output, &error), invalid, "count is 2");
    assert_fails(ac_layer_infer_shape(&MEAN(0), NULL, 1, &output, &error), invalid, "input_shapes");
    assert_fails(ac_layer_infer_shape(&MEAN(0), &input, 1, NULL, &error), invalid, "output_shape");
    assert_fails(ac_layer_infer_shape(&MEAN(5), &input, 1, &output, &error), invalid, "5");
    assert_fails(ac_layer_infer_shape(&PERMUTE(0, 7), &input, 1, &output, &error), invalid, "7");
    assert_shape(&output, SHAPE(9));
}

static void a_layer_reads_back_as_it_was_added(void **state)
{
    ac_graph *graph = *state;
    char name[] = "pool";
    ac_layer *input = add(graph, NULL, INPUT, NULL);
    ac_layer *mean = add(graph, input, MEAN(1, 2), name);
    name[0] = 'c';

    assert_string_equal(ac_layer_name(input), "");
    assert_string_equal(ac_layer_name(mean), "pool");
    assert_int_equal(ac_layer_descriptor(mean)->type, AC_LAYER_MEAN);
    assert_int_equal(ac_layer_descriptor(mean)->mean.axes.at[1], 2);
    assert_int_equal(ac_layer_input_count(input), 0);
    assert_int_equal(ac_layer_input_count(mean), 1);
    assert_ptr_equal(ac_layer_source(mean, 0), input);
    assert_null(ac_layer_source(mean, 1));
    assert_int_equal(ac_layer_declared_info(mean)->shape.rank, AC_UNKNOWN_RANK);
    assert_int_equal(ac_graph_layer_count(graph), 2);
    assert_ptr_equal(ac_graph_layer(graph, ac_layer_index(mean)), mean);
    assert_null(ac_graph_layer(graph, 2));
    assert_string_equal(ac_layer_type_name(AC_LAYER_STRIDED_SLICE), "strided slice");
    assert_string_equal(ac_layer_type_name((ac_layer_type)0), "unknown");
}

static void unsqueeze_axes_from_a_tensor_are_copied_when_the_layer_is_added(void **state)
{
    ac_graph *graph = *state;
    float axes[] = {-1, 0};
    const ac_tensor_info axes_info = dense_info(AC_TYPE_F32, SHAPE(2));
    ac_layer_desc desc = {.type = AC_LAYER_UNSQUEEZE};
    assert_int_equal(ac_axes_from_tensor(&axes_info, axes, &desc.unsqueeze.axes, NULL), AC_OK);
    const ac_layer *layer =
        add(graph, add_input(graph, dense_info(AC_TYPE_U8, SHAPE(5))), desc, NULL);
    axes[0] = axes[1] = 1;

    assert_int_equal(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL), AC_OK);
    assert_shape(&ac_layer_inferred_info(layer)->shape, SHAPE(1, 5, 1));
}

static void a_bad_connection_is_refused_and_changes_nothing(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add(graph, NULL, INPUT, "x");
    ac_layer *mean = add(graph, input, MEAN(0), "pool");
    ac_layer *output = add(graph, mean, OUTPUT, "y");
    ac_graph *other = NULL;
    assert_int_equal(ac_graph_create(NULL, &other, NULL), AC_OK);
    ac_layer *stranger = add(other, NULL, INPUT, "z");

    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_layer_connect(input, mean, 1, &error), invalid,
                 "layer 1 (mean \"pool\"): there is no input slot 1");
    assert_fails(ac_layer_connect(mean, input, 0, &error), invalid, "no input slot 0");
    assert_fails(ac_layer_connect(output, mean, 0, &error), invalid, "\"y\"), is an output");
    assert_fails(ac_layer_connect(stranger, mean, 0, &error), invalid, "another graph");
    assert_fails(ac_layer_connect(NULL, mean, 0, &error), invalid, "source is NULL");
    assert_fails(ac_layer_connect(input, NULL, 0, &error), invalid, "layer is NULL");
    assert_ptr_equal(ac_layer_source(mean, 0), input);
    ac_graph_destroy(other);
}

static void a_bad_declaration_is_refused_and_changes_nothing(void **state)
{
    ac_layer *layer = add_input(*state, dense_info(AC_TYPE_U8, SHAPE(5)));
    const ac_tensor_info deep = {.shape.rank = 9};
    const ac_tensor_info negative = {.shape = LIST(AC_UNKNOWN_EXTENT, -2)};
    const ac_tensor_info typeless = {.type = (ac_type)99};
    assert_fails(ac_layer_declare(layer, &deep, &error), AC_ERROR_INVALID, "rank 9");
    assert_fails(ac_layer_declare(layer, &negative, &error), AC_ERROR_INVALID, "-2");
    assert_fails(ac_layer_declare(layer, &typeless, &error), AC_ERROR_INVALID, "99");
    assert_fails(ac_layer_declare(NULL, &deep, &error), AC_ERROR_INVALID, "layer is NULL");
    assert_shape(&ac_layer_declared_info(layer)->shape, SHAPE(5));

    assert_int_equal(ac_layer_declare(layer, NULL, NULL), AC_OK);
    assert_int_equal(ac_layer_declared_info(layer)->shape.rank, AC_UNKNOWN_RANK);
}

static void a_long_name_leaves_room_for_the_cause_and_is_cut_between_characters(void **state)
{
    char name[1002] = "\n";
    for (size_t i = 1; i < 1001; i += 2)
        memcpy(name + i, "\xC3\xA9", 3);
    add(*state, NULL, OUTPUT, name);
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_INVALID,
                 "\xC3\xA9...\"): input slot 0 is not connected");
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_INVALID,
                 "(output \" \xC3\xA9");
}

int test_layer(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_inferred_with_no_graph),
        cmocka_unit_test(a_permute_layer_is_the_inverse_of_a_transpose),
        cmocka_unit_test(inference_refuses_bad_arguments_and_writes_nothing),
        GRAPH_TEST(a_layer_reads_back_as_it_was_added),
        GRAPH_TEST(unsqueeze_axes_from_a_tensor_are_copied_when_the_layer_is_added),
        GRAPH_TEST(a_bad_connection_is_refused_and_changes_nothing),
        GRAPH_TEST(a_bad_declaration_is_refused_and_changes_nothing),
        GRAPH_TEST(a_long_name_leaves_room_for_the_cause_and_is_cut_between_characters),
    };
    return cmocka_run_group_tests_name("layer", tests, NULL, NULL);
}
