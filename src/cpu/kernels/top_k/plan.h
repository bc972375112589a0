/* The top-k engine. It loops over the rows, which threads share, and gives each to a method. */
#ifndef AC_CPU_KERNELS_TOP_K_PLAN_H
#define AC_CPU_KERNELS_TOP_K_PLAN_H

#include "cpu/kernels/plan_head.h"
#include "cpu/kernels/top_k/row.h"

#include <arm_compute/top_k.h>

typedef struct AC_MAY_ALIAS ac_planned_top_k {
    ac_plan_head head;
    ac_footprint values, indices;
    bool has_values, has_indices;
    ac_backend backend;
    ac_top_k_method *method;
    ac_top_k_row row;
    ac_space rows; /* The other axes. `dst` is the values' stride, and `index` the indices'. */
} ac_planned_top_k;

_Static_assert(sizeof(ac_planned_top_k) <= sizeof(ac_plan), "it must fit in ac_plan");

/* The tensors of a top-k, checked as engines.h says. One of the outputs may be NULL. */
typedef struct ac_top_k_infos {
    const ac_tensor_info *input, *values, *indices;
    int axis; /* Counted from the outermost. */
} ac_top_k_infos;

ac_status ac_plan_top_k_engine(const ac_top_k_infos *infos, const ac_top_k_desc *desc,
                               const ac_plan_options *options, ac_planned_top_k *plan,
                               ac_error *error);

/* Checks that the plan is a top-k's, checks the pointers and the scheduler, and runs. */
ac_status ac_run_top_k_engine(const ac_planned_top_k *plan, const ac_top_k_buffers *buffers,
                              const ac_scheduler *scheduler, ac_error *error);

#endif
