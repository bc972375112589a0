/* An arena: memory that is handed out piece by piece, and taken back all at once. So a graph that
 * is compiled again, for other shapes, seldom has to allocate. */
#ifndef AC_GRAPH_ARENA_H
#define AC_GRAPH_ARENA_H

#include <arm_compute/layer_graph.h>

/* Starts as zeros, with an allocator. */
typedef struct ac_arena {
    const ac_allocator *allocator;
    struct ac_chunk *first, *current;
    size_t used; /* Of the current chunk. */
} ac_arena;

/* Memory that is not cleared. It fails as ac_allocate() does. */
void *ac_arena_take(ac_arena *arena, size_t bytes, ac_error *error);

/* Takes all pieces back. Whatever was taken between two resets can be taken again, with no
 * allocation. */
static inline void ac_arena_reset(ac_arena *arena)
{
    arena->current = arena->first;
    arena->used = 0;
}

void ac_arena_release(ac_arena *arena);

#endif
