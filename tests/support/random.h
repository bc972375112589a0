/* Seeded random numbers, and the loop of a property test.
 *
 * AC_TEST_SEED sets the seed of the first round, and so replays a failure.
 * AC_TEST_ROUNDS multiplies the number of rounds, and may be a fraction. */
#ifndef AC_TESTS_SUPPORT_RANDOM_H
#define AC_TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any value is a seed: `test_random random = {42}`. */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t random_bits(test_random *random);

/* From `low` to `high`, both included. */
ptrdiff_t random_between(test_random *random, ptrdiff_t low, ptrdiff_t high);

/* From 0 to `count - 1`. */
int random_below(test_random *random, int count);

bool random_one_in(test_random *random, int count);

/* From -1 up to 1. */
double random_real(test_random *random);

/* Fills `order` with 0 to `count - 1`, shuffled. */
void random_shuffle(test_random *random, int count, int *order);

#define RANDOM_PICK(random, array)                                                                 \
    ((array)[random_below(random, (int)(sizeof(array) / sizeof *(array)))])

/* Runs the next statement `rounds` times, each with a freshly seeded `test_random *random`. A round
 * that does not reach its end, as after a failed assertion, has its seed printed: so no `break`. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define FOR_EACH_ROUND(random, rounds)                                                             \
    for (test_random *random = first_round(__func__, rounds); random; random = next_round())
// NOLINTEND(bugprone-macro-parentheses)

test_random *first_round(const char *test, uint64_t rounds);
test_random *next_round(void);

/* False with another seed or fewer rounds, which need not reach every path of the library. */
bool runs_the_usual_rounds(void);

/* The positive number in an environment variable, or 1 if that is not set. */
uint64_t test_setting(const char *name);

#endif
