#include <arm_compute/pthreadpool.h>

#include "adapters/scheduler_contract.h"
#include "support/assertions.h"

static void a_pool_lends_all_its_threads(void **state)
{
    (void)state;
    pthreadpool_t pool = pthreadpool_create(3);
    assert_non_null(pool);
    const ac_scheduler scheduler = ac_pthreadpool_scheduler(pool);
    assert_keeps_the_contract(&scheduler, 3);
    pthreadpool_destroy(pool);
}

static void no_pool_means_the_calling_thread(void **state)
{
    (void)state;
    const ac_scheduler scheduler = ac_pthreadpool_scheduler(NULL);
    assert_keeps_the_contract(&scheduler, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_lends_all_its_threads),
        cmocka_unit_test(no_pool_means_the_calling_thread),
    };
    return cmocka_run_group_tests_name("pthreadpool", tests, NULL, NULL);
}
