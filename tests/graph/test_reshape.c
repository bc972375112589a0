/* A compiled graph takes other input shapes. */
#include "graph/random_layers.h"
#include "graph/suites.h"
#include "support/random_tensors.h"

static const ac_compile_options reshapable = {.reshapable = true};

/* A pad and a concat make several passes, and the mean needs a workspace. */
static void add_frame_layers(ac_graph *graph, ac_tensor_info info)
{
    const ac_layer_desc resize = {
        AC_LAYER_RESIZE,
        .resize = {LIST(0, 1), {6, 10}, .interpolation = AC_INTERPOLATION_BILINEAR}};
    ac_layer *x = add(graph, add_input(graph, info), slice(2, 2, -5, -1), "rgb");
    ac_layer *padded =
        add_chain(graph, x,
                  STEPS(PAD(3, .before = {1, 2}), CONVERT(.type = AC_TYPE_F32, .axis = 2,
                                                          .scale = {3, .at = {0.1, 0.2, 0.3}})));
    add_chain(graph, add_join(graph, SOURCES(padded, padded), CONCAT(2, 1), NULL),
              STEPS(TRANSPOSE(2, 0, 1), OUTPUT));
    add_chain(graph, x, STEPS(resize, MEAN(0, 1), OUTPUT));
}

/* Each op depends on its input's type, quantization or rank, and the squeeze makes that rank depend
 * on the extents. */
static void add_elementwise_layers(ac_graph *graph, ac_tensor_info info)
{
    const ac_layer_desc squeeze = {.type = AC_LAYER_SQUEEZE};
    const ac_layer_desc tanh = {AC_LAYER_UNARY, .unary.function = AC_UNARY_TANH};
    const ac_layer_desc sum = {AC_LAYER_BINARY, .binary.function = AC_BINARY_ADD};
    ac_layer *x = add_input(graph, info);
    add_chain(graph, x,
              STEPS(squeeze,
                    CONVERT(.type = AC_TYPE_F32, .axis = -1, .scale = {3, .at = {1, 2, 3}}),
                    OUTPUT));
    add(graph, add_join(graph, SOURCES(x, add(graph, x, tanh, NULL)), sum, NULL), OUTPUT, NULL);
}

/* Adds layers with one input and two outputs. */
typedef void layer_adder(ac_graph *graph, ac_tensor_info info);

static ac_compiled_graph *compile_layers(layer_adder *add_layers, ac_tensor_info info,
                                         const ac_allocator *allocator,
                                         const ac_compile_options *options)
{
    ac_graph *graph;
    assert_ok(ac_graph_create(allocator, &graph, &error));
    add_layers(graph, info);
    ac_compiled_graph *compiled = compile(graph, options);
    ac_graph_destroy(graph);
    return compiled;
}

/* It has the passes and the results of a graph that was built for that input. */
static void assert_is_compiled_for(const ac_compiled_graph *compiled, layer_adder *add_layers,
                                   ac_tensor_info info)
{
    ac_compiled_graph *fresh = compile_layers(add_layers, info, NULL, NULL);
    const ac_compiled_graph *const both[] = {compiled, fresh};
    test_tensor input = tensor_create(&info);
    fill_random_bits(&(test_random){5}, &input);
    test_tensor outputs[2][2];
    char text[2][8192];
    for (size_t g = 0; g < 2; g++) {
        for (size_t i = 0; i < 2; i++)
            outputs[g][i] = tensor_create(ac_compiled_graph_output_info(both[g], i));
        run(both[g], (const void *[]){input.data},
            (void *[]){outputs[g][0].data, outputs[g][1].data});
        ac_compiled_graph_describe(both[g], text[g], sizeof text[g]);
    }
    assert_string_equal(text[0], text[1]);
    assert_shape(&ac_compiled_graph_input_info(compiled, 0)->shape, info.shape);
    for (size_t i = 0; i < 2; i++) {
        assert_true(tensors_match(&outputs[0][i], &outputs[1][i]));
        tensor_free(&outputs[0][i]);
        tensor_free(&outputs[1][i]);
    }
    tensor_free(&input);
    ac_compiled_graph_destroy(fresh);
}

static ac_tensor_info frame(ptrdiff_t rows, ptrdiff_t columns)
{
    return dense_info(AC_TYPE_U8, SHAPE(rows, columns, 4));
}

