/* What the row-wise operator's files share, and what the graph needs of it. */
#ifndef AC_OPERATORS_ROWWISE_H
#define AC_OPERATORS_ROWWISE_H

#include <arm_compute/rowwise.h>

/* Checks a descriptor for an input of a sound shape, and gives its axes as a bit set. */
ac_status ac_resolve_rowwise(const ac_shape *shape, const ac_rowwise_desc *desc, uint32_t *axes,
                             ac_error *error);

/* rowwise_matrix.c: does a call of ac_rowwise() with no plan, if it is sound and of the usual kind.
 * `infos` and `inputs` hold the input's, the weight's and the bias's. */
bool ac_try_rowwise_matrix(const ac_tensor_info *const *infos, const void *const *inputs,
                           const ac_tensor_info *output_info, void *output,
                           const ac_rowwise_desc *desc, const ac_scheduler *scheduler);

#endif
