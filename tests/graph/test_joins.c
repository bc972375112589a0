/* Concats, pads and the other layers with several inputs or none: what folds, what is refused, and
 * how compiling grows. */
#include "graph/random_layers.h"
#include "graph/suites.h"

static ac_layer *add_floats(ac_graph *graph, ac_shape shape)
{
    return add_input(graph, dense_info(AC_TYPE_F32, shape));
}

static ac_layer *add_concat(ac_graph *graph, ac_layer *a, ac_layer *b, int axis)
{
    return add_join(graph, SOURCES(a, b), CONCAT(2, axis), "joined");
}

/* A custom layer, which custom_factory runs as the layer that `desc` describes. */
static ac_layer *add_custom(ac_graph *graph, ac_layer *source, ac_layer_desc *desc, ac_shape shape)
{
    const ac_layer_desc custom = {AC_LAYER_CUSTOM, .custom = {.input_count = 1, .context = desc}};
    ac_layer *layer = add(graph, source, custom, "own");
    declare(layer, dense_info(AC_TYPE_F32, shape));
    return layer;
}

static const ac_compile_options with_custom = {.factory = &custom_factory};

static void a_shufflenet_block_is_one_pass_for_each_source_and_each_half(void **state)
{
    ac_graph *graph = *state;
    ac_layer *a = add_floats(graph, SHAPE(4, 5));
    ac_layer *joined = add_concat(graph, a, add_floats(graph, SHAPE(4, 5)), 0);
    ac_layer *shuffled =
        add_chain(graph, joined, STEPS(RESHAPE(2, 4, 5), TRANSPOSE(1, 0, 2), RESHAPE(8, 5)));
    add_chain(graph, shuffled, STEPS(slice(0, 4, 8, 1), OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    assert_in_range(ac_compiled_graph_pass_count(compiled), 1, 2);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);
    float x[40];
    float y[4][5];
    fill_iota(x, 40);
    run(compiled, (const void *[]){x, x + 20}, (void *[]){y});
    assert_values(((float[]){y[0][0], y[1][0], y[2][0], y[3][4]}), 4, 10, 30, 15, 39);
    ac_compiled_graph_destroy(compiled);
}

static void a_part_that_a_view_leaves_out_is_never_read(void **state)
{
    ac_graph *graph = *state;
    ac_layer *a = add_floats(graph, SHAPE(3));
    add_chain(graph, add_concat(graph, a, add_floats(graph, SHAPE(3)), 0),
              STEPS(slice(0, 5, 3, -1), OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    float y[2];
    run(compiled, (const void *[]){NULL, (float[]){1, 2, 3}}, (void *[]){y});
    assert_values(y, 2, 3, 2);
    ac_compiled_graph_destroy(compiled);
}

static void conversions_fold_through_a_concat_and_a_pad_from_both_sides(void **state)
{
    ac_graph *graph = *state;
    ac_layer *bytes = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(64, 3)));
    ac_layer *planes =
        add_chain(graph, bytes, STEPS(CONVERT(.type = AC_TYPE_F32), TRANSPOSE(1, 0)));
    add_chain(graph, add_concat(graph, planes, add_floats(graph, SHAPE(1, 64)), 0),
              STEPS(PAD(2, .after = {0, 2}),
                    CONVERT(.type = AC_TYPE_I8, .scale = {.count = 4, .at = {1, 2, 3, 4}}),
                    OUTPUT));
    assert_compiles_to(graph, NULL, 3, 0);
}

static void narrow_parts_share_a_pass_unless_their_rows_are_short(void **state)
{
    (void)state;
    const ac_layer_desc pad = PAD(4, .before = {0, 0, 0, 1}, .after = {0, 0, 0, 1});
    for (ptrdiff_t row = 7; row <= 8; row++) {
        ac_graph *graph;
        assert_ok(ac_graph_create(NULL, &graph, &error));
        add_chain(graph, add_input(graph, dense_info(AC_TYPE_F32, SHAPE(5, 64, row, 2))),
                  STEPS(TRANSPOSE(1, 0, 2, 3), pad, OUTPUT));
        assert_compiles_to(graph, NULL, row < 8 ? 3 : 1, 0);
        ac_graph_destroy(graph);
    }
}

static void a_mean_folds_into_the_parts_unless_it_crosses_them(void **state)
{
    ac_graph *graph = *state;
    ac_layer *a = add_floats(graph, SHAPE(2, 8));
    ac_layer *joined = add_concat(graph, a, add_floats(graph, SHAPE(3, 8)), 0);
    add_chain(graph, joined, STEPS(MEAN(1), OUTPUT));
    assert_compiles_to(graph, NULL, 2, 0);
    add_chain(graph, add_concat(graph, a, a, 0), STEPS(MEAN(0), OUTPUT));
    assert_compiles_to(graph, NULL, 5, 128);
}

static void a_custom_layer_writes_inside_a_concat_where_its_place_is_dense(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(2, 3));
    ac_layer *own = add_custom(graph, x, &TRANSPOSE(1, 0), SHAPE(3, 2));
    add(graph, add_concat(graph, add(graph, x, RESHAPE(3, 2), NULL), own, 0), OUTPUT, NULL);
    assert_compiles_to(graph, &with_custom, 2, 0);
    ac_compiled_graph *compiled = compile(graph, &with_custom);
    float y[12];
    run_one(compiled, (float[]){0, 1, 2, 3, 4, 5}, y);
    assert_values(y, 12, 0, 1, 2, 3, 4, 5, 0, 3, 1, 4, 2, 5);
    ac_compiled_graph_destroy(compiled);
}

