#include "graph/builder.h"
#include "graph/suites.h"

#include <math.h>

static ac_layer *input(ac_builder *b, ac_shape shape)
{
    return ac_build_input(b, ac_dense(AC_TYPE_F32, shape));
}

/* Finishes a graph of one output, and runs it on its own workspace. */
static void finish_and_run(ac_builder *b, const void *const *inputs, void *output)
{
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(b, &compiled, &error));
    assert_ok(ac_compiled_graph_run(compiled, inputs, &output, NULL, 0, NULL, &error));
    ac_compiled_graph_destroy(compiled);
}

static void assert_near(const float *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(actual[i] - expected[i]) <= 1e-5F * (1 + fabsf(expected[i]))))
            fail_msg("element %zu is %g, not %g", i, (double)actual[i], (double)expected[i]);
}

static void the_macros_count_and_evaluate_each_entry_once(void **state)
{
    (void)state;
    int next = 2;
    const ac_shape shape = AC_SHAPE(7, next++, 1 << 2);
    assert_values(shape.extents, shape.rank, 7, 2, 4);
    assert_int_equal(next, 3);
    const ac_axes axes = AC_AXES(1, -1);
    assert_values(axes.at, axes.count, 1, -1);
    assert_int_equal(AC_AXES().count, 0);
    const ac_tensor_info scalar = ac_dense(AC_TYPE_I16, AC_SHAPE());
    assert_int_equal(scalar.shape.rank, 0);
    assert_ok(ac_tensor_info_validate(&scalar, &error));
    const ac_tensor_info info = ac_dense(AC_TYPE_I16, shape);
    assert_values(info.strides, info.shape.rank, 16, 8, 2);
}

static void a_bad_dense_info_is_refused_by_what_takes_it(void **state)
{
    (void)state;
    const struct {
        ac_tensor_info info;
        ac_status status;
        const char *text;
    } cases[] = {
        {ac_dense(AC_TYPE_F32, AC_SHAPE(2, -3)), AC_ERROR_INVALID, "-3"},
        {ac_dense(AC_TYPE_F32, AC_SHAPE(2, -1)), AC_ERROR_INVALID, "[2,?]"},
        {ac_dense(AC_TYPE_UNKNOWN, AC_SHAPE(2)), AC_ERROR_INVALID, "type 0"},
        {ac_dense(AC_TYPE_F32, AC_SHAPE(PTRDIFF_MAX / 2)), AC_ERROR_OVERFLOW, "overflows"},
        {ac_dense(AC_TYPE_F32, AC_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1)), AC_ERROR_INVALID, "rank 9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(ac_tensor_info_validate(&cases[i].info, NULL), cases[i].status);
        ac_builder b = ac_build_start(NULL);
        assert_null(ac_build_input(&b, cases[i].info));
        assert_fails(ac_build_finish(&b, NULL, &error), cases[i].status, cases[i].text);
    }
}

static void a_residual_add_and_a_softmax_take_six_lines(void **state)
{
    (void)state;
    ac_compiled_graph *compiled;
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(1, 3)));
    ac_layer *y = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(1, 3)));
    ac_build_output(&b, ac_build_softmax(&b, ac_build_add(&b, x, y), -1));
    assert_ok(ac_build_finish(&b, &compiled, &error));

    float result[3];
    const void *inputs[] = {(float[]){-INFINITY, 2, 3}, (float[]){0, -2, -2}};
    assert_ok(ac_compiled_graph_run(compiled, inputs, (void *[]){result}, NULL, 0, NULL, &error));
    assert_near(result, (float[]){0, 0.268941F, 0.731059F}, 3);
    ac_compiled_graph_destroy(compiled);
}

static const float six[2][3] = {{1, -2, 3}, {-4, 6, 5}};

/* Asserts what an expression of `b` and of `x`, which holds `six`, gives as f32. */
#define assert_gives(expression, ...)                                                              \
    do {                                                                                           \
        ac_builder builder = ac_build_start(NULL), *b = &builder;                                  \
        ac_layer *x = input(b, AC_SHAPE(2, 3));                                                    \
        assert_result(b, expression, (const float[]){__VA_ARGS__},                                 \
                      COUNT_OF(((const float[]){__VA_ARGS__})));                                   \
    } while (0)

