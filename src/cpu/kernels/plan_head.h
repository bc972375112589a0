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

/* The same for a plan with more inputs than `src`. It checks those with ac_check_further_input().
 */
typedef ac_status ac_inputs_runner(const ac_plan_head *head, const uint8_t *src,
                                   const void *const *inputs, uint8_t *dst,
                                   const ac_scheduler *scheduler, ac_error *error);

/* What a run does if the span that it reads is the one that it writes. */
typedef enum ac_in_place {
    AC_IN_PLACE_FAILS,
    AC_IN_PLACE_DOES_NOTHING,
    AC_IN_PLACE_RUNS
} ac_in_place;

/* A plan reaches its engine only through these pointers, so a static link takes in only the engines
 * that the program plans. */
struct AC_MAY_ALIAS ac_plan_head {
    ac_plan_runner *run; /* NULL if the plan has further inputs, or writes nothing. */
    ac_inputs_runner *run_inputs;
    void (*describe)(const ac_plan_head *head, ac_text *text);
    ac_pair offset; /* From the tensors' pointers to those that `run` takes. */
    ac_operand reads, writes;
    ac_in_place in_place;
    unsigned further_inputs;
};

/* Checks the options and gives the CPU features that kernels may use. */
ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error);

/* Fills in all of a head but its functions, from a space whose elements have not been widened. It
 * has one input, and fails in place, until its engine says otherwise. */
void ac_plan_head_init(ac_plan_head *head, const ac_space *space);

/* Checks `inputs[index]`, of which a run that writes from `dst` reads `operand`. */
ac_status ac_check_further_input(const ac_plan_head *head, const void *const *inputs, size_t index,
                                 const ac_operand *operand, const uint8_t *dst, ac_error *error);

/* The plan for an empty output. */
void ac_plan_nothing(ac_plan *plan);

#endif
