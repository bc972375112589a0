/* What YUV to RGB must answer, in the manner of oracle.h. Its arguments must be valid. */
#ifndef AC_TESTS_SUPPORT_ORACLE_YUV_H
#define AC_TESTS_SUPPORT_ORACLE_YUV_H

#include "support/tensors.h"

#include <arm_compute/yuv.h>

/* The exact result for the planes Y, U and V of any type, as f64: clamped, and not rounded. */
test_tensor oracle_yuv_to_rgb(const test_tensor *planes, const ac_yuv_desc *desc);

/* Whether `output` is within its bound of that. It prints what it finds wrong. */
bool oracle_accepts_yuv_to_rgb(const test_tensor *planes, const ac_yuv_desc *desc,
                               const test_tensor *output);

#endif
