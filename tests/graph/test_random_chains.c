/* Folding changes no bit: seeded random chains, with scales of any value and with tables, give what
 * their operators give one at a time, folded or not, on every backend and on any threads. */
#include "graph/random_chains.h"
#include "graph/suites.h"
#include "support/backends.h"
#include "support/paths.h"
#include "support/schedulers.h"

/* Only a chain that is one pass counts as taking a path. */
static void expect_chains(test_random *random, chain_core core, bool has_arithmetic,
                          test_paths *paths)
{
    static random_chain chain;
    chain_create(random, core, has_arithmetic, random_one_in(random, 25) ? 40000 : 600, &chain);
    test_scheduler pool;
    const ac_scheduler *threads = reversed_scheduler(&pool, (size_t)random_between(random, 1, 5));
    FOR_EACH_BACKEND (backend) {
        for (int unfolded = 0; unfolded <= (backend == first_backend()); unfolded++) {
            ac_compiled_graph *compiled =
                compile(chain.graph, &(ac_compile_options){.unfolded = unfolded,
                                                           .plan_options = &backend->options});
            for (size_t i = 0; i < chain.output_count; i++)
                tensor_reset(&chain.outputs[i]);
            run_on_threads(compiled, chain.inputs, chain.output_data, threads);
            char text[8192];
            ac_compiled_graph_describe(compiled, text, sizeof text);
            if (!chain_has_its_result(&chain))
                fail_msg("%s", text);
            if (ac_compiled_graph_pass_count(compiled) == 1)
                note_paths(paths, text);
            ac_compiled_graph_destroy(compiled);
        }
    }
    chain_free(&chain);
}

#define EXPECT_CHAINS(count, core, has_arithmetic, ...)                                            \
    test_paths paths = {.words = {__VA_ARGS__}};                                                   \
    FOR_EACH_ROUND (random, count)                                                                 \
        expect_chains(random, core, has_arithmetic, &paths);                                       \
    assert_paths_taken(&paths)

static void views_and_conversions_keep_every_bit(void **state)
{
    (void)state;
    EXPECT_CHAINS(700, NO_CORE, false, "map|load", "map|store", "map|), convert");
}

static void so_do_those_around_a_reduction(void **state)
{
    (void)state;
    EXPECT_CHAINS(700, REDUCTIONS, false, "mean|convert", "max|convert", "sum|convert",
                  "variance|convert");
}

static void so_do_those_around_a_resize(void **state)
{
    (void)state;
    EXPECT_CHAINS(700, RESIZES, false, "linear|convert", "nearest|convert");
}

static void arithmetic_keeps_every_bit(void **state)
{
    (void)state;
    EXPECT_CHAINS(500, NO_CORE, true, "input 2|map|load", "input 1|map|store",
                  "input 1|map|convert", "input 1|caller's|convert");
}

static void so_does_that_around_a_reduction(void **state)
{
    (void)state;
    EXPECT_CHAINS(500, REDUCTIONS, true, "input 1|mean|mul", "input 1|max|add");
}

static void so_does_that_around_a_resize(void **state)
{
    (void)state;
    EXPECT_CHAINS(500, RESIZES, true, "input 1|linear|mul", "input 1|nearest|add");
}

static void so_does_that_around_a_row_function(void **state)
{
    (void)state;
    EXPECT_CHAINS(500, ROWS, true, "input 1|softmax|mul", "input 1|_norm|add");
}

static void so_does_that_around_a_filter(void **state)
{
    (void)state;
    EXPECT_CHAINS(120, FILTERS, true, "cubic|convert", "input 1|resize");
}

static void so_does_that_around_yuv_to_rgb(void **state)
{
    (void)state;
    EXPECT_CHAINS(120, YUV, true, "yuv|convert");
}

static void so_does_that_around_a_warp(void **state)
{
    (void)state;
    EXPECT_CHAINS(120, WARPS, true, "warp|convert");
}

int test_random_chains(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_and_conversions_keep_every_bit),
        cmocka_unit_test(so_do_those_around_a_reduction),
        cmocka_unit_test(so_do_those_around_a_resize),
        cmocka_unit_test(arithmetic_keeps_every_bit),
        cmocka_unit_test(so_does_that_around_a_reduction),
        cmocka_unit_test(so_does_that_around_a_resize),
        cmocka_unit_test(so_does_that_around_a_row_function),
        cmocka_unit_test(so_does_that_around_a_filter),
        cmocka_unit_test(so_does_that_around_yuv_to_rgb),
        cmocka_unit_test(so_does_that_around_a_warp),
    };
    return cmocka_run_group_tests_name("random chains", tests, NULL, NULL);
}
