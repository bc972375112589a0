/* Allocations that are freed together. */
#ifndef EP_ARENA_H
#define EP_ARENA_H

#include <stddef.h>

/* All zeros are an empty arena. */
typedef struct arena {
    union arena_block *last;
} arena;

/* A zeroed array, or NULL if there is no memory. An empty array is not NULL. */
void *arena_array(arena *memory, size_t count, size_t size);

/* A copy, or NULL if there is no memory. */
char *arena_string(arena *memory, const char *text);

/* Frees all that was allocated, and leaves the arena empty. */
void arena_free(arena *memory);

#endif
