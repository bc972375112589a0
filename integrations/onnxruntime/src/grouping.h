/* Joins nodes into groups that can each become one node without making a cycle. */
#ifndef EP_GROUPING_H
#define EP_GROUPING_H

#include "model.h"

/* At first each node that may be taken has its own index as its group, and the others NO_GROUP.
 * Afterwards a group's number is the index of one of its nodes. Fails if there is no memory. */
bool join_groups(onnx_model *model);

#endif
