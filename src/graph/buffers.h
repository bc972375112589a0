/* The caller's memory for one run of a compiled graph, and its check. */
#ifndef AC_GRAPH_BUFFERS_H
#define AC_GRAPH_BUFFERS_H

#include "core/compiler.h"
#include "graph/passes.h"

/* Buffers are numbered as the ports are, and the last is the workspace. */
typedef struct ac_buffers {
    const ac_compiled_graph *compiled;
    const void *const *inputs;
    void *const *outputs;
    void *workspace;
} ac_buffers;

/* The pointer to an input or a constant. */
static inline const void *ac_read_buffer(const ac_buffers *run, size_t number)
{
    if (number >= run->compiled->input_count)
        return run->compiled->ports[number].constant;
    AC_ASSUME(run->inputs != NULL);
    return run->inputs[number];
}

/* Gives a graph with many outputs the room to sort them in. Its `ports` must be counted. */
ac_status ac_reserve_sorting_room(ac_compiled_graph *compiled, ac_error *error);

/* Each buffer that is needed is there and aligned, and none that is written meets another.
 *
 * It sorts the written ones by address, which takes n log n. A few hundred fit on the stack, and
 * more in the graph's sorting room. A run that finds another thread in that room does not wait: it
 * sorts a stack's worth at a time, and looks up all buffers in each. */
ac_status ac_check_buffers(const ac_buffers *run, ac_error *error);

#endif
