/* The arguments of the steps that work on whole rows: "softmax -1", "topk -1 k=5". */
#ifndef AC_TOOLS_ROW_STEPS_H
#define AC_TOOLS_ROW_STEPS_H

#include "common/steps.h"

/* Reads what follows the name of softmax or a norm. The descriptor's function must be set. */
bool parse_rowwise_step(scanner *text, step *result, ac_error *error);

bool parse_top_k_step(scanner *text, step *result, ac_error *error);

static inline bool is_softmax(ac_rowwise_function function)
{
    return function == AC_ROWWISE_SOFTMAX || function == AC_ROWWISE_LOG_SOFTMAX;
}

#endif