static void two_custom_layers_make_the_input_of_a_third_with_no_copy(void **state)
{
    ac_graph *graph = *state;
    ac_layer_desc turn = TRANSPOSE(1, 0);
    ac_layer *x = add_floats(graph, SHAPE(4, 4));
    ac_layer *a = add_custom(graph, x, &turn, SHAPE(4, 4));
    ac_layer *b = add_custom(graph, x, &turn, SHAPE(4, 4));
    add(graph, add_custom(graph, add_concat(graph, a, b, 0), &turn, SHAPE(4, 8)), OUTPUT, NULL);
    assert_compiles_to(graph, &with_custom, 3, 128);
}

static void a_custom_layer_needs_a_declaration_and_a_factory(void **state)
{
    ac_graph *graph = *state;
    ac_compiled_graph *compiled = NULL;
    ac_layer *own = add(graph, NULL, (ac_layer_desc){.type = AC_LAYER_CUSTOM}, "noise");
    add(graph, own, OUTPUT, NULL);
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), AC_ERROR_INVALID,
                 "\"noise\"|whole shape");
    declare(own, (ac_tensor_info){.shape = SHAPE(2)});
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), AC_ERROR_INVALID,
                 "\"noise\"|its type");
    declare(own, dense_info(AC_TYPE_U8, SHAPE(2)));
    assert_fails(ac_graph_compile(graph, NULL, &compiled, &error), AC_ERROR_UNSUPPORTED,
                 "\"noise\"|no workload factory");
}

static void a_constant_is_read_where_it_lies_and_may_be_a_fill(void **state)
{
    ac_graph *graph = *state;
    float values[3] = {7};
    ac_layer *fill =
        add(graph, NULL, (ac_layer_desc){AC_LAYER_CONSTANT, .constant.data = values}, NULL);
    declare(fill, STRIDED(AC_TYPE_F32, SHAPE(2), 0));
    add(graph, add_concat(graph, fill, add_floats(graph, SHAPE(1)), 0), OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(graph, NULL);
    assert_null(ac_compiled_graph_input_info(compiled, 1));
    float y[3];
    const void *x = &(float){1};
    run_one(compiled, x, y);
    assert_values(y, 3, 7, 7, 1);
    assert_fails(ac_compiled_graph_run(compiled, &x, (void *[]){values}, NULL, 0, NULL, &error),
                 AC_ERROR_OVERLAP, "outputs[0]|constant 0");
    ac_compiled_graph_destroy(compiled);

    declare(add(graph, NULL, (ac_layer_desc){.type = AC_LAYER_CONSTANT}, "lost"),
            dense_info(AC_TYPE_U8, SHAPE(1)));
    assert_fails(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, &error), AC_ERROR_INVALID,
                 "\"lost\"|data is NULL");
}

