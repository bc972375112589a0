/* Padding around the last two axes of a shape. */
#ifndef AC_CORE_PADDING_H
#define AC_CORE_PADDING_H

#include <arm_compute/tensor.h>

/* Checks the padding and adds it to the extents. A failure may leave `shape` half widened. */
ac_status ac_pad_shape(ac_shape *shape, const ac_border *padding, ac_error *error);

#endif
