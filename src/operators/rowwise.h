/* What the graph needs of the row-wise operator. */
#ifndef AC_OPERATORS_ROWWISE_H
#define AC_OPERATORS_ROWWISE_H

#include <arm_compute/rowwise.h>

/* Checks a descriptor for an input of a sound shape, and gives its axes as a bit set. */
ac_status ac_resolve_rowwise(const ac_shape *shape, const ac_rowwise_desc *desc, uint32_t *axes,
                             ac_error *error);

#endif
