#include "graph/builder.h"
#include "graph/suites.h"

#include <string.h>

/* Every view and a mean, a branch, and a layer that is added before its source. */
static void build_sample(ac_graph *graph)
{
    ac_layer *late = add(graph, NULL, OUTPUT, "moved");
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3, 4)));
    ac_layer *turned = add_chain(graph, input, STEPS(TRANSPOSE(1, 2, 0), slice(1, 3, 0, -2)));
    ac_layer *moved = add_chain(graph, turned, STEPS(PERMUTE(1, 2, 0), RESHAPE(-1)));
    assert_int_equal(ac_layer_connect(moved, late, 0, NULL), AC_OK);
    add_chain(graph, turned, STEPS(UNSQUEEZE(0), MEAN(1, 3), SQUEEZE(0), OUTPUT));
}

static void assert_runs_like_the_sample(ac_graph *graph)
{
    float input[24];
    float moved[12];
    float means[2];
    fill_iota(input, 24);
    ac_compiled_graph *compiled = compile(graph, NULL);
    run(compiled, (const void *[]){input}, (void *[]){moved, means});
    ac_compiled_graph_destroy(compiled);
    assert_memory_equal(moved, ((float[]){3, 1, 7, 5, 11, 9, 15, 13, 19, 17, 23, 21}),
                        sizeof moved);
    assert_memory_equal(means, ((float[]){13, 11}), sizeof means);
}

static void connect_like(const ac_graph *original, ac_graph *copy)
{
    for (size_t i = 0; i < ac_graph_layer_count(original); i++) {
        const ac_layer *model = ac_graph_layer(original, i);
        ac_layer *layer = ac_graph_layer(copy, i);
        assert_string_equal(ac_layer_name(layer), ac_layer_name(model));
        for (size_t slot = 0; slot < ac_layer_input_count(model); slot++) {
            assert_null(ac_layer_source(layer, slot));
            const size_t source = ac_layer_index(ac_layer_source(model, slot));
            assert_ok(ac_layer_connect(ac_graph_layer(copy, source), layer, slot, &error));
        }
    }
}

static ac_status rebuild(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                         const char *name, ac_error *error)
{
    return ac_layer_declare(add(context, NULL, *desc, name), ac_layer_declared_info(layer), error);
}

static void a_graph_rebuilt_through_the_visitor_gives_the_same_output(void **state)
{
    build_sample(*state);
    assert_runs_like_the_sample(*state);
    ac_graph *copy = NULL;
    assert_int_equal(ac_graph_create(NULL, &copy, NULL), AC_OK);
    const ac_layer_visitor visitor = {.context = copy, .otherwise = rebuild};
    assert_int_equal(ac_graph_visit(*state, &visitor, NULL), AC_OK);
    connect_like(*state, copy);
    assert_runs_like_the_sample(copy);
    ac_graph_destroy(copy);
}

static void a_graph_of_clones_gives_the_same_output(void **state)
{
    ac_graph *original = NULL;
    assert_int_equal(ac_graph_create(NULL, &original, NULL), AC_OK);
    build_sample(original);
    for (size_t i = 0; i < ac_graph_layer_count(original); i++) {
        ac_layer *clone = NULL;
        assert_int_equal(ac_graph_clone_layer(*state, ac_graph_layer(original, i), &clone, NULL),
                         AC_OK);
    }
    connect_like(original, *state);
    ac_graph_destroy(original);
    assert_runs_like_the_sample(*state);
}

static ac_status note_type(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                           const char *name, ac_error *error)
{
    (void)error;
    assert_string_equal(name, ac_layer_name(layer));
    *(unsigned *)context |= 1U << desc->type;
    return AC_OK;
}

