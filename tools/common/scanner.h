/* Takes the tokens of Python-like text, one at a time. Each function first skips white space, and
 * takes nothing more unless it finds what it is asked for. */
#ifndef AC_TOOLS_SCANNER_H
#define AC_TOOLS_SCANNER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct scanner {
    const char *at;
    const char *end;
} scanner;

/* Whether only white space is left. */
bool scan_end(scanner *text);

/* Takes `symbol`, such as "," or "...". */
bool scan_symbol(scanner *text, const char *symbol);

/* Takes the whole word `word`, which is given in lower case and may be written in any. */
bool scan_word(scanner *text, const char *word);

/* Takes a decimal integer with an optional sign right before it. One beyond 64 bits saturates. */
bool scan_integer(scanner *text, int64_t *value);

/* Takes a number as strtod() reads it. The text must lie in a string that has a terminator. */
bool scan_real(scanner *text, double *value);

/* Takes a name of letters, digits and underscores that starts with no digit. */
bool scan_name(scanner *text, scanner *name);

/* Takes a string in single or double quotes, and gives what lies between them. */
bool scan_string(scanner *text, scanner *contents);

/* What is left, fit for a message: trimmed, cut short if long, with '?' for control characters. */
typedef struct excerpt {
    char text[64];
} excerpt;

excerpt scan_excerpt(scanner text);

#endif
