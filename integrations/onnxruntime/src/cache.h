/* What partitions have been compiled to, for the bindings of their latest runs. Partitions that are
 * alike share a cache, so the blocks of a transformer compile once for each new length. */
#ifndef EP_CACHE_H
#define EP_CACHE_H

#include "partition.h"

#include <pthread.h>

enum { ENTRIES_PER_PARTITION = 16 };

typedef struct cache_entry {
    struct cache_entry *next; /* The most recently used comes first. */
    compiled_partition compiled;
    size_t holders;   /* The cache, while it lists the entry, and each run that is using it. */
    binding inputs[]; /* The key. */
} cache_entry;

typedef struct graph_cache {
    struct graph_cache *next;
    const partition *first; /* Of those that share it. */
    pthread_mutex_t lock;
    cache_entry *entries;
    size_t count, capacity;
} graph_cache;

/* The cache of `list` for partitions like this one, which is added if there is none. Returns NULL
 * if there is no memory. Only one thread at a time may call. */
graph_cache *cache_share(graph_cache **list, const partition *part);

/* The entry for these inputs, or NULL on failure. It stays valid until it is released, even if the
 * cache drops it meanwhile. `is_new` says whether it had to be compiled. Any thread may call. */
cache_entry *cache_acquire(graph_cache *cache, const partition *part, const binding *inputs,
                           bool *is_new, ac_error *error);

void cache_release(graph_cache *cache, cache_entry *entry);

/* No run may be in progress. */
void cache_free_all(graph_cache *list);

#endif
