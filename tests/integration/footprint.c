#include "integration/footprint.h"

#include <errno.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HEAP_BYTES = 512 << 20, STACK_BYTES = 256 << 10, PAINT = 0xa5 };

static _Thread_local size_t allocations;

/* Memory is never reused, so it is always zero. A block's size lies just before it. */
static void *take(size_t alignment, size_t size)
{
    static unsigned char heap[HEAP_BYTES];
    static atomic_size_t used;
    allocations++;
    if (alignment < alignof(max_align_t))
        alignment = alignof(max_align_t);
    if (size > HEAP_BYTES || alignment > HEAP_BYTES)
        return NULL;
    const size_t room = sizeof size + alignment + size;
    const size_t start = atomic_fetch_add(&used, room);
    if (start + room > HEAP_BYTES)
        return NULL;
    unsigned char *block = heap + start + sizeof size;
    block += -(uintptr_t)block % alignment;
    memcpy(block - sizeof size, &size, sizeof size);
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
void *malloc(size_t size)
{
    return take(1, size);
}

void *calloc(size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? NULL : take(1, size);
}

void *realloc(void *old, size_t size)
{
    void *block = take(1, size);
    if (block && old) {
        const size_t old_size = ((const size_t *)old)[-1];
        memcpy(block, old, old_size < size ? old_size : size);
    }
    return block;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return take(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = take(alignment, size);
    return *block ? 0 : ENOMEM;
}

void free(void *block)
{
    (void)block;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static alignas(4096) unsigned char stack[STACK_BYTES];

typedef uint64_t __attribute__((may_alias)) word;

typedef struct measurement {
    void (*call)(void *);
    void *argument;
    footprint result;
} measurement;

/* The stack grows down, so the lowest word that lost its paint is as deep as the call went. */
static void *measure_here(void *argument)
{
    measurement *self = argument;
    const size_t before = allocations;
    self->call(self->argument);
    self->result.allocations = allocations - before;
    const word *deepest = (const word *)stack;
    while (*deepest == UINT64_MAX / 0xff * PAINT)
        deepest++;
    self->result.stack_bytes = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)deepest;
    return NULL;
}

footprint measure_footprint(void (*call)(void *), void *argument)
{
    measurement self = {call, argument, {0, 0}};
    memset(stack, PAINT, sizeof stack);
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, measure_here, &self) || pthread_join(thread, NULL) ||
        pthread_attr_destroy(&attributes))
        abort();
    return self.result;
}
