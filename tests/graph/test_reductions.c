/* Reduce and sliding windows layers: what folds, and what is stored. */
#include "graph/random_layers.h"
#include "graph/suites.h"
#include "support/oracle.h"

#define TO_F32 CONVERT(.type = AC_TYPE_F32)

/* Of an NHWC tensor. */
#define WINDOWS_3X3(step) WINDOWS(.axes = AXES(1, 2), .sizes = {3, 3}, .steps = {step, step})
#define MAX_POOL          REDUCE(MAX, .axes = AXES(4, 5))

static ac_tensor_info quantized_info(ac_type type, ac_shape shape, float scale, int32_t zero_point)
{
    ac_tensor_info info = dense_info(type, shape);
    info.quantization = (ac_quantization){scale, zero_point};
    return info;
}

/* A chain compiles to so many passes and bytes of workspace, and gives the oracle's bits. */
static void expect_chain(ac_tensor_info info, const ac_layer_desc *steps, size_t count,
                         size_t passes, size_t workspace)
{
    test_tensor input = tensor_create(&info);
    test_random random = {count};
    FOR_EACH_ELEMENT (cursor, &input)
        element_store(info.type, cursor.element, (double)random_between(&random, -128, 127));
    test_tensor expected = oracle_copy(&input);
    for (size_t i = 0; i < count; i++) {
        test_tensor before = expected;
        expected = oracle_layer(&before, &steps[i], before.info.quantization);
        tensor_free(&before);
    }

    ac_graph *graph;
    assert_ok(ac_graph_create(NULL, &graph, &error));
    add(graph, add_chain(graph, add_input(graph, info), steps, count), OUTPUT, "y");
    assert_compiles_to(graph, NULL, passes, workspace);
    ac_compiled_graph *compiled = compile(graph, NULL);
    test_tensor output = tensor_create(&expected.info);
    run_one(compiled, input.data, output.data);
    assert_true(tensors_match(&output, &expected));
    ac_compiled_graph_destroy(compiled);
    ac_graph_destroy(graph);
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

static void a_reduction_folds_with_the_views_on_both_sides(void **state)
{
    (void)state;
    const ac_layer_desc reductions[] = {
        REDUCE(SUM, .axes = AXES(0, 2), .type = AC_TYPE_I32), REDUCE(MIN, .axes = AXES(1)),
        REDUCE(SUM_OF_SQUARES, .axes = AXES(2), .type = AC_TYPE_I64),
        REDUCE(ARGMAX, .axes = AXES(0), .last_index = true, .keep_dims = true)};
    for (size_t i = 0; i < COUNT_OF(reductions); i++)
        expect_chain(dense_info(AC_TYPE_I8, SHAPE(6, 8, 5)),
                     STEPS(slice(1, 7, 0, -2), TRANSPOSE(2, 0, 1), reductions[i], UNSQUEEZE(0),
                           slice(1, 0, 3, 1)),
                     1, 0);
}

static void an_index_folds_only_where_its_axis_has_one_stride(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(2, 4, 6));
    const ac_layer_desc argmax = REDUCE(ARGMAX, .axes = AXES(1));
    expect_chain(info, STEPS(RESHAPE(2, 24), argmax), 1, 0);
    expect_chain(info, STEPS(TRANSPOSE(0, 2, 1), RESHAPE(2, 24), argmax), 2, 192);
    expect_chain(info, STEPS(TRANSPOSE(0, 2, 1), RESHAPE(2, 24), REDUCE(MAX, .axes = AXES(1))), 1,
                 0);
    expect_chain(info, STEPS(slice(1, 2, 3, 1), argmax), 1, 0);
}