static void each_callback_gets_the_layers_of_its_own_type(void **state)
{
    build_sample(*state);
    unsigned seen = 0;
    ac_layer_visitor visitor = {.context = &seen};
    ac_layer_callback **const callbacks[] = {
        [AC_LAYER_INPUT] = &visitor.input,
        [AC_LAYER_OUTPUT] = &visitor.output,
        [AC_LAYER_TRANSPOSE] = &visitor.transpose,
        [AC_LAYER_INVERSE_PERMUTE] = &visitor.inverse_permute,
        [AC_LAYER_STRIDED_SLICE] = &visitor.strided_slice,
        [AC_LAYER_MEAN] = &visitor.mean,
        [AC_LAYER_UNSQUEEZE] = &visitor.unsqueeze,
        [AC_LAYER_SQUEEZE] = &visitor.squeeze,
        [AC_LAYER_RESHAPE] = &visitor.reshape,
        [AC_LAYER_CONVERT] = &visitor.convert,
        [AC_LAYER_CONSTANT] = &visitor.constant,
        [AC_LAYER_CONCAT] = &visitor.concat,
        [AC_LAYER_PAD] = &visitor.pad,
        [AC_LAYER_BROADCAST] = &visitor.broadcast,
        [AC_LAYER_TILE] = &visitor.tile,
        [AC_LAYER_GATHER] = &visitor.gather,
        [AC_LAYER_DEPTH_TO_SPACE] = &visitor.depth_to_space,
        [AC_LAYER_SPACE_TO_DEPTH] = &visitor.space_to_depth,
        [AC_LAYER_CUSTOM] = &visitor.custom,
        [AC_LAYER_REDUCE] = &visitor.reduce,
        [AC_LAYER_SLIDING_WINDOWS] = &visitor.sliding_windows,
        [AC_LAYER_RESIZE] = &visitor.resize,
    };
    for (ac_layer_type type = AC_LAYER_CONVERT; type < COUNT_OF(callbacks); type++)
        add(*state, NULL, (ac_layer_desc){.type = type}, NULL);
    for (size_t type = AC_LAYER_INPUT; type < COUNT_OF(callbacks); type++) {
        seen = 0;
        *callbacks[type] = note_type;
        assert_int_equal(ac_graph_visit(*state, &visitor, NULL), AC_OK);
        assert_int_equal(seen, 1U << type);
        *callbacks[type] = NULL;
    }
}

static ac_status refuse(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                        const char *name, ac_error *error)
{
    note_type(context, layer, desc, name, error);
    return AC_ERROR_UNSUPPORTED;
}

static void a_failing_callback_ends_the_visit(void **state)
{
    build_sample(*state);
    unsigned seen = 0;
    const ac_layer_visitor visitor = {.context = &seen, .otherwise = note_type, .input = refuse};
    assert_int_equal(ac_graph_visit(*state, &visitor, NULL), AC_ERROR_UNSUPPORTED);
    assert_int_equal(seen, 1U << AC_LAYER_OUTPUT | 1U << AC_LAYER_INPUT);
}

static void layers_that_a_callback_adds_are_not_visited(void **state)
{
    build_sample(*state);
    const size_t count = ac_graph_layer_count(*state);
    const ac_layer_visitor visitor = {.context = *state, .otherwise = rebuild};
    assert_int_equal(ac_graph_visit(*state, &visitor, NULL), AC_OK);
    assert_int_equal(ac_graph_layer_count(*state), 2 * count);
}

