/* Random descriptors, each valid for an input of `shape`. */
#ifndef AC_TESTS_SUPPORT_RANDOM_OPERATORS_H
#define AC_TESTS_SUPPORT_RANDOM_OPERATORS_H

#include "support/oracle.h"
#include "support/oracle_placement.h"
#include "support/random.h"

ac_permute_desc random_permute(test_random *random, const ac_shape *shape);
ac_strided_slice_desc random_strided_slice(test_random *random, const ac_shape *shape);
ac_unsqueeze_desc random_unsqueeze(test_random *random, const ac_shape *shape);
ac_squeeze_desc random_squeeze(test_random *random, const ac_shape *shape);
ac_reshape_desc random_reshape(test_random *random, const ac_shape *shape);
ac_mean_desc random_mean(test_random *random, const ac_shape *shape);

/* Any reduction that the type has, to any type that it allows. The type is not bool. */
ac_reduce_desc random_reduce(test_random *random, const ac_tensor_info *info);

/* These make a tensor at most some tens of times as large. A pad's value is a small whole number.
 */
ac_pad_desc random_pad(test_random *random, const ac_tensor_info *info);
ac_broadcast_desc random_broadcast(test_random *random, const ac_shape *shape);
ac_tile_desc random_tile(test_random *random, const ac_shape *shape);
ac_sliding_windows_desc random_sliding_windows(test_random *random, const ac_shape *shape);

/* Good indices of any layout, for an axis of a shape. They are empty if that axis is. */
test_tensor random_indices(test_random *random, const ac_shape *shape, int axis);

#endif
