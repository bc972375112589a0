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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(openmp_lends_as_many_threads_as_it_is_set_to),
    };
    return cmocka_run_group_tests_name("openmp", tests, NULL, NULL);
}
