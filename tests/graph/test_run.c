#include "graph/builder.h"
#include "graph/passes.h"
#include "graph/suites.h"
#include "support/random.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* From f32 [4,4]: its last two rows, and the mean of the means of their columns. Three passes, with
 * 16 bytes of workspace. */
static ac_compiled_graph *compile_fork(ac_graph *graph)
{
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(4, 4)));
    ac_layer *rows = add(graph, input, slice(0, 2, 4, 1), "rows");
    add(graph, rows, OUTPUT, NULL);
    add_chain(graph, rows, STEPS(MEAN(0), MEAN(0), OUTPUT));
    return compile(graph, NULL);
}

static void bad_buffers_are_refused_before_anything_is_written(void **state)
{
    ac_compiled_graph *compiled = compile_fork(*state);
    _Alignas(8) float memory[32];
    float before[32];
    fill_iota(memory, 32);
    fill_iota(before, 32);
    char *const at = (char *)memory;
    const ac_status invalid = AC_ERROR_INVALID;
    const ac_status overlap = AC_ERROR_OVERLAP;
    const struct {
        const void *input;
        void *outputs[2];
        void *workspace;
        size_t size;
        ac_status status;
        const char *words;
    } cases[] = {
        {NULL, {at + 64, at + 96}, at + 112, 16, invalid, "inputs[0] is NULL"},
        {at, {at + 64, NULL}, at + 112, 16, invalid, "outputs[1] is NULL"},
        {at, {at + 64, at + 96}, NULL, 16, invalid, "workspace is NULL"},
        {at, {at + 64, at + 96}, at + 112, 15, invalid, "is 15, but the graph needs 16"},
        {at + 1, {at + 64, at + 96}, at + 112, 16, invalid, "not aligned to 4 bytes"},
        {at, {at + 64, at + 98}, at + 112, 16, invalid, "outputs[1], at"},
        {at, {at + 64, at + 96}, at + 108, 16, invalid, "not aligned to 8 bytes"},
        {at, {at + 64, at + 60}, at + 112, 16, overlap, "overlaps inputs[0]"},
        {at, {at + 64, at + 32}, at + 112, 16, overlap, "overlaps inputs[0]"},
        {at, {at + 64, at + 92}, at + 112, 16, overlap, "overlaps outputs[0]"},
        {at, {at + 64, at + 124}, at + 112, 16, overlap, "overlaps outputs[1]"},
        {at, {at + 64, at + 96}, at + 24, 16, overlap, "workspace, at"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(ac_compiled_graph_run(compiled, &cases[i].input, cases[i].outputs,
                                           cases[i].workspace, cases[i].size, NULL, &error),
                     cases[i].status, cases[i].words);
        assert_memory_equal(memory, before, sizeof memory);
    }

    const void *inputs[] = {at};
    void *outputs[] = {at + 64, at + 28};
    const ac_scheduler broken = {.size = sizeof broken};
    assert_fails(ac_compiled_graph_run(NULL, inputs, outputs, at, 16, NULL, &error), invalid,
                 "compiled is NULL");
    assert_fails(ac_compiled_graph_run(compiled, NULL, outputs, at, 16, NULL, &error), invalid,
                 "inputs is NULL");
    assert_fails(ac_compiled_graph_run(compiled, inputs, NULL, at, 16, NULL, &error), invalid,
                 "outputs is NULL");
    assert_fails(ac_compiled_graph_run(compiled, inputs, outputs, at, 16, &broken, &error), invalid,
                 "parallel_for is NULL");
    assert_memory_equal(memory, before, sizeof memory);

    /* The rows that are not read are free to use. */
    assert_int_equal(ac_compiled_graph_run(compiled, inputs, outputs, at, 16, NULL, NULL), AC_OK);
    assert_memory_equal(memory + 16, before + 8, 8 * sizeof(float));
    assert_true(memory[7] == 11.5F);
    ac_compiled_graph_destroy(compiled);
}

enum { MANY = 1000 }; /* More outputs than are sorted on the stack. */

/* Each of the outputs is two floats of `memory`, at the place that `order` gives it. The input is
 * the last two. */
static void assert_finds_every_overlap(const ac_compiled_graph *compiled, test_random *random)
{
    static float memory[2 * MANY + 2];
    static int order[MANY];
    static void *outputs[MANY];
    const void *input = &memory[2 * MANY];
    random_shuffle(random, MANY, order);
    for (int i = 0; i < MANY; i++)
        outputs[i] = &memory[2 * order[i]];
    fill_iota(memory, COUNT_OF(memory));
    run(compiled, &input, outputs);
    for (int i = 0; i < MANY; i++)
        assert_memory_equal(outputs[i], input, 2 * sizeof(float));

    /* One float further up, an output meets the next buffer and no other. */
    for (int i = 0; i < MANY; i++) {
        if (order[i] != MANY - 1 && !random_one_in(random, 50))
            continue;
        char words[64];
        (void)snprintf(words, sizeof words, "outputs[%d]|%s", i,
                       order[i] == MANY - 1 ? "overlaps inputs[0]" : "overlaps outputs");
        outputs[i] = &memory[2 * order[i] + 1];
        assert_fails(ac_compiled_graph_run(compiled, &input, outputs, NULL, 0, NULL, &error),
                     AC_ERROR_OVERLAP, words);
        outputs[i] = &memory[2 * order[i]];
    }
}

static void many_outputs_are_checked_in_any_order_of_addresses(void **state)
{
    ac_layer *input = add_input(*state, dense_info(AC_TYPE_F32, SHAPE(2)));
    for (int i = 0; i < MANY; i++)
        add(*state, input, OUTPUT, NULL);
    ac_compiled_graph *compiled = compile(*state, NULL);
    struct ac_sorting_room *const room = compiled->sorting_room;
    assert_non_null(room);
    FOR_EACH_ROUND (random, 2) {
        assert_finds_every_overlap(compiled, random);
        compiled->sorting_room = NULL; /* As when another thread is in it. */
        assert_finds_every_overlap(compiled, random);
        compiled->sorting_room = room;
    }
    ac_compiled_graph_destroy(compiled);
}

static void a_graph_of_one_pass_checks_its_buffers_and_may_reshape_in_place(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(3, 2)));
    add_chain(graph, input, STEPS(slice(0, 1, 3, 1), RESHAPE(4), OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    float data[] = {0, 1, 2, 3, 4, 5};
    const void *inputs[] = {data};
    assert_fails(ac_compiled_graph_run(compiled, inputs, (void *[]){data}, NULL, 0, NULL, &error),
                 AC_ERROR_OVERLAP, "overlaps");
    assert_fails(ac_compiled_graph_run(compiled, (const void *[]){NULL}, (void *[]){data}, NULL, 0,
                                       NULL, &error),
                 AC_ERROR_INVALID, "inputs[0] is NULL");
    run_one(compiled, data, data + 2);
    assert_memory_equal(data, ((float[]){0, 1, 2, 3, 4, 5}), sizeof data);
    ac_compiled_graph_destroy(compiled);
}

static void inputs_may_overlap_and_what_is_not_needed_may_be_null(void **state)
{
    ac_graph *graph = *state;
    const ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(4));
    add_chain(graph, add_input(graph, info), STEPS(MEAN(0), OUTPUT));
    add_chain(graph, add_input(graph, info), STEPS(slice(0, 3, 4, 1), OUTPUT));
    ac_layer *nothing = add(graph, add_input(graph, info), slice(0, 2, 2, 1), NULL);
    add(graph, nothing, OUTPUT, NULL);
    add_chain(graph, nothing, STEPS(MEAN(0), OUTPUT));
    ac_compiled_graph *compiled = compile(graph, NULL);
    assert_shape(&ac_compiled_graph_input_info(compiled, 2)->shape, SHAPE(4));
    assert_shape(&ac_compiled_graph_output_info(compiled, 2)->shape, SHAPE(0));
    assert_null(ac_compiled_graph_input_info(compiled, 3));
    assert_null(ac_compiled_graph_output_info(compiled, 4));

    const float data[] = {1, 2, 3, 6};
    float results[3] = {0};
    run(compiled, (const void *[]){data, data, NULL},
        (void *[]){results, results + 1, NULL, results + 2});
    assert_true(results[0] == 3 && results[1] == 6 && __builtin_isnan(results[2]));
    ac_compiled_graph_destroy(compiled);
}

