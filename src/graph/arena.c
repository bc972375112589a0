#include "graph/arena.h"

#include "graph/memory.h"

enum { FIRST_CHUNK_BYTES = 4 << 10, LARGEST_CHUNK_BYTES = 256 << 10 };

typedef struct ac_chunk {
    struct ac_chunk *next;
    size_t size;
    max_align_t memory[];
} ac_chunk;

void *ac_arena_take(ac_arena *arena, size_t bytes, ac_error *error)
{
    bytes += -bytes % _Alignof(max_align_t);
    while (!arena->current || arena->current->size - arena->used < bytes) {
        ac_chunk **next = arena->current ? &arena->current->next : &arena->first;
        if (!*next) {
            size_t size = arena->current ? 2 * arena->current->size : FIRST_CHUNK_BYTES;
            size = size < LARGEST_CHUNK_BYTES ? size : LARGEST_CHUNK_BYTES;
            size = size > bytes ? size : bytes;
            *next = ac_allocate(arena->allocator, sizeof(ac_chunk), size, 1, error);
            if (!*next)
                return NULL;
            **next = (ac_chunk){NULL, size};
        }
        arena->current = *next;
        arena->used = 0;
    }
    arena->used += bytes;
    return (char *)arena->current->memory + (arena->used - bytes);
}

void ac_arena_release(ac_arena *arena)
{
    while (arena->first) {
        ac_chunk *const chunk = arena->first;
        arena->first = chunk->next;
        ac_release(arena->allocator, chunk);
    }
}
