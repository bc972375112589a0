/** @file
 *  Plans: operators that are checked and prepared once, then run often.
 *
 *  An operator `X` comes in these forms:
 *  - `ac_X_infer` gives the output's info: dense, wholly valid, with no layout, and with the
 *    input's type and quantization unless it converts them.
 *  - `ac_X_plan` checks all that the infos can show and fills an #ac_plan. A plan that was made
 *    fails to run only for a bad pointer or scheduler, a gather's bad index or a bad value in a
 *    conversion's table.
 *  - `ac_X` plans on the stack with the default options, and runs.
 *  - `ac_X_view`, where strides can express the result, edits an #ac_view and moves nothing.
 *
 *  The output may have any strides that pass this rule. Sort its axes that are longer than 1 by
 *  |stride|: each must have |stride| >= the element's size + the sum of (extent - 1) x |stride|
 *  over those before it. Otherwise its elements may overlap, and planning gives #AC_ERROR_OVERLAP.
 *
 *  None of these calls allocates, or uses more than 16 KiB of stack. */
#ifndef AC_PLAN_H
#define AC_PLAN_H

#include <arm_compute/cpu.h>
#include <arm_compute/scheduler.h>
#include <arm_compute/tensor.h>

/** Choices for planning. NULL or all zeros give the defaults. */
typedef struct ac_plan_options {
    /** 0, or `sizeof(ac_plan_options)` to check that header and library agree. */
    size_t size;
    /** The #ac_cpu_feature bits that kernels may use, if the CPU has them. 0 allows all. */
    uint64_t allowed_features;
} ac_plan_options;

/** A prepared operator. It refers to none of the arguments that it was made from and needs no
 *  clean-up. It may be copied, and run by many threads at once, within the process that made it. */
typedef union ac_plan {
    /** @cond */
    unsigned char opaque[2560];
    uint64_t alignment;
    /** @endcond */
} ac_plan;

/** Runs a plan on the tensors whose first elements are at `input` and `output`.
 *
 *  The pointers are checked before anything is written. Each must be aligned to the element,
 *  and may be NULL only if none of its elements is needed. The bytes from the lowest to the highest
 *  element that is read must not meet those from the lowest to the highest that is written, even if
 *  the two only interleave (#AC_ERROR_OVERLAP). The one exception is a run in which every element
 *  already lies at its destination: a reshape in place succeeds and does nothing, and a conversion
 *  in place converts. A plan with more than one input is refused. */
AC_API ac_status ac_plan_run(const ac_plan *plan, const void *input, void *output,
                             const ac_scheduler *scheduler, ac_error *error);

/** Runs any plan, with a pointer for each of its inputs: those of a concat, or else the tensor and
 *  then a conversion's tables or a gather's indices. All are checked as ac_plan_run() checks its
 *  one. */
AC_API ac_status ac_plan_run_inputs(const ac_plan *plan, const void *const *inputs,
                                    size_t input_count, void *output, const ac_scheduler *scheduler,
                                    ac_error *error);

/** Describes a plan in one line for people: its simplified axes, then each stage with its kernel
 *  and that kernel's backend. The format may change. `text` may be NULL if `size` is 0.
 *  @return As `snprintf`, the length of the whole text, of which `size - 1` characters fit. */
AC_API size_t ac_plan_describe(const ac_plan *plan, char *text, size_t size);

#endif
