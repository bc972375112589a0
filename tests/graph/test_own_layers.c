/* The caller's own layers: maps, and custom layers that infer their shape and ask for workspace. */
#include "graph/builder.h"
#include "graph/suites.h"

#include <string.h>

typedef struct offset {
    float value;
    int calls;
} offset;

static void add_offset(void *context, const void *const *inputs, void *output, size_t count)
{
    offset *self = context;
    self->calls++;
    for (size_t i = 0; i < count; i++)
        ((float *)output)[i] = ((const float *)inputs[0])[i] + self->value;
}

/* The chain has bytes at both ends, so with any other op it would be one table. */
static void a_map_folds_and_is_called_only_in_a_run(void **state)
{
    enum { COUNT = 5000 };
    offset by = {0};
    const ac_layer_desc map = {AC_LAYER_MAP, .map = {add_offset, {AC_TYPE_F32}, .context = &by}};
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_U8, SHAPE(COUNT + 1))),
              STEPS(slice(0, 1, COUNT + 1, 1), CONVERT(.type = AC_TYPE_F32), map,
                    CONVERT(.type = AC_TYPE_U8), OUTPUT));
    assert_compiles_to(*state, NULL, 1, 0);
    ac_compiled_graph *compiled = compile(*state, NULL);
    assert_int_equal(by.calls, 0);
    static const uint8_t zeros[COUNT + 1];
    static uint8_t output[COUNT];
    for (int value = 1; value <= 2; value++) {
        by.value = (float)value;
        run_one(compiled, zeros, output);
        assert_true(output[0] == value && output[COUNT - 1] == value);
    }
    ac_compiled_graph_destroy(compiled);
}

static void a_map_with_no_types_is_refused_by_validation(void **state)
{
    add(*state, add_input(*state, dense_info(AC_TYPE_F32, SHAPE(3))),
        (ac_layer_desc){AC_LAYER_MAP, .map.function = add_offset}, NULL);
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_INVALID,
                 "input_types[0] is not set");
}

/* A custom layer: the differences of neighbours in a row of f32, by way of a copy of the row. */

static ac_status infer_differences(void *context, const ac_tensor_info *inputs,
                                   ac_tensor_info *output, ac_error *error)
{
    (void)context;
    if (inputs->shape.rank != 1) {
        strcpy(error->message, "it takes a row");
        return AC_ERROR_UNSUPPORTED;
    }
    output->type = AC_TYPE_F32;
    output->shape = SHAPE(inputs->shape.extents[0] - 1);
    return AC_OK;
}

static ac_status run_differences(void *context, const void *const *inputs, void *output,
                                 void *workspace, const ac_scheduler *scheduler, ac_error *error)
{
    (void)scheduler, (void)error;
    const size_t count = (size_t)(uintptr_t)context;
    float *copy = memset(workspace, 0xff, count * sizeof *copy);
    memcpy(copy, inputs[0], count * sizeof *copy);
    for (size_t i = 1; i < count; i++)
        ((float *)output)[i - 1] = copy[i] - copy[i - 1];
    return AC_OK;
}

static ac_status create_differences(void *sets_run, const ac_layer *layer,
                                    const ac_layer_desc *desc, const ac_tensor_info *inputs,
                                    const ac_tensor_info *output, ac_workload *workload,
                                    ac_error *error)
{
    (void)layer, (void)output, (void)error;
    if (desc->type != AC_LAYER_CUSTOM)
        return AC_OK;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    workload->context = (void *)(uintptr_t)inputs->shape.extents[0];
    workload->run_with_workspace = run_differences;
    workload->workspace_size = ac_tensor_bytes(inputs);
    if (sets_run)
        workload->run = ((const ac_workload *)sets_run)->run;
    return AC_OK;
}

#define DIFFERENCES ((ac_layer_desc){AC_LAYER_CUSTOM, .custom = {1, .infer = infer_differences}})

