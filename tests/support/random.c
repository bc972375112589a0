#include "support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* SplitMix64, whose streams from neighbouring seeds are unrelated. */
uint64_t random_bits(test_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

ptrdiff_t random_between(test_random *random, ptrdiff_t low, ptrdiff_t high)
{
    return low + (ptrdiff_t)(random_bits(random) % ((uint64_t)(high - low) + 1));
}

int random_below(test_random *random, int count)
{
    return (int)random_between(random, 0, count - 1);
}

bool random_one_in(test_random *random, int count)
{
    return random_below(random, count) == 0;
}

double random_real(test_random *random)
{
    return (double)(int64_t)(random_bits(random) >> 11) * 0x1p-52 - 1;
}

void random_shuffle(test_random *random, int count, int *order)
{
    for (int i = 0; i < count; i++) {
        const int other = random_below(random, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

static struct {
    const char *test; /* NULL between tests. */
    uint64_t seed;
    uint64_t rounds_left;
    test_random random;
} current;

static void report_unfinished_round(void)
{
    if (current.test)
        (void)fprintf(stderr, "%s failed: replay it with AC_TEST_SEED=%" PRIu64 "\n", current.test,
                      current.seed);
    current.test = NULL;
}

/* A sanitizer ends the program without running the exit handlers. */
#ifdef __ELF__
// NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*,readability-identifier-naming)
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
#endif

static void report_at_exit(void)
{
    static bool registered;
    if (registered)
        return;
    registered = atexit(report_unfinished_round) == 0;
#ifdef __ELF__
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(report_unfinished_round);
#endif
}

static void refuse_setting(const char *name, const char *text)
{
    (void)fprintf(stderr, "%s is '%s', not a positive number\n", name, text);
    exit(EXIT_FAILURE);
}

uint64_t test_setting(const char *name)
{
    const char *text = getenv(name);
    if (!text)
        return 1;
    char *end;
    const uint64_t value = strtoull(text, &end, 10);
    if (*text < '1' || *text > '9' || *end)
        refuse_setting(name, text);
    return value;
}

static double rounds_factor(void)
{
    const char *text = getenv("AC_TEST_ROUNDS");
    if (!text)
        return 1;
    char *end;
    const double factor = strtod(text, &end);
    if (!(factor > 0 && factor <= 1e12) || *end)
        refuse_setting("AC_TEST_ROUNDS", text);
    return factor;
}

bool runs_the_usual_rounds(void)
{
    return test_setting("AC_TEST_SEED") == 1 && rounds_factor() >= 1;
}

test_random *first_round(const char *test, uint64_t rounds)
{
    report_unfinished_round();
    report_at_exit();
    current.seed = test_setting("AC_TEST_SEED") - 1;
    current.rounds_left = (uint64_t)ceil((double)rounds * rounds_factor());
    current.test = test;
    return next_round();
}

test_random *next_round(void)
{
    if (current.rounds_left == 0) {
        current.test = NULL;
        return NULL;
    }
    current.rounds_left--;
    current.random.state = ++current.seed;
    return &current.random;
}
