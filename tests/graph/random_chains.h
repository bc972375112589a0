/* Random chains of views, conversions, pads, reductions and resizes, as graphs, beside what their
 * operators give one at a time. */
#ifndef AC_TESTS_GRAPH_RANDOM_CHAINS_H
#define AC_TESTS_GRAPH_RANDOM_CHAINS_H

#include "graph/builder.h"
#include "support/conversions.h"

enum { MOST_CHAIN_STEPS = 8 };

/* What a chain has besides views, pads and conversions. */
typedef enum chain_core { NO_CORE, REDUCTIONS, RESIZES, CHAIN_CORES } chain_core;

typedef struct random_chain {
    ac_graph *graph;
    ac_layer *last;
    test_tensor input, expected, output;
    /* If the last step adds floats, it may add them in any order. `expected` is then its terms. */
    bool ends_in_a_sum;
    ac_reduce_desc sum;
    size_t input_count, conversion_count;
    const void *inputs[1 + MOST_CHAIN_STEPS * TEST_CONSTANTS];
    test_conversion conversions[MOST_CHAIN_STEPS];
} random_chain;

/* The graph has an output, which is declared as `output`. The input has about `budget` elements at
 * most. */
void chain_create(test_random *random, chain_core core, ptrdiff_t budget, random_chain *chain);
void chain_free(random_chain *chain);

/* Whether `output` holds the result, and its gaps are as they were. Prints why not. */
bool chain_has_its_result(const random_chain *chain);

#endif
