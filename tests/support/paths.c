#include "support/paths.h"

#include "support/assertions.h"
#include "support/random.h"

void note_paths(test_paths *paths, const char *description)
{
    for (int i = 0; i < MOST_PATHS && paths->words[i]; i++)
        paths->taken[i] = paths->taken[i] || mentions_all(description, paths->words[i]);
}

void assert_paths_taken(const test_paths *paths)
{
    if (!runs_the_usual_rounds())
        return;
    for (int i = 0; i < MOST_PATHS && paths->words[i]; i++)
        if (!paths->taken[i])
            fail_msg("no description mentions %s", paths->words[i]);
}
