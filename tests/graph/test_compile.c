#include "graph/builder.h"
#include "graph/suites.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

static void *run_chain(ac_graph *graph, bool unfolded, const void *input, size_t *bytes)
{
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.unfolded = unfolded});
    *bytes = ac_tensor_bytes(ac_compiled_graph_output_info(compiled, 0));
    void *output = malloc(*bytes);
    run_one(compiled, input, output);
    ac_compiled_graph_destroy(compiled);
    return output;
}

/* The chain takes so many passes and bytes of workspace, and gives what it gives unfolded. The data
 * is integers, so that a mean's order of summation does not show. */
static void assert_chain(ac_type type, ac_shape shape, const ac_layer_desc *steps, size_t count,
                         size_t passes, size_t workspace)
{
    ac_graph *graph = NULL;
    assert_int_equal(ac_graph_create(NULL, &graph, NULL), AC_OK);
    const ac_tensor_info info = dense_info(type, shape);
    add(graph, add_chain(graph, add_input(graph, info), steps, count), OUTPUT, NULL);
    assert_compiles_to(graph, NULL, passes, workspace);

    void *input = malloc(ac_tensor_bytes(&info));
    for (ptrdiff_t i = 0; i < ac_shape_elements(&shape); i++) {
        if (type == AC_TYPE_F32)
            ((float *)input)[i] = (float)(i % 8191);
        else
            ((uint8_t *)input)[i] = (uint8_t)(i % 251);
    }
    size_t bytes = 0;
    void *folded = run_chain(graph, false, input, &bytes);
    void *unfolded = run_chain(graph, true, input, &bytes);
    assert_int_equal(memcmp(folded, unfolded, bytes), 0);
    free(unfolded);
    free(folded);
    free(input);
    ac_graph_destroy(graph);
}

static void the_six_benchmark_chains_take_one_pass_and_no_workspace(void **state)
{
    (void)state;
    const ac_layer_desc crop_and_swap = {
        AC_LAYER_STRIDED_SLICE,
        .strided_slice = {
            4, {0, 16, 16}, {0, 240, 240}, {1, 1, 1, -1}, .begin_mask = 9, .end_mask = 9}};
    const ac_type f32 = AC_TYPE_F32;
    assert_chain(AC_TYPE_U8, SHAPE(1, 256, 256, 3), STEPS(crop_and_swap, TRANSPOSE(0, 3, 1, 2)), 1,
                 0);
    assert_chain(f32, SHAPE(1, 197, 2304),
                 STEPS(RESHAPE(1, 197, 3, 12, 64), TRANSPOSE(2, 0, 3, 1, 4), slice(0, 1, 2, 1),
                       TRANSPOSE(0, 1, 2, 4, 3)),
                 1, 0);
    assert_chain(f32, SHAPE(1, 7, 7, 1280), STEPS(TRANSPOSE(0, 3, 1, 2), MEAN(2, 3)), 1, 0);
    assert_chain(f32, SHAPE(1, 197, 768), STEPS(slice(1, 1, 197, 1), MEAN(1)), 1, 0);
    assert_chain(f32, SHAPE(1, 84, 8400), STEPS(TRANSPOSE(0, 2, 1), slice(2, 0, 4, 1)), 1, 0);
    assert_chain(f32, SHAPE(1, 116, 28, 28),
                 STEPS(RESHAPE(1, 2, 58, 28, 28), TRANSPOSE(0, 2, 1, 3, 4), RESHAPE(1, 116, 28, 28),
                       slice(1, 58, 116, 1)),
                 1, 0);
}

/* Shuffles 12 channels in 3 groups, then applies `step`. */
static void assert_after_shuffle(ac_layer_desc step, size_t passes)
{
    assert_chain(AC_TYPE_U8, SHAPE(3, 4, 5), STEPS(TRANSPOSE(1, 0, 2), RESHAPE(12, 5), step),
                 passes, passes == 1 ? 0 : 60);
}

