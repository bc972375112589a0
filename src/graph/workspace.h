/* Lays out the tensors between passes in one workspace, reusing the room of those that are dead. */
#ifndef AC_GRAPH_WORKSPACE_H
#define AC_GRAPH_WORKSPACE_H

#include "graph/passes.h"

/* A tensor in the workspace. The compiler gives `bytes` and zeros the rest. */
typedef struct ac_temporary {
    size_t bytes;
    size_t readers; /* The passes that have yet to read it. */
    /* Tensors take turns in slots. The first tensor in a slot stands for it: its `bytes` grow to
     * the slot's size, and only its `next_free` and `offset` count. */
    struct ac_temporary *slot;
    struct ac_temporary *next_free;
    ptrdiff_t offset;
} ac_temporary;

/* Sets the workspace's size, and adds to each place in it the offset of its tensor. Takes time
 * linear in the number of passes. */
ac_status ac_assign_workspace(ac_compiled_graph *compiled, ac_temporary *temporaries, size_t count,
                              ac_error *error);

#endif
