/* What the tools need of files beyond stdio. */
#ifndef AC_TOOLS_FILES_H
#define AC_TOOLS_FILES_H

#include <arm_compute/status.h>

#include <stdbool.h>
#include <stddef.h>

/* Reads a whole file or pipe, and puts a NUL after its `size` bytes. `*bytes` needs free(), even
 * after a failure. */
bool read_file(const char *path, char **bytes, size_t *size, ac_error *error);

/* Passes over the mark with which some editors start UTF-8, if it is there. */
const char *after_byte_order_mark(const char *text);

/* Whether two paths lead to one regular file, through whatever links. */
bool is_same_file(const char *first, const char *second);

#endif
