/* The pools of ac-bench --cold. */
#include "harness/pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

enum { POOL_BYTES = 4 << 20, LINE_BYTES = 64 };

static void tensors_are_aligned_and_inside_the_pool(void **state)
{
    (void)state;
    pool p = {0};
    assert_true(pool_reserve(&p, POOL_BYTES));
    for (size_t bytes = 1; bytes <= POOL_BYTES / 3; bytes = 3 * bytes + 1) {
        for (int run = 0; run < 3000; run++) {
            const unsigned char *tensor = pool_next(&p, bytes);
            assert_int_equal((uintptr_t)tensor % LINE_BYTES, 0);
            assert_true(tensor >= p.memory && tensor + bytes <= p.memory + POOL_BYTES);
        }
    }
    pool_free(&p);
}

/* Runs read the first `read` bytes of tensors of `bytes`. Returns the fewest bytes that they read
 * between two visits to one line: a cache smaller than that never holds it. */
static size_t least_reuse_distance(size_t bytes, size_t read)
{
    pool p = {0};
    assert_true(pool_reserve(&p, POOL_BYTES));
    size_t *last_visit = calloc(POOL_BYTES / LINE_BYTES, sizeof *last_visit);
    assert_non_null(last_visit);
    size_t least = SIZE_MAX;
    for (size_t now = LINE_BYTES; now < 4 * POOL_BYTES;) {
        const size_t start = (size_t)((unsigned char *)pool_next(&p, bytes) - p.memory);
        for (size_t at = start; at < start + read; at += LINE_BYTES, now += LINE_BYTES) {
            size_t *const last = &last_visit[at / LINE_BYTES];
            if (*last && now - *last < least)
                least = now - *last;
            *last = now;
        }
    }
    free(last_visit);
    pool_free(&p);
    return least;
}

static void a_line_comes_back_only_after_much_of_the_pool(void **state)
{
    (void)state;
    assert_true(least_reuse_distance(300000, 300000) > POOL_BYTES / 2);
    assert_true(least_reuse_distance(300000, 3000) > POOL_BYTES / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensors_are_aligned_and_inside_the_pool),
        cmocka_unit_test(a_line_comes_back_only_after_much_of_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