static void a_reshaped_graph_is_the_one_built_for_that_shape(void **state)
{
    (void)state;
    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    const ac_compile_options options = {.reshapable = true, .owns_workspace = true};
    ac_compiled_graph *compiled =
        compile_layers(add_frame_layers, frame(50, 70), &allocator, &options);
    ac_tensor_info seen[40];
    size_t count = 0;
    FOR_EACH_ROUND (random, COUNT_OF(seen)) {
        const ac_shape shape = SHAPE(random_between(random, 1, 50), random_between(random, 1, 70),
                                     random_between(random, 3, 4));
        const ac_tensor_info info =
            random_layout(random, random_one_in(random, 3) ? AC_TYPE_F16 : AC_TYPE_U8, shape, true);
        assert_ok(ac_compiled_graph_reshape(compiled, &info, 1, &error));
        assert_is_compiled_for(compiled, add_frame_layers, info);
        seen[count++ % COUNT_OF(seen)] = info;
    }
    const size_t requests = memory.requests;
    for (size_t i = 0; i < count && i < COUNT_OF(seen); i++)
        assert_ok(ac_compiled_graph_reshape(compiled, &seen[i], 1, &error));
    assert_int_equal(memory.requests, requests);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(memory.live, 0);
}

static void each_op_follows_the_type_quantization_and_rank_of_its_input(void **state)
{
    (void)state;
    const ac_type types[] = {AC_TYPE_U8, AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_I32};
    ac_tensor_info good = dense_info(AC_TYPE_U8, SHAPE(2, 3));
    ac_compiled_graph *compiled = compile_layers(add_elementwise_layers, good, NULL, &reshapable);
    FOR_EACH_ROUND (random, 200) {
        ac_tensor_info info =
            dense_info(types[random_between(random, 0, COUNT_OF(types) - 1)],
                       SHAPE(random_between(random, 1, 3), random_between(random, 1, 3), 3));
        const bool is_sound = info.type != AC_TYPE_I32; /* The tanh takes no i32. */
        if (is_sound)
            info.quantization = (ac_quantization){random_one_in(random, 4) ? 0.01F : 0.03F,
                                                  random_one_in(random, 4) ? 9 : 0};
        assert_int_equal(ac_compiled_graph_reshape(compiled, &info, 1, NULL),
                         is_sound ? AC_OK : AC_ERROR_UNSUPPORTED);
        good = is_sound ? info : good;
        assert_is_compiled_for(compiled, add_elementwise_layers, good);
    }
    ac_compiled_graph_destroy(compiled);
}

static void no_smaller_shape_allocates(void **state)
{
    (void)state;
    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    ac_compiled_graph *compiled =
        compile_layers(add_frame_layers, frame(200, 300), &allocator, &reshapable);
    const size_t requests = memory.requests;
    for (ptrdiff_t rows = 1; rows <= 200; rows += 1 + rows / 8)
        for (ptrdiff_t columns = 1; columns <= 300; columns += 1 + columns / 8)
            assert_ok(ac_compiled_graph_reshape(compiled, (ac_tensor_info[]){frame(rows, columns)},
                                                1, &error));
    assert_int_equal(memory.requests, requests);
    ac_compiled_graph_destroy(compiled);
}

static void a_refused_shape_leaves_the_graph_as_it_was(void **state)
{
    (void)state;
    const struct {
        ac_tensor_info info;
        ac_status status;
        const char *cause;
    } rows[] = {
        {dense_info(AC_TYPE_U8, SHAPE(5, 5)), AC_ERROR_INVALID, "\"rgb\"|rank 2"},
        {dense_info(AC_TYPE_U8, SHAPE(5, 5, 2)), AC_ERROR_INVALID, "scale has 3 values"},
        {dense_info(AC_TYPE_I32, SHAPE(5, 5, 4)), AC_ERROR_UNSUPPORTED, "resize|i32"},
        {STRIDED(AC_TYPE_U8, SHAPE(5, -5, 4), 1, 1, 1), AC_ERROR_INVALID, "input \"x\"|-5"},
    };
    ac_compiled_graph *compiled = compile_layers(add_frame_layers, frame(9, 12), NULL, &reshapable);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_fails(ac_compiled_graph_reshape(compiled, &rows[i].info, 1, &error), rows[i].status,
                     rows[i].cause);
        assert_is_compiled_for(compiled, add_frame_layers, frame(9, 12));
    }
    const ac_tensor_info good = frame(3, 3);
    assert_fails(ac_compiled_graph_reshape(compiled, &good, 2, &error), AC_ERROR_INVALID,
                 "input_count is 2|1 input");
    assert_fails(ac_compiled_graph_reshape(compiled, NULL, 1, &error), AC_ERROR_INVALID,
                 "input_infos is NULL");
    ac_compiled_graph_destroy(compiled);

    compiled = compile_layers(add_frame_layers, frame(9, 12), NULL, NULL);
    assert_fails(ac_compiled_graph_reshape(compiled, &good, 1, &error), AC_ERROR_INVALID,
                 "reshapable");
    ac_compiled_graph_destroy(compiled);
}

