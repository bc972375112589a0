#include "adapters/scheduler_contract.h"

#include "support/assertions.h"
#include "support/random_tensors.h"

#include <arm_compute/mean.h>

#include <pthread.h>
#include <stdatomic.h>

static void count_call(void *calls, size_t index)
{
    ((atomic_int *)calls)[index]++;
}

static void assert_each_task_runs_once(const ac_scheduler *scheduler, size_t count)
{
    atomic_int calls[100] = {0};
    scheduler->parallel_for(scheduler->context, count, count_call, calls);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(calls[i], i < count);
}

static void meet(void *barrier, size_t index)
{
    (void)index;
    pthread_barrier_wait(barrier);
}

/* With fewer threads at work the tasks never meet, and CTest's time limit fails the test. */
static void assert_tasks_run_at_once(const ac_scheduler *scheduler, size_t threads)
{
    pthread_barrier_t barrier;
    assert_int_equal(pthread_barrier_init(&barrier, NULL, (unsigned)threads), 0);
    scheduler->parallel_for(scheduler->context, threads, meet, &barrier);
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

static void assert_a_mean_keeps_its_bits(const ac_scheduler *scheduler)
{
    test_tensor input = tensor_dense(AC_TYPE_F32, SHAPE(4, 30000));
    test_tensor alone = tensor_dense(AC_TYPE_F32, SHAPE(4));
    test_tensor pooled = tensor_dense(AC_TYPE_F32, SHAPE(4));
    fill_random_values(&(test_random){1}, &input);
    const ac_mean_desc desc = {.axes = AXES(1)};
    assert_ok(ac_mean(&input.info, input.data, &alone.info, alone.data, &desc, NULL, &error));
    assert_ok(
        ac_mean(&input.info, input.data, &pooled.info, pooled.data, &desc, scheduler, &error));
    assert_true(tensors_match(&pooled, &alone));
    tensor_free(&pooled);
    tensor_free(&alone);
    tensor_free(&input);
}

void assert_keeps_the_contract(const ac_scheduler *scheduler, size_t threads)
{
    assert_int_equal(scheduler->size, sizeof *scheduler);
    assert_int_equal(scheduler->thread_count, threads);
    assert_each_task_runs_once(scheduler, 0);
    assert_each_task_runs_once(scheduler, 1);
    assert_each_task_runs_once(scheduler, 97);
    assert_tasks_run_at_once(scheduler, threads);
    assert_a_mean_keeps_its_bits(scheduler);
}