static void an_extreme_or_an_index_reads_the_elements_from_before_a_dequantize(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(8, 20);
    const ac_tensor_info infos[] = {
        quantized_info(AC_TYPE_I8, shape, 0.3F, -7), quantized_info(AC_TYPE_U8, shape, 1e-3F, 128),
        quantized_info(AC_TYPE_I16, shape, 7, 30000), dense_info(AC_TYPE_F16, shape)};
    const ac_layer_desc reductions[] = {
        REDUCE(MIN, .axes = AXES(0)), REDUCE(MAX, .axes = AXES(1)), REDUCE(ARGMIN, .axes = AXES(1)),
        REDUCE(ARGMAX, .axes = AXES(0)), REDUCE(ARGMAX, .axes = AXES(1), .type = AC_TYPE_U8)};
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        for (size_t r = 0; r < COUNT_OF(reductions); r++)
            expect_chain(infos[i], STEPS(TO_F32, TRANSPOSE(1, 0), reductions[r]), 1, 0);
}

static void a_conversion_that_could_change_the_winner_runs_first(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(2, 64);
    const ac_tensor_info bytes = dense_info(AC_TYPE_I8, shape);
    const ac_layer_desc argmax = REDUCE(ARGMAX, .axes = AXES(1));
    const ac_layer_desc to_floats[] = {
        CONVERT(.type = AC_TYPE_F32, .scale = {.count = 1, .at = {-2}}),
        CONVERT(.type = AC_TYPE_F32, .scale = {.count = 2, .at = {1, -1}}),
        /* Under these, elements that differ become equal. */
        CONVERT(.type = AC_TYPE_F32, .offset = {.count = 1, .at = {0x1p30F}}),
        CONVERT(.type = AC_TYPE_F32, .scale = {.count = 1, .at = {0x1p125F}}),
    };
    for (size_t i = 0; i < COUNT_OF(to_floats); i++)
        expect_chain(bytes, STEPS(to_floats[i], argmax), 1, 0);
    expect_chain(bytes, STEPS(CONVERT(.type = AC_TYPE_U8), REDUCE(ARGMIN, .axes = AXES(1))), 1, 0);
    expect_chain(quantized_info(AC_TYPE_I16, shape, 1, -30000),
                 STEPS(CONVERT(.type = AC_TYPE_BF16), argmax), 1, 0);
    expect_chain(dense_info(AC_TYPE_U32, shape), STEPS(TO_F32, argmax), 1, 0);
}

static void conversions_on_both_sides_of_a_reduction_are_in_its_pass(void **state)
{
    (void)state;
    const ac_tensor_info bytes = quantized_info(AC_TYPE_I8, SHAPE(2, 64), 0.25F, 3);
    const ac_layer_desc quantize = CONVERT(.type = AC_TYPE_U8, .quantization = {0.75F, 9});
    expect_chain(bytes, STEPS(TO_F32, REDUCE(SUM, .axes = AXES(1))), 1, 0);
    expect_chain(bytes, STEPS(TO_F32, MEAN(1), CONVERT(.type = AC_TYPE_F16)), 1, 0);
    expect_chain(dense_info(AC_TYPE_F32, bytes.shape),
                 STEPS(REDUCE(MAX, .axes = AXES(0)), quantize), 1, 0);
}

/* The sum overflows, so the terms are read again, and go through the conversion again. */
static void a_mean_of_converted_terms_is_right_where_their_sum_overflows(void **state)
{
    (void)state;
    const ac_layer_desc huge =
        CONVERT(.type = AC_TYPE_F32, .offset = {1, .at = {-896}}, .scale = {1, .at = {0x1p117}});
    const ac_layer_desc by_column =
        CONVERT(.type = AC_TYPE_F32, .axis = 1, .offset = {1, .at = {-896}},
                .scale = {4, .at = {0x1p114, 0x1p117, 0x1p116, 0x1p117}});
    expect_chain(dense_info(AC_TYPE_I8, SHAPE(3, 128)), STEPS(huge, MEAN(1)), 1, 0);
    expect_chain(dense_info(AC_TYPE_I8, SHAPE(64, 4)), STEPS(by_column, MEAN(0)), 1, 0);
    expect_chain(dense_info(AC_TYPE_I8, SHAPE(64, 4)), STEPS(by_column, MEAN(1)), 1, 0);
    expect_chain(dense_info(AC_TYPE_I8, SHAPE(64, 4)), STEPS(by_column, MEAN(0, 1)), 1, 0);
}

