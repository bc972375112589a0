#include "cpu/portable/lanes.h"

#include <string.h>

#if defined(__FP_FAST_FMAF) || defined(__aarch64__) || defined(__FMA__)

float ac_fused_multiply_add(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c); /* One instruction. */
}

#else

/* The product is exact in f64. Their sum is rounded "to odd": if it is inexact, to the neighbour
 * whose last bit is 1. That is never a tie for the rounding to f32 which follows. */
float ac_fused_multiply_add(float a, float b, float c)
{
    const double product = (double)a * b;
    double sum = product + c;
    const double share_of_c = sum - product;
    const double lost = (product - (sum - share_of_c)) + (c - share_of_c); /* Knuth's two-sum. */
    const uint64_t is_inexact = __builtin_fabs(lost) > 0;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    bits = (bits - (is_inexact & ((lost < 0) != (sum < 0)))) | is_inexact;
    memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}

#endif

ac_lanes ac_portable_fma(ac_lanes a, ac_lanes b, ac_lanes c)
{
    for (int i = 0; i < AC_LANES; i++)
        c[i] = ac_fused_multiply_add(a[i], b[i], c[i]);
    return c;
}

/* Halving the exponent gives a root within 7%, and four of Newton's steps one within 2^-52. The
 * root of an f32 is never within 2^-51 of a tie, so that rounds as the exact one does. */
static float root(float x)
{
    if (!(x > 0 && x < __builtin_inff()))
        return x < 0 ? __builtin_nanf("") : x;
    double y = x;
    uint64_t bits;
    memcpy(&bits, &y, sizeof bits);
    bits = (bits >> 1) + ((uint64_t)1023 << 51);
    memcpy(&y, &bits, sizeof y);
    for (int step = 0; step < 4; step++)
        y = 0.5 * (y + x / y);
    return (float)y;
}

ac_lanes ac_portable_sqrt(ac_lanes x)
{
    for (int i = 0; i < AC_LANES; i++)
        x[i] = root(x[i]);
    return x;
}
