/* Softmax and norm layers, and how they fold with the ops and the views on both sides. */
#include "graph/builder.h"
#include "operators/rows.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#define ROWWISE(name, ...)                                                                         \
    ((ac_layer_desc){AC_LAYER_ROWWISE, .rowwise = {AC_ROWWISE_##name, .axes = LIST(__VA_ARGS__)}})
#define BINARY(name) ((ac_layer_desc){AC_LAYER_BINARY, .binary.function = AC_BINARY_##name})

enum { MOST_INPUTS = 12 };

/* A graph that grows at its `last` layer, and the tensors of its inputs. */
typedef struct chain {
    test_random *random;
    ac_graph *graph;
    ac_layer *last;
    size_t input_count;
    test_tensor inputs[MOST_INPUTS];
    size_t passes, workspace;
    char text[4096];
} chain;

static ac_tensor_info last_info(const chain *c)
{
    assert_ok(ac_graph_validate(c->graph, AC_INFER_AND_VALIDATE, &error));
    return *ac_layer_inferred_info(c->last);
}

static ac_layer *add_tensor(chain *c, ac_tensor_info info)
{
    c->inputs[c->input_count] = tensor_create(&info);
    FOR_EACH_ELEMENT (at, &c->inputs[c->input_count])
        element_store(info.type, at.element, 3 * random_real(c->random));
    c->input_count++;
    return add_input(c->graph, info);
}

static void begin(chain *c, test_random *random, ac_tensor_info info)
{
    *c = (chain){.random = random};
    assert_ok(ac_graph_create(NULL, &c->graph, &error));
    c->last = add_tensor(c, info);
}

static void then(chain *c, ac_layer_desc desc)
{
    c->last = add(c->graph, c->last, desc, NULL);
}

static void then_with(chain *c, ac_layer_desc desc, ac_layer *other)
{
    c->last = add_join(c->graph, SOURCES(c->last, other), desc, NULL);
}

static ac_layer *floats(chain *c, ac_shape shape)
{
    return add_tensor(c, dense_info(AC_TYPE_F32, shape));
}

static test_tensor run_chain(chain *c, const ac_tensor_info *info, bool folds,
                             const ac_scheduler *scheduler)
{
    const void *inputs[MOST_INPUTS];
    for (size_t i = 0; i < c->input_count; i++)
        inputs[i] = c->inputs[i].data;
    ac_compiled_graph *compiled = compile(c->graph, &(ac_compile_options){.unfolded = !folds});
    test_tensor output = tensor_create(info);
    run_on_threads(compiled, inputs, &output.data, scheduler);
    c->passes = ac_compiled_graph_pass_count(compiled);
    c->workspace = ac_compiled_graph_workspace_size(compiled);
    ac_compiled_graph_describe(compiled, c->text, sizeof c->text);
    ac_compiled_graph_destroy(compiled);
    return output;
}

/* Ends the chain, which must give the same bits folded as unfolded, and frees it. */
static void finish(chain *c, bool has_any_strides)
{
    ac_tensor_info info = last_info(c);
    then(c, OUTPUT);
    if (has_any_strides) {
        const ac_quantization quantization = info.quantization;
        info = random_layout(c->random, info.type, info.shape, false);
        info.quantization = quantization;
        declare(c->last, info);
    }
    test_scheduler pool;
    test_tensor unfolded = run_chain(c, &info, false, NULL);
    test_tensor folded = run_chain(c, &info, true, reversed_scheduler(&pool, 3));
    if (!floats_match(&folded, &unfolded) || !tensor_gaps_intact(&folded))
        fail_msg("%s", c->text);
    tensor_free(&folded);
    tensor_free(&unfolded);
    while (c->input_count > 0)
        tensor_free(&c->inputs[--c->input_count]);
    ac_graph_destroy(c->graph);
}

static void expect_one_pass(chain *c, const char *words)
{
    finish(c, false);
    if (c->passes != 1 || c->workspace != 0 || !mentions_all(c->text, words))
        fail_msg("%s", c->text);
}

static void a_layer_gives_the_bits_of_the_operator(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 40) {
        ac_shape shape = random_shape(random, 300);
        shape = shape.rank > 0 ? shape : SHAPE(1);
        const ac_rowwise_desc desc = random_rowwise(random, shape.rank);
        chain c;
        begin(&c, random, random_layout(random, AC_TYPE_F32, shape, true));
        then(&c, (ac_layer_desc){AC_LAYER_ROWWISE, .rowwise = desc});
        then(&c, OUTPUT);
        test_tensor expected = rowwise_by_single_rows(c.inputs, NULL, NULL, &desc);
        test_tensor output = run_chain(&c, &expected.info, true, NULL);
        assert_true(floats_match(&output, &expected));
        tensor_free(&output);
        tensor_free(&expected);
        tensor_free(c.inputs);
        ac_graph_destroy(c.graph);
    }
}

static void a_scale_and_a_mask_cost_no_pass_at_any_length(void **state)
{
    (void)state;
    static const ptrdiff_t lengths[] = {49, 128, 3001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        chain c;
        begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(2, 3, lengths[i])));
        const ac_layer_desc scale = {AC_LAYER_SCALAR, .scalar = {AC_TYPE_F32, .value.f32 = 0.125F}};
        then_with(&c, BINARY(MUL), add(c.graph, NULL, scale, NULL));
        then_with(&c, BINARY(ADD), floats(&c, SHAPE(3, lengths[i])));
        then(&c, ROWWISE(SOFTMAX, -1));
        expect_one_pass(&c, "softmax");
    }
}