static void pooling_is_one_pass(void **state)
{
    (void)state;
    const ac_tensor_info image = dense_info(AC_TYPE_I8, SHAPE(1, 8, 8, 4));
    expect_chain(image, STEPS(WINDOWS_3X3(2), MAX_POOL), 1, 0);
    expect_chain(image, STEPS(WINDOWS_3X3(1), MEAN(4, 5), TRANSPOSE(0, 3, 1, 2)), 1, 0);
    expect_chain(image, STEPS(TO_F32, TRANSPOSE(0, 2, 3, 1), WINDOWS_3X3(1), MAX_POOL), 1, 0);
}

static void pooling_stores_the_image_and_never_its_windows(void **state)
{
    (void)state;
    const ac_tensor_info image = dense_info(AC_TYPE_I8, SHAPE(1, 6, 6, 4));
    const ac_layer_desc pad = PAD(4, .before = {0, 1, 1, 0}, .after = {0, 1, 1, 0});
    const ac_layer_desc sum = REDUCE(SUM, .axes = AXES(4, 5));
    const size_t bytes = (size_t)6 * 6 * 4;
    const size_t padded_bytes = (size_t)8 * 8 * 4;
    expect_chain(image, STEPS(pad, WINDOWS_3X3(1), MAX_POOL), 6, padded_bytes);
    expect_chain(image, STEPS(pad, WINDOWS_3X3(2), MEAN(4, 5)), 6, padded_bytes);
    expect_chain(image, STEPS(TO_F32, WINDOWS_3X3(1), sum), 2, bytes * sizeof(float));
    expect_chain(image, STEPS(WINDOWS_3X3(1), TO_F32, sum), 2, bytes * sizeof(float));
    expect_chain(image,
                 STEPS(REDUCE(MIN, .axes = AXES(0), .keep_dims = true), WINDOWS_3X3(1), MAX_POOL),
                 2, bytes);
}

static void the_readers_of_converted_windows_share_one_converted_image(void **state)
{
    ac_graph *graph = *state;
    ac_layer *windows =
        add_chain(graph, add_input(graph, dense_info(AC_TYPE_I8, SHAPE(1, 8, 8, 4))),
                  STEPS(WINDOWS_3X3(1), TO_F32));
    add_chain(graph, windows, STEPS(slice(3, 0, 2, 1), MEAN(4, 5), OUTPUT));
    add_chain(graph, windows, STEPS(slice(3, 2, 4, 1), MEAN(4, 5), OUTPUT));
    assert_compiles_to(graph, NULL, 3, sizeof(float[8][8][4]));
}

static void a_copy_of_windows_is_im2col(void **state)
{
    (void)state;
    expect_chain(dense_info(AC_TYPE_F32, SHAPE(1, 5, 5, 2)),
                 STEPS(WINDOWS_3X3(1), TRANSPOSE(0, 1, 2, 4, 5, 3), RESHAPE(9, 18)), 1, 0);
}

static void a_reduction_of_nothing_reads_nothing(void **state)
{
    (void)state;
    const ac_tensor_info empty = dense_info(AC_TYPE_I8, SHAPE(3, 0));
    expect_chain(empty, STEPS(TO_F32, REDUCE(MAX, .axes = AXES(1))), 1, 0);
    expect_chain(empty, STEPS(REDUCE(SUM, .axes = AXES(1), .type = AC_TYPE_I64)), 1, 0);
}

static void a_reduce_layer_may_declare_its_own_quantization(void **state)
{
    ac_layer *input = add_input(*state, quantized_info(AC_TYPE_U8, SHAPE(2), 0.5F, 10));
    ac_layer *sum = add(*state, input, REDUCE(SUM, .keep_dims = true), "sum");
    declare(sum, quantized_info(AC_TYPE_U8, SHAPE(1), 4, 1));
    add(*state, sum, OUTPUT, "y");
    ac_compiled_graph *compiled = compile(*state, NULL);
    uint8_t result = 0;
    run_one(compiled, (uint8_t[]){210, 210}, &result);
    assert_int_equal(result, 51);
    ac_compiled_graph_destroy(compiled);
}