static void missing_and_malformed_arguments_are_named(void **state)
{
    ac_graph *graph = *state;
    ac_layer *layer = add(graph, NULL, INPUT, NULL);
    const ac_allocator incomplete = {0};
    const ac_allocator small = {.size = 1};
    const ac_layer_visitor visitor = {.size = 1};
    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_graph_create(NULL, NULL, &error), invalid, "graph is NULL");
    assert_fails(ac_graph_create(&incomplete, &graph, &error), invalid, "allocate is NULL");
    assert_fails(ac_graph_create(&small, &graph, &error), invalid, "allocator has size 1");
    assert_fails(ac_graph_add_layer(NULL, &INPUT, "", &layer, &error), invalid, "graph is NULL");
    assert_fails(ac_graph_add_layer(graph, NULL, "", &layer, &error), invalid, "desc is NULL");
    assert_fails(ac_graph_add_layer(graph, &INPUT, "", NULL, &error), invalid, "layer is NULL");
    assert_fails(ac_graph_clone_layer(graph, NULL, &layer, &error), invalid, "original is NULL");
    assert_fails(ac_graph_visit(NULL, &visitor, &error), invalid, "graph is NULL");
    assert_fails(ac_graph_visit(graph, NULL, &error), invalid, "visitor is NULL");
    assert_fails(ac_graph_visit(graph, &visitor, &error), invalid, "visitor has size 1");
    assert_fails(ac_layer_visit(NULL, &visitor, &error), invalid, "layer is NULL");
    assert_fails(ac_layer_visit(layer, NULL, &error), invalid, "visitor is NULL");
    assert_int_equal(ac_graph_layer_count(graph), 1);
    ac_graph_destroy(NULL);
    ac_compiled_graph_destroy(NULL);
}

static void dot_shows_layers_edges_and_inferred_shapes(void **state)
{
    ac_graph *graph = *state;
    add(graph, add_input(graph, dense_info(AC_TYPE_F32, SHAPE(2, 3))), MEAN(1), "a\"b\\c&d\ne");
    char text[256];
    ac_graph_to_dot(graph, text, sizeof text);
    assert_contains(text, "n0 [label=\"input\\nx\"];");

    assert_int_equal(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, NULL), AC_OK);
    const size_t length = ac_graph_to_dot(graph, text, sizeof text);
    assert_string_equal(text, "digraph {\n"
                              "    node [shape=box];\n"
                              "    n0 [label=\"input\\nx\\nf32 [2,3]\"];\n"
                              "    n1 [label=\"mean\\na\\\"b\\\\c&amp;d e\\nf32 [2]\"];\n"
                              "    n0 -> n1;\n"
                              "}\n");
    assert_int_equal(length, strlen(text));
    assert_int_equal(ac_graph_to_dot(graph, NULL, 0), length);
    assert_int_equal(ac_graph_to_dot(graph, text, 4), length);
    assert_string_equal(text, "dig");
}

/* Repeats a call that is refused memory; the second time it must succeed. */
#define survive(call, refusals)                                                                    \
    do {                                                                                           \
        ac_error error = {{0}};                                                                    \
        const ac_status status = (call);                                                           \
        if (status != AC_OK) {                                                                     \
            assert_int_equal(status, AC_ERROR_OUT_OF_MEMORY);                                      \
            assert_contains(error.message, "out of memory");                                       \
            assert_int_equal(call, AC_OK);                                                         \
            (refusals)++;                                                                          \
        }                                                                                          \
    } while (0)

/* Clones, compiles and runs `model`, and returns how many calls were refused memory. */
static int work_under(ledger *memory, const ac_graph *model, float *output)
{
    int refusals = 0;
    const ac_allocator allocator = ledger_allocator(memory);
    ac_graph *graph = NULL;
    survive(ac_graph_create(&allocator, &graph, &error), refusals);
    for (size_t i = 0; i < ac_graph_layer_count(model); i++) {
        ac_layer *layer = NULL;
        survive(ac_graph_clone_layer(graph, ac_graph_layer(model, i), &layer, &error), refusals);
    }
    connect_like(model, graph);

    negator workloads = {0};
    const ac_workload_factory factory = negator_factory(&workloads);
    const ac_compile_options options = {.factory = &factory};
    ac_compiled_graph *compiled = NULL;
    survive(ac_graph_compile(graph, &options, &compiled, &error), refusals);
    ac_graph_destroy(graph);

    float input[24];
    fill_iota(input, 24);
    const size_t requests = memory->requests;
    run_one(compiled, input, output);
    assert_int_equal(memory->requests, requests);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(memory->live, 0);
    assert_int_equal(workloads.live, 0);
    return refusals;
}

