/* A function for maps that takes any types, and holds the library to its side of the contract. */
#ifndef AC_TESTS_SUPPORT_USER_FUNCTION_H
#define AC_TESTS_SUPPORT_USER_FUNCTION_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/map.h>

/* Fills in a descriptor whose first input has `type`. It is the function's context too, so it must
 * stay where it is. The function reads every byte that it is given, and aborts on an empty run, a
 * misaligned pointer or an output that overlaps an input. Its results are small whole numbers. */
void random_user_function(test_random *random, ac_type type, ac_map_desc *desc);

int user_function_inputs(const ac_map_desc *desc);

/* Calls it for one element at a time, on inputs that broadcast to `shape`. */
test_tensor oracle_user_function(const ac_map_desc *desc, const test_tensor *inputs,
                                 const ac_shape *shape);

#endif