/* An empty input needs no pass, so the first one that is not needs memory for all of them. */
static void so_does_a_refused_allocation(void **state)
{
    (void)state;
    const ac_tensor_info empty = dense_info(AC_TYPE_F32, SHAPE(0));
    const ac_tensor_info full = dense_info(AC_TYPE_F32, SHAPE(2));
    enum { COPIES = 200 };
    size_t refusals = 0;
    for (ac_status status = AC_ERROR_OUT_OF_MEMORY; status != AC_OK; refusals++) {
        ledger memory = {0};
        const ac_allocator allocator = ledger_allocator(&memory);
        ac_graph *graph;
        assert_ok(ac_graph_create(&allocator, &graph, &error));
        ac_layer *x = add_input(graph, empty);
        ac_layer *joined = add(graph, NULL, CONCAT(COPIES, 0), NULL);
        for (size_t slot = 0; slot < COPIES; slot++)
            assert_ok(ac_layer_connect(x, joined, slot, &error));
        add(graph, joined, OUTPUT, NULL);
        ac_compiled_graph *compiled = compile(graph, &reshapable);
        ac_graph_destroy(graph);

        memory.refuse = memory.requests + 1 + refusals;
        status = ac_compiled_graph_reshape(compiled, &full, 1, NULL);
        if (status != AC_OK) {
            assert_int_equal(status, AC_ERROR_OUT_OF_MEMORY);
            assert_int_equal(ac_compiled_graph_pass_count(compiled), 0);
            run_one(compiled, NULL, NULL);
            assert_ok(ac_compiled_graph_reshape(compiled, &full, 1, &error));
        }
        float y[COPIES][2];
        run_one(compiled, (float[]){1, 2}, y);
        assert_values(y[COPIES - 1], 2, 1, 2);
        ac_compiled_graph_destroy(compiled);
        assert_int_equal(memory.live, 0);
    }
    assert_true(refusals > 1);
}

static void a_factory_is_asked_again_only_for_other_infos(void **state)
{
    negator maker = {0};
    const ac_workload_factory factory = negator_factory(&maker);
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(2, 2)));
    ac_layer *mine = add(*state, add(*state, x, MEAN(0), NULL), slice(0, 1, 9, 1), "mine");
    add(*state, mine, OUTPUT, NULL);
    ac_compiled_graph *compiled =
        compile(*state, &(ac_compile_options){.factory = &factory, .reshapable = true});
    const size_t offers = maker.offers;
    float y[2];

    assert_ok(
        ac_compiled_graph_reshape(compiled, &STRIDED(AC_TYPE_F32, SHAPE(1, 2), 8, 4), 1, &error));
    assert_int_equal(maker.offers, offers);
    run_one(compiled, (float[]){1, 2}, y);
    assert_values(y, 1, -2);

    assert_ok(
        ac_compiled_graph_reshape(compiled, &STRIDED(AC_TYPE_F32, SHAPE(1, 3), 12, 4), 1, &error));
    assert_int_equal(maker.offers, offers + 1);
    assert_int_equal(maker.live, 1);
    run_one(compiled, (float[]){1, 2, 3}, y);
    assert_values(y, 2, -2, -3);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(maker.live, 0);
}

/* Nothing tells what the layer would give for another input. */
static void a_custom_layer_keeps_its_inputs_as_they_are(void **state)
{
    const ac_tensor_info two = dense_info(AC_TYPE_F32, SHAPE(2));
    const ac_tensor_info one = dense_info(AC_TYPE_F32, SHAPE(1));
    ac_layer_desc meaning = RESHAPE(-1);
    const ac_layer_desc custom = {AC_LAYER_CUSTOM,
                                  .custom = {.input_count = 1, .context = &meaning}};
    ac_layer *layer = add(*state, add_input(*state, two), custom, "own");
    declare(layer, two);
    add(*state, layer, OUTPUT, NULL);
    ac_compiled_graph *compiled =
        compile(*state, &(ac_compile_options){.factory = &custom_factory, .reshapable = true});
    for (int again = 0; again < 2; again++)
        assert_fails(ac_compiled_graph_reshape(compiled, &one, 1, &error), AC_ERROR_INVALID,
                     "\"own\"");
    assert_ok(ac_compiled_graph_reshape(compiled, &two, 1, &error));
    float y[2];
    run_one(compiled, (float[]){1, 2}, y);
    assert_values(y, 2, 1, 2);
    ac_compiled_graph_destroy(compiled);
}

int test_reshape(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reshaped_graph_is_the_one_built_for_that_shape),
        cmocka_unit_test(each_op_follows_the_type_quantization_and_rank_of_its_input),
        cmocka_unit_test(no_smaller_shape_allocates),
        cmocka_unit_test(a_refused_shape_leaves_the_graph_as_it_was),
        cmocka_unit_test(so_does_a_refused_allocation),
        GRAPH_TEST(a_factory_is_asked_again_only_for_other_infos),
        GRAPH_TEST(a_custom_layer_keeps_its_inputs_as_they_are),
    };
    return cmocka_run_group_tests_name("reshape", tests, NULL, NULL);
}
