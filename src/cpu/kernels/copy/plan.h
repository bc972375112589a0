/* The plan of a copy: a kernel, and the loops around its blocks. */
#ifndef AC_CPU_KERNELS_COPY_PLAN_H
#define AC_CPU_KERNELS_COPY_PLAN_H

#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/nest.h"
#include "cpu/kernels/plan_head.h"

typedef struct AC_MAY_ALIAS ac_copy_plan_body {
    ac_plan_head head;
    ptrdiff_t bytes;
    uint64_t constant;         /* The element that a fill repeats. */
    int places[AC_BLOCK_AXES]; /* Of the block's axes in the nest, or -1. */
    /* The outer axes, and then those of the block that are longer than 1. Its steps are the grains
     * in which threads may share them. */
    ac_nest nest;
    ac_copy_choice choice;
    ac_space space; /* As simplified, for the description. */
} ac_copy_plan_body;

_Static_assert(sizeof(ac_copy_plan_body) <= sizeof(ac_plan), "a copy plan must fit in ac_plan");

/* Plans the copy of a space that is not empty, and uses the space up. */
void ac_plan_copy_of_space(ac_space *space, uint32_t features, ac_copy_plan_body *copy);

ac_plan_runner ac_run_copy;
ac_plan_runner ac_run_copy_of_one_block; /* On the calling thread. */
ac_plan_runner ac_run_fill;

#endif
