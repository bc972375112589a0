/* The workspace that a compiled graph keeps for the runs that are given none. */
#ifndef AC_GRAPH_OWN_WORKSPACE_H
#define AC_GRAPH_OWN_WORKSPACE_H

#include "graph/passes.h"

/* Makes it large enough for the graph's passes, if the graph owns one. A failure keeps the old. */
ac_status ac_reserve_own_workspace(ac_compiled_graph *compiled, ac_error *error);

/* Takes it for one run. That fails, and does not wait, if another run has it. */
ac_status ac_take_own_workspace(const ac_compiled_graph *compiled, void **workspace,
                                ac_error *error);

void ac_return_own_workspace(const ac_compiled_graph *compiled);

#endif
