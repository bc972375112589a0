/* The arguments of the steps for a camera's frames: yuv_to_rgb and warp. */
#ifndef AC_TOOLS_IMAGE_STEPS_H
#define AC_TOOLS_IMAGE_STEPS_H

#include "common/names.h"

/* Each reads what follows the step's name. */
bool parse_yuv_step(scanner *text, const name_table *names, step *result, ac_error *error);
bool parse_warp_step(scanner *text, const name_table *names, step *result, ac_error *error);

#endif
