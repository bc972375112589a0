/* The part of test_footprint.c that compiles and runs graphs. Only compiling may allocate. */
#include "graph/frames.h"
#include "graph/random_chains.h"
#include "integration/footprint.h"
#include "integration/trial.h"
#include "support/assertions.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <stdlib.h>

static void compile_graph(void *argument)
{
    trial *self = argument;
    self->status = sample_compile(&self->compiled, &self->error);
}

static void describe_and_run_graph(void *argument)
{
    trial *self = argument;
    ac_compiled_graph_describe(self->compiled, self->text, sizeof self->text);
    self->status = sample_run(self->compiled, &self->buffers, self->scheduler, &self->error);
}

static void a_graph_allocates_only_until_it_is_compiled(void **state)
{
    (void)state;
    trial self = {.work.name = "the graph"};
    assert_non_null(sample_input());
    const footprint compiling = measure_footprint(compile_graph, &self);
    assert_int_equal(self.status, AC_OK);
    assert_true(compiling.allocations > 0);
    assert_in_range(compiling.stack_bytes, 1, STACK_LIMIT);

    test_scheduler pool;
    self.buffers = sample_buffers_create(self.compiled);
    assert_within_limits(describe_and_run_graph, &self, AC_OK);
    self.scheduler = reversed_scheduler(&pool, 32);
    assert_within_limits(describe_and_run_graph, &self, AC_OK);
    assert_true(pool.pieces > 0);
    self.buffers.workspace_size--;
    assert_within_limits(describe_and_run_graph, &self, AC_ERROR_INVALID);
    sample_buffers_free(&self.buffers);
    ac_compiled_graph_destroy(self.compiled);
}

static struct {
    ac_image_desc desc;
    test_frame frame;
} camera;

static void compile_image(void *argument)
{
    trial *self = argument;
    self->status = ac_image_compile(&camera.desc, NULL, &self->compiled, NULL, &self->error);
}

static void run_image(void *argument)
{
    trial *self = argument;
    const test_tensor *planes = camera.frame.planes;
    const void *const inputs[] = {planes[0].data, planes[1].data, planes[2].data};
    self->status = ac_compiled_graph_run(self->compiled, inputs, &self->output, NULL, 0,
                                         self->scheduler, &self->error);
}

static void random_frames_become_a_models_input_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 30) {
        camera.desc = random_image_desc(
            random, (ac_frame_format)random_between(random, AC_FRAME_RGB, AC_FRAME_YUYV), 40);
        camera.frame = random_frame(random, &camera.desc.frame);
        test_tensor output = tensor_create(&camera.desc.model);
        test_scheduler pool;
        trial self = {.work.name = "a frame",
                      .output = output.data,
                      .scheduler = reversed_scheduler(&pool, 32)};
        assert_in_range(measure_footprint(compile_image, &self).stack_bytes, 1, STACK_LIMIT);
        assert_int_equal(self.status, AC_OK);
        assert_within_limits(run_image, &self, AC_OK);
        ac_compiled_graph_destroy(self.compiled);
        tensor_free(&output);
        frame_free(&camera.frame);
    }
}

static random_chain chain;

static void compile_chain(void *argument)
{
    trial *self = argument;
    self->status = ac_graph_compile(chain.graph, NULL, &self->compiled, &self->error);
}

static void describe_and_run_chain(void *argument)
{
    trial *self = argument;
    ac_compiled_graph_describe(self->compiled, self->text, sizeof self->text);
    self->status = ac_compiled_graph_run(self->compiled, chain.inputs, chain.output_data,
                                         self->buffers.workspace, self->buffers.workspace_size,
                                         self->scheduler, &self->error);
}

/* Ops and their moves run below a core's own frame, which has the largest scratch. */
static void random_chains_compile_and_run_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 400) {
        chain_create(random, (chain_core)random_below(random, CHAIN_CORES),
                     random_one_in(random, 2), random_one_in(random, 8) ? 40000 : 2000, &chain);
        test_scheduler pool;
        trial self = {.work.name = "a random chain", .scheduler = reversed_scheduler(&pool, 32)};
        assert_in_range(measure_footprint(compile_chain, &self).stack_bytes, 1, STACK_LIMIT);
        assert_int_equal(self.status, AC_OK);
        self.buffers.workspace_size = ac_compiled_graph_workspace_size(self.compiled);
        self.buffers.workspace = allocate_or_exit(self.buffers.workspace_size + 1, 1);
        assert_within_limits(describe_and_run_chain, &self, AC_OK);
        free(self.buffers.workspace);
        ac_compiled_graph_destroy(self.compiled);
        chain_free(&chain);
    }
}

int run_graph_footprint_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_allocates_only_until_it_is_compiled),
        cmocka_unit_test(random_frames_become_a_models_input_within_the_limits),
        cmocka_unit_test(random_chains_compile_and_run_within_the_limits),
    };
    return cmocka_run_group_tests_name("graphs", tests, NULL, NULL);
}
