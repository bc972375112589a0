/* What a partition has been compiled to, for the shapes of its latest runs. Any thread may call. */
#ifndef EP_CACHE_H
#define EP_CACHE_H

#include "partition.h"

#include <pthread.h>

enum { CACHE_CAPACITY = 16 };

typedef struct cache_entry {
    compiled_partition compiled;
    size_t holders;    /* The cache, while it lists the entry, and each run that is using it. */
    ac_shape shapes[]; /* Of the inputs. */
} cache_entry;

typedef struct graph_cache {
    pthread_mutex_t lock;
    cache_entry *entries[CACHE_CAPACITY]; /* The most recently used comes first. */
    size_t count;
} graph_cache;

#define EMPTY_CACHE ((graph_cache){.lock = PTHREAD_MUTEX_INITIALIZER})

/* The entry for these shapes, or NULL on failure. It stays valid until it is released, even if the
 * cache drops it meanwhile. `is_new` says whether it had to be compiled. */
cache_entry *cache_acquire(graph_cache *cache, const partition *part, const ac_shape *shapes,
                           bool *is_new, ac_error *error);

void cache_release(graph_cache *cache, cache_entry *entry);

/* No run may be in progress. */
void cache_free(graph_cache *cache);

#endif
