/* Defines AC_FUSED_KERNELS for the backend whose loop.h came before. */
#include "cpu/elementary.h"

#define SCALES_CHANNELS .group = 4, .for_scalars = true, .for_shared_rows = true

AC_DEFINE_F32_KERNEL(add_clip, 2, ac_clip(a + b, k), .group = 4)
AC_DEFINE_F32_KERNEL(add_gelu, 2, ac_gelu(a + b), .group = 4)
AC_DEFINE_F32_KERNEL(add_gelu_tanh, 2, ac_gelu_tanh(a + b), .group = 4)
AC_DEFINE_F32_KERNEL(mul_add, 3, (a * b) + c, SCALES_CHANNELS)
AC_DEFINE_F32_KERNEL(mul_add_relu, 3, ac_relu((a * b) + c), SCALES_CHANNELS)
AC_DEFINE_F32_KERNEL(mul_add_clip, 3, ac_clip((a * b) + c, k), .group = 4)
AC_DEFINE_F32_KERNEL(sub_square, 2, (a - b) * (a - b), .group = 4)
AC_DEFINE_F32_KERNEL(neg_mul, 2, (-a) * b, .group = 4)
AC_DEFINE_F32_KERNEL(silu_mul, 2, ac_silu(a) * b, .group = 4)
AC_DEFINE_F32_KERNEL(sigmoid_mul, 2, ac_sigmoid(a) * b, .group = 4)
