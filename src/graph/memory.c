#include "graph/memory.h"

#include "core/error.h"
#include "core/sized.h"

#include <stdlib.h>

static void *allocate_from_heap(void *context, size_t bytes)
{
    (void)context;
    return malloc(bytes);
}

static void release_to_heap(void *context, void *memory)
{
    (void)context;
    free(memory);
}

ac_status ac_choose_allocator(const ac_allocator *given, ac_allocator *allocator, ac_error *error)
{
    if (!given) {
        *allocator = (ac_allocator){.allocate = allocate_from_heap, .release = release_to_heap};
        return AC_OK;
    }
    AC_TRY(AC_CHECK_SIZE(given, "allocator", error));
    *allocator = *given;
    AC_REQUIRE(allocator->allocate, error);
    AC_REQUIRE(allocator->release, error);
    return AC_OK;
}

void *ac_allocate(const ac_allocator *allocator, size_t header, size_t count, size_t item,
                  ac_error *error)
{
    size_t bytes = 0;
    const bool fits = !__builtin_mul_overflow(count, item, &bytes) &&
                      !__builtin_add_overflow(bytes, header, &bytes);
    void *memory = fits ? allocator->allocate(allocator->context, bytes) : NULL;
    if (!memory)
        ac_set_error(error, "out of memory: cannot allocate %zu bytes", fits ? bytes : SIZE_MAX);
    return memory;
}

void ac_release(const ac_allocator *allocator, void *memory)
{
    if (memory)
        allocator->release(allocator->context, memory);
}
