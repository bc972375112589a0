/* What a resize must answer, in the manner of oracle.h. Its arguments must be valid. */
#ifndef AC_TESTS_SUPPORT_ORACLE_RESIZE_H
#define AC_TESTS_SUPPORT_ORACLE_RESIZE_H

#include "support/tensors.h"

#include <arm_compute/resize.h>

ac_shape oracle_resized_shape(const ac_shape *input, const ac_resize_desc *desc);

/* The exact result, as f64. That of integers is clamped to their range, and not rounded. */
test_tensor oracle_resize(const test_tensor *input, const ac_resize_desc *desc);

/* Whether nearest has copied the right bits, or a blend is within its bound of the exact result. It
 * prints what it finds wrong. */
bool oracle_accepts_resize(const test_tensor *input, const ac_resize_desc *desc,
                           const test_tensor *output);

#endif
