/* The first half of ac_reshape_plan(), which the graph shares. */
#ifndef AC_OPERATORS_RESHAPE_H
#define AC_OPERATORS_RESHAPE_H

#include <arm_compute/reshape.h>

/* Checks a descriptor against a sound shape, and fills in its copied and inferred extents. */
ac_status ac_resolve_reshape(const ac_shape *input, const ac_reshape_desc *desc, ac_shape *shape,
                             ac_error *error);

#endif