static void a_bad_index_names_its_layer(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(2));
    ac_layer *indices = add_input(graph, dense_info(AC_TYPE_I32, SHAPE(2)));
    add(graph,
        add_join(graph, SOURCES(x, indices), (ac_layer_desc){.type = AC_LAYER_GATHER}, "words"),
        OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(graph, NULL);
    const void *inputs[] = {(float[]){1, 2}, (int32_t[]){0, 2}};
    float y[2] = {0};
    assert_fails(ac_compiled_graph_run(compiled, inputs, (void *[]){y}, NULL, 0, NULL, &error),
                 AC_ERROR_INVALID, "gather \"words\"|indices[1] is 2");
    assert_values(y, 2, 0, 0);
    ac_compiled_graph_destroy(compiled);
}

static void a_bad_index_is_found_before_any_output_is_written(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(2));
    add_chain(graph, x, STEPS(CONVERT(.type = AC_TYPE_I32), OUTPUT));
    ac_layer *indices = add_input(graph, dense_info(AC_TYPE_I32, SHAPE(3)));
    ac_layer *last_two = add(graph, indices, slice(0, 1, 3, 1), NULL);
    add(graph,
        add_join(graph, SOURCES(x, last_two), (ac_layer_desc){.type = AC_LAYER_GATHER}, NULL),
        OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(graph, NULL);
    int32_t first[2] = {0};
    float second[2] = {0};
    assert_fails(ac_compiled_graph_run(compiled,
                                       (const void *[]){(float[]){5, 6}, (int32_t[]){0, 1, 2}},
                                       (void *[]){first, second}, NULL, 0, NULL, &error),
                 AC_ERROR_INVALID, "indices[1] is 2");
    assert_values(first, 2, 0, 0);
    assert_values(second, 2, 0, 0);
    ac_compiled_graph_destroy(compiled);
}

static void any_layer_that_gives_a_scalar_may_declare_one_element(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(4));
    ac_layer *scalar = add_floats(graph, (ac_shape){0});
    ac_layer *index = add_input(graph, dense_info(AC_TYPE_I32, (ac_shape){0}));
    ac_layer *const layers[] = {
        add_join(graph, SOURCES(x, index), (ac_layer_desc){.type = AC_LAYER_GATHER}, NULL),
        add(graph, scalar, PAD(0, .mode = AC_PAD_EDGE), NULL),
        add(graph, scalar, (ac_layer_desc){.type = AC_LAYER_TILE}, NULL),
        add(graph, scalar, (ac_layer_desc){.type = AC_LAYER_BROADCAST}, NULL)};
    for (size_t i = 0; i < 4; i++) {
        declare(layers[i], dense_info(AC_TYPE_F32, SHAPE(1)));
        add(graph, layers[i], OUTPUT, NULL);
    }
    ac_compiled_graph *compiled = compile(graph, NULL);
    float y[4];
    run(compiled, (const void *[]){(float[]){1, 2, 3, 4}, &(float){5}, &(int32_t){-2}},
        (void *[]){y, y + 1, y + 2, y + 3});
    assert_values(y, 4, 3, 5, 5, 5);
    ac_compiled_graph_destroy(compiled);
}

/* Under a sanitizer, this shows that no offset overflows. */
static void a_pad_may_crop_or_make_a_tensor_as_large_as_the_address_space(void **state)
{
    ac_graph *graph = *state;
    const ptrdiff_t quarter = PTRDIFF_MAX / 4 + 1;
    ac_layer *huge = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(3, quarter)));
    add_chain(graph, huge, STEPS(PAD(2, .before = {-3, -quarter}, .after = {1, 1}), OUTPUT));
    ac_layer *empty = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(0, 0)));
    add_chain(graph, empty, STEPS(PAD(2, .before = {3, quarter}), OUTPUT));
    assert_compiles_to(graph, NULL, 2, 0);
}

static void outputs_that_interleave_are_pointed_to_concat(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(3));
    for (int i = 0; i < 2; i++)
        declare(add(graph, x, OUTPUT, NULL), STRIDED(AC_TYPE_F32, SHAPE(3), 8));
    ac_compiled_graph *compiled = compile(graph, NULL);
    float y[6];
    assert_fails(ac_compiled_graph_run(compiled, (const void *[]){(float[3]){0}},
                                       (void *[]){y, y + 1}, NULL, 0, NULL, &error),
                 AC_ERROR_OVERLAP, "outputs[1]|outputs[0]|concat layer");
    ac_compiled_graph_destroy(compiled);
}