static void assert_result(ac_builder *b, ac_layer *last, const float *expected, size_t count)
{
    const ac_tensor_info info =
        ac_build_info(b, ac_build_output(b, ac_build_convert(b, last, AC_TYPE_F32)));
    float result[12];
    finish_and_run(b, (const void *[]){six}, result);
    assert_int_equal(ac_shape_elements(&info.shape), count);
    assert_near(result, expected, count);
}

static void the_calls_for_arithmetic_give_their_functions(void **state)
{
    (void)state;
    assert_gives(ac_build_add(b, x, ac_build_scalar(b, 2)), 3, 0, 5, -2, 8, 7);
    assert_gives(ac_build_sub(b, ac_build_scalar(b, 2), x), 1, 4, -1, 6, -4, -3);
    assert_gives(ac_build_mul(b, x, ac_build_constant(b, ac_dense(AC_TYPE_F32, AC_SHAPE(3)), six)),
                 1, 4, 9, -4, -12, 15);
    assert_gives(ac_build_div(b, x, ac_build_scalar(b, 2)), 0.5F, -1, 1.5F, -2, 3, 2.5F);
    assert_gives(ac_build_clip(b, x, -3, 4), 1, -2, 3, -3, 4, 4);
    assert_gives(ac_build_unary(b, AC_UNARY_LEAKY_RELU, x), 1, -0.02F, 3, -0.04F, 6, 5);
    assert_gives(ac_build_unary(b, AC_UNARY_HARDSIGMOID, x), 4 / 6.0F, 1 / 6.0F, 1, 0, 1, 1);
    assert_gives(ac_build_select(b, ac_build_binary(b, AC_BINARY_LESS, x, ac_build_scalar(b, 3)), x,
                                 ac_build_scalar(b, 9)),
                 1, -2, 9, -4, 9, 9);
}

static void a_whole_number_takes_the_type_of_the_integers_beside_it(void **state)
{
    (void)state;
    assert_gives(ac_build_binary(b, AC_BINARY_EQUAL, ac_build_scalar(b, 1),
                                 ac_build_reduce(b, AC_REDUCE_ARGMAX, x, AC_AXES(0))),
                 0, 1, 1);
    assert_gives(ac_build_div(b, ac_build_convert(b, x, AC_TYPE_I32), ac_build_scalar(b, -2)), 0, 1,
                 -1, 2, -3, -2);
    assert_gives(ac_build_select(b, ac_build_binary(b, AC_BINARY_LESS, x, ac_build_scalar(b, 0)),
                                 ac_build_scalar(b, 0x1p40F), ac_build_convert(b, x, AC_TYPE_I64)),
                 1, 0x1p40F, 3, 0x1p40F, 6, 5);
}

static void the_calls_along_axes_give_their_functions(void **state)
{
    (void)state;
    assert_gives(ac_build_layer_norm(b, x, 0, 0), 1, -1, -1, -1, 1, 1);
    assert_gives(ac_build_rms_norm(b, ac_build_slice(b, x, 1, 1, 2), 0, 5), -0.4F, 1.2F);
    assert_gives(ac_build_reduce(b, AC_REDUCE_SUM, x, AC_AXES()), 9);
    assert_gives(ac_build_reduce(b, AC_REDUCE_VARIANCE, x, AC_AXES(0)), 6.25F, 16, 1);
    assert_gives(ac_build_top_k(b, x, -1, 2), 3, 1, 6, 5);
    assert_gives(ac_build_top_k_indices(b, ac_build_transpose(b, x, AC_AXES(1, 0)), 0, 2), 2, 1, 0,
                 2);
    const ac_layer_desc lowest = {
        AC_LAYER_TOP_K, .top_k = {.k = 1, .smallest = true, .indices = true, AC_TYPE_I32}};
    assert_gives(ac_build_layer(b, &lowest, &x, 1), 1, 0, 0);
    assert_gives(ac_build_concat(b, ac_build_top_k(b, x, 0, 0), ac_build_top_k(b, x, 0, 1), 0), 1,
                 6, 5);
}

