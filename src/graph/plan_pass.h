/* Planning the one operator that makes a recipe into memory. */
#ifndef AC_GRAPH_PLAN_PASS_H
#define AC_GRAPH_PLAN_PASS_H

#include "graph/fold.h"

/* The recipe is of a part of `layer`, and has been lined up with `to`. A failure names a layer. */
ac_status ac_plan_pass(const ac_layer *layer, const ac_recipe *from, const ac_index_map *to,
                       const ac_plan_options *options, ac_plan *plan, ac_error *error);

#endif
