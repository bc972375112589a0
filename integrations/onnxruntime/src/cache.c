#include "cache.h"

#include "operators/builder.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const cache_entry *entry, const ac_shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!ac_shape_equal(&entry->shapes[i], &shapes[i]))
            return false;
    return true;
}

static void let_go(cache_entry *entry)
{
    if (--entry->holders > 0)
        return;
    compiled_partition_free(&entry->compiled);
    free(entry);
}

/* Compiles an entry into the last place. A full cache drops the one that was there. */
static bool append(graph_cache *cache, const partition *part, const ac_shape *shapes,
                   ac_error *error)
{
    const size_t key_bytes = part->input_count * sizeof *shapes;
    cache_entry *entry = malloc(sizeof *entry + key_bytes);
    if (!entry)
        return decline(error, "out of memory");
    if (!partition_compile(part, shapes, &entry->compiled, error)) {
        free(entry);
        return false;
    }
    entry->holders = 1;
    memcpy(entry->shapes, shapes, key_bytes);
    if (cache->count == CACHE_CAPACITY)
        let_go(cache->entries[--cache->count]);
    cache->entries[cache->count++] = entry;
    return true;
}

static cache_entry *move_to_front(graph_cache *cache, size_t place)
{
    cache_entry *entry = cache->entries[place];
    for (; place > 0; place--)
        cache->entries[place] = cache->entries[place - 1];
    cache->entries[0] = entry;
    return entry;
}

cache_entry *cache_acquire(graph_cache *cache, const partition *part, const ac_shape *shapes,
                           bool *is_new, ac_error *error)
{
    /* The lock also covers compiling, which writes into the partition's values. */
    pthread_mutex_lock(&cache->lock);
    size_t place = 0;
    while (place < cache->count && !matches(cache->entries[place], shapes, part->input_count))
        place++;
    *is_new = place == cache->count;

    cache_entry *entry = NULL;
    if (!*is_new || append(cache, part, shapes, error)) {
        entry = move_to_front(cache, *is_new ? cache->count - 1 : place);
        entry->holders++;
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

void cache_free(graph_cache *cache)
{
    while (cache->count > 0)
        let_go(cache->entries[--cache->count]);
    pthread_mutex_destroy(&cache->lock);
}