static void a_reshape_that_strides_cannot_express_folds_unless_a_view_cuts_across_it(void **state)
{
    (void)state;
    assert_after_shuffle(TRANSPOSE(1, 0), 1);
    assert_after_shuffle(RESHAPE(5, 12), 1);
    assert_after_shuffle(MEAN(0), 1);
    assert_after_shuffle(MEAN(1), 1);
    assert_after_shuffle(slice(0, 3, 9, 1), 1);
    assert_after_shuffle(slice(0, 8, 2, -1), 1);
    assert_after_shuffle(slice(0, 1, 12, 3), 1);
    assert_after_shuffle(slice(0, 4, 6, 1), 1);
    assert_after_shuffle(slice(0, 1, 7, 1), 2);
    assert_after_shuffle(slice(0, 0, 7, 1), 2);
    assert_after_shuffle(slice(0, 0, 12, 2), 2);
    assert_chain(AC_TYPE_U8, SHAPE(2, 3), STEPS(TRANSPOSE(1, 0), RESHAPE(2, 3), MEAN(0)), 2, 6);
}

static void more_factors_than_axes_take_another_pass(void **state)
{
    (void)state;
    const ac_shape shape = SHAPE(4, 2, 2, 2, 2, 2, 2, 2);
    const ac_layer_desc reverse = {.type = AC_LAYER_TRANSPOSE};
    assert_chain(AC_TYPE_U8, shape, STEPS(reverse, RESHAPE(256, 2), TRANSPOSE(1, 0)), 2, 512);
    assert_chain(AC_TYPE_U8, shape, STEPS(reverse, RESHAPE(256, 2), MEAN(1)), 2, 512);
    assert_chain(AC_TYPE_U8, shape, STEPS(reverse, MEAN(0), RESHAPE(128, 2), TRANSPOSE(1, 0)), 2,
                 256);
}

static void views_behind_a_mean_fold_into_it(void **state)
{
    (void)state;
    assert_chain(AC_TYPE_U8, SHAPE(4, 5, 6),
                 STEPS(slice(2, 5, 0, -2), MEAN(1), TRANSPOSE(1, 0), slice(1, 3, 0, -1),
                       UNSQUEEZE(0), RESHAPE(-1)),
                 1, 0);
}

static void two_means_never_merge(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_I8, SHAPE(2, 2)));
    add_chain(graph, input, STEPS(MEAN(1), MEAN(0), OUTPUT));
    assert_compiles_to(graph, NULL, 2, 2);
    size_t bytes = 0;
    int8_t *result = run_chain(graph, false, (int8_t[]){0, 1, 1, 2}, &bytes);
    assert_int_equal(*result, 2); /* One mean of all four would round to 1. */
    free(result);
}

static void a_view_is_folded_into_each_reader_but_a_mean_is_taken_once(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(4, 5, 6)));
    ac_layer *turned = add(graph, input, TRANSPOSE(2, 1, 0), NULL);
    ac_layer *mean = add(graph, turned, MEAN(1), NULL);
    add(graph, turned, OUTPUT, NULL);
    add_chain(graph, mean, STEPS(slice(0, 0, 3, 1), OUTPUT));
    assert_compiles_to(graph, NULL, 2, 0);

    ac_layer *unread = add(graph, mean, slice(0, 3, 6, 1), NULL);
    assert_compiles_to(graph, NULL, 2, 0);
    add(graph, unread, OUTPUT, NULL);
    assert_compiles_to(graph, NULL, 4, 24 * sizeof(float));

    add(graph, mean, OUTPUT, NULL); /* Now the mean has a place outside the workspace. */
    assert_compiles_to(graph, NULL, 4, 0);
}

static void a_chain_of_20_stored_tensors_needs_the_workspace_of_two(void **state)
{
    ac_graph *graph = *state;
    ac_layer *last = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(8, 6)));
    for (int i = 0; i < 21; i++)
        last = add(graph, last, TRANSPOSE(1, 0), NULL);
    add(graph, last, OUTPUT, NULL);
    assert_compiles_to(graph, &(ac_compile_options){.unfolded = true}, 21, sizeof(float[2][48]));
    assert_compiles_to(graph, NULL, 1, 0);
}

