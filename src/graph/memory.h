/* Memory from the caller's allocator. */
#ifndef AC_GRAPH_MEMORY_H
#define AC_GRAPH_MEMORY_H

#include <arm_compute/layer_graph.h>

/* Checks the caller's allocator and copies it, or gives the default one for NULL. */
ac_status ac_choose_allocator(const ac_allocator *given, ac_allocator *allocator, ac_error *error);

/* Memory for a header and `count` items behind it, which must not come to 0 bytes. It is not
 * cleared. On failure it gives NULL and words the error, whose status is AC_ERROR_OUT_OF_MEMORY. */
void *ac_allocate(const ac_allocator *allocator, size_t header, size_t count, size_t item,
                  ac_error *error);

/* NULL is ignored. `allocator` may lie inside `memory`. */
void ac_release(const ac_allocator *allocator, void *memory);

#endif
