#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "support/guard_pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GUARD_BYTES = 64 << 10, MOST_BYTES = 64 << 20 };

uint8_t *map_between_guards(size_t bytes)
{
    uint8_t *pages = mmap(NULL, GUARD_BYTES + bytes + GUARD_BYTES, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + GUARD_BYTES, bytes, PROT_READ | PROT_WRITE) != 0)
        abort();
    return pages + GUARD_BYTES;
}

test_tensor copy_beside_guard(const test_tensor *tensor, bool upper)
{
    static uint8_t *rooms[GUARDED_COPIES];
    static size_t calls;
    uint8_t **room = &rooms[calls++ % GUARDED_COPIES];
    if (!*room)
        *room = map_between_guards(MOST_BYTES);
    if (tensor->block_size > MOST_BYTES)
        abort();
    uint8_t *block = *room + (upper ? MOST_BYTES - tensor->block_size : 0);
    memcpy(block, tensor->block, tensor->block_size);
    return (test_tensor){tensor->info, block + ((uint8_t *)tensor->data - tensor->block), block,
                         tensor->block_size, tensor->canary};
}
