/* What every engine's plan starts with, and the steps of planning that the engines share. */
#ifndef AC_CPU_KERNELS_PLAN_HEAD_H
#define AC_CPU_KERNELS_PLAN_HEAD_H

#include "cpu/kernels/space.h"

#include <arm_compute/plan.h>

/* What a plan touches of one tensor, as seen from that tensor's pointer. */
typedef struct ac_operand {
    ptrdiff_t low;          /* Where its lowest element starts. */
    size_t size;            /* From there to the end of its highest; 0 if it is not needed. */
    uintptr_t misalignment; /* The address bits that must be 0. */
} ac_operand;

typedef struct ac_plan_head ac_plan_head;

/* Runs a plan on pointers that are checked, and moved to where its space starts. */
typedef void ac_plan_runner(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                            const ac_scheduler *scheduler);

/* A plan reaches its engine only through these pointers, so a static link takes in only the engines
 * that the program plans. */
struct AC_MAY_ALIAS ac_plan_head {
    ac_plan_runner *run;
    void (*describe)(const ac_plan_head *head, ac_text *text);
    ac_pair offset; /* From the tensors' pointers to those that `run` takes. */
    ac_operand reads, writes;
    bool identity; /* Whether it changes nothing if the two spans coincide. */
};

/* Checks the options and gives the CPU features that kernels may use. */
ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error);

/* Fills in all of a head but its functions, from a space whose elements have not been widened. It
 * is no identity until its engine says so. */
void ac_plan_head_init(ac_plan_head *head, const ac_space *space);

/* The plan for an empty output. */
void ac_plan_nothing(ac_plan *plan);

#endif
