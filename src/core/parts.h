/* The part of a tensor that has some neighbouring indices on one axis. */
#ifndef AC_CORE_PARTS_H
#define AC_CORE_PARTS_H

#include <arm_compute/tensor.h>

/* The `extent` indices from `start` on must lie inside the sound tensor. An empty part has offset
 * 0, since the strides that lead to no element may be anything. */
ac_view ac_part_of(const ac_tensor_info *whole, int axis, ptrdiff_t start, ptrdiff_t extent);

/* The offset of any part of a sound view can be added to the view's own. */
ac_status ac_check_part_offsets(const ac_view *whole, int axis, const char *name, ac_error *error);

#endif
