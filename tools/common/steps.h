/* The notation for a chain of operators that ac-run and ac-bench share:
 *
 *     slice :,16:240,16:240,::-1 | permute 0,3,1,2 | mean 2,3 keepdims
 *
 * docs/ac-run.md describes it in full. */
#ifndef AC_TOOLS_STEPS_H
#define AC_TOOLS_STEPS_H

#include <arm_compute/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct step {
    ac_layer_desc desc; /* "permute" is NumPy's, and so an AC_LAYER_TRANSPOSE. */
    char label[96];     /* Its place and its text, for messages: "step 2 (mean 1,2)". */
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
