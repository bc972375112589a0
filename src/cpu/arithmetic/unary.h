/* Defines AC_UNARY_KERNELS for the backend whose loop.h came before. */
#include "cpu/elementary.h"

/* The factor is (x + 3) / 6, with a sixth whose triple is an f32 too. It is then exactly 0 at -3,
 * so one lower bound serves for both x and the factor, and -inf gives 0. */
AC_INLINE ac_lanes hardswish(ac_lanes x)
{
    static const ac_lanes three_sixths = AC_IN_EACH_LANE(3 * 0x1.555558p-3F);
    x = ac_higher(x, ac_splat(-3));
    return x * ac_lower(ac_fma(x, ac_splat(0x1.555558p-3F), *ac_reloaded(&three_sixths, x)),
                        ac_splat(1));
}

AC_DEFINE_F32_KERNEL(neg, 1, -a, .group = 4)
AC_DEFINE_F32_KERNEL(abs, 1, ac_absolute(a), .group = 4)
AC_DEFINE_F32_KERNEL(square, 1, (a * a), .group = 4)
AC_DEFINE_F32_KERNEL(sqrt, 1, ac_sqrt(a), .group = 1)
AC_DEFINE_F32_KERNEL(reciprocal, 1, 1.0F / a, .group = 1)
AC_DEFINE_F32_KERNEL(relu, 1, ac_relu(a), .group = 4)
AC_DEFINE_F32_KERNEL(leaky_relu, 1, ac_choose(a < 0.0F, a *k[0], a), .group = 4)
AC_DEFINE_F32_KERNEL(clip, 1, ac_clip(a, k), .group = 4)
AC_DEFINE_F32_KERNEL(floor, 1, ac_floor(a), .group = 4)
AC_DEFINE_F32_KERNEL(ceil, 1, ac_ceil(a), .group = 4)
AC_DEFINE_F32_KERNEL(round, 1, ac_round(a), .group = 4)
AC_DEFINE_F32_KERNEL(exp, 1, ac_exp(a), .group = 4)
AC_DEFINE_F32_KERNEL(log, 1, ac_log(a), .group = 2)
AC_DEFINE_F32_KERNEL(tanh, 1, ac_tanh(a), .group = 4)
AC_DEFINE_F32_KERNEL(sigmoid, 1, ac_sigmoid(a), .group = 4)
AC_DEFINE_F32_KERNEL(erf, 1, ac_erf(a), .group = 2)
AC_DEFINE_F32_KERNEL(rsqrt, 1, 1.0F / ac_sqrt(a), .group = 1)
AC_DEFINE_F32_KERNEL(silu, 1, ac_silu(a), .group = 4)
AC_DEFINE_F32_KERNEL(gelu, 1, ac_gelu(a), .group = 4)
AC_DEFINE_F32_KERNEL(gelu_tanh, 1, ac_gelu_tanh(a), .group = 4)
AC_DEFINE_F32_KERNEL(hardswish, 1, hardswish(a), .group = 4)
AC_DEFINE_F32_KERNEL(hardsigmoid, 1, ac_clamp(ac_fma(a, k[0], k[1]), 0, 1), .group = 4)
