/* Conversions to UTF-8. They are C++'s, since iconv() needs modules that a bare board lacks. */
#ifndef BENCH_UNICODE_H
#define BENCH_UNICODE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `bytes` start with a byte-order mark. Returns a string to free(), or NULL if they are not all
 * UTF-16 text. */
char *utf8_from_utf16(const char *bytes, size_t size);

/* Copies `text` as printable UTF-8, with escapes for what is not: "caf\xe9" becomes "caf%E9".
 * False if the copy had to be cut short. */
bool copy_printable(const char *text, char *copy, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
