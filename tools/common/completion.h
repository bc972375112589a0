/* Fills in the parts of a step's descriptor that depend on the tensors that it meets. */
#ifndef AC_TOOLS_COMPLETION_H
#define AC_TOOLS_COMPLETION_H

#include "common/steps.h"

/* `inputs` has the info of each of the step's sources. */
bool complete_step(const step *s, const ac_tensor_info *inputs, ac_layer_desc *desc,
                   ac_error *error);

/* Gives a step's number its type, and adds its info after those of the sources. Then gives the
 * operands the quantization that the step states, if it states any. Matrices become f32. */
bool complete_operands(const step *s, ac_tensor_info *inputs, ac_scalar_desc *number,
                       ac_error *error);

#endif
