#include <arm_compute/openmp.h>

#include "adapters/scheduler_contract.h"
#include "support/assertions.h"

static void openmp_lends_as_many_threads_as_it_is_set_to(void **state)
{
    (void)state;
    omp_set_dynamic(0);
    for (int threads = 1; threads <= 3; threads++) {
        omp_set_num_threads(threads);
        const ac_scheduler scheduler = ac_openmp_scheduler();
        assert_keeps_the_contract(&scheduler, (size_t)threads);
    }
}

static void note_team_size(void *team, size_t index)
{
    (void)index;
    *(int *)team = omp_get_num_threads();
}

static void a_scheduler_keeps_the_thread_count_that_it_was_made_with(void **state)
{
    (void)state;
    omp_set_dynamic(0);
    omp_set_num_threads(3);
    const ac_scheduler scheduler = ac_openmp_scheduler();
    for (int later = 1; later <= 5; later += 4) {
        omp_set_num_threads(later);
        int team = 0;
        scheduler.parallel_for(scheduler.context, 1, note_team_size, &team);
        assert_int_equal(team, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(openmp_lends_as_many_threads_as_it_is_set_to),
        cmocka_unit_test(a_scheduler_keeps_the_thread_count_that_it_was_made_with),
    };
    return cmocka_run_group_tests_name("openmp", tests, NULL, NULL);
}
