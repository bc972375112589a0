/* The arguments of the steps that NumPy spells with axes or indices: the views and tile. */
#ifndef AC_TOOLS_VIEW_STEPS_H
#define AC_TOOLS_VIEW_STEPS_H

#include "common/scanner.h"

#include <arm_compute/layer.h>

/* Reads what follows the name of a step of `desc->type`. */
bool parse_view_step(scanner *text, ac_layer_desc *desc, ac_error *error);

#endif
