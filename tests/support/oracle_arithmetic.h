/* What the arithmetic operators must answer, by libm in f64. Their arguments must be valid. */
#ifndef AC_TESTS_SUPPORT_ORACLE_ARITHMETIC_H
#define AC_TESTS_SUPPORT_ORACLE_ARITHMETIC_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/arithmetic.h>

enum { UNARY_FUNCTIONS = AC_UNARY_HARDSIGMOID, BINARY_FUNCTIONS = AC_BINARY_GREATER_EQUAL };

/* The result for real values, before any rounding. A comparison gives 0 or 1. */
double oracle_unary(const ac_unary_desc *desc, double x);
double oracle_binary(ac_binary_function function, double a, double b);

/* How far `y` is from a function of the f32 `x`, in units of which it may be 4: the result's ULP,
 * or for an activation 1e-7 x min(abs(x), 10) if that is larger. It is infinite if `y` breaks any
 * other promise, or is not IEEE's where it must be. */
double oracle_unary_error(const ac_unary_desc *desc, float x, float y);

/* Whether each element is as promised. The inputs broadcast to the output. Prints why not. */
bool oracle_accepts_unary(const test_tensor *input, const ac_unary_desc *desc,
                          const test_tensor *output);
bool oracle_accepts_binary(const test_tensor *a, const test_tensor *b, ac_binary_function function,
                           const test_tensor *output);
bool oracle_accepts_select(const test_tensor *condition, const test_tensor *a, const test_tensor *b,
                           const test_tensor *output);

/* A function, with random parameters if it takes any. */
ac_unary_desc random_unary(test_random *random, ac_unary_function function);

#endif
