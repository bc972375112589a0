/* What a warp must answer, in the manner of oracle.h. Its arguments must be valid. */
#ifndef AC_TESTS_SUPPORT_ORACLE_WARP_H
#define AC_TESTS_SUPPORT_ORACLE_WARP_H

#include "support/tensors.h"

#include <arm_compute/warp.h>

/* Whether each element is what the input has at some place within 1/256 of a pixel of its own.
 * `inputs` are the image and, if the warp takes them, the matrices. It prints what it finds wrong.
 */
bool oracle_accepts_warp(const test_tensor *inputs, const ac_warp_desc *desc,
                         const test_tensor *output);

#endif
