/* Threads change no result. Under ThreadSanitizer these tests also show that nothing races. */
#include "integration/jobs.h"
#include "integration/sample_graph.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/schedulers.h"

#include <arm_compute/ac.h>

#include <pthread.h>

/* A thread count of 0 is a pool that does not know its size. */
static const struct {
    const ac_scheduler *(*make)(test_scheduler *, size_t);
    size_t threads;
} pools[] = {{threaded_scheduler, 1},  {threaded_scheduler, 2}, {threaded_scheduler, 3},
             {threaded_scheduler, 32}, {reversed_scheduler, 4}, {reversed_scheduler, 0}};

static pthread_barrier_t start_line;

/* `body` waits at the start line. It fails by returning NULL, as cmocka's assertions belong to the
 * main thread. */
static void assert_eight_threads_succeed(void *(*body)(void *), void *argument)
{
    pthread_t threads[8];
    assert_int_equal(pthread_barrier_init(&start_line, NULL, COUNT_OF(threads)), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, body, argument), 0);
    size_t successes = 0;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        successes += pthread_join(threads[i], &result) == 0 && result;
    }
    assert_int_equal(pthread_barrier_destroy(&start_line), 0);
    assert_int_equal(successes, COUNT_OF(threads));
}

static void *plan_at_the_signal(void *info)
{
    ac_plan plan;
    pthread_barrier_wait(&start_line);
    return ac_copy_plan(info, info, NULL, &plan, NULL) == AC_OK ? info : NULL;
}

/* It must run first, while the CPU's features are not yet cached. */
static void eight_threads_make_the_first_plans_of_the_process_at_once(void **state)
{
    (void)state;
    ac_tensor_info info = dense_info(AC_TYPE_F32, SHAPE(4, 4));
    assert_eight_threads_succeed(plan_at_the_signal, &info);
}

/* Canaries and gaps included. */
static bool same_bytes(const test_tensor *a, const test_tensor *b)
{
    return memcmp(a->block, b->block, a->block_size) == 0;
}

static void check_on_every_pool(const job *work, const ac_plan *plan)
{
    test_tensor alone = tensor_create(&work->output_info);
    test_tensor shared = tensor_create(&work->output_info);
    assert_ok(ac_plan_run(plan, work->input.data, alone.data, NULL, &error));
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        test_scheduler pool;
        const ac_scheduler *scheduler = pools[i].make(&pool, pools[i].threads);
        tensor_reset(&shared);
        assert_ok(ac_plan_run(plan, work->input.data, shared.data, scheduler, &error));
        if (!same_bytes(&shared, &alone))
            fail_msg("%s differs on pool %zu", work->name, i);
        if (pools[i].threads == 1 ? pool.calls != 0
                                  : pool.pieces < 2 * pool.calls || pool.calls == 0)
            fail_msg("%s ran %zu pieces on pool %zu", work->name, pool.pieces, i);
    }
    tensor_free(&shared);
    tensor_free(&alone);
}

static void every_operator_runs_in_pieces_and_gives_the_same_bits_on_any_pool(void **state)
{
    (void)state;
    FOR_EACH_BACKEND (backend)
        FOR_EACH_JOB(work)
        {
            ac_plan plan;
            assert_ok(job_plan(work, &backend->options, &plan, &error));
            check_on_every_pool(work, &plan);
        }
}

static void the_one_call_forms_use_the_pool_too(void **state)
{
    (void)state;
    FOR_EACH_JOB(work)
    {
        test_scheduler pool;
        test_tensor alone = tensor_create(&work->output_info);
        test_tensor shared = tensor_create(&work->output_info);
        assert_ok(job_call(work, alone.data, NULL, &error));
        assert_ok(job_call(work, shared.data, reversed_scheduler(&pool, 2), &error));
        assert_true(same_bytes(&shared, &alone));
        assert_true(pool.pieces >= 2);
        tensor_free(&shared);
        tensor_free(&alone);
    }
}

/* Else equal bits would prove nothing about the order of a sum. */
static void the_test_data_has_a_sum_that_depends_on_the_order(void **state)
{
    (void)state;
    const test_tensor *input = sample_input();
    const float *values = input->data;
    const ptrdiff_t count = shape_count(&input->info.shape);
    float forward = 0, backward = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        forward += values[i];
        backward += values[count - 1 - i];
    }
    assert_true(forward < backward || forward > backward);
}

static void a_compiled_graph_runs_in_pieces_and_gives_the_same_bits_on_any_pool(void **state)
{
    (void)state;
    ac_compiled_graph *compiled = NULL;
    assert_ok(sample_compile(&compiled, &error));
    sample_buffers alone = sample_buffers_create(compiled);
    assert_true(alone.workspace_size > 0);
    assert_ok(sample_run(compiled, &alone, NULL, &error));
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        test_scheduler pool;
        sample_buffers shared = sample_buffers_create(compiled);
        assert_ok(sample_run(compiled, &shared, pools[i].make(&pool, pools[i].threads), &error));
        assert_true(sample_outputs_match(&shared, &alone));
        assert_int_equal(pool.calls,
                         pools[i].threads == 1 ? 0 : ac_compiled_graph_pass_count(compiled));
        assert_true(pool.pieces >= 2 * pool.calls);
        sample_buffers_free(&shared);
    }
    sample_buffers_free(&alone);
    ac_compiled_graph_destroy(compiled);
}

