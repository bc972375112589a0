/* Planning the kernel that takes any view a vector at a time: see ac_lookup. */
#ifndef AC_CPU_KERNELS_COPY_LOOKUP_H
#define AC_CPU_KERNELS_COPY_LOOKUP_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/space.h"

/* The two axes of the block that a lookup repeats its positions along. */
typedef struct ac_lookup_axes {
    ac_axis rows, columns;
    bool crosses; /* Whether a vector bites into lines that only the next rows will finish. */
} ac_lookup_axes;

/* Fills `lookup`, and takes its axes and `axes` out of a space that follows its output, and
 * whose ac_crossing_axis() is `crossing`. False, with
 * the space left alone, if a vector would need many loads and many stores, or offsets of 2 GiB. */
bool ac_plan_lookup(ac_space *space, int crossing, ac_lookup *lookup, ac_lookup_axes *axes);

#endif
