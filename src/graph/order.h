/* The order in which layers are compiled, and so in which their tensors live and die.
 *
 * A stored tensor lives until its last reader has run. So of a layer's readers, the one with the
 * most layers after it goes last: by the time that long branch starts, the tensor can be freed.
 * Each tensor that still waits then has at least twice as many layers after it as the next, so in a
 * graph with no joins at most about log2(layers) wait at once, in whatever order the layers were
 * added. */
#ifndef AC_GRAPH_ORDER_H
#define AC_GRAPH_ORDER_H

#include "graph/graph.h"

/* Links the layers of a connected graph from `first` on, each after its sources, and marks those
 * that are needed. It fails on a cycle. It takes linear time, with no recursion and no allocation.
 */
ac_status ac_sort_layers(ac_graph *graph, ac_error *error);

#endif
