/* Layers of several operands: what folds into one pass, and what is stored. */
#include "graph/builder.h"
#include "graph/suites.h"

#include <math.h>
#include <string.h>

static ac_layer *floats(ac_graph *graph, ac_shape shape)
{
    return add_input(graph, dense_info(AC_TYPE_F32, shape));
}

static ac_layer *unary(ac_graph *graph, ac_unary_function function, ac_layer *x)
{
    return add(graph, x, (ac_layer_desc){AC_LAYER_UNARY, .unary.function = function}, NULL);
}

static ac_layer *binary(ac_graph *graph, ac_binary_function function, ac_layer *a, ac_layer *b)
{
    return add_join(graph, SOURCES(a, b),
                    (ac_layer_desc){AC_LAYER_BINARY, .binary.function = function}, NULL);
}

static ac_layer *number(ac_graph *graph, float value)
{
    return add(graph, NULL,
               (ac_layer_desc){AC_LAYER_SCALAR, .scalar = {AC_TYPE_F32, .value.f32 = value}}, NULL);
}

#define UNARY(name, x)     unary(*state, AC_UNARY_##name, x)
#define BINARY(name, a, b) binary(*state, AC_BINARY_##name, a, b)
#define FLOATS(...)        floats(*state, SHAPE(__VA_ARGS__))
#define THEN(x, ...)       add_chain(*state, x, STEPS(__VA_ARGS__))

/* How often the passes of a graph mention a word. */
static int mentions(ac_graph *graph, const char *word)
{
    char text[4096];
    ac_compiled_graph *compiled = compile(graph, NULL);
    ac_compiled_graph_describe(compiled, text, sizeof text);
    ac_compiled_graph_destroy(compiled);
    int count = 0;
    for (const char *at = text; (at = strstr(at, word)) != NULL; at++)
        count++;
    return count;
}

