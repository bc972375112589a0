/* What every engine's plan starts with, and the steps of planning that the engines share. */
#ifndef AC_CPU_KERNELS_PLAN_HEAD_H
#define AC_CPU_KERNELS_PLAN_HEAD_H

#include "cpu/kernels/space.h"

#include <arm_compute/plan.h>

/* What a plan touches of one tensor, as seen from that tensor's pointer. */
typedef struct ac_footprint {
    ptrdiff_t low;          /* Where its lowest element starts. */
    size_t size;            /* From there to the end of its highest; 0 if it is not needed. */
    uintptr_t misalignment; /* The address bits that must be 0. */
} ac_footprint;

typedef struct ac_plan_head ac_plan_head;

/* From a plan to one of its records: see records.h. */
typedef struct ac_link {
    int16_t distance; /* In bytes, from this link. 0 if there is no record. */
} ac_link;

/* Runs a plan on pointers that are checked. `src` and `dst` have been moved to where its space
 * starts. `inputs` are the caller's, and may be NULL if there are no further ones. */
typedef void ac_plan_runner(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                            const void *const *inputs, const ac_scheduler *scheduler);

/* Checks the pointers to the inputs that `reads` does not stand for. */
typedef ac_status ac_inputs_checker(const ac_plan_head *head, const void *const *inputs,
                                    const void *output, ac_error *error);

/* Checks what the inputs after the first hold: a gather's indices, or a conversion's tables. */
typedef ac_status ac_values_checker(const ac_plan_head *head, const void *const *inputs,
                                    ac_error *error);

/* What a run does if the span that it reads is the one that it writes. */
typedef enum ac_in_place {
    AC_IN_PLACE_FAILS,
    AC_IN_PLACE_DOES_NOTHING,
    AC_IN_PLACE_RUNS
} ac_in_place;

/* A plan reaches its engine only through these pointers, so a static link takes in only the engines
 * that the program plans. */
struct AC_MAY_ALIAS ac_plan_head {
    ac_plan_runner *run;             /* NULL if the plan writes nothing. */
    ac_inputs_checker *check_inputs; /* This and the next may be NULL. */
    ac_values_checker *check_values;
    void (*describe)(const ac_plan_head *head, ac_text *text);
    ac_pair offset; /* From the tensors' pointers to those that `run` takes. */
    ac_footprint reads, writes;
    ac_in_place in_place;
    /* Whether a core loses so much by the ops or the strides on one side that a dense tensor there,
     * and a pass more, would be cheaper. */
    bool is_awkward[AC_SIDES];
    ac_link table_checks; /* Only for the two checks that ops/tables.c sets. */
    size_t further_inputs;
    size_t size; /* The bytes of the plan that are in use, with its records. */
};

/* Checks the options and gives the CPU features that kernels may use. */
ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error);

/* Fills in all of a head but `run` and `describe`, from a space whose elements have not been
 * widened. The plan has `size` bytes, one input, and fails in place, until its engine says
 * otherwise. */
void ac_plan_head_init(ac_plan_head *head, size_t size, const ac_space *space);

/* What a plan touches of a tensor of which it needs every element. */
ac_footprint ac_footprint_of(const ac_tensor_info *info);

/* What a run touches of one of the caller's tensors. */
typedef struct ac_span {
    const char *name; /* For a message. */
    const void *pointer;
    const ac_footprint *footprint;
} ac_span;

/* The pointer is there and aligned, unless the plan touches nothing of the tensor. */
ac_status ac_check_span(const ac_span *span, ac_error *error);

/* No byte lies in both spans. */
ac_status ac_check_spans_apart(const ac_span *one, const ac_span *other, ac_error *error);

/* Checks `inputs[index]`, of which a run reads `reads`, against the output that it `writes`. */
ac_status ac_check_input(const ac_footprint *reads, const void *const *inputs, size_t index,
                         const ac_footprint *writes, const void *output, ac_error *error);

/* The record of an input after the first. */
typedef struct AC_MAY_ALIAS ac_further_input {
    const char *name; /* For a message. */
    ac_footprint reads;
    bool may_be_output; /* Whether each of its elements has the place and size of the output's. */
} ac_further_input;

/* Gives a plan its next input, whose pointer every run checks. These records end the plan. */
ac_further_input *ac_add_further_input(ac_plan *plan, const char *name, const ac_tensor_info *info);

/* Checks the pointer to an output that is not empty. */
ac_status ac_check_output_pointer(const ac_footprint *writes, const void *output, ac_error *error);

/* Whether every element that a plan reads already lies at its destination. */
bool ac_is_in_place(const ac_plan_head *head, const void *input, const void *output);

/* Runs a plan on pointers, values and a scheduler that are known to be sound. What it reads and
 * what it writes may interleave, as long as they share no byte. */
void ac_run_checked(const ac_plan_head *head, const void *const *inputs, void *output,
                    const ac_scheduler *scheduler);

/* The plan for an empty output. */
void ac_plan_nothing(ac_plan *plan);

#endif
