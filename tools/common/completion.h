/* Fills in the parts of a step's descriptor that depend on the tensors that it meets. */
#ifndef AC_TOOLS_COMPLETION_H
#define AC_TOOLS_COMPLETION_H

#include "common/steps.h"

/* `inputs` has the info of each of the step's sources. */
bool complete_step(const step *s, const ac_tensor_info *inputs, ac_layer_desc *desc,
                   ac_error *error);

#endif
