#include "common/thread_pool.h"
#include "tools/suites.h"

#include <pthread.h>
#include <time.h>

static void count_visit(void *argument, size_t index)
{
    ((int *)argument)[index]++;
}

static void each_piece_runs_once_before_the_call_returns(void **state)
{
    (void)state;
    enum { MOST = 40 };
    static const size_t thread_counts[] = {1, 2, 8};
    for (size_t t = 0; t < COUNT_OF(thread_counts); t++) {
        ac_error error;
        thread_pool *pool = thread_pool_create(thread_counts[t], &error);
        assert_non_null(pool);
        const ac_scheduler *scheduler = thread_pool_scheduler(pool);
        assert_int_equal(scheduler->thread_count, thread_counts[t]);

        for (size_t round = 0; round < 5 * MOST; round++) {
            const size_t count = round % MOST;
            int visits[MOST] = {0};
            scheduler->parallel_for(scheduler->context, count, count_visit, visits);
            for (size_t i = 0; i < MOST; i++)
                assert_int_equal(visits[i], i < count);
        }
        thread_pool_destroy(pool);
    }
}

enum { PARTY = 3 };

typedef struct meeting {
    pthread_barrier_t barrier;
    pthread_t present[PARTY];
} meeting;

static void meet(void *argument, size_t index)
{
    meeting *place = argument;
    place->present[index] = pthread_self();
    pthread_barrier_wait(&place->barrier);
}

/* No piece can end until each thread holds one, so a lost wake-up hangs this test. */
static void the_caller_and_every_worker_take_part_even_after_a_pause(void **state)
{
    (void)state;
    ac_error error;
    thread_pool *pool = thread_pool_create(PARTY, &error);
    assert_non_null(pool);
    const ac_scheduler *scheduler = thread_pool_scheduler(pool);

    meeting place;
    assert_int_equal(pthread_barrier_init(&place.barrier, NULL, PARTY), 0);
    for (long pause = 0; pause <= 100000000; pause += 50000000) {
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        scheduler->parallel_for(scheduler->context, PARTY, meet, &place);
        int own_pieces = 0;
        for (int i = 0; i < PARTY; i++)
            own_pieces += pthread_equal(place.present[i], pthread_self()) != 0;
        assert_int_equal(own_pieces, 1);
    }
    pthread_barrier_destroy(&place.barrier);
    thread_pool_destroy(pool);
}

static void a_count_out_of_range_is_refused(void **state)
{
    (void)state;
    ac_error error;
    assert_null(thread_pool_create(0, &error));
    assert_null(thread_pool_create(THREAD_POOL_MAX_THREADS + 1, &error));
    assert_mentions(error.message, "1025");
}

int run_thread_pool_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_piece_runs_once_before_the_call_returns),
        cmocka_unit_test(the_caller_and_every_worker_take_part_even_after_a_pause),
        cmocka_unit_test(a_count_out_of_range_is_refused),
    };
    return cmocka_run_group_tests_name("thread pool", tests, NULL, NULL);
}
