/* Telling whether sums of floats, or of their squares, have stayed within their type's range. */
#ifndef AC_CPU_KERNELS_REDUCE_METHODS_SOUND_SUMS_H
#define AC_CPU_KERNELS_REDUCE_METHODS_SOUND_SUMS_H

#include "cpu/kernels/reduce/plan.h"

/* The check for a sum or a mean of `type`, or of its squares. NULL if it needs none. */
ac_soundness_check *ac_check_of_sums(ac_reduction reduction, ac_type type, ptrdiff_t count);

#endif