static void a_cycle_an_open_slot_and_inputs_that_do_not_fit_name_the_layer(void **state)
{
    ac_graph *graph = *state;
    ac_layer *joined = add(graph, add_floats(graph, SHAPE(2, 3)), CONCAT(2, 0), "joined");
    add(graph, joined, OUTPUT, NULL);
    const ac_validation mode = AC_INFER_AND_VALIDATE;
    assert_fails(ac_graph_validate(graph, mode, &error), AC_ERROR_INVALID,
                 "concat \"joined\"|slot 1 is not connected");
    assert_fails(ac_layer_connect(joined, joined, 2, &error), AC_ERROR_INVALID, "\"joined\"|2");

    ac_layer *back = add(graph, joined, TRANSPOSE(0, 1), "joined again");
    assert_ok(ac_layer_connect(back, joined, 1, &error));
    assert_fails(ac_graph_validate(graph, mode, &error), AC_ERROR_INVALID, "\"joined|cycle");

    assert_ok(ac_layer_connect(add_floats(graph, SHAPE(2, 4)), joined, 1, &error));
    assert_fails(ac_graph_validate(graph, mode, &error), AC_ERROR_INVALID,
                 "concat \"joined\"|input 1 has shape [2,4]");
    assert_ok(
        ac_layer_connect(add_input(graph, dense_info(AC_TYPE_U8, SHAPE(2, 3))), joined, 1, &error));
    assert_fails(ac_graph_validate(graph, mode, &error), AC_ERROR_UNSUPPORTED,
                 "concat \"joined\"|input 1 has type u8");
}

/* Each builds on an input of four floats, and returns the last layer. */
typedef ac_layer *large_graph(ac_graph *graph, ac_layer *x, size_t count);

static ac_layer *one_wide_concat(ac_graph *graph, ac_layer *x, size_t count)
{
    ac_layer *joined = add(graph, NULL, CONCAT(count, 0), NULL);
    for (size_t slot = 0; slot < count; slot++)
        assert_ok(ac_layer_connect(x, joined, slot, &error));
    return joined;
}

static ac_layer *nested_concats(ac_graph *graph, ac_layer *x, size_t count)
{
    ac_layer *last = x;
    for (size_t i = 1; i < count; i++)
        last = i % 2 ? add_concat(graph, last, x, 0) : add_concat(graph, x, last, 0);
    return last;
}

/* Every rung joins two views of the one before, and keeps half of each. */
static ac_layer *ladder_of_diamonds(ac_graph *graph, ac_layer *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x = add_concat(graph, add(graph, x, slice(0, 2, 4, 1), NULL),
                       add(graph, x, slice(0, 0, 2, 1), NULL), 0);
    return x;
}

/* The same, but every rung reads all of the one before twice. */
static ac_layer *ladder_of_means(ac_graph *graph, ac_layer *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x = add_chain(graph, add_concat(graph, x, x, 0), STEPS(RESHAPE(2, 4), MEAN(0)));
    return x;
}

/* Checks that the graph repeats its input in few passes, and returns the bytes that it allocated.
 */
static size_t bytes_for(large_graph *build, size_t count, bool unfolded)
{
    ledger memory = {0};
    const ac_allocator allocator = ledger_allocator(&memory);
    ac_graph *graph = NULL;
    assert_ok(ac_graph_create(&allocator, &graph, &error));
    add(graph, build(graph, add_floats(graph, SHAPE(4)), count), OUTPUT, NULL);
    ac_compiled_graph *compiled =
        compile_on_small_stack(graph, &(ac_compile_options){.unfolded = unfolded});
    assert_in_range(ac_compiled_graph_pass_count(compiled), 1, 4 * count);
    test_tensor y = tensor_create(ac_compiled_graph_output_info(compiled, 0));
    run_one(compiled, (float[]){0, 1, 2, 3}, y.data);
    FOR_EACH_ELEMENT (cursor, &y)
        assert_int_equal((int)*(float *)(void *)cursor.element, cursor.at[0] % 4);
    tensor_free(&y);
    ac_compiled_graph_destroy(compiled);
    assert_int_equal(memory.live, 0);
    return memory.bytes;
}

static void assert_linear(large_graph *build, size_t count, bool unfolded)
{
    assert_in_range(bytes_for(build, count, unfolded), 0,
                    11 * bytes_for(build, count / 10, unfolded));
}

static void wide_and_nested_concats_compile_in_linear_memory_on_a_small_stack(void **state)
{
    (void)state;
    assert_linear(one_wide_concat, 10000, false);
    assert_linear(nested_concats, 10000, false);
}

