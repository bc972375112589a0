/* The arguments of the steps that convert. */
#ifndef AC_TOOLS_CONVERT_STEPS_H
#define AC_TOOLS_CONVERT_STEPS_H

#include "common/names.h"

typedef enum convert_step {
    STEP_CAST,
    STEP_NORMALIZE,
    STEP_QUANTIZE,
    STEP_DEQUANTIZE
} convert_step;

/* Reads what follows the step's name. It adds to the step's sources, and to the lists of `steps`.
 */
bool parse_convert_step(scanner *text, convert_step kind, const name_table *names, step_list *steps,
                        step *result, ac_error *error);

#endif
