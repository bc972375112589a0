/* Single elements, read and written with no help from the library. */
#ifndef AC_TESTS_SUPPORT_ELEMENTS_H
#define AC_TESTS_SUPPORT_ELEMENTS_H

#include <arm_compute/tensor.h>

size_t element_size(ac_type type);
bool element_is_float(ac_type type);

/* Whether the type may carry a scale and a zero point. */
bool element_is_quantizable(ac_type type);

/* The range of an integer type. */
double element_lowest(ac_type type);
double element_highest(ac_type type);

/* Exact, but for 64-bit integers beyond 2^53. */
double element_load(ac_type type, const void *element);

/* A float is rounded once, to nearest even. An integer must be whole and fit in `int64_t`; it wraps
 * into the type. */
void element_store(ac_type type, void *element, double value);

/* The nearest that a float type holds. Any other type leaves `value` as it is. */
double element_rounded(ac_type type, double value);

/* Whether `value` is what some real number from `least` to `most` rounds to in `type`. An integer's
 * tie may go either way, and its range is not looked at. */
bool element_rounds_from(ac_type type, double value, double least, double most);

#endif