static void new_shapes_need_only_a_new_compile_and_compiled_graphs_outlive_theirs(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(1, 4)));
    add_chain(graph, input, STEPS(MEAN(1), OUTPUT));
    ac_compiled_graph *wide = compile(graph, NULL);
    declare(input, dense_info(AC_TYPE_F32, SHAPE(2, 2)));
    ac_compiled_graph *square = compile(graph, NULL);
    ac_graph_destroy(graph);
    *state = NULL;

    const float data[] = {1, 3, 5, 7};
    float results[3];
    run_one(wide, data, results);
    run_one(square, data, results + 1);
    assert_memory_equal(results, ((float[]){4, 2, 6}), sizeof results);
    ac_compiled_graph_destroy(wide);
    ac_compiled_graph_destroy(square);
}

typedef struct runner {
    const ac_compiled_graph *compiled;
    float value;
    int correct;
} runner;

enum { RUNS = 200 };

static void *run_often(void *argument)
{
    runner *self = argument;
    for (int i = 0; i < RUNS; i++) {
        float input[16];
        for (int j = 0; j < 16; j++)
            input[j] = self->value + (float)i;
        float rows[8];
        float mean = -1;
        uint64_t workspace[2];
        const ac_status status =
            ac_compiled_graph_run(self->compiled, (const void *[]){input}, (void *[]){rows, &mean},
                                  workspace, sizeof workspace, NULL, NULL);
        self->correct += status == AC_OK && mean == input[0] && rows[7] == input[0];
    }
    return NULL;
}

