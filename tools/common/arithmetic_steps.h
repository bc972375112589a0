/* The arguments of the steps of arithmetic: "gelu tanh", "mul 0.5", "where m,x1". */
#ifndef AC_TOOLS_ARITHMETIC_STEPS_H
#define AC_TOOLS_ARITHMETIC_STEPS_H

#include "common/names.h"

/* Each reads what follows the step's name. The descriptor's function must be set. */
bool parse_unary_step(scanner *text, step *result, ac_error *error);
bool parse_binary_step(scanner *text, const name_table *names, step *result, ac_error *error);
bool parse_where_step(scanner *text, const name_table *names, step *result, ac_error *error);

static inline bool is_comparison(ac_binary_function function)
{
    return function >= AC_BINARY_EQUAL;
}

#endif