static void validation_names_the_layer_that_it_refuses(void **state)
{
    (void)state;
    const struct {
        ac_layer_desc desc;
        ac_status status;
        const char *words;
    } cases[] = {
        {REDUCE(VARIANCE, .axes = AXES(0)), AC_ERROR_UNSUPPORTED, "reduce \"bad\"|variance|i32"},
        {REDUCE(ARGMAX, .axes = AXES(1)), AC_ERROR_INVALID, "reduce \"bad\"|axis 1 is empty"},
        {WINDOWS(.axes = AXES(0), .sizes = {4}), AC_ERROR_INVALID, "windows \"bad\"|does not fit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ac_graph *graph;
        assert_ok(ac_graph_create(NULL, &graph, &error));
        add(graph, add_input(graph, dense_info(AC_TYPE_I32, SHAPE(3, 0))), cases[i].desc, "bad");
        assert_fails(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, &error), cases[i].status,
                     cases[i].words);
        ac_graph_destroy(graph);
    }
}

static ac_status compile_pooling(ledger *memory)
{
    const ac_allocator allocator = ledger_allocator(memory);
    const size_t refuse = memory->refuse;
    ac_graph *graph;
    memory->refuse = 0;
    assert_ok(ac_graph_create(&allocator, &graph, &error));
    add_chain(graph, add_input(graph, dense_info(AC_TYPE_I8, SHAPE(1, 6, 6, 4))),
              STEPS(PAD(4, .after = {0, 1, 1, 0}), WINDOWS_3X3(1), TO_F32, MEAN(4, 5), OUTPUT));
    memory->refuse = memory->requests + refuse;
    ac_compiled_graph *compiled = NULL;
    const ac_status status = ac_graph_compile(graph, NULL, &compiled, NULL);
    ac_compiled_graph_destroy(compiled);
    ac_graph_destroy(graph);
    return status;
}

static void a_refused_allocation_while_compiling_a_pooling_leaks_nothing(void **state)
{
    (void)state;
    ac_status status = AC_ERROR_OUT_OF_MEMORY;
    for (size_t refuse = 1; status == AC_ERROR_OUT_OF_MEMORY; refuse++) {
        ledger memory = {.refuse = refuse};
        status = compile_pooling(&memory);
        assert_int_equal(memory.live, 0);
        assert_int_equal(status == AC_OK, memory.requests < memory.refuse);
    }
    assert_int_equal(status, AC_OK);
}

int test_reductions(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduction_folds_with_the_views_on_both_sides),
        cmocka_unit_test(an_index_folds_only_where_its_axis_has_one_stride),
        cmocka_unit_test(an_extreme_or_an_index_reads_the_elements_from_before_a_dequantize),
        cmocka_unit_test(a_conversion_that_could_change_the_winner_runs_first),
        cmocka_unit_test(conversions_on_both_sides_of_a_reduction_are_in_its_pass),
        cmocka_unit_test(a_mean_of_converted_terms_is_right_where_their_sum_overflows),
        cmocka_unit_test(pooling_is_one_pass),
        cmocka_unit_test(pooling_stores_the_image_and_never_its_windows),
        GRAPH_TEST(the_readers_of_converted_windows_share_one_converted_image),
        cmocka_unit_test(a_copy_of_windows_is_im2col),
        cmocka_unit_test(a_reduction_of_nothing_reads_nothing),
        GRAPH_TEST(a_reduce_layer_may_declare_its_own_quantization),
        cmocka_unit_test(validation_names_the_layer_that_it_refuses),
        cmocka_unit_test(a_refused_allocation_while_compiling_a_pooling_leaks_nothing),
    };
    return cmocka_run_group_tests_name("reductions", tests, NULL, NULL);
}
