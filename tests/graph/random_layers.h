/* What the tests of random graphs share: random layers, and the oracle of any layer. */
#ifndef AC_TESTS_GRAPH_RANDOM_LAYERS_H
#define AC_TESTS_GRAPH_RANDOM_LAYERS_H

#include "graph/builder.h"
#include "support/random.h"

enum { MOST_ORACLE_INPUTS = 40 };

/* Mostly extents with many divisors, so that reshapes regroup them. */
ac_shape random_input_shape(test_random *random);

ac_layer_desc random_view_layer(test_random *random, const ac_shape *shape);

/* A conversion must have listed offsets and scales alone, and is computed in f64. The context of a
 * custom layer is the descriptor of the layer that it stands for. The layers for images have a
 * bound and no one answer, so theirs is that of their operator. */
test_tensor oracle_layer(const test_tensor *inputs, const ac_layer_desc *desc,
                         ac_quantization of_mean);

/* Both run custom layers by the oracle. The first also takes over the layers named "mine". */
extern const ac_workload_factory oracle_factory, custom_factory;

#endif
