/* What the placing operators must answer, in the manner of oracle.h. Their arguments must be valid.
 */
#ifndef AC_TESTS_SUPPORT_ORACLE_PLACEMENT_H
#define AC_TESTS_SUPPORT_ORACLE_PLACEMENT_H

#include "support/tensors.h"

#include <arm_compute/layer.h>

/* It requantizes exactly, so scales that differ must do so by a power of two. */
test_tensor oracle_concat(const test_tensor *inputs, const ac_concat_desc *desc);

test_tensor oracle_pad(const test_tensor *input, const ac_pad_desc *desc);
test_tensor oracle_broadcast(const test_tensor *input, const ac_broadcast_desc *desc);
test_tensor oracle_tile(const test_tensor *input, const ac_tile_desc *desc);
test_tensor oracle_gather(const test_tensor *input, const test_tensor *indices,
                          const ac_gather_desc *desc);
test_tensor oracle_depth_space(const test_tensor *input, const ac_depth_space_desc *desc,
                               bool to_space);

/* The stored value that stands for `real`: rounded to even and saturated, if it is an integer. */
void oracle_encode(const ac_tensor_info *info, double real, void *element);
double oracle_decode(const ac_tensor_info *info, const void *element);

#endif
