/* Random descriptors, each valid for an input of `shape`. */
#ifndef AC_TESTS_SUPPORT_RANDOM_OPERATORS_H
#define AC_TESTS_SUPPORT_RANDOM_OPERATORS_H

#include "support/oracle.h"
#include "support/random.h"

ac_permute_desc random_permute(test_random *random, const ac_shape *shape);
ac_strided_slice_desc random_strided_slice(test_random *random, const ac_shape *shape);
ac_unsqueeze_desc random_unsqueeze(test_random *random, const ac_shape *shape);
ac_squeeze_desc random_squeeze(test_random *random, const ac_shape *shape);
ac_reshape_desc random_reshape(test_random *random, const ac_shape *shape);
ac_mean_desc random_mean(test_random *random, const ac_shape *shape);

#endif
