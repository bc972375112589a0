/* The arguments of concat, gather and pad. Each function reads what follows the name. */
#ifndef AC_TOOLS_PLACE_STEPS_H
#define AC_TOOLS_PLACE_STEPS_H

#include "common/names.h"

bool parse_concat_step(scanner *text, const name_table *names, step *result, ac_error *error);
bool parse_gather_step(scanner *text, const name_table *names, step *result, ac_error *error);
bool parse_pad_step(scanner *text, step *result, ac_error *error);

#endif
