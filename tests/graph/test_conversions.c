/* Convert layers: their slots, and how they fold with views and with each other. */
#include "graph/builder.h"
#include "graph/suites.h"
#include "support/conversions.h"
#include "support/oracle.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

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

static void what_would_round_differently_is_stored(void **state)
{
    (void)state;
    const ac_tensor_info floats = dense_info(AC_TYPE_F32, SHAPE(3, 3));
    const ac_tensor_info wide = dense_info(AC_TYPE_I32, SHAPE(3, 3));
    const ac_layer_desc by_row = CONVERT(.type = AC_TYPE_F32, .scale = RGB);
    assert_int_equal(
        passes_of(floats, STEPS(CONVERT(.type = AC_TYPE_F16), CONVERT(.type = AC_TYPE_F32))), 2);
    assert_int_equal(
        passes_of(wide, STEPS(CONVERT(.type = AC_TYPE_F32), CONVERT(.type = AC_TYPE_I32))), 2);
    assert_int_equal(passes_of(floats, STEPS(by_row, CONVERT(.type = AC_TYPE_F64))), 2);
    assert_int_equal(passes_of(floats, STEPS(by_row, TRANSPOSE(1, 0), by_row)), 2);
    assert_int_equal(passes_of(floats, STEPS(CONVERT(.type = AC_TYPE_F32, .scale = ONE(0)),
                                             CONVERT(.type = AC_TYPE_F32, .offset = RGB))),
                     2);
    assert_int_equal(passes_of(floats, STEPS(by_row, MEAN(0), by_row)), 3);
}

static void a_merged_cast_from_a_float_still_saturates(void **state)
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

enum { MOST_STEPS = 6, MOST_INPUTS = 1 + MOST_STEPS * TEST_CONSTANTS };

/* A chain, beside what its operators give one at a time. */
typedef struct random_chain {
    ac_graph *graph;
    ac_layer *last;
    test_tensor expected;
    size_t input_count, conversion_count;
    const void *inputs[MOST_INPUTS];
    test_conversion conversions[MOST_STEPS];
} random_chain;

static void replace_expected(random_chain *chain, test_tensor next)
{
    tensor_free(&chain->expected);
    chain->expected = next;
}

static void add_random_view(test_random *random, random_chain *chain)
{
    const test_tensor *x = &chain->expected;
    ac_layer_desc desc;
    switch (random_below(random, 3)) {
    case 0:
        desc = (ac_layer_desc){AC_LAYER_TRANSPOSE,
                               .transpose = random_permute(random, &x->info.shape)};
        replace_expected(chain, oracle_permute(x, &desc.transpose));
        break;
    case 1:
        desc = (ac_layer_desc){AC_LAYER_RESHAPE, .reshape = random_reshape(random, &x->info.shape)};
        replace_expected(chain, oracle_reshape(x, &desc.reshape));
        break;
    default:
        desc = (ac_layer_desc){AC_LAYER_STRIDED_SLICE,
                               .strided_slice = random_strided_slice(random, &x->info.shape)};
        replace_expected(chain, oracle_strided_slice(x, &desc.strided_slice));
    }
    chain->last = add(chain->graph, chain->last, desc, "view");
}

/* Small whole offsets and powers of two keep every step exact, and so every merge too. */
static void make_exact(test_random *random, test_conversion *conversion)
{
    ac_convert_desc *desc = &conversion->desc;
    ac_channel_values *const constants[] = {&desc->input_scale,  &desc->input_zero_point,
                                            &desc->offset,       &desc->scale,
                                            &desc->output_scale, &desc->output_zero_point};
    const test_tensor *table = conversion->tables;
    for (int i = 0; i < TEST_CONSTANTS; i++) {
        const bool is_scale = i == 0 || i == 3 || i == 4;
        for (ptrdiff_t c = 0; c < constants[i]->count; c++) {
            const float value = is_scale ? (float)(1 << random_below(random, 3)) / 2
                                         : (float)random_below(random, 9);
            if (constants[i]->table)
                element_store(table->info.type, tensor_element(table, c), value);
            else
                constants[i]->at[c] = value;
        }
        table += constants[i]->table != AC_TYPE_UNKNOWN;
    }
}

static void add_random_conversion(test_random *random, random_chain *chain)
{
    const ac_type type = random_one_in(random, 2) ? AC_TYPE_F32 : random_type(random);
    test_conversion *conversion = &chain->conversions[chain->conversion_count++];
    *conversion = random_conversion(random, &chain->expected.info, type);
    conversion->desc.wrap = false;
    make_exact(random, conversion);
    const test_tensor next = tensor_dense(type, chain->expected.info.shape);
    assert_ok(conversion_run(conversion, &chain->expected, &next, NULL, NULL, &error));
    replace_expected(chain, next);
    chain->last = add(chain->graph, chain->last,
                      (ac_layer_desc){AC_LAYER_CONVERT, .convert = conversion->desc}, "convert");
    for (size_t i = 0; i < conversion->table_count; i++) {
        connect(add_input(chain->graph, conversion->tables[i].info), chain->last, 1 + i);
        chain->inputs[chain->input_count++] = conversion->tables[i].data;
    }
}

static void random_chains_give_what_their_operators_give_one_by_one(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 1000) {
        test_tensor input = random_input(random, AC_TYPE_U8, random_shape(random, 600));
        input.info.quantization = (ac_quantization){0};
        random_chain chain = {
            .expected = oracle_copy(&input), .input_count = 1, .inputs = {input.data}};
        assert_ok(ac_graph_create(NULL, &chain.graph, &error));
        chain.last = add_input(chain.graph, input.info);
        for (int steps = 1 + random_below(random, MOST_STEPS); steps > 0; steps--)
            (chain.conversion_count < 3 && random_one_in(random, 2)
                 ? add_random_conversion
                 : add_random_view)(random, &chain);
        test_tensor output = random_output(random, &chain.expected.info);
        ac_layer *last = add(chain.graph, chain.last, OUTPUT, "y");
        declare(last, output.info);

        for (int unfolded = 0; unfolded < 2; unfolded++) {
            ac_compiled_graph *compiled =
                compile(chain.graph, &(ac_compile_options){.unfolded = unfolded});
            tensor_reset(&output);
            run(compiled, chain.inputs, &output.data);
            for (ptrdiff_t i = 0; i < shape_count(&output.info.shape); i++)
                assert_true(tensor_value(&output, i) == tensor_value(&chain.expected, i));
            assert_true(tensor_gaps_intact(&output));
            ac_compiled_graph_destroy(compiled);
        }
        for (size_t i = 0; i < chain.conversion_count; i++)
            conversion_free(&chain.conversions[i]);
        ac_graph_destroy(chain.graph);
        tensor_free(&chain.expected);
        tensor_free(&output);
        tensor_free(&input);
    }
}

int test_conversions(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_conversion_folds_with_the_views_on_both_sides),
        GRAPH_TEST(what_would_round_differently_is_stored),
        GRAPH_TEST(a_merged_cast_from_a_float_still_saturates),
        GRAPH_TEST(a_slice_and_its_requantization_are_one_pass),
        GRAPH_TEST(a_table_has_a_slot_that_validation_checks),
        GRAPH_TEST(a_table_may_be_computed_and_lives_until_its_pass),
        GRAPH_TEST(a_factory_gets_every_slot_densely),
        GRAPH_TEST(random_chains_give_what_their_operators_give_one_by_one),
    };
    return cmocka_run_group_tests_name("conversions", tests, NULL, NULL);
}
