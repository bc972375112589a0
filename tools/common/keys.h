/* The arguments of a step that are given by key, in any order: "size=(3,3), axis=(1,2)". */
#ifndef AC_TOOLS_KEYS_H
#define AC_TOOLS_KEYS_H

#include "common/scanner.h"
#include "common/steps.h"

enum { MAX_KEYS = 8, MAX_SPELLINGS = 3 };

typedef struct keys {
    const char *listed; /* For a message. */
    const char
        *names[MAX_KEYS + 1][MAX_SPELLINGS]; /* Zeros end the keys, and each one's spellings. */
    bool (*parse_value)(scanner *text, int key, step *result, ac_error *error);
    unsigned flags; /* A bit for each key that needs no '=', and leaves it to `parse_value`. */
} keys;

/* Reads one key, and not its value. `given` has a bit for each key that has been read. */
bool parse_key(scanner *text, const keys *known, unsigned *given, int *key, ac_error *error);

/* Reads keys and their values to the end of the arguments. */
bool parse_keys(scanner *text, const keys *known, unsigned *given, step *result, ac_error *error);

/* The same where `bracket` may be open. It may close before the keys, as in "softmax(1) safe", or
 * after them. */
bool parse_keys_to_end(scanner *text, const char *bracket, const keys *known, unsigned *given,
                       step *result, ac_error *error);

static inline bool has_both_keys(unsigned given, int a, int b)
{
    return (given >> a & 1) && (given >> b & 1);
}

/* Takes one of some words, in quotes or not, and gives its place among them, or else -1. */
int scan_choice(scanner *text, const char *const *words, int count);

typedef struct spelling {
    const char *word;
    int meaning; /* Not negative. */
} spelling;

/* The same where several words have one meaning, which it gives. */
int scan_spelling(scanner *text, const spelling *spellings, int count);

/* As parse_integers(), but there must be a number or a bracket. */
bool parse_list(scanner *text, ac_axes *numbers, ac_error *error);

#endif
