/* What the examples share: giving up on an error, and memory for a tensor. */
#ifndef AC_EXAMPLE_H
#define AC_EXAMPLE_H

#include <arm_compute/ac.h>

#include <stdio.h>
#include <stdlib.h>

/* Ends the program with the library's message, unless `status` is AC_OK. */
static inline void require(ac_status status, const ac_error *error)
{
    if (status == AC_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", ac_status_name(status), error->message);
    exit(EXIT_FAILURE);
}

/* Zeroed memory, for free(). */
static inline void *allocate(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Made-up data in -1 to 1, different at neighbouring indices. */
static inline float noise(ptrdiff_t index)
{
    const uint32_t square = (uint32_t)index * (uint32_t)index;
    return (float)((square * 2654435761U) >> 16) / 32768 - 1;
}

#endif
