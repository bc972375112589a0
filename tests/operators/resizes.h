/* Random resizes, and the check that is made of any. */
#ifndef AC_TESTS_OPERATORS_RESIZES_H
#define AC_TESTS_OPERATORS_RESIZES_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/resize.h>

bool has_linear_resize(ac_type type);

/* Sets the sizes of the descriptor's axes, or else their scales, for at most about `budget`
 * elements. */
void choose_random_sizes(test_random *random, const ac_shape *shape, ptrdiff_t budget,
                         ac_resize_desc *desc);

/* A nearest or plain linear resize of a tensor that is not a scalar, with such sizes. */
ac_resize_desc random_resize(test_random *random, const ac_tensor_info *input, ptrdiff_t budget);

/* Mostly one that has a linear resize. */
ac_type random_resize_type(test_random *random);

/* A shape of about `budget` elements at most: an image of a few or many channels, or any other. */
ac_shape random_image_shape(test_random *random, ptrdiff_t budget);

/* Asserts that the oracle accepts the result, that every backend gives its bits, and that gaps stay
 * as they were. It leaves the result in `output`. */
void expect_resize(const test_tensor *input, const ac_resize_desc *desc, test_tensor *output,
                   const ac_scheduler *scheduler);

#endif
