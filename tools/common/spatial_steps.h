/* The arguments of the steps that give some axes a size each: windows and resize. */
#ifndef AC_TOOLS_SPATIAL_STEPS_H
#define AC_TOOLS_SPATIAL_STEPS_H

#include "common/scanner.h"
#include "common/steps.h"

/* Each reads what follows the step's name. */
bool parse_windows_step(scanner *text, step *result, ac_error *error);
bool parse_resize_step(scanner *text, step *result, ac_error *error);

#endif
