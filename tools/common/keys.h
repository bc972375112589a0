/* The arguments of a step that are given by key, in any order: "size=(3,3), axis=(1,2)". */
#ifndef AC_TOOLS_KEYS_H
#define AC_TOOLS_KEYS_H

#include "common/scanner.h"
#include "common/steps.h"

enum { MAX_KEYS = 6 };

typedef struct keys {
    const char *listed;                 /* For a message. */
    const char *names[MAX_KEYS + 1][2]; /* Each may have a second spelling. Zeros end them. */
    bool (*parse_value)(scanner *text, int key, step *result, ac_error *error);
    unsigned flags; /* A bit for each key that needs no '=', and leaves it to `parse_value`. */
} keys;

/* Reads to the end of the arguments. `given` has a bit for each key that has been read. */
bool parse_keys(scanner *text, const keys *known, unsigned *given, step *result, ac_error *error);

/* Takes one of some words, in quotes or not, and gives its place among them, or else -1. */
int scan_choice(scanner *text, const char *const *words, int count);

/* As parse_integers(), but there must be a number or a bracket. */
bool parse_list(scanner *text, ac_axes *numbers, ac_error *error);

#endif
