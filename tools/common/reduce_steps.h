/* The arguments of the steps that reduce: sum, mean, min, max, the squares, var and the indices. */
#ifndef AC_TOOLS_REDUCE_STEPS_H
#define AC_TOOLS_REDUCE_STEPS_H

#include "common/scanner.h"

#include <arm_compute/reduce.h>

/* Reads what follows the name of a step of `desc->reduction`. */
bool parse_reduce_step(scanner *text, ac_reduce_desc *desc, ac_error *error);

static inline bool finds_index(ac_reduction reduction)
{
    return reduction == AC_REDUCE_ARGMIN || reduction == AC_REDUCE_ARGMAX;
}

/* Whether the result is one of the elements or its index, and so has no rounding in it. */
static inline bool picks_element(ac_reduction reduction)
{
    return reduction == AC_REDUCE_MIN || reduction == AC_REDUCE_MAX || finds_index(reduction);
}

#endif
