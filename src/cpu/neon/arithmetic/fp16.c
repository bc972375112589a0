/* AC_FP16_KERNELS. */
#define AC_USES_FP16
#include "cpu/neon/extension.h"

#include "cpu/arithmetic_kernels.h"

#if AC_HAVE_FP16

#include "cpu/neon/arithmetic/loop.h"
#include "cpu/neon/narrow.h"

#define DEFINE(name, intrinsic, ...)                                                               \
    AC_INLINE ac_lanes name##_formula(const ac_arguments *x)                                       \
    {                                                                                              \
        return (ac_lanes)intrinsic((float16x8_t)ac_input(x, 0), (float16x8_t)ac_input(x, 1));      \
    }                                                                                              \
    AC_DEFINE_NAMED_KERNEL(ac_fp16_##name##_kernel, name##_formula, .in = {2, 2}, .out = 2,        \
                           __VA_ARGS__)

DEFINE(add, vaddq_f16, .group = 4)
DEFINE(sub, vsubq_f16, .group = 4)
DEFINE(mul, vmulq_f16, .group = 4)
DEFINE(div, vdivq_f16, .group = 1)
DEFINE(maximum, vmaxq_f16, .group = 2)
DEFINE(minimum, vminq_f16, .group = 2)

/* Rounding keeps the order of numbers, so rounding the bounds is the same as rounding the result.
 */
AC_INLINE ac_lanes clip_formula(const ac_arguments *x)
{
    const float16x8_t lowest = (float16x8_t)ac_to_f16(x->constants[0], x->constants[0]);
    const float16x8_t highest = (float16x8_t)ac_to_f16(x->constants[1], x->constants[1]);
    return (ac_lanes)vminq_f16(vmaxq_f16((float16x8_t)ac_input(x, 0), lowest), highest);
}

AC_DEFINE_NAMED_KERNEL(ac_fp16_clip_kernel, clip_formula, .in = {2}, .out = 2, .group = 4)

#endif
