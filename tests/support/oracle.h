/* What each operator must answer, by naive loops that share no code with the library.
 *
 * An input may have any strides. Each result is a new dense tensor with the input's type and
 * quantization, for the caller to free. Where the call is an error, the result's `data` is NULL. */
#ifndef AC_TESTS_SUPPORT_ORACLE_H
#define AC_TESTS_SUPPORT_ORACLE_H

#include "support/tensors.h"

#include <arm_compute/mean.h>
#include <arm_compute/permute.h>
#include <arm_compute/reduce.h>
#include <arm_compute/reshape.h>
#include <arm_compute/sliding_windows.h>
#include <arm_compute/squeeze.h>
#include <arm_compute/strided_slice.h>
#include <arm_compute/unsqueeze.h>

/* Copies in row-major order between tensors of one type and as many elements. */
void oracle_assign(const test_tensor *input, const test_tensor *output);

test_tensor oracle_copy(const test_tensor *input);
test_tensor oracle_permute(const test_tensor *input, const ac_permute_desc *desc);
test_tensor oracle_strided_slice(const test_tensor *input, const ac_strided_slice_desc *desc);
test_tensor oracle_unsqueeze(const test_tensor *input, const ac_unsqueeze_desc *desc);
test_tensor oracle_squeeze(const test_tensor *input, const ac_squeeze_desc *desc);
test_tensor oracle_reshape(const test_tensor *input, const ac_reshape_desc *desc);
test_tensor oracle_sliding_windows(const test_tensor *input, const ac_sliding_windows_desc *desc);

/* The exact mean, rounded once, in the quantization `output`. */
test_tensor oracle_mean(const test_tensor *input, const ac_mean_desc *desc, ac_quantization output);

/* Whether `output` has the mean's shape, and values within the promised bounds. Prints why not. */
bool oracle_accepts_mean(const test_tensor *input, const ac_mean_desc *desc,
                         const test_tensor *output);

/* The same two for any reduction. A result of another type than the input's has no quantization. */
test_tensor oracle_reduce(const test_tensor *input, const ac_reduce_desc *desc,
                          ac_quantization output);
bool oracle_accepts_reduce(const test_tensor *input, const ac_reduce_desc *desc,
                           const test_tensor *output);

/* Whether a reduction may go from one type to another. */
bool oracle_has_reduction(ac_reduction reduction, ac_type from, ac_type to);

/* A reduction over the axes of a mean. */
ac_reduce_desc reduction_like(const ac_mean_desc *desc, ac_reduction reduction);

/* Counts how often each of `rank` axes is listed, into zeroed `counts`. False if one does not
 * exist. */
bool oracle_count_axes(const ac_axes *axes, int rank, int *counts);

#endif
