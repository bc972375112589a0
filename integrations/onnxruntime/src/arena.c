#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* It precedes each allocation. */
union arena_block {
    union arena_block *previous;
    max_align_t alignment;
};

void *arena_array(arena *memory, size_t count, size_t size)
{
    if (count > (SIZE_MAX - sizeof(union arena_block)) / size)
        return NULL;
    union arena_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->previous = memory->last;
    memory->last = block;
    return block + 1;
}

char *arena_string(arena *memory, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = arena_array(memory, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(arena *memory)
{
    while (memory->last) {
        union arena_block *block = memory->last;
        memory->last = block->previous;
        free(block);
    }
}
