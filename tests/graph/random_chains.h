/* Random chains of views, conversions, arithmetic, pads and cores, as graphs, beside what
 * their operators give one at a time. Arithmetic makes a chain branch. */
#ifndef AC_TESTS_GRAPH_RANDOM_CHAINS_H
#define AC_TESTS_GRAPH_RANDOM_CHAINS_H

#include "graph/builder.h"
#include "support/conversions.h"

enum { MOST_CHAIN_STEPS = 8, MOST_CHAIN_LAYERS = 1 + 12 * MOST_CHAIN_STEPS };

/* What a chain has besides views, pads and elementwise layers. Resizes are nearest or plain linear,
 * and filters are the others. */
typedef enum chain_core {
    NO_CORE,
    REDUCTIONS,
    RESIZES,
    ROWS,
    FILTERS,
    YUV,
    WARPS,
    CHAIN_CORES
} chain_core;

/* A layer, and the tensor that it must give. */
typedef struct chain_value {
    ac_layer *layer;
    test_tensor tensor;
} chain_value;

typedef struct random_chain {
    ac_graph *graph;
    bool keeps_strides; /* Whether new inputs are dense, and get no views. */
    size_t value_count, input_count, conversion_count, output_count;
    chain_value values[MOST_CHAIN_LAYERS];
    const void *inputs[MOST_CHAIN_LAYERS + MOST_CHAIN_STEPS * TEST_CONSTANTS];
    test_conversion conversions[MOST_CHAIN_STEPS];
    size_t map_count;
    ac_map_desc maps[MOST_CHAIN_STEPS]; /* Their contexts. */
    /* The last value, and perhaps an earlier one. */
    const chain_value *expected[2];
    test_tensor outputs[2];
    void *output_data[2];
    /* If the last step adds floats, it may add them in any order. Its terms are then expected. */
    bool ends_in_a_sum;
    ac_reduce_desc sum;
} random_chain;

/* The first input has about `budget` elements at most. */
void chain_create(test_random *random, chain_core core, bool has_arithmetic, ptrdiff_t budget,
                  random_chain *chain);
void chain_free(random_chain *chain);

/* Whether the outputs hold the results, and their gaps are as they were. Prints why not. */
bool chain_has_its_result(const random_chain *chain);

/* These are for random_arithmetic.c and random_image_layers.c. */

/* Adds a layer that reads `sources`, which end with NULL. The chain takes over its `result`. */
const chain_value *chain_add(random_chain *chain, const chain_value *const *sources,
                             ac_layer_desc desc, test_tensor result);
const chain_value *chain_add_input(random_chain *chain, test_tensor tensor);
const chain_value *chain_add_movement(random_chain *chain, const chain_value *x,
                                      ac_layer_desc desc);

#define VALUES(...) ((const chain_value *const[]){__VA_ARGS__, NULL})

/* random_arithmetic.c: adds a unary, a binary, a select or a map of `x`, and whatever makes its
 * other operands. Returns `x` if its type has none. */
const chain_value *chain_add_arithmetic(test_random *random, random_chain *chain,
                                        const chain_value *x);

/* random_image_layers.c: adds a filter, YUV to RGB or a warp of `x`, and whatever makes its other
 * inputs. Returns `x` if its rank does not suit. */
const chain_value *chain_add_image_layer(test_random *random, chain_core core, ptrdiff_t budget,
                                         random_chain *chain, const chain_value *x);

#endif