static void the_workspace_does_not_depend_on_the_order_of_the_outputs(void **state)
{
    (void)state;
    enum { MEANS = 100 };
    FOR_EACH_ROUND (random, 5) {
        ac_graph *graph;
        assert_ok(ac_graph_create(NULL, &graph, &error));
        ac_layer *means[MEANS];
        ac_layer *last = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(1, 4, 4)));
        for (int i = 0; i < MEANS; i++)
            means[i] = last = add_chain(graph, last, STEPS(MEAN(0), UNSQUEEZE(0)));
        int order[MEANS];
        random_shuffle(random, MEANS, order);
        for (int i = 0; i < MEANS; i++)
            add_chain(graph, means[order[i]], STEPS(TRANSPOSE(0, 2, 1), OUTPUT));
        ac_compiled_graph *compiled = compile(graph, NULL);
        assert_int_equal(ac_compiled_graph_workspace_size(compiled), 2 * 16 * sizeof(float));
        ac_compiled_graph_destroy(compiled);
        ac_graph_destroy(graph);
    }
}

static void a_freed_slot_grows_for_a_larger_tensor(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(4, 64)));
    add_chain(graph, input, STEPS(MEAN(1), MEAN(0), OUTPUT));
    add_chain(graph, input, STEPS(MEAN(0), MEAN(0), OUTPUT));
    assert_compiles_to(graph, NULL, 4, 64);
}

static void a_workspace_whose_size_overflows_is_refused(void **state)
{
    ac_graph *graph = *state;
    const ac_tensor_info huge = {.shape = LIST(PTRDIFF_MAX / 2 + 1), .type = AC_TYPE_U8};
    add_chain(graph, add_input(graph, huge), STEPS(RESHAPE(-1), RESHAPE(-1), RESHAPE(-1), OUTPUT));
    const ac_compile_options options = {.unfolded = true};
    ac_compiled_graph *compiled = NULL;
    assert_fails(ac_graph_compile(graph, &options, &compiled, &error), AC_ERROR_OVERFLOW,
                 "workspace");
    assert_null(compiled);
}

static void a_factory_takes_over_one_layer_and_the_rest_still_folds(void **state)
{
    ac_graph *graph = *state;
    ac_layer *last = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3, 4)));
    last = add_chain(graph, last, STEPS(slice(2, 0, 4, 2), TRANSPOSE(2, 0, 1)));
    last = add(graph, last, RESHAPE(4, 3), "mine");
    add_chain(graph, last, STEPS(slice(0, 1, 4, 1), TRANSPOSE(1, 0), MEAN(0), OUTPUT));
    add(graph, last, MEAN(0), "unread");

    negator workloads = {0};
    const ac_workload_factory factory = negator_factory(&workloads);
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.factory = &factory});
    assert_int_equal(workloads.offers, 6);
    assert_int_equal(workloads.live, 1);
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 3);

    float input[24];
    float output[3];
    fill_iota(input, 24);
    run_one(compiled, input, output);
    assert_memory_equal(output, ((float[]){-16, -6, -18}), sizeof output);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(workloads.live, 0);
}

static void a_workload_uses_dense_inputs_and_outputs_where_they_lie(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(3, 2)));
    ac_layer *rows = add(graph, input, slice(0, 1, 3, 1), NULL);
    add(graph, add(graph, rows, TRANSPOSE(1, 0), "mine"), OUTPUT, NULL);
    negator workloads = {0};
    const ac_workload_factory factory = negator_factory(&workloads);
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.factory = &factory});
    assert_int_equal(ac_compiled_graph_pass_count(compiled), 1);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);
    float output[4];
    run_one(compiled, (float[]){0, 1, 2, 3, 4, 5}, output);
    assert_memory_equal(output, ((float[]){-2, -4, -3, -5}), sizeof output);
    ac_compiled_graph_destroy(compiled);
}

static void a_pass_that_cannot_be_planned_is_blamed_on_its_layer(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_I64, SHAPE(2, 3)));
    ac_layer *mean = add(graph, input, MEAN(0), "pool");
    ac_layer *output = add(graph, add(graph, mean, UNSQUEEZE(0), NULL), OUTPUT, "y");
    ac_compiled_graph *compiled = NULL;
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), AC_ERROR_UNSUPPORTED,
                 "layer 1 (mean \"pool\"): ");

    declare(input, dense_info(AC_TYPE_F32, SHAPE(2, 2, 3)));
    declare(output, (ac_tensor_info){.shape = LIST(1, 2, 3), .strides = {0, 8, 4}});
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), AC_ERROR_OVERLAP,
                 "layer 3 (output \"y\"): output elements may overlap: stride 8 of axis 1");
    assert_null(compiled);
}