static size_t pieces_for(const ac_layer_desc *desc, ptrdiff_t kibibytes)
{
    job work = {.desc = *desc, .input = tensor_dense(AC_TYPE_F32, SHAPE(kibibytes, 256))};
    assert_ok(job_infer(&work, &work.output_info, &error));
    test_tensor output = tensor_create(&work.output_info);
    test_scheduler pool;
    assert_ok(job_call(&work, output.data, reversed_scheduler(&pool, 4), &error));
    tensor_free(&output);
    tensor_free(&work.input);
    return pool.pieces;
}

static void
small_tensors_stay_on_the_calling_thread_and_large_ones_make_more_pieces_than_threads(void **state)
{
    (void)state;
    const ac_layer_desc descs[] = {{.type = AC_LAYER_OUTPUT},
                                   {.type = AC_LAYER_TRANSPOSE},
                                   {.type = AC_LAYER_MEAN},
                                   {AC_LAYER_MEAN, .mean.axes = AXES(0)},
                                   {AC_LAYER_MEAN, .mean.axes = AXES(1)}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        assert_int_equal(pieces_for(&descs[i], 0), 0);
        assert_int_equal(pieces_for(&descs[i], 1), 0);
        assert_int_equal(pieces_for(&descs[i], 48), 0);
        assert_in_range(pieces_for(&descs[i], 128), 2, 128);
        assert_in_range(pieces_for(&descs[i], 1024), 5, 1024);
    }
}

enum { MOST_JOBS = 48 };

/* What the threads of the last test share, and only read. */
typedef struct shared_work {
    ac_plan plans[MOST_JOBS];
    test_tensor results[MOST_JOBS];
    ac_compiled_graph *compiled;
    sample_buffers graph_results;
} shared_work;

static bool repeat_job(const job *work, const ac_plan *plan, const test_tensor *expected)
{
    test_tensor output = tensor_create(&work->output_info);
    bool same = ac_plan_run(plan, work->input.data, output.data, NULL, NULL) == AC_OK &&
                same_bytes(&output, expected);
    tensor_reset(&output);
    same =
        same && job_call(work, output.data, NULL, NULL) == AC_OK && same_bytes(&output, expected);
    tensor_free(&output);
    return same;
}

static bool repeat_graph(const ac_compiled_graph *compiled, const sample_buffers *expected)
{
    sample_buffers buffers = sample_buffers_create(compiled);
    const bool same = sample_run(compiled, &buffers, NULL, NULL) == AC_OK &&
                      sample_outputs_match(&buffers, expected);
    sample_buffers_free(&buffers);
    return same;
}

static void *repeat_everything(void *argument)
{
    shared_work *shared = argument;
    pthread_barrier_wait(&start_line);
    bool same = true;
    FOR_EACH_JOB(work)
    {
        const ptrdiff_t i = work - first_job();
        same = same && repeat_job(work, &shared->plans[i], &shared->results[i]);
    }
    ac_compiled_graph *own = NULL;
    same = same && repeat_graph(shared->compiled, &shared->graph_results) &&
           sample_compile(&own, NULL) == AC_OK && repeat_graph(own, &shared->graph_results);
    ac_compiled_graph_destroy(own);
    return same ? shared : NULL;
}

static void eight_threads_plan_at_once_and_share_plans_and_a_compiled_graph(void **state)
{
    (void)state;
    static shared_work shared;
    size_t count = 0;
    FOR_EACH_JOB(work)
    {
        assert_true(count < COUNT_OF(shared.plans));
        shared.results[count] = tensor_create(&work->output_info);
        assert_ok(job_plan(work, NULL, &shared.plans[count], &error));
        assert_ok(job_call(work, shared.results[count].data, NULL, &error));
        count++;
    }
    assert_ok(sample_compile(&shared.compiled, &error));
    shared.graph_results = sample_buffers_create(shared.compiled);
    assert_ok(sample_run(shared.compiled, &shared.graph_results, NULL, &error));

    assert_eight_threads_succeed(repeat_everything, &shared);

    sample_buffers_free(&shared.graph_results);
    ac_compiled_graph_destroy(shared.compiled);
    while (count > 0)
        tensor_free(&shared.results[--count]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_threads_make_the_first_plans_of_the_process_at_once),
        cmocka_unit_test(every_operator_runs_in_pieces_and_gives_the_same_bits_on_any_pool),
        cmocka_unit_test(the_one_call_forms_use_the_pool_too),
        cmocka_unit_test(the_test_data_has_a_sum_that_depends_on_the_order),
        cmocka_unit_test(a_compiled_graph_runs_in_pieces_and_gives_the_same_bits_on_any_pool),
        cmocka_unit_test(
            small_tensors_stay_on_the_calling_thread_and_large_ones_make_more_pieces_than_threads),
        cmocka_unit_test(eight_threads_plan_at_once_and_share_plans_and_a_compiled_graph),
    };
    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
