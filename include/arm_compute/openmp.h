/** @file
 *  A scheduler on OpenMP's threads. Optional: the file that includes it needs `-fopenmp`, and the
 *  library itself does not. */
#ifndef AC_OPENMP_H
#define AC_OPENMP_H

#include <arm_compute/api.h>
#include <arm_compute/scheduler.h>

#ifndef _OPENMP
#error "arm_compute/openmp.h needs OpenMP: compile with -fopenmp"
#endif

#include <omp.h>

/** @cond */
static inline void ac_private_openmp_for(void *context, size_t count, ac_task *task, void *argument)
{
    const int threads = (int)(uintptr_t)context;
    /* Dynamic, so that a fast core takes more pieces than a slow one. */
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (ptrdiff_t index = 0; index < (ptrdiff_t)count; index++)
        task(argument, (size_t)index);
}
/** @endcond */

/** A scheduler on as many threads as `omp_get_max_threads()` now gives, whatever it gives later.
 *  It needs no clean-up. Inside a parallel region, OpenMP's rules for nesting apply. */
AC_INLINE ac_scheduler ac_openmp_scheduler(void)
{
    const size_t threads = (size_t)omp_get_max_threads();
    void *const context = (void *)(uintptr_t)threads; // NOLINT(performance-no-int-to-ptr)
    const ac_scheduler scheduler = {sizeof scheduler, ac_private_openmp_for, context, threads};
    return scheduler;
}

#endif