static void the_kernel_takes_a_weight_and_a_bias_along_the_row(void **state)
{
    (void)state;
    chain c;
    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(9, 384)));
    then_with(&c, BINARY(ADD), floats(&c, SHAPE(9, 384)));
    then(&c, ROWWISE(LAYER_NORM, -1));
    then_with(&c, BINARY(MUL), floats(&c, SHAPE(384)));
    then_with(&c, BINARY(ADD), floats(&c, SHAPE(384)));
    then(&c, CONVERT(.type = AC_TYPE_F16));
    expect_one_pass(&c, "row_major with weight with bias");

    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(1, 24, 7, 7)));
    then(&c, ROWWISE(RMS_NORM, 1));
    c.last = add_join(c.graph, SOURCES(floats(&c, SHAPE(24, 1, 1)), c.last), BINARY(MUL), NULL);
    then(&c, TRANSPOSE(0, 2, 3, 1));
    expect_one_pass(&c, "column_major with weight");
}

static void a_result_that_is_read_again_keeps_its_weight_as_an_op(void **state)
{
    (void)state;
    chain c;
    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(5, 40)));
    then(&c, ROWWISE(L2_NORM, 1));
    ac_layer *unit = c.last;
    then_with(&c, BINARY(MUL), floats(&c, SHAPE(40)));
    then_with(&c, BINARY(ADD), unit);
    expect_one_pass(&c, "row_major (");
}

static void a_view_of_whole_rows_computes_only_those(void **state)
{
    (void)state;
    chain c;
    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(10, 40)));
    then(&c, ROWWISE(SOFTMAX, 1));
    then(&c, slice(0, 8, 1, -3));
    then(&c, RESHAPE(3, 5, 8));
    then(&c, TRANSPOSE(1, 0, 2));
    expect_one_pass(&c, "softmax of [3,40]");
}

static void a_view_that_cuts_rows_stores_the_result(void **state)
{
    (void)state;
    chain c;
    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(10, 40)));
    then(&c, ROWWISE(SOFTMAX, 1));
    then(&c, slice(1, 0, 20, 1));
    finish(&c, false);
    assert_int_equal(c.passes, 2);
}

static void dear_ops_before_long_rows_run_only_once(void **state)
{
    (void)state;
    chain c;
    begin(&c, &(test_random){1}, dense_info(AC_TYPE_F32, SHAPE(9000)));
    then(&c, (ac_layer_desc){AC_LAYER_UNARY, .unary.function = AC_UNARY_TANH});
    then(&c, ROWWISE(LOG_SOFTMAX, 0));
    finish(&c, false);
    assert_int_equal(c.passes, 2);
}

static void a_bad_layer_is_refused(void **state)
{
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_U8, SHAPE(4)));
    add(*state, x, ROWWISE(SOFTMAX, 0), "attention");
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_UNSUPPORTED,
                 "attention|takes f32");
    ac_shape shape = SHAPE(4);
    assert_fails(ac_layer_infer_shape(&ROWWISE(SOFTMAX, 1), &shape, 1, &shape, &error),
                 AC_ERROR_INVALID, "axis 1");
}

