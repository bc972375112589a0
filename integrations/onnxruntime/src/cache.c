#include "cache.h"

#include "likeness.h"
#include "operators/builder.h"

#include <stdlib.h>
#include <string.h>

graph_cache *cache_share(graph_cache **list, const partition *part)
{
    graph_cache *cache = *list;
    while (cache && !are_alike(cache->first, part))
        cache = cache->next;
    if (!cache) {
        cache = malloc(sizeof *cache);
        if (!cache)
            return NULL;
        *cache = (graph_cache){.next = *list, .first = part, .lock = PTHREAD_MUTEX_INITIALIZER};
        *list = cache;
    }
    pthread_mutex_lock(&cache->lock);
    cache->capacity += ENTRIES_PER_PARTITION;
    pthread_mutex_unlock(&cache->lock);
    return cache;
}

static void let_go(cache_entry *entry)
{
    if (--entry->holders > 0)
        return;
    compiled_partition_free(&entry->compiled);
    free(entry);
}

static cache_entry *compile_entry(const partition *part, const binding *inputs, ac_error *error)
{
    const size_t key_bytes = part->inputs.count * sizeof *inputs;
    cache_entry *entry = malloc(sizeof *entry + key_bytes);
    if (!entry) {
        decline(error, "out of memory");
        return NULL;
    }
    if (!partition_compile(part, inputs, &entry->compiled, error)) {
        free(entry);
        return NULL;
    }
    entry->holders = 1;
    memcpy(entry->inputs, inputs, key_bytes);
    return entry;
}

/* Takes the entry for these inputs out of the list, if it is there. */
static cache_entry *take_out(graph_cache *cache, const binding *inputs, size_t count)
{
    for (cache_entry **link = &cache->entries; *link; link = &(*link)->next) {
        cache_entry *entry = *link;
        if (bindings_equal(entry->inputs, inputs, count)) {
            *link = entry->next;
            cache->count--;
            return entry;
        }
    }
    return NULL;
}

static void put_in_front(graph_cache *cache, cache_entry *entry)
{
    entry->next = cache->entries;
    cache->entries = entry;
    if (cache->count < cache->capacity) {
        cache->count++;
        return;
    }
    cache_entry **last = &cache->entries;
    while ((*last)->next)
        last = &(*last)->next;
    let_go(*last);
    *last = NULL;
}

cache_entry *cache_acquire(graph_cache *cache, const partition *part, const binding *inputs,
                           bool *is_new, ac_error *error)
{
    /* The lock also covers compiling, which writes into the partition's values. */
    pthread_mutex_lock(&cache->lock);
    cache_entry *entry = take_out(cache, inputs, part->inputs.count);
    *is_new = !entry;
    if (*is_new)
        entry = compile_entry(part, inputs, error);
    if (entry) {
        entry->holders++;
        put_in_front(cache, entry);
    }
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

void cache_release(graph_cache *cache, cache_entry *entry)
{
    pthread_mutex_lock(&cache->lock);
    let_go(entry);
    pthread_mutex_unlock(&cache->lock);
}

void cache_free_all(graph_cache *list)
{
    while (list) {
        graph_cache *cache = list;
        list = cache->next;
        while (cache->entries) {
            cache_entry *entry = cache->entries;
            cache->entries = entry->next;
            let_go(entry);
        }
        pthread_mutex_destroy(&cache->lock);
        free(cache);
    }
}
