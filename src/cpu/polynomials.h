/* Made by scripts/fit_polynomials.py. The lowest coefficient comes first. */
#ifndef AC_CPU_POLYNOMIALS_H
#define AC_CPU_POLYNOMIALS_H

// clang-format off

/* e^x, for |x| <= ln(2) / 2. */
#define AC_EXP_POLYNOMIAL(X) \
    X(0x1.000000p+0F) \
    X(0x1.fffff6p-1F) \
    X(0x1.fffdc6p-2F) \
    X(0x1.555a7ap-3F) \
    X(0x1.573a22p-5F) \
    X(0x1.0fa32ap-7F)

/* (e^2x - 1 - 2x) / 2x^2, for |x| <= ln(2) / 4. */
#define AC_TANH_POLYNOMIAL(X) \
    X(0x1.000000p+0F) \
    X(0x1.5554b2p-1F) \
    X(0x1.5554c8p-2F) \
    X(0x1.12266cp-3F) \
    X(0x1.6d7208p-5F)

/* (log(1 + x) - x) / x^2, for |x| <= 1/3. */
#define AC_LOG_POLYNOMIAL(X) \
    X(-0x1.ffffd6p-2F) \
    X(0x1.5554fcp-2F) \
    X(-0x1.001450p-2F) \
    X(0x1.99d3a4p-3F) \
    X(-0x1.50388ep-3F) \
    X(0x1.1ea986p-3F) \
    X(-0x1.3b0e00p-3F) \
    X(0x1.1f2382p-3F)

/* erf(x) / x - 1 as a function of x^2, for |x| <= 1. */
#define AC_ERF_POLYNOMIAL(X) \
    X(0x1.06eba2p-3F) \
    X(-0x1.812674p-2F) \
    X(0x1.ce0936p-4F) \
    X(-0x1.b5a302p-6F) \
    X(0x1.4245b0p-8F) \
    X(-0x1.273ce8p-11F)

/* The fourth root of 1 - erf(1 + x), for x >= 0. */
#define AC_ERF_TAIL_POLYNOMIAL(X) \
    X(0x1.427128p-1F) \
    X(-0x1.a97616p-2F) \
    X(0x1.1f1b76p-8F) \
    X(0x1.9dd33cp-5F) \
    X(-0x1.8a7ffep-9F) \
    X(-0x1.a36e2ep-8F) \
    X(0x1.fa3a60p-10F) \
    X(-0x1.712ecep-13F)

/* The fourth root of -gelu(-x) / x, for x >= 0. */
#define AC_GELU_POLYNOMIAL(X) \
    X(0x1.ae89fap-1F) \
    X(-0x1.578500p-3F) \
    X(-0x1.9b3618p-5F) \
    X(0x1.30872ep-8F) \
    X(0x1.f2058cp-9F) \
    X(-0x1.3f3158p-15F) \
    X(-0x1.412e38p-12F) \
    X(0x1.e817dep-15F) \
    X(-0x1.c5d452p-19F)

/* Likewise for the tanh form. */
#define AC_GELU_TANH_POLYNOMIAL(X) \
    X(0x1.ae89fap-1F) \
    X(-0x1.578566p-3F) \
    X(-0x1.9b1e8ap-5F) \
    X(0x1.35d13ep-8F) \
    X(0x1.0886b6p-8F) \
    X(-0x1.5d0876p-12F) \
    X(-0x1.8017eep-15F) \
    X(-0x1.5d4b4cp-13F) \
    X(0x1.abcbdap-14F) \
    X(-0x1.a6af52p-16F) \
    X(0x1.8fdbfap-19F) \
    X(-0x1.2b5680p-23F)

// clang-format on

#endif