static void branches_that_meet_again_are_one_pass_and_read_their_input_once(void **state)
{
    ac_layer *x = UNARY(EXP, BINARY(ADD, FLOATS(5, 40), FLOATS(40)));
    THEN(BINARY(MUL, x, UNARY(SIGMOID, x)), TRANSPOSE(1, 0), OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
    assert_int_equal(mentions(*state, "input 0"), 1);
    assert_int_equal(mentions(*state, "exp"), 1);
}

static void what_two_passes_read_is_computed_once(void **state)
{
    ac_layer *x = UNARY(EXP, FLOATS(5, 40));
    THEN(BINARY(DIV, x, THEN(x, REDUCE(SUM, .axes = LIST(1), .keep_dims = true))), OUTPUT);
    assert_compiles_to(*state, NULL, 3, 5 * 40 * 4 + 5 * 4);
    assert_int_equal(mentions(*state, "exp"), 1);
}

static void slices_that_share_a_tensor_out_each_compute_their_own(void **state)
{
    ac_layer *x = BINARY(ADD, FLOATS(5, 40), FLOATS(40));
    THEN(BINARY(MUL, UNARY(SILU, THEN(x, slice(1, 0, 20, 1))), THEN(x, slice(1, 20, 40, 1))),
         OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
}

static void what_is_broadcast_is_computed_before_that(void **state)
{
    THEN(BINARY(MUL, UNARY(SIGMOID, FLOATS(8, 1, 1)), FLOATS(8, 9, 9)), OUTPUT);
    assert_compiles_to(*state, NULL, 2, 8 * 4);
}

static void so_is_what_an_explicit_broadcast_repeats(void **state)
{
    const ac_layer_desc widen = {AC_LAYER_BROADCAST, .broadcast.shape = SHAPE(30, 8)};
    THEN(BINARY(ADD, UNARY(RELU, THEN(FLOATS(8), widen)), FLOATS(30, 8)), OUTPUT);
    assert_compiles_to(*state, NULL, 2, 8 * 4);
}

static void windows_of_arithmetic_store_the_image_and_not_the_windows(void **state)
{
    const ac_layer_desc windows = WINDOWS(.axes = LIST(0), .sizes = {5});
    THEN(BINARY(MUL, number(*state, 2), THEN(FLOATS(64, 8), windows)), MEAN(2), OUTPUT);
    assert_compiles_to(*state, NULL, 2, 64 * 8 * 4);
}

static void a_rotary_embedding_is_a_pass_for_each_half(void **state)
{
    ac_layer *x = FLOATS(2, 4);
    ac_layer *turned = add_join(
        *state, SOURCES(UNARY(NEG, THEN(x, slice(1, 2, 4, 1))), THEN(x, slice(1, 0, 2, 1))),
        CONCAT(2, 1), NULL);
    ac_layer *straight = BINARY(MUL, x, FLOATS(4));
    THEN(BINARY(ADD, straight, BINARY(MUL, turned, FLOATS(4))), OUTPUT);
    assert_compiles_to(*state, NULL, 2, 0);

    const float values[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const float cosines[] = {1, 2, 1, 2};
    const float sines[] = {10, 100, 10, 100};
    float result[8];
    ac_compiled_graph *compiled = compile(*state, NULL);
    run(compiled, (const void *[]){values, cosines, sines}, (void *[]){result});
    ac_compiled_graph_destroy(compiled);
    const float expected[] = {-29, -396, 13, 208, -65, -788, 57, 616};
    assert_memory_equal(result, expected, sizeof expected);
}

static void arithmetic_folds_into_both_sides_of_a_reduction(void **state)
{
    ac_layer *squares = UNARY(SQUARE, BINARY(SUB, FLOATS(32, 300), FLOATS(32, 300)));
    THEN(UNARY(SQRT, BINARY(ADD, FLOATS(32), THEN(squares, MEAN(1)))), OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
}

static void arithmetic_folds_into_both_sides_of_a_resize(void **state)
{
    const ac_layer_desc twice = {AC_LAYER_RESIZE,
                                 .resize = {.axes = LIST(1, 2),
                                            .sizes = {80, 80},
                                            .interpolation = AC_INTERPOLATION_BILINEAR}};
    ac_layer *masked = BINARY(MUL, FLOATS(3, 1, 1), FLOATS(3, 40, 40));
    THEN(BINARY(ADD, FLOATS(3, 80, 80), THEN(masked, twice)), OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
}

/* Resizes `x`, whose input is [3, width] of any bytes, to [3, columns]. The output and what follows
 * it must be the same folded as unfolded. It destroys the graph. */
static void expect_resize_to_fold_safely(ac_graph *graph, ac_layer *x, ptrdiff_t columns,
                                         ac_interpolation interpolation)
{
    static _Alignas(8) uint8_t input[3 * 40000 * 8];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = (uint8_t)(i * 7 + i / 251);
    const ac_layer_desc resize = {
        AC_LAYER_RESIZE,
        .resize = {.axes = LIST(0, 1), .sizes = {3, columns}, .interpolation = interpolation}};
    add_chain(graph, x, STEPS(resize, OUTPUT));
    int64_t results[2][3 * 103 + 4];
    memset(results, 0x55, sizeof results);
    for (int unfolded = 0; unfolded <= 1; unfolded++) {
        ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.unfolded = unfolded});
        run_one(compiled, input, results[unfolded]);
        ac_compiled_graph_destroy(compiled);
    }
    assert_memory_equal(results[0], results[1], sizeof *results);
    ac_graph_destroy(graph);
}

/* Wide ops, or the input's columns under a strip that shrinks a lot, fill the scratch. */
static void a_resize_is_right_where_its_tiles_are_narrower_than_a_vector(void **state)
{
    (void)state;
    static const ptrdiff_t widths[] = {1, 4, 700, 9000, 40000};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        ac_graph *graph = NULL;
        assert_ok(ac_graph_create(NULL, &graph, &error));
        ac_layer *x = add_input(graph, dense_info(AC_TYPE_I64, SHAPE(3, widths[i])));
        ac_layer *sum = NULL;
        for (int k = 2; k <= 5; k++) { /* x * 5 + (x * 4 + ...) holds all its products at once. */
            const ac_layer_desc factor = {AC_LAYER_SCALAR, .scalar = {AC_TYPE_I64, .value.i64 = k}};
            ac_layer *term = binary(graph, AC_BINARY_MUL, x, add(graph, NULL, factor, NULL));
            sum = sum ? binary(graph, AC_BINARY_ADD, term, sum) : term;
        }
        expect_resize_to_fold_safely(graph, sum, 103, AC_INTERPOLATION_NEAREST);

        for (int is_linear = 0; is_linear <= 1; is_linear++) {
            assert_ok(ac_graph_create(NULL, &graph, &error));
            x = add_input(graph, dense_info(AC_TYPE_U8, SHAPE(3, widths[i])));
            expect_resize_to_fold_safely(
                graph, add(graph, x, CONVERT(.type = AC_TYPE_I8), NULL), 16,
                is_linear ? AC_INTERPOLATION_BILINEAR : AC_INTERPOLATION_NEAREST);
        }
    }
}

static void a_select_takes_no_more_room_than_other_ops(void **state)
{
    ac_layer *condition = add_input(*state, dense_info(AC_TYPE_BOOL, SHAPE(100)));
    ac_layer *x = FLOATS(100);
    for (int i = 0; i < 12; i++)
        x = add_join(*state, SOURCES(condition, x, number(*state, (float)i)),
                     (ac_layer_desc){.type = AC_LAYER_SELECT}, NULL);
    THEN(x, OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
}

static void of_two_cores_one_is_stored(void **state)
{
    THEN(BINARY(SUB, THEN(FLOATS(6, 50), MEAN(1)), THEN(FLOATS(6, 70), MEAN(1))), OUTPUT);
    assert_compiles_to(*state, NULL, 2, 6 * 4);
}

static void a_pass_has_six_sources_and_twelve_ops(void **state)
{
    ac_layer *x = FLOATS(100);
    for (int i = 0; i < 5; i++)
        x = BINARY(ADD, x, FLOATS(100));
    for (int i = 0; i < 7; i++)
        x = BINARY(MUL, x, number(*state, (float)i));
    ac_layer *output = THEN(x, OUTPUT);
    assert_compiles_to(*state, NULL, 1, 0);
    assert_ok(ac_layer_connect(UNARY(ABS, x), output, 0, &error));
    assert_compiles_to(*state, NULL, 2, 400);
}

static void a_long_sum_takes_a_pass_for_every_five_terms(void **state)
{
    enum { TERMS = 5001 };
    ac_layer *x = FLOATS(8);
    for (int i = 1; i < TERMS; i++)
        x = BINARY(ADD, FLOATS(8), x);
    THEN(x, OUTPUT);
    assert_compiles_to(*state, NULL, TERMS / 5, 2 * 32);
}

static void scalars_may_be_every_operand_or_an_output(void **state)
{
    ac_layer *three = number(*state, 3);
    THEN(BINARY(SUB, number(*state, 1), three), OUTPUT);
    THEN(three, OUTPUT);
    THEN(add_join(*state, SOURCES(BINARY(LESS, FLOATS(2), three), three, number(*state, -INFINITY)),
                  (ac_layer_desc){.type = AC_LAYER_SELECT}, NULL),
         OUTPUT);
    ac_compiled_graph *compiled = compile(*state, NULL);
    float results[4];
    run(compiled, (const void *[]){(const float[]){2, 3}},
        (void *[]){results, results + 1, results + 2});
    ac_compiled_graph_destroy(compiled);
    const float expected[] = {-2, 3, 3, -INFINITY};
    assert_memory_equal(results, expected, sizeof expected);
}

static void assert_invalid(ac_graph *graph, const char *words)
{
    ac_error error;
    assert_int_not_equal(ac_graph_validate(graph, AC_INFER_AND_VALIDATE, &error), AC_OK);
    assert_contains(error.message, words);
}

static void operands_that_do_not_broadcast_are_named(void **state)
{
    BINARY(ADD, FLOATS(0), FLOATS(2));
    assert_invalid(*state, "layer 2 (binary");
    assert_invalid(*state, "[0] and [2]");
}

static void a_scalar_must_be_sound_and_agree_with_its_declaration(void **state)
{
    ac_layer *x = number(*state, 1);
    declare(x, dense_info(AC_TYPE_F32, SHAPE(2)));
    assert_invalid(*state, "not that of its descriptor");
    declare(x, dense_info(AC_TYPE_F32, (ac_shape){0}));
    add(*state, NULL, (ac_layer_desc){AC_LAYER_SCALAR, .scalar = {AC_TYPE_I32, .value.f32 = 1}},
        NULL);
    assert_invalid(*state, "desc.value");
}

static ac_status count_visit(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                             const char *name, ac_error *error)
{
    (void)layer, (void)desc, (void)name, (void)error;
    ++*(int *)context;
    return AC_OK;
}

static void the_visitor_takes_them_as_other_layers(void **state)
{
    UNARY(NEG, BINARY(ADD, number(*state, 1), number(*state, 2)));
    int count = 0;
    assert_ok(ac_graph_visit(
        *state, &(ac_layer_visitor){.context = &count, .otherwise = count_visit}, &error));
    assert_int_equal(count, 4);
}

/* A bad table must stop a run before its first pass, even if an operand lies in the workspace. */
static void a_table_beside_a_stored_operand_is_checked_ahead(void **state)
{
    ac_layer *gate = UNARY(EXP, FLOATS(1));
    THEN(gate, OUTPUT);
    ac_layer *scaled =
        THEN(BINARY(MUL, FLOATS(2), gate),
             CONVERT(.type = AC_TYPE_F32, .scale = {.count = 1, .table = AC_TYPE_F32}));
    assert_ok(ac_layer_connect(FLOATS(1), scaled, 1, &error));
    THEN(scaled, OUTPUT);
    ac_compiled_graph *compiled = compile(*state, NULL);
    const float values[] = {0, 1, 2, NAN};
    float results[3] = {7, 7, 7};
    _Alignas(AC_WORKSPACE_ALIGNMENT) char workspace[16];
    assert_int_equal(ac_compiled_graph_run(
                         compiled, (const void *[]){values, values + 1, values + 3},
                         (void *[]){results, results + 1}, workspace, sizeof workspace, NULL, NULL),
                     AC_ERROR_INVALID);
    ac_compiled_graph_destroy(compiled);
    assert_true(results[0] == 7);
}

static void an_output_may_not_meet_any_operand(void **state)
{
    THEN(BINARY(ADD, FLOATS(4), FLOATS(4)), OUTPUT);
    ac_compiled_graph *compiled = compile(*state, NULL);
    float memory[12] = {0};
    assert_int_equal(ac_compiled_graph_run(compiled, (const void *[]){memory, memory + 4},
                                           (void *[]){memory + 7}, NULL, 0, NULL, NULL),
                     AC_ERROR_OVERLAP);
    run(compiled, (const void *[]){memory, memory + 4}, (void *[]){memory + 8});
    ac_compiled_graph_destroy(compiled);
}

int test_arithmetic(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(branches_that_meet_again_are_one_pass_and_read_their_input_once),
        GRAPH_TEST(what_two_passes_read_is_computed_once),
        GRAPH_TEST(slices_that_share_a_tensor_out_each_compute_their_own),
        GRAPH_TEST(what_is_broadcast_is_computed_before_that),
        GRAPH_TEST(so_is_what_an_explicit_broadcast_repeats),
        GRAPH_TEST(windows_of_arithmetic_store_the_image_and_not_the_windows),
        GRAPH_TEST(a_rotary_embedding_is_a_pass_for_each_half),
        GRAPH_TEST(arithmetic_folds_into_both_sides_of_a_reduction),
        GRAPH_TEST(arithmetic_folds_into_both_sides_of_a_resize),
        cmocka_unit_test(a_resize_is_right_where_its_tiles_are_narrower_than_a_vector),
        GRAPH_TEST(a_select_takes_no_more_room_than_other_ops),
        GRAPH_TEST(of_two_cores_one_is_stored),
        GRAPH_TEST(a_pass_has_six_sources_and_twelve_ops),
        GRAPH_TEST(a_long_sum_takes_a_pass_for_every_five_terms),
        GRAPH_TEST(scalars_may_be_every_operand_or_an_output),
        GRAPH_TEST(operands_that_do_not_broadcast_are_named),
        GRAPH_TEST(a_scalar_must_be_sound_and_agree_with_its_declaration),
        GRAPH_TEST(the_visitor_takes_them_as_other_layers),
        GRAPH_TEST(a_table_beside_a_stored_operand_is_checked_ahead),
        GRAPH_TEST(an_output_may_not_meet_any_operand),
    };
    return cmocka_run_group_tests_name("arithmetic", tests, NULL, NULL);
}