static void the_calls_for_movement_give_their_views(void **state)
{
    (void)state;
    assert_gives(ac_build_slice(b, x, 0, 1, INT64_MAX), -4, 6, 5);
    assert_gives(ac_build_slice(b, x, -2, 0, -1), 1, -2, 3);
    assert_gives(ac_build_slice(b, x, -1, -2, 3), -2, 3, 6, 5);
    assert_gives(ac_build_slice(b, ac_build_reshape(b, x, AC_SHAPE(-1, 2)), 1, 0, 1), 1, 3, 6);
    assert_gives(ac_build_concat(b, x, ac_build_unary(b, AC_UNARY_RELU, x), 1), 1, -2, 3, 1, 0, 3,
                 -4, 6, 5, 0, 6, 5);
    const int32_t last = -1;
    assert_gives(
        ac_build_gather(b, x, ac_build_constant(b, ac_dense(AC_TYPE_I32, AC_SHAPE()), &last), 1), 3,
        5);
}

/* Asserts the first error of some statements on `b` and on `x`, of shape [2, 3]. */
#define assert_refuses(status, text, ...)                                                          \
    do {                                                                                           \
        ac_builder builder = ac_build_start(NULL), *b = &builder;                                  \
        ac_layer *x = input(b, AC_SHAPE(2, 3));                                                    \
        __VA_ARGS__;                                                                               \
        assert_keeps_error(b, x, status, text);                                                    \
    } while (0)

static void assert_keeps_error(ac_builder *b, ac_layer *x, ac_status status, const char *text)
{
    const size_t layers = ac_graph_layer_count(b->graph);
    assert_null(ac_build_output(b, ac_build_slice(b, ac_build_add(b, x, NULL), 0, 0, 1)));
    assert_null(ac_build_declare(b, x, ac_build_info(b, x)));
    assert_int_equal(ac_build_info(b, x).type, AC_TYPE_UNKNOWN);
    assert_int_equal(ac_graph_layer_count(b->graph), layers);
    ac_compiled_graph *compiled = NULL;
    assert_fails(ac_build_finish(b, &compiled, &error), status, text);
    assert_null(compiled);
    assert_null(b->graph);
}

static void the_first_error_is_kept_and_names_its_layer(void **state)
{
    const ac_status invalid = AC_ERROR_INVALID;
    assert_refuses(invalid, "layer 2 (binary \"residual\")|[2,3]|[4]", b->name = "residual",
                   ac_build_add(b, x, input(b, AC_SHAPE(4))));
    assert_refuses(invalid, "layer 1 (binary)|input 1 is NULL", ac_build_mul(b, x, NULL));
    assert_refuses(invalid, "layer 1 (top-k)|k is 4", ac_build_top_k(b, x, 1, 4));
    assert_refuses(invalid, "layer 1 (strided slice)|axis 40", ac_build_slice(b, x, 40, 0, 1));
    assert_refuses(invalid, "layer 1 (strided slice)|NULL", ac_build_slice(b, NULL, 0, 0, 1));
    assert_refuses(invalid, "layer 1 (unary)|ac_build_clip", ac_build_unary(b, AC_UNARY_CLIP, x));
    assert_refuses(invalid, "layer 1|desc is NULL", ac_build_layer(b, NULL, &x, 1));
    assert_refuses(invalid, "layer 1 (concat)|input_count is 1|takes 2",
                   ac_build_layer(b, &CONCAT(2, 0), &x, 1));
    assert_refuses(invalid, "layer 1 (output)|inputs is NULL", ac_build_layer(b, &OUTPUT, NULL, 1));
    assert_refuses(invalid, "layer 2|is an output", ac_build_output(b, ac_build_output(b, x)));
    assert_refuses(invalid, "layer 1 (top-k)|.indices",
                   ac_build_layer(b,
                                  &(ac_layer_desc){AC_LAYER_TOP_K, .top_k.index_type = AC_TYPE_I32},
                                  &x, 1));
    const float unfit[] = {0.5F, 0x1p31F, NAN};
    for (size_t i = 0; i < COUNT_OF(unfit); i++)
        assert_refuses(
            AC_ERROR_UNSUPPORTED, "(binary)|f32|i32",
            ac_build_add(b, ac_build_convert(b, x, AC_TYPE_I32), ac_build_scalar(b, unfit[i])));
    const float halves[] = {0.5F, 0.5F, 0.5F};
    assert_refuses(invalid, "layer 1 (convert)|mean has 3 values|axis 0 has extent 2",
                   ac_build_normalize(b, x, 0, halves, halves, 3));
    assert_refuses(invalid, "layer 1 (convert)|mean|axis 2",
                   ac_build_normalize(b, x, 2, halves, halves, 3));
    assert_refuses(invalid, "layer 1 (warp)|needs sizes",
                   ac_build_warp(b, x, NULL, (ac_warp_desc){.matrix = {{{1, 0, 0}, {0, 1, 0}}}}));
    ac_layer *foreign = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(1)));
    assert_refuses(invalid, "another graph", ac_build_output(b, foreign));
    assert_refuses(invalid, "another graph", ac_build_info(b, foreign));
}

