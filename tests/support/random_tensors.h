/* Random tensors, leaning towards the shapes and strides that real programs have. */
#ifndef AC_TESTS_SUPPORT_RANDOM_TENSORS_H
#define AC_TESTS_SUPPORT_RANDOM_TENSORS_H

#include "support/random.h"
#include "support/tensors.h"

ac_type random_type(test_random *random);
ac_type random_mean_type(test_random *random);

/* None, unless the type can have one. */
ac_quantization random_quantization(test_random *random, ac_type type);

/* Rank 0 to 8 and at most `budget` elements, with extents of 0, 1, a few channels, around each
 * vector width, and as long as the budget allows. */
ac_shape random_shape(test_random *random, ptrdiff_t budget);

/* A shape that broadcasts to `to`: half of the time, that one. */
ac_shape random_broadcast_source(test_random *random, const ac_shape *to);

/* Dense, padded, stepped, reversed or reordered; with `may_broadcast`, some strides are 0. */
ac_tensor_info random_layout(test_random *random, ac_type type, ac_shape shape, bool may_broadcast);

/* Any bits, NaN payloads included. */
void fill_random_bits(test_random *random, const test_tensor *tensor);

/* Any integers; finite floats of mixed sizes, whose sum depends on the order of adding. */
void fill_random_values(test_random *random, const test_tensor *tensor);

/* A random layout and alignment, filled with random bits. Its gaps read as NaN. */
test_tensor random_input(test_random *random, ac_type type, ac_shape shape);

/* A random layout and alignment for the type, shape and quantization of `like`; all canaries. */
test_tensor random_output(test_random *random, const ac_tensor_info *like);

#endif
