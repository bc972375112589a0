/* Shows that a property test's rounds have reached the paths that it is meant to try. */
#ifndef AC_TESTS_SUPPORT_PATHS_H
#define AC_TESTS_SUPPORT_PATHS_H

#include <stdbool.h>

enum { MOST_PATHS = 40 };

/* A path is words that one description must all have, parted by '|' as for mentions_all():
 * `test_paths paths = {.words = {"copy|kernel memcpy", "load|store"}}`. */
typedef struct test_paths {
    const char *words[MOST_PATHS];
    bool taken[MOST_PATHS];
} test_paths;

/* Takes the description of a plan or of a compiled graph. */
void note_paths(test_paths *paths, const char *description);

/* Asserts nothing unless runs_the_usual_rounds(). */
void assert_paths_taken(const test_paths *paths);

#endif