static void the_parts_of_a_ladder_of_diamonds_do_not_double(void **state)
{
    (void)state;
    for (int unfolded = 0; unfolded < 2; unfolded++) {
        assert_linear(ladder_of_diamonds, 100, unfolded);
        assert_linear(ladder_of_means, 100, unfolded);
    }
}

/* With no workspace, each append is written straight to its place in the output. */
static void appends_on_an_inner_axis_copy_each_element_once(void **state)
{
    enum { APPENDS = 1000 };
    ac_layer *x = add_floats(*state, SHAPE(2, 1));
    ac_layer *last = x;
    for (int i = 0; i < APPENDS; i++)
        last = add_concat(*state, last, x, 1);
    add(*state, last, OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(*state, NULL);
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);
    assert_in_range(ac_compiled_graph_pass_count(compiled), 1, APPENDS + 1);
    static float y[2][APPENDS + 1];
    run_one(compiled, (float[]){3, 4}, y);
    for (int i = 0; i <= APPENDS; i++)
        assert_true(y[0][i] == 3 && y[1][i] == 4);
    ac_compiled_graph_destroy(compiled);
}

static void a_small_concat_with_many_readers_is_stored_once(void **state)
{
    enum { PARTS = 32, READERS = 100 };
    ac_layer *joined = one_wide_concat(*state, add_floats(*state, SHAPE(16)), PARTS);
    for (int i = 0; i < READERS; i++)
        add_chain(*state, joined, STEPS(CONVERT(.type = AC_TYPE_F16), OUTPUT));
    assert_compiles_to(*state, NULL, PARTS + READERS, PARTS * sizeof(float[16]));
}

static void a_workload_may_have_more_inputs_than_the_stack_has_room_for(void **state)
{
    ac_graph *graph = *state;
    ac_layer *x = add_floats(graph, SHAPE(1));
    ac_layer *joined = add(graph, NULL, CONCAT(MOST_ORACLE_INPUTS, 0), "mine");
    for (size_t slot = 0; slot < MOST_ORACLE_INPUTS; slot++)
        assert_ok(ac_layer_connect(x, joined, slot, &error));
    add(graph, joined, OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.factory = &oracle_factory});
    float y[MOST_ORACLE_INPUTS];
    run_one(compiled, &(float){5}, y);
    assert_values(y + MOST_ORACLE_INPUTS - 2, 2, 5, 5);
    ac_compiled_graph_destroy(compiled);
}

int test_joins(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_shufflenet_block_is_one_pass_for_each_source_and_each_half),
        GRAPH_TEST(a_part_that_a_view_leaves_out_is_never_read),
        GRAPH_TEST(conversions_fold_through_a_concat_and_a_pad_from_both_sides),
        cmocka_unit_test(narrow_parts_share_a_pass_unless_their_rows_are_short),
        GRAPH_TEST(a_mean_folds_into_the_parts_unless_it_crosses_them),
        GRAPH_TEST(a_custom_layer_writes_inside_a_concat_where_its_place_is_dense),
        GRAPH_TEST(two_custom_layers_make_the_input_of_a_third_with_no_copy),
        GRAPH_TEST(a_custom_layer_needs_a_declaration_and_a_factory),
        GRAPH_TEST(a_constant_is_read_where_it_lies_and_may_be_a_fill),
        GRAPH_TEST(a_bad_index_names_its_layer),
        GRAPH_TEST(a_bad_index_is_found_before_any_output_is_written),
        GRAPH_TEST(any_layer_that_gives_a_scalar_may_declare_one_element),
        GRAPH_TEST(a_pad_may_crop_or_make_a_tensor_as_large_as_the_address_space),
        GRAPH_TEST(outputs_that_interleave_are_pointed_to_concat),
        GRAPH_TEST(a_cycle_an_open_slot_and_inputs_that_do_not_fit_name_the_layer),
        GRAPH_TEST(wide_and_nested_concats_compile_in_linear_memory_on_a_small_stack),
        GRAPH_TEST(the_parts_of_a_ladder_of_diamonds_do_not_double),
        GRAPH_TEST(appends_on_an_inner_axis_copy_each_element_once),
        GRAPH_TEST(a_small_concat_with_many_readers_is_stored_once),
        GRAPH_TEST(a_workload_may_have_more_inputs_than_the_stack_has_room_for),
    };
    return cmocka_run_group_tests_name("joins", tests, NULL, NULL);
}
