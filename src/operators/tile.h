/* A tile as the copy that it is, for ac_tile_plan() and for the graph. */
#ifndef AC_OPERATORS_TILE_H
#define AC_OPERATORS_TILE_H

#include <arm_compute/tile.h>

/* Gives both sides of the copy, whose elements are the output's in row-major order. The arguments
 * are sound, and the output is not empty. */
ac_status ac_tile_as_copy(const ac_tensor_info *input, const ac_tensor_info *output,
                          const ac_tile_desc *desc, ac_tensor_info *from, ac_tensor_info *to,
                          ac_error *error);

#endif