static void a_builder_that_has_finished_or_never_started_takes_no_call(void **state)
{
    (void)state;
    ac_compiled_graph *compiled;
    ac_builder b = ac_build_start(NULL);
    assert_fails(ac_build_finish(&b, &compiled, &error), AC_ERROR_INVALID, "no output");
    b = ac_build_start(NULL);
    ac_layer *x = ac_build_scalar(&b, 1);
    ac_build_output(&b, x);
    finish_and_run(&b, NULL, &(float){0});
    assert_null(ac_build_output(&b, x));
    assert_fails(ac_build_finish(&b, &compiled, &error), AC_ERROR_INVALID, "has finished");
    assert_fails(ac_build_finish(&(ac_builder){0}, &compiled, &error), AC_ERROR_INVALID,
                 "ac_build_start");
}

static void declarations_and_the_graphs_own_calls_mix_with_the_builders(void **state)
{
    (void)state;
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = input(&b, AC_SHAPE(1, 1));
    ac_layer *turned = add(b.graph, x, TRANSPOSE(1, 0), "by the graph");
    declare(x, ac_dense(AC_TYPE_F32, AC_SHAPE(2, 3)));
    const ac_tensor_info info = ac_build_info(&b, turned);
    assert_shape(&info.shape, SHAPE(3, 2));
    ac_layer *output = ac_build_output(&b, turned);
    assert_non_null(ac_layer_inferred_info(output));
    assert_ptr_equal(ac_build_declare(&b, output, STRIDED(AC_TYPE_F32, SHAPE(3, 2), 4, 12)),
                     output);
    float result[6];
    finish_and_run(&b, (const void *[]){six}, result);
    assert_memory_equal(result, six, sizeof six);
}

/* A custom layer's run: it copies a float. Before that it runs `graph`, if there is one, as a
 * second thread might. */
typedef struct intruder {
    const ac_compiled_graph *graph;
    void *workspace;
    ac_status status;
    ac_error error;
    float result;
} intruder;

static ac_status intrude(void *context, const void *const *inputs, void *output,
                         const ac_scheduler *scheduler, ac_error *error)
{
    (void)error;
    intruder *self = context;
    const ac_compiled_graph *graph = self->graph;
    self->graph = NULL;
    if (graph)
        self->status =
            ac_compiled_graph_run(graph, (const void *[]){&(float){7}}, (void *[]){&self->result},
                                  self->workspace, 1024, scheduler, &self->error);
    memcpy(output, inputs[0], sizeof(float));
    return AC_OK;
}

static void a_second_run_on_the_own_workspace_is_refused_and_spoils_nothing(void **state)
{
    (void)state;
    intruder second = {0};
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_unary(&b, AC_UNARY_NEG, input(&b, AC_SHAPE()));
    const ac_custom_desc custom = {1, &second, .run = intrude};
    ac_build_output(&b, ac_build_custom(&b, custom, &x, ac_build_info(&b, x)));
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(&b, &compiled, &error));

    uint64_t workspace[128];
    for (int is_given = 0; is_given < 2; is_given++) {
        second = (intruder){.graph = compiled, .workspace = is_given ? workspace : NULL};
        float result = 0;
        assert_fails(ac_compiled_graph_run(compiled, NULL, NULL, NULL, 0, NULL, &error),
                     AC_ERROR_INVALID, "inputs is NULL"); /* This too gives the workspace back. */
        assert_ok(ac_compiled_graph_run(compiled, (const void *[]){&(float){2}},
                                        (void *[]){&result}, NULL, 0, NULL, &error));
        assert_true(result == -2 && second.result == (is_given ? -7 : 0));
        assert_int_equal(second.status, is_given ? AC_OK : AC_ERROR_INVALID);
        assert_contains(second.error.message, is_given ? "" : "another run");
    }
    ac_compiled_graph_destroy(compiled);
}

