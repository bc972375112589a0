/* The notation for a chain of operators that ac-run and ac-bench share:
 *
 *     slice :,16:240,16:240,::-1 | permute 0,3,1,2 | mean 2,3 keepdims
 *
 * docs/ac-run.md describes it in full. */
#ifndef AC_TOOLS_STEPS_H
#define AC_TOOLS_STEPS_H

#include <arm_compute/mean.h>
#include <arm_compute/permute.h>
#include <arm_compute/reshape.h>
#include <arm_compute/squeeze.h>
#include <arm_compute/strided_slice.h>
#include <arm_compute/unsqueeze.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum step_kind {
    STEP_PERMUTE,
    STEP_SLICE,
    STEP_MEAN,
    STEP_UNSQUEEZE,
    STEP_SQUEEZE,
    STEP_RESHAPE,
} step_kind;

typedef struct step {
    step_kind kind;
    char label[96]; /* Its place and its text, for messages: "step 2 (mean 1,2)". */
    union {
        ac_permute_desc permute;
        ac_strided_slice_desc slice;
        ac_mean_desc mean;
        ac_unsqueeze_desc unsqueeze;
        ac_squeeze_desc squeeze;
        ac_reshape_desc reshape;
    } desc; /* The member that `kind` names. */
} step;

typedef struct step_list {
    size_t count;
    step *at;
} step_list;

/* Reads one step or more. Only the notation is checked: whether the steps suit a tensor is for the
 * library to say. On failure `steps` is left alone; on success it needs steps_free(). */
bool steps_parse(const char *text, step_list *steps, ac_error *error);

void steps_free(step_list *steps);

#ifdef __cplusplus
}
#endif

#endif
