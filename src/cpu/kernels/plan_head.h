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

/* For a plan with more than one input: one function checks the caller's pointers to the inputs that
 * `reads` does not stand for, and another runs it on those pointers. */
typedef ac_status ac_inputs_checker(const ac_plan_head *head, const void *const *inputs,
                                    const void *output, ac_error *error);
typedef ac_status ac_inputs_runner(const ac_plan_head *head, const void *const *inputs,
                                   void *output, const ac_scheduler *scheduler, ac_error *error);

/* What a run does if the span that it reads is the one that it writes. */
typedef enum ac_in_place {
    AC_IN_PLACE_FAILS,
    AC_IN_PLACE_DOES_NOTHING,
    AC_IN_PLACE_RUNS
} ac_in_place;

/* A plan reaches its engine only through these pointers, so a static link takes in only the engines
 * that the program plans. */
struct AC_MAY_ALIAS ac_plan_head {
    ac_plan_runner *run; /* If it is NULL, the next two count, or the plan writes nothing. */
    ac_inputs_checker *check_inputs;
    ac_inputs_runner *run_inputs;
    void (*describe)(const ac_plan_head *head, ac_text *text);
    ac_pair offset; /* From the tensors' pointers to those that `run` takes. */
    ac_operand reads, writes;
    ac_in_place in_place;
    size_t further_inputs;
};

/* Checks the options and gives the CPU features that kernels may use. */
ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error);

/* Fills in all of a head but its functions, from a space whose elements have not been widened. It
 * has one input, and fails in place, until its engine says otherwise. */
void ac_plan_head_init(ac_plan_head *head, const ac_space *space);

/* What a plan touches of a tensor of which it needs every element. */
ac_operand ac_operand_of(const ac_tensor_info *info);

/* Checks `inputs[index]`, of which a run reads `reads`, against the output that it `writes`. */
ac_status ac_check_input(const ac_operand *reads, const void *const *inputs, size_t index,
                         const ac_operand *writes, const void *output, ac_error *error);

/* Checks the pointer to an output that is not empty. */
ac_status ac_check_output_pointer(const ac_operand *writes, const void *output, ac_error *error);

/* Whether every element that a plan reads already lies at its destination. */
bool ac_is_in_place(const ac_plan_head *head, const void *input, const void *output);

/* Runs a plan on pointers and a scheduler that are known to be sound. What it reads and what it
 * writes may interleave, as long as they share no byte. Only a gather can fail. */
ac_status ac_run_checked(const ac_plan *plan, const void *const *inputs, void *output,
                         const ac_scheduler *scheduler, ac_error *error);

/* The plan for an empty output. */
void ac_plan_nothing(ac_plan *plan);

#endif
