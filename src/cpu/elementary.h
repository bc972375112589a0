/* The elementary functions and the activations that are made of them, on lanes. Include a backend's
 * lanes.h first. NaN passes through each. docs/arithmetic.md has their worst errors. */
#ifndef AC_CPU_ELEMENTARY_H
#define AC_CPU_ELEMENTARY_H

#include "core/arithmetic.h"
#include "cpu/lanes.h"
#include "cpu/polynomials.h"

#define AC_COEFFICIENT(c) AC_IN_EACH_LANE(c),
static const ac_lanes ac_exp_polynomial[] = {AC_EXP_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_tanh_polynomial[] = {AC_TANH_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_log_polynomial[] = {AC_LOG_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_erf_polynomial[] = {AC_ERF_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_erf_tail_polynomial[] = {AC_ERF_TAIL_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_gelu_polynomial[] = {AC_GELU_POLYNOMIAL(AC_COEFFICIENT)};
static const ac_lanes ac_gelu_tanh_polynomial[] = {AC_GELU_TANH_POLYNOMIAL(AC_COEFFICIENT)};

#define AC_EVALUATE(polynomial, x) ac_polynomial(x, polynomial, (int)AC_COUNT_OF(polynomial) - 1)

#define AC_LN2      0x1.62e43p-1F
#define AC_LN2_REST (-0x1.05c61p-29F) /* ln(2) - AC_LN2 */

/* Argument reduction: x = n ln(2) + rest, with n whole and |rest| <= ln(2) / 2. So
 * e^x = 2^n e^rest. */
typedef struct ac_reduced_argument {
    ac_lanes n, rest;
    ac_bit_lanes exponent; /* Its low bits are n + 127, as in the float 2^n. */
} ac_reduced_argument;

/* Splits x into n x unit + rest. A float near 1.5 x 2^23 has no bits for a fraction, so adding such
 * a float rounds x / unit to n, and leaves n in the low bits. */
AC_INLINE ac_reduced_argument ac_reduce_argument(ac_lanes x, float unit)
{
    static const ac_lanes shift = AC_IN_EACH_LANE(0x1.8p23F + 127);
    const ac_lanes shifted = ac_fma(x, ac_splat(1 / unit), *ac_reloaded(&shift, x));
    const ac_lanes n = shifted - shift;
    return (ac_reduced_argument){n, ac_fma(n, ac_splat(-unit), x), (ac_bit_lanes)shifted};
}

/* The result is 0 for n = -127, and infinite for n = 128. */
AC_INLINE ac_lanes ac_two_to_the_n(ac_reduced_argument x)
{
    return (ac_lanes)(x.exponent << 23);
}

/* 2^n may lie beyond the normal floats where the result does not, so it comes as two factors. */
AC_INLINE ac_lanes ac_exp(ac_lanes x)
{
    const ac_reduced_argument reduced = ac_reduce_argument(ac_clamp(x, -104, 89), AC_LN2);
    const ac_bit_lanes sum_of_exponents = reduced.exponent + 127;
    const ac_bit_lanes half = sum_of_exponents >> 1;
    const ac_lanes rest = ac_fma(reduced.n, ac_splat(-AC_LN2_REST), reduced.rest);
    return AC_EVALUATE(ac_exp_polynomial, rest) * (ac_lanes)(half << 23) *
           (ac_lanes)((sum_of_exponents - half) << 23);
}

/* x = 2^n (1 + rest), with |rest| <= 1/3. */
AC_INLINE ac_lanes ac_log(ac_lanes x)
{
    enum { TWO_THIRDS = 0x3f2aaaab, FRACTION = 0x7fffff };
    const ac_int_lanes is_subnormal = x < 0x1p-126F;
    const ac_bit_lanes bits = (ac_bit_lanes)ac_choose(is_subnormal, x * 0x1p23F, x) - TWO_THIRDS;
    const ac_lanes n = ac_to_floats(((ac_int_lanes)bits >> 23) - (is_subnormal & 23));
    const ac_lanes rest = (ac_lanes)((bits & FRACTION) + TWO_THIRDS) - 1.0F;
    const ac_lanes of_rest = ac_fma(AC_EVALUATE(ac_log_polynomial, rest) * rest, rest, rest);
    const ac_lanes y = ac_fma(n, ac_splat(AC_LN2), of_rest);
    const ac_lanes infinity = ac_splat(__builtin_inff());
    const ac_lanes if_not_positive = ac_choose(x == 0.0F, -infinity, ac_splat(__builtin_nanf("")));
    return ac_choose(x > 0.0F, ac_choose(x == infinity, x, y), if_not_positive);
}

/* With h = (e^2x - 1) / 2, tanh(x) = h / (h + 1). Nothing cancels near 0, where n is 0. */
AC_INLINE ac_lanes ac_tanh(ac_lanes x)
{
    static const ac_lanes minus_half = AC_IN_EACH_LANE(-0.5F);
    const ac_reduced_argument reduced =
        ac_reduce_argument(ac_lower(ac_absolute(x), ac_splat(10)), AC_LN2 / 2);
    const ac_lanes r = reduced.rest;
    const ac_lanes h_of_rest = ac_fma(AC_EVALUATE(ac_tanh_polynomial, r), r * r, r);
    const ac_lanes power = ac_two_to_the_n(reduced);
    const ac_lanes h =
        ac_fma(power, h_of_rest, ac_fma(power, ac_splat(0.5F), *ac_reloaded(&minus_half, x)));
    return ac_with_sign_of(h / (h + 1.0F), x);
}

/* 1 + e^-x, for x >= -89. It is infinite below -88.4, where its reciprocal is subnormal. The signs
 * cost nothing, since each goes into a multiply-add. */
AC_INLINE ac_lanes ac_sigmoid_divisor(ac_lanes x)
{
    static const ac_lanes one = AC_IN_EACH_LANE(1);
    const ac_reduced_argument reduced = ac_reduce_argument(ac_lower(x, ac_splat(88)), -AC_LN2);
    const ac_lanes rest = -ac_fma(reduced.n, ac_splat(AC_LN2_REST), reduced.rest);
    return ac_fma(AC_EVALUATE(ac_exp_polynomial, rest), ac_two_to_the_n(reduced),
                  *ac_reloaded(&one, x));
}

AC_INLINE ac_lanes ac_sigmoid(ac_lanes x)
{
    return 1.0F / ac_sigmoid_divisor(ac_higher(x, ac_splat(-89)));
}

AC_INLINE ac_lanes ac_silu(ac_lanes x)
{
    x = ac_higher(x, ac_splat(-89));
    return x / ac_sigmoid_divisor(x);
}

/* A tail that falls as e^(-x^2) does is the fourth power of a short polynomial, until that reaches
 * 0. It takes neither an exponential nor a division. */
AC_INLINE ac_lanes ac_tail_from_root(ac_lanes root)
{
    root = ac_higher(root, ac_splat(0));
    const ac_lanes square = root * root;
    return square * square;
}

AC_INLINE ac_lanes ac_erf(ac_lanes x)
{
    const ac_lanes size = ac_lower(ac_absolute(x), ac_splat(4));
    const ac_lanes near = ac_fma(AC_EVALUATE(ac_erf_polynomial, size * size), size, size);
    const ac_lanes far = 1.0F - ac_tail_from_root(AC_EVALUATE(ac_erf_tail_polynomial, size - 1.0F));
    return ac_with_sign_of(ac_choose(size < 1.0F, near, far), x);
}

/* Either form of GELU is relu(x) - |x| tail(|x|), and only their polynomials differ. */
AC_INLINE ac_lanes ac_gelu_by(ac_lanes x, const ac_lanes *polynomial, size_t terms)
{
    const ac_lanes size = ac_lower(ac_absolute(x), ac_splat(8));
    const ac_lanes tail = ac_tail_from_root(ac_polynomial(size, polynomial, (int)terms - 1));
    return ac_fma(-size, tail, ac_higher(x, ac_splat(-0.0F)));
}

AC_INLINE ac_lanes ac_gelu(ac_lanes x)
{
    return ac_gelu_by(x, ac_gelu_polynomial, AC_COUNT_OF(ac_gelu_polynomial));
}

AC_INLINE ac_lanes ac_gelu_tanh(ac_lanes x)
{
    return ac_gelu_by(x, ac_gelu_tanh_polynomial, AC_COUNT_OF(ac_gelu_tanh_polynomial));
}

#endif
