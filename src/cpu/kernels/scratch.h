/* Scratch: the one array on a worker's stack, which holds all that lives for a tile or two.
 * Planning shares it out, and a plan keeps the offsets. */
#ifndef AC_CPU_KERNELS_SCRATCH_H
#define AC_CPU_KERNELS_SCRATCH_H

#include "core/compiler.h"
#include "cpu/backends.h"

#include <stddef.h>
#include <stdint.h>

enum {
    AC_SCRATCH_BYTES =
        9 << 10, /* This leaves 7 of the promised 16 KiB to the plan and the frames. */
    /* For a core with ops in a graph, whose plans are not on the stack. */
    AC_LARGE_SCRATCH_BYTES = AC_SCRATCH_BYTES + 1280,
};

/* A scratch of `size` bytes, at most those, that lasts until the calling function returns. */
#define AC_NEW_SCRATCH(size) ((uint8_t *)__builtin_alloca((size_t)(size)))

/* The bytes of a scratch from `used` up to `size` are still free. */
typedef struct ac_scratch {
    ptrdiff_t used, size;
} ac_scratch;

static inline ptrdiff_t ac_scratch_left(const ac_scratch *scratch)
{
    return scratch->size - scratch->used;
}

/* Takes `bytes`, rounded up to whole vectors, and returns their offset. They must be left. */
static inline int16_t ac_scratch_take(ac_scratch *scratch, ptrdiff_t bytes)
{
    const ptrdiff_t offset = scratch->used;
    scratch->used += (bytes + AC_VECTOR_BYTES - 1) & -AC_VECTOR_BYTES;
    AC_ASSUME(scratch->used <= scratch->size);
    return (int16_t)offset;
}

#endif