static void many_threads_run_one_compiled_graph_at_once(void **state)
{
    ac_compiled_graph *compiled = compile_fork(*state);
    pthread_t threads[8];
    runner runners[8];
    for (int i = 0; i < 8; i++) {
        runners[i] = (runner){compiled, (float)(i * RUNS), 0};
        assert_int_equal(pthread_create(&threads[i], NULL, run_often, &runners[i]), 0);
    }
    for (int i = 0; i < 8; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(runners[i].correct, RUNS);
    }
    ac_compiled_graph_destroy(compiled);
}

/* A factory that takes every layer over with a workload that fails, or fails itself. */
typedef struct saboteur {
    ac_status creation;
    const char *excuse;
    const ac_scheduler *scheduler; /* That the workload was given. */
} saboteur;

static ac_status fail_to_run(void *context, const void *const *inputs, void *output,
                             const ac_scheduler *scheduler, ac_error *error)
{
    saboteur *self = context;
    assert_true(inputs[0] && output);
    self->scheduler = scheduler;
    if (self->excuse)
        (void)snprintf(error->message, sizeof error->message, "%s", self->excuse);
    return AC_ERROR_OVERFLOW;
}

static ac_status sabotage(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                          const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                          ac_workload *workload, ac_error *error)
{
    (void)error;
    assert_ptr_equal(desc, ac_layer_descriptor(layer));
    assert_int_equal(input_infos[0].strides[0], 8);
    assert_int_equal(output_info->shape.rank, 0);
    assert_int_equal(workload->size, sizeof *workload);
    workload->run = fail_to_run;
    workload->context = context;
    return ((saboteur *)context)->creation;
}

static void run_serially(void *context, size_t count, ac_task *task, void *argument)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        task(argument, i);
}

