/* Planning the one operator that makes a recipe into memory. */
#ifndef AC_GRAPH_PLAN_PASS_H
#define AC_GRAPH_PLAN_PASS_H

#include "graph/fold.h"

/* Both recipes are of the tensor of `layer`, and have been lined up. A failure names a layer. */
ac_status ac_plan_pass(const ac_layer *layer, const ac_recipe *from, const ac_recipe *to,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error);

#endif
