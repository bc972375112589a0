/* Memory larger than any cache, from which each run takes tensors that no recent run has used. */
#ifndef BENCH_POOL_H
#define BENCH_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. */
typedef struct pool {
    unsigned char *memory;
    size_t size;
    size_t lap_start, next; /* Offsets. */
} pool;

/* The size that suits this machine: 256 MiB, or less if that is over an eighth of its memory. */
size_t pool_usual_size(void);

/* Makes the pool at least `size` bytes, all of them touched. Returns false if memory runs out. */
bool pool_reserve(pool *p, size_t size);

/* The next place for a tensor, aligned to 64 bytes. The pool must hold a few of them. */
void *pool_next(pool *p, size_t bytes);

void pool_free(pool *p);

#endif
