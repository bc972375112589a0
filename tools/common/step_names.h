/* The words that name steps. A step may have several: ours, NumPy's and PyTorch's. */
#ifndef AC_TOOLS_STEP_NAMES_H
#define AC_TOOLS_STEP_NAMES_H

#include "common/convert_steps.h"

typedef struct step_name {
    const char *name;
    ac_layer_type type;
    union { /* Which step of that type. */
        convert_step conversion;
        ac_reduction reduction;
        ac_unary_function unary;
        ac_binary_function binary;
        ac_rowwise_function rowwise;
    };
} step_name;

/* Takes the name of a step. NULL if there is none. */
const step_name *scan_step_name(scanner *text);

/* Whether `text` starts with a word that names a step in version 1 too. Stored steps and case lists
 * were free to use any other word for a chain, a title or a note, and still may. */
bool starts_with_reserved_word(scanner text);

#endif
