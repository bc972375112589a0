/* Measures the stack and the heap that a call uses. Linking this replaces the program's allocator,
 * so that what libc allocates on the call's behalf counts too. */
#ifndef AC_TESTS_INTEGRATION_FOOTPRINT_H
#define AC_TESTS_INTEGRATION_FOOTPRINT_H

#include <stddef.h>

typedef struct footprint {
    size_t stack_bytes;
    size_t allocations; /* On the call's own thread. */
} footprint;

/* Runs `call(argument)` on a thread of its own, and waits for it. */
footprint measure_footprint(void (*call)(void *), void *argument);

#endif
