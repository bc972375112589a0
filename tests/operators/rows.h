/* What the tests of softmax and the norms share. */
#ifndef AC_TESTS_OPERATORS_ROWS_H
#define AC_TESTS_OPERATORS_ROWS_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/rowwise.h>

/* Asserts that the results of one row are within their function's bound of the formula in f64. */
void expect_row_within_bounds(const ac_rowwise_desc *desc, const float *x, const float *y,
                              ptrdiff_t n, ptrdiff_t step);

/* The dense tensor that a call must give. Each row is copied out as f32, computed alone and held to
 * its bounds. Then it is rounded, multiplied and added to an element at a time. The weight and the
 * bias may be NULL. */
test_tensor rowwise_by_single_rows(const test_tensor *input, const test_tensor *weight,
                                   const test_tensor *bias, const ac_rowwise_desc *desc);

/* As tensors_match(), but any NaN matches any other. */
bool floats_match(const test_tensor *actual, const test_tensor *expected);

/* Any function, over some axes of a tensor of `rank`, which is at least 1. */
ac_rowwise_desc random_rowwise(test_random *random, int rank);

/* Finite values that are mostly ordinary, and sometimes far from 0, huge, tiny or all the same.
 * With `has_specials`, a few may be infinite or NaN. */
void fill_random_rows(test_random *random, const test_tensor *tensor, bool has_specials);

#endif