static void a_failing_factory_or_workload_is_reported_with_its_layer(void **state)
{
    ac_graph *graph = *state;
    /* The library has no mean of i64, which does not keep a factory from offering one. */
    const ac_tensor_info spaced = {.shape = LIST(2), .strides = {16}, .type = AC_TYPE_I64};
    add(graph, add(graph, add_input(graph, spaced), MEAN(0), "pool"), OUTPUT, NULL);
    saboteur self = {.creation = AC_ERROR_UNSUPPORTED};
    const ac_workload_factory factory = {.create = sabotage, .context = &self};
    const ac_compile_options options = {.factory = &factory};
    ac_compiled_graph *compiled = NULL;
    assert_fails(ac_graph_compile(graph, &options, &compiled, &error), AC_ERROR_UNSUPPORTED,
                 "layer 1 (mean \"pool\"): the factory failed: unsupported");

    self = (saboteur){.excuse = "no device"};
    compiled = compile(graph, &options);
    _Alignas(8) int64_t data[6] = {0};
    const ac_scheduler scheduler = {.parallel_for = run_serially};
    assert_fails(ac_compiled_graph_run(compiled, (const void *[]){data}, (void *[]){data + 3},
                                       data + 4, 16, &scheduler, &error),
                 AC_ERROR_OVERFLOW, "layer 1 (mean \"pool\"): the workload failed: no device");
    assert_ptr_equal(self.scheduler, &scheduler);

    char text[512];
    ac_compiled_graph_describe(compiled, text, sizeof text);
    assert_contains(text, "-> output 0 for layer 1 (mean \"pool\"): the caller's workload\n");
    ac_compiled_graph_destroy(compiled);
}

static void the_description_has_a_line_for_each_pass_and_shows_the_plan_options(void **state)
{
    ac_graph *graph = *state;
    ac_layer *input = add_input(graph, dense_info(AC_TYPE_F32, SHAPE(64, 64)));
    add_chain(graph, input, STEPS(MEAN(0), MEAN(0), OUTPUT));
    add_chain(graph, input, STEPS(slice(0, 0, 0, 1), MEAN(0), OUTPUT));
    const ac_plan_options portable = {.allowed_features = AC_CPU_PORTABLE};
    ac_compiled_graph *compiled = compile(graph, &(ac_compile_options){.plan_options = &portable});

    char text[1024];
    const size_t length = ac_compiled_graph_describe(compiled, text, sizeof text);
    assert_int_equal(length, strlen(text));
    assert_contains(text, "pass 1: input 0 -> workspace+0 for layer 1 (mean): ");
    assert_contains(text, "\npass 2: workspace+0 -> output 0 for layer 2 (mean): ");
    assert_contains(text, "\npass 3: nothing -> output 1 for layer 5 (mean): ");
    assert_contains(text, "portable");
    assert_null(strstr(text, "neon"));

    assert_int_equal(ac_compiled_graph_describe(compiled, NULL, 0), length);
    for (size_t size = 1; size <= length; size += 7) {
        char cut[1024];
        memset(cut, '#', sizeof cut);
        assert_int_equal(ac_compiled_graph_describe(compiled, cut, size), length);
        assert_memory_equal(cut, text, size - 1);
        assert_memory_equal(cut + size - 1, "\0#", 2);
    }
    ac_compiled_graph_destroy(compiled);
}

int test_run(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(bad_buffers_are_refused_before_anything_is_written),
        GRAPH_TEST(many_outputs_are_checked_in_any_order_of_addresses),
        GRAPH_TEST(a_graph_of_one_pass_checks_its_buffers_and_may_reshape_in_place),
        GRAPH_TEST(inputs_may_overlap_and_what_is_not_needed_may_be_null),
        GRAPH_TEST(new_shapes_need_only_a_new_compile_and_compiled_graphs_outlive_theirs),
        GRAPH_TEST(many_threads_run_one_compiled_graph_at_once),
        GRAPH_TEST(a_failing_factory_or_workload_is_reported_with_its_layer),
        GRAPH_TEST(the_description_has_a_line_for_each_pass_and_shows_the_plan_options),
    };
    return cmocka_run_group_tests_name("run", tests, NULL, NULL);
}