/* The highest of -x, which top-k reads from the workspace. */
static ac_builder start_top_of_negated(const ac_allocator *allocator)
{
    ac_builder b = ac_build_start(allocator);
    b.options.reshapable = true;
    ac_layer *x = input(&b, AC_SHAPE(2));
    for (int i = 0; i < 9; i++)
        x = ac_build_unary(&b, AC_UNARY_NEG, x);
    ac_build_output(&b, ac_build_top_k(&b, x, 0, 1));
    return b;
}

static float run_top_of_negated(const ac_compiled_graph *compiled)
{
    static const float row[1000] = {5, 3, [999] = -8};
    float result;
    assert_ok(ac_compiled_graph_run(compiled, (const void *[]){row}, (void *[]){&result}, NULL, 0,
                                    NULL, &error));
    return result;
}

static void the_own_workspace_follows_a_reshape_or_leaves_the_graph_as_it_was(void **state)
{
    (void)state;
    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    ac_builder b = start_top_of_negated(&allocator);
    ac_compiled_graph *compiled;
    assert_ok(ac_build_finish(&b, &compiled, &error));
    const ac_tensor_info infos[] = {ac_dense(AC_TYPE_F32, AC_SHAPE(1000)),
                                    ac_dense(AC_TYPE_F32, AC_SHAPE(1))};
    memory.refuse = memory.requests + 1;
    assert_fails(ac_compiled_graph_reshape(compiled, &infos[0], 1, &error), AC_ERROR_OUT_OF_MEMORY,
                 "out of memory");
    assert_true(run_top_of_negated(compiled) == -3);
    assert_ok(ac_compiled_graph_reshape(compiled, &infos[0], 1, &error));
    const size_t requests = memory.requests;
    assert_true(run_top_of_negated(compiled) == 8);
    assert_ok(ac_compiled_graph_reshape(compiled, &infos[1], 1, &error));
    assert_true(run_top_of_negated(compiled) == -5);
    assert_int_equal(memory.requests, requests);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(memory.live, 0);
}

static void nothing_leaks_when_an_allocation_fails_or_the_caller_gives_up(void **state)
{
    (void)state;
    for (size_t refused = 1;; refused++) {
        ledger memory = {.refuse = refused};
        const ac_allocator allocator = ledger_allocator(&memory);
        ac_graph_destroy(start_top_of_negated(&allocator).graph);
        assert_int_equal(memory.live, 0);

        memory.requests = 0;
        ac_builder b = start_top_of_negated(&allocator);
        ac_compiled_graph *compiled = NULL;
        const ac_status status = ac_build_finish(&b, &compiled, NULL);
        ac_compiled_graph_destroy(compiled);
        assert_int_equal(memory.live, 0);
        assert_int_equal(status, refused > memory.requests ? AC_OK : AC_ERROR_OUT_OF_MEMORY);
        if (status == AC_OK)
            break;
    }
}

int test_builder(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_macros_count_and_evaluate_each_entry_once),
        cmocka_unit_test(a_bad_dense_info_is_refused_by_what_takes_it),
        cmocka_unit_test(a_residual_add_and_a_softmax_take_six_lines),
        cmocka_unit_test(the_calls_for_arithmetic_give_their_functions),
        cmocka_unit_test(a_whole_number_takes_the_type_of_the_integers_beside_it),
        cmocka_unit_test(the_calls_along_axes_give_their_functions),
        cmocka_unit_test(the_calls_for_movement_give_their_views),
        GRAPH_TEST(the_first_error_is_kept_and_names_its_layer),
        cmocka_unit_test(a_builder_that_has_finished_or_never_started_takes_no_call),
        cmocka_unit_test(declarations_and_the_graphs_own_calls_mix_with_the_builders),
        cmocka_unit_test(a_second_run_on_the_own_workspace_is_refused_and_spoils_nothing),
        cmocka_unit_test(the_own_workspace_follows_a_reshape_or_leaves_the_graph_as_it_was),
        cmocka_unit_test(nothing_leaks_when_an_allocation_fails_or_the_caller_gives_up),
    };
    return cmocka_run_group_tests_name("builder", tests, NULL, NULL);
}
