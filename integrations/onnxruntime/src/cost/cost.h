/* Estimates whether nodes run in fewer instructions here than in ONNX Runtime.
 *
 * Both functions read the shapes that the nodes' values were last built with. */
#ifndef EP_COST_H
#define EP_COST_H

#include "partition.h"

/* Instructions in one run. Both figures err on ONNX Runtime's side. */
typedef struct cost_estimate {
    double ours, theirs;
} cost_estimate;

/* Why the node would slow down any partition that has it, or NULL. */
const char *slower_kernel(const onnx_node *node);

cost_estimate estimate_cost(const partition *part, const ac_compiled_graph *compiled);

#endif