static void malformed_options_and_a_graph_with_no_output_are_refused(void **state)
{
    ac_graph *graph = *state;
    ac_compiled_graph *compiled = NULL;
    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), invalid, "no output layer");
    add_chain(graph, add_input(graph, dense_info(AC_TYPE_U8, SHAPE(2))), STEPS(MEAN(0), OUTPUT));
    assert_fails(ac_graph_compile(NULL, NULL, &compiled, &error), invalid, "graph is NULL");
    assert_fails(ac_graph_compile(graph, NULL, NULL, &error), invalid, "compiled is NULL");

    const struct {
        ac_compile_options options;
        const char *words;
    } cases[] = {
        {{.size = 1}, "options has size 1"},
        {{.validation = AC_VALIDATE_ONLY}, "AC_VALIDATE_ONLY"},
        {{.plan_options = &(ac_plan_options){.size = 1}}, "plan_options has size 1"},
        {{.factory = &(ac_workload_factory){.size = 1}}, "factory has size 1"},
        {{.factory = &(ac_workload_factory){0}}, "create is NULL"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(ac_graph_compile(graph, &cases[i].options, &compiled, &error), invalid,
                     cases[i].words);
    assert_null(compiled);
}

/* The bytes that building and compiling a chain allocate. */
static size_t bytes_for_chain(size_t length, bool unfolded)
{
    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    ac_graph *graph = NULL;
    assert_int_equal(ac_graph_create(&allocator, &graph, NULL), AC_OK);
    ac_layer *reader = add(graph, NULL, OUTPUT, NULL);
    for (size_t i = 0; i <= length; i++) { /* Backward, so that the order has to be found. */
        ac_layer *source = i < length ? add(graph, NULL, TRANSPOSE(1, 0), NULL)
                                      : add_input(graph, dense_info(AC_TYPE_U8, SHAPE(2, 8)));
        assert_int_equal(ac_layer_connect(source, reader, 0, NULL), AC_OK);
        reader = source;
    }

    ac_compiled_graph *compiled =
        compile_on_small_stack(graph, &(ac_compile_options){.unfolded = unfolded});
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), unfolded ? 32 : 0);
    ac_compiled_graph_destroy(compiled);
    return memory.bytes;
}

static void a_chain_of_10000_layers_compiles_in_linear_memory_on_a_small_stack(void **state)
{
    (void)state;
    const size_t folded = bytes_for_chain(10000, false);
    assert_in_range(folded, 0, 11 * bytes_for_chain(1000, false));
    assert_in_range(folded / 10000, 0, 2048);
    assert_in_range(bytes_for_chain(10000, true), 0, 11 * bytes_for_chain(1000, true));
}

int test_compile(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_six_benchmark_chains_take_one_pass_and_no_workspace),
        cmocka_unit_test(a_reshape_that_strides_cannot_express_folds_unless_a_view_cuts_across_it),
        cmocka_unit_test(more_factors_than_axes_take_another_pass),
        cmocka_unit_test(views_behind_a_mean_fold_into_it),
        GRAPH_TEST(two_means_never_merge),
        GRAPH_TEST(a_view_is_folded_into_each_reader_but_a_mean_is_taken_once),
        GRAPH_TEST(a_chain_of_20_stored_tensors_needs_the_workspace_of_two),
        cmocka_unit_test(the_workspace_does_not_depend_on_the_order_of_the_outputs),
        GRAPH_TEST(a_freed_slot_grows_for_a_larger_tensor),
        GRAPH_TEST(a_workspace_whose_size_overflows_is_refused),
        GRAPH_TEST(a_factory_takes_over_one_layer_and_the_rest_still_folds),
        GRAPH_TEST(a_workload_uses_dense_inputs_and_outputs_where_they_lie),
        GRAPH_TEST(a_pass_that_cannot_be_planned_is_blamed_on_its_layer),
        GRAPH_TEST(malformed_options_and_a_graph_with_no_output_are_refused),
        cmocka_unit_test(a_chain_of_10000_layers_compiles_in_linear_memory_on_a_small_stack),
    };
    return cmocka_run_group_tests_name("compile", tests, NULL, NULL);
}