static void a_custom_layer_infers_its_shape_and_has_workspace_of_its_own(void **state)
{
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_F32, SHAPE(100))),
              STEPS(DIFFERENCES, DIFFERENCES, OUTPUT));
    const ac_workload_factory factory = {.create = create_differences};
    ac_compiled_graph *compiled =
        compile(*state, &(ac_compile_options){.factory = &factory, .reshapable = true});
    assert_shape(&ac_compiled_graph_output_info(compiled, 0)->shape, SHAPE(98));
    /* The first's result, and room that the two have in turn. */
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 400 + 400);

    const ac_tensor_info five = dense_info(AC_TYPE_F32, SHAPE(5));
    assert_ok(ac_compiled_graph_reshape(compiled, &five, 1, &error));
    float output[3];
    run_one(compiled, (const float[]){0, 1, 8, 27, 64}, output);
    assert_memory_equal(output, ((const float[]){6, 12, 18}), sizeof output);

    const ac_tensor_info matrix = dense_info(AC_TYPE_F32, SHAPE(5, 5));
    assert_fails(ac_compiled_graph_reshape(compiled, &matrix, 1, &error), AC_ERROR_UNSUPPORTED,
                 "its infer failed: it takes a row");
    const ac_tensor_info one = dense_info(AC_TYPE_F32, SHAPE(1));
    assert_fails(ac_compiled_graph_reshape(compiled, &one, 1, &error), AC_ERROR_INVALID,
                 "its infer gave has the negative extent -1");
    ac_compiled_graph_destroy(compiled);
}

static void what_it_infers_must_agree_with_what_is_declared(void **state)
{
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(4)));
    declare(add(*state, x, DIFFERENCES, NULL), dense_info(AC_TYPE_F32, SHAPE(4)));
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_INVALID,
                 "the declared shape [4] differs from the inferred [3]");
}

static void a_layer_that_infers_has_only_so_many_inputs(void **state)
{
    ac_layer *x = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(4)));
    ac_layer_desc desc = DIFFERENCES;
    desc.custom.input_count = AC_MAX_INFERRING_INPUTS + 1;
    ac_layer *custom = add(*state, NULL, desc, NULL);
    for (size_t slot = 0; slot < desc.custom.input_count; slot++)
        assert_ok(ac_layer_connect(x, custom, slot, &error));
    assert_fails(ac_graph_validate(*state, AC_INFER_AND_VALIDATE, &error), AC_ERROR_UNSUPPORTED,
                 "may have only 16");
}

static ac_status run_nothing(void *context, const void *const *inputs, void *output,
                             const ac_scheduler *scheduler, ac_error *error)
{
    (void)context, (void)inputs, (void)output, (void)scheduler, (void)error;
    return AC_OK;
}

static void a_workload_has_only_one_way_to_run(void **state)
{
    add_chain(*state, add_input(*state, dense_info(AC_TYPE_F32, SHAPE(4))),
              STEPS(DIFFERENCES, OUTPUT));
    ac_workload other = {.run = run_nothing};
    const ac_workload_factory factory = {.create = create_differences, .context = &other};
    ac_compiled_graph *compiled = NULL;
    assert_fails(
        ac_graph_compile(*state, &(ac_compile_options){.factory = &factory}, &compiled, &error),
        AC_ERROR_INVALID, "sets run_with_workspace, and not run");
}

int test_own_layers(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_map_folds_and_is_called_only_in_a_run),
        GRAPH_TEST(a_map_with_no_types_is_refused_by_validation),
        GRAPH_TEST(a_custom_layer_infers_its_shape_and_has_workspace_of_its_own),
        GRAPH_TEST(what_it_infers_must_agree_with_what_is_declared),
        GRAPH_TEST(a_layer_that_infers_has_only_so_many_inputs),
        GRAPH_TEST(a_workload_has_only_one_way_to_run),
    };
    return cmocka_run_group_tests_name("own layers", tests, NULL, NULL);
}
