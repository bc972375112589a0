/* What every ready-made scheduler must do. */
#ifndef AC_TESTS_ADAPTERS_SCHEDULER_CONTRACT_H
#define AC_TESTS_ADAPTERS_SCHEDULER_CONTRACT_H

#include <arm_compute/scheduler.h>

/* It reports `threads` and runs that many tasks at once, runs each task once, and gives a mean the
 * bits that the calling thread gives. */
void assert_keeps_the_contract(const ac_scheduler *scheduler, size_t threads);

#endif
