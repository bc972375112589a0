/* Reading the public structs that start with their own size, and so may grow at their end.
 *
 * A program built on older headers passes a shorter struct, and one built on newer headers a longer
 * one. So the library never reads the caller's struct, only a copy of the size that it knows:
 *
 *     older program   [size a b]       ->   [size a b 0]
 *     newer program   [size a b c 0]   ->   [size a b c]
 *     newer program   [size a b c d]   ->   unsupported: it asks for something unknown */
#ifndef AC_CORE_SIZED_H
#define AC_CORE_SIZED_H

#include <arm_compute/scheduler.h>
#include <arm_compute/status.h>

/* Copies `given` to the `known` bytes at `copy`. NULL reads as all zeros. `first` is the size that
 * the struct had in version 1.0, for which a size of 0 stands. */
ac_status ac_read_sized(const void *given, size_t first, void *copy, size_t known, const char *name,
                        ac_error *error);

/* ac_read_sized() of a struct whose last member in version 1.0 was `last`. */
#define AC_READ_SIZED(given, last, copy, name, error)                                              \
    ac_read_sized(given, offsetof(__typeof__(*(copy)), last) + sizeof(__typeof__((copy)->last)),   \
                  copy, sizeof *(copy), name, error)

/* Reads a scheduler, and checks that it can be called. NULL reads as one of a single thread. */
ac_status ac_read_scheduler(const ac_scheduler *given, ac_scheduler *scheduler, ac_error *error);

#endif
