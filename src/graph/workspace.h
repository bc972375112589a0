/* Lays out the tensors between passes in one workspace, reusing the room of those that are dead. */
#ifndef AC_GRAPH_WORKSPACE_H
#define AC_GRAPH_WORKSPACE_H

#include "graph/passes.h"

/* A dense tensor that some passes write and later ones read. */
typedef struct ac_temporary {
    size_t bytes;
    ac_address home; /* Nowhere, unless it has moved into an output or into another temporary. */
    struct ac_temporary *moved_before;

    size_t uses; /* The reads and writes that have yet to come. */
    /* Tensors take turns in slots. The first tensor in a slot stands for it: its `bytes` grow to
     * the slot's size, and only its `next_free` and `offset` count. */
    struct ac_temporary *slot;
    struct ac_temporary *next_free;
    ptrdiff_t offset;
} ac_temporary;

typedef struct ac_temporaries {
    ac_temporary *at; /* With room for all. */
    size_t count;
    ac_temporary *last_moved;
} ac_temporaries;

ac_address ac_add_temporary(ac_temporaries *temporaries, size_t bytes);

/* If the `bytes` at `from` are a whole temporary that has not moved yet, moves it to `to`: all
 * passes, even the earlier ones, then find it there. That saves its copy into a concat, or into an
 * output. A temporary must not be written after it has moved. */
bool ac_move_temporary(ac_temporaries *temporaries, ac_address from, size_t bytes, ac_address to);

/* Sets the workspace's size, and turns each address in a temporary into one in the workspace or in
 * an output. Takes time linear in the number of passes and their inputs. */
ac_status ac_assign_workspace(ac_compiled_graph *compiled, ac_temporaries *temporaries,
                              ac_error *error);

#endif
