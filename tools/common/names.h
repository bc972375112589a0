/* The names of tensors in steps: x, x1, x2 and so on for the inputs, and those given to chains. */
#ifndef AC_TOOLS_NAMES_H
#define AC_TOOLS_NAMES_H

#include "common/scanner.h"
#include "common/steps.h"

/* Starts as zeros. */
typedef struct name_table {
    size_t count;
    struct {
        scanner name;
        tensor_ref tensor;
    } at[STEPS_MAX_NAMES];
} name_table;

/* A name that is given again stands for the later tensor from then on. */
bool names_add(name_table *names, scanner name, tensor_ref tensor, ac_error *error);

/* Takes a name, if it is that of a tensor. */
bool scan_tensor(scanner *text, const name_table *names, tensor_ref *tensor);

#endif