static void each_allocation_may_fail_with_no_leak_and_no_harm(void **state)
{
    ac_graph *model = *state;
    ac_layer *last = add_input(model, dense_info(AC_TYPE_F32, SHAPE(2, 3, 4)));
    for (int i = 0; i < 3; i++)
        last = add(model, add(model, last, TRANSPOSE(0, 2, 1), NULL), TRANSPOSE(0, 2, 1), "mine");
    /* Many parts, then too many, and at last the tensor again. */
    last = add_chain(model, last,
                     STEPS(PAD(3, .before = {1, 1, 1}, .after = {1, 1, 1}, .mode = AC_PAD_EDGE)));
    last = add_join(model, SOURCES(last, last), CONCAT(2, 0), NULL);
    last = add_chain(model, last,
                     STEPS(PAD(3, .before = {-1, -1, -1}, .after = {-5, -1, -1}),
                           PAD(3, .after = {9}, .mode = AC_PAD_WRAP), slice(0, 0, 2, 1)));
    add_chain(model, last, STEPS(MEAN(2), MEAN(1), OUTPUT));

    float output[2];
    ledger plenty = {0};
    assert_int_equal(work_under(&plenty, model, output), 0);
    assert_true(plenty.requests > 2 * ac_graph_layer_count(model));
    for (size_t request = 1; request <= plenty.requests; request++) {
        ledger scarce = {.refuse = request};
        memset(output, 0, sizeof output);
        assert_int_equal(work_under(&scarce, model, output), 1);
        assert_memory_equal(output, ((float[]){-5.5F, -17.5F}), sizeof output);
    }
}

static void a_chain_is_added_whole_or_not_at_all(void **state)
{
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(2, 3));
    ac_layer *input;
    ac_layer *last;
    assert_fails(ac_graph_add_input(*state, &(ac_tensor_info){0}, "x", &input, &error),
                 AC_ERROR_INVALID, "info");
    assert_ok(ac_graph_add_input(*state, &info, "x", &input, &error));
    assert_fails(ac_graph_add_chain(*state, input, STEPS(MEAN(0), OUTPUT, MEAN(0)), &last, &error),
                 AC_ERROR_INVALID, "output");
    assert_fails(ac_graph_add_chain(*state, input, STEPS(MEAN(0), {0}), &last, &error),
                 AC_ERROR_INVALID, "not a layer type");
    assert_fails(ac_graph_add_chain(*state, input, NULL, 1, &last, &error), AC_ERROR_INVALID,
                 "descs is NULL");
    assert_int_equal(ac_graph_layer_count(*state), 1);

    assert_ok(ac_graph_add_chain(*state, input, NULL, 0, &last, &error));
    assert_ptr_equal(last, input);
    assert_ok(ac_graph_add_chain(*state, input, STEPS(TRANSPOSE(1, 0), MEAN(1)), &last, &error));
    assert_ok(ac_graph_add_chain(*state, last, STEPS(OUTPUT), NULL, &error));
    assert_compiles_to(*state, NULL, 1, 0);
    assert_shape(&ac_layer_inferred_info(last)->shape, SHAPE(3));
}

int test_layer_graph(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_graph_rebuilt_through_the_visitor_gives_the_same_output),
        GRAPH_TEST(a_graph_of_clones_gives_the_same_output),
        GRAPH_TEST(each_callback_gets_the_layers_of_its_own_type),
        GRAPH_TEST(a_chain_is_added_whole_or_not_at_all),
        GRAPH_TEST(a_failing_callback_ends_the_visit),
        GRAPH_TEST(layers_that_a_callback_adds_are_not_visited),
        GRAPH_TEST(missing_and_malformed_arguments_are_named),
        GRAPH_TEST(dot_shows_layers_edges_and_inferred_shapes),
        GRAPH_TEST(each_allocation_may_fail_with_no_leak_and_no_harm),
    };
    return cmocka_run_group_tests_name("layer graph", tests, NULL, NULL);
}