/* A weight or a bias of the `row`'s axes, or else any operand that broadcasts. */
static void then_binary(chain *c, const ac_tensor_info *info, const ac_axes *row)
{
    ac_shape shape = info->shape;
    for (int a = 0; a < shape.rank; a++)
        shape.extents[a] = !row && random_one_in(c->random, 2) ? shape.extents[a] : 1;
    for (int i = 0; row && i < row->count; i++) {
        const int a = (int)((row->at[i] + shape.rank) % shape.rank);
        shape.extents[a] = info->shape.extents[a];
    }
    const ac_layer_desc functions[] = {BINARY(MUL), BINARY(MUL), BINARY(ADD), BINARY(SUB)};
    then_with(c, RANDOM_PICK(c->random, functions),
              add_tensor(c, row ? dense_info(info->type, shape)
                                : random_layout(c->random, info->type, shape, true)));
}

/* Splits the elements anew into three axes. */
static ac_layer_desc random_reshape(test_random *random, ptrdiff_t elements)
{
    ptrdiff_t extents[2];
    for (int a = 0; a < 2; elements /= extents[a++])
        for (extents[a] = random_between(random, 1, 12); elements % extents[a] != 0;)
            extents[a]--;
    return RESHAPE(extents[0], elements, extents[1]);
}

static void then_any(chain *c)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16};
    test_random *random = c->random;
    const ac_tensor_info info = last_info(c);
    const int axis = random_below(random, 3);
    const ptrdiff_t extent = info.shape.extents[axis];
    int order[3];
    random_shuffle(random, 3, order);
    switch (random_below(random, 10)) {
    case 0: then(c, CONVERT(.type = RANDOM_PICK(random, types))); break;
    case 1:
        then(c,
             CONVERT(.axis = axis, .scale = {extent <= 4 ? (int)extent : 1, .at = {2, 3, 4, 5}}));
        break;
    case 2: then(c, random_reshape(random, shape_count(&info.shape))); break;
    case 3: then(c, slice(axis, random_between(random, 0, extent - 1), extent, 1 + *order)); break;
    case 4: then(c, slice(axis, extent, -extent - 1, -1)); break;
    case 5: then_with(c, CONCAT(2, axis), add_tensor(c, dense_info(info.type, info.shape))); break;
    case 6:
    case 7: then(c, TRANSPOSE(order[0], order[1], order[2])); break;
    default: then_binary(c, &info, NULL); break;
    }
}

static void folding_changes_no_bit(void **state)
{
    (void)state;
    int rounds = 0;
    int single = 0;
    FOR_EACH_ROUND (random, 400) {
        const ptrdiff_t extents[] = {
            random_between(random, 1, 6), random_between(random, 1, 12),
            random_between(random, 1, random_one_in(random, 12) ? 700 : 20)};
        const int first = random_below(random, 3);
        const ac_shape shape =
            SHAPE(extents[first], extents[(first + 1) % 3], extents[(first + 2) % 3]);
        const ac_type type = random_one_in(random, 4) ? AC_TYPE_F16 : AC_TYPE_F32;
        chain c;
        begin(&c, random, random_layout(random, type, shape, true));
        for (int steps = random_below(random, 4); steps > 0; steps--)
            then_any(&c);
        const ac_rowwise_desc desc = random_rowwise(random, 3);
        then(&c, (ac_layer_desc){AC_LAYER_ROWWISE, .rowwise = desc});
        const ac_tensor_info info = last_info(&c);
        for (int steps = random_below(random, 3); steps > 0; steps--)
            then_binary(&c, &info, &desc.axes);
        for (int steps = random_below(random, 4); steps > 0; steps--)
            then_any(&c);
        finish(&c, random_one_in(random, 2));
        single += c.passes == 1;
        rounds++;
    }
    assert_true(!runs_the_usual_rounds() || single > rounds / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_gives_the_bits_of_the_operator),
        cmocka_unit_test(a_scale_and_a_mask_cost_no_pass_at_any_length),
        cmocka_unit_test(the_kernel_takes_a_weight_and_a_bias_along_the_row),
        cmocka_unit_test(a_result_that_is_read_again_keeps_its_weight_as_an_op),
        cmocka_unit_test(a_view_of_whole_rows_computes_only_those),
        cmocka_unit_test(a_view_that_cuts_rows_stores_the_result),
        cmocka_unit_test(dear_ops_before_long_rows_run_only_once),
        GRAPH_TEST(a_bad_layer_is_refused),
        cmocka_unit_test(folding_changes_no_bit),
    };
    return cmocka_run_group_tests_name("row-wise layers", tests, NULL, NULL);
}
