/* What every engine's plan starts with, and the steps of planning that the engines share. */
#ifndef AC_CPU_KERNELS_PLAN_HEAD_H
#define AC_CPU_KERNELS_PLAN_HEAD_H

#include "cpu/kernels/walk.h"

#include <arm_compute/plan.h>

/* The bytes from the lowest element to the end of the highest, as seen from a tensor's pointer. */
typedef struct ac_span {
    ptrdiff_t low;
    size_t size;
} ac_span;

typedef struct ac_plan_head ac_plan_head;

/* Runs a plan on pointers that are checked, and moved to where its walk starts. */
typedef void ac_plan_runner(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                            const ac_scheduler *scheduler);

/* A plan reaches its engine only through these pointers, so a static link takes in only the engines
 * that the program plans. */
struct AC_MAY_ALIAS ac_plan_head {
    ac_plan_runner *run;
    void (*describe)(const ac_plan_head *head, ac_text *text);
    ptrdiff_t src_offset, dst_offset;
    ac_span reads, writes;
    uintptr_t misalignment; /* The address bits that must be 0. */
    bool same_layout;       /* Whether it does nothing if the two spans coincide. */
};

/* Checks the options and gives the CPU features that kernels may use. */
ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error);

/* Checks that no two elements of an output that is not empty can overlap. */
ac_status ac_check_disjoint(const ac_tensor_info *output, ac_error *error);

/* Fills in all of a head but its functions, from a walk whose elements have not been widened. */
void ac_plan_head_init(ac_plan_head *head, const ac_walk *walk);

/* The plan for an empty output. */
void ac_plan_nothing(ac_plan *plan);

#endif
