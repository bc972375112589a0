#include "harness/pool.h"

#include "harness/workload.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_BYTES = 64,
    GAP_BYTES = 4096,   /* A prefetcher that follows one tensor does not get to the next. */
    NORMAL_BYTE = 0x3c, /* Repeated, it is an ordinary number in every type. */
};

size_t pool_usual_size(void)
{
    const size_t most = (size_t)256 << 20;
    const size_t share = (size_t)sysconf(_SC_PHYS_PAGES) / 8 * (size_t)sysconf(_SC_PAGESIZE);
    return share < most ? share : most;
}

bool pool_reserve(pool *p, size_t size)
{
    if (size <= p->size)
        return true;
    pool_free(p);
    p->memory = tensor_allocate(size);
    if (!p->memory)
        return false;
    p->size = size;
    memset(p->memory, NORMAL_BYTE, size); /* Untouched pages would all be one page. */
    return true;
}

/* A slice may read so little of its input that a whole lap's reads fit in a cache. So each lap
 * starts at another offset, by steps of the golden ratio, which never come close to repeating. */
void *pool_next(pool *p, size_t bytes)
{
    const size_t lines = (bytes + GAP_BYTES) / LINE_BYTES + 1;
    if (p->next + bytes > p->size) {
        const size_t shift = (size_t)(0.618034 * (double)lines);
        p->next = p->lap_start = (p->lap_start / LINE_BYTES + shift) % lines * LINE_BYTES;
    }
    void *const place = p->memory + p->next;
    p->next += lines * LINE_BYTES;
    return place;
}

void pool_free(pool *p)
{
    free(p->memory);
    *p = (pool){0};
}
