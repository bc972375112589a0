/* Elements of any type: made up for the input, and read as doubles for the check. */
#ifndef BENCH_ELEMENTS_H
#define BENCH_ELEMENTS_H

#include <arm_compute/tensor.h>

/* The same pseudo-random values on every call. Floats are multiples of 1/256 in [0, 1). */
void elements_fill(ac_type type, void *data, size_t count);

double element_at(ac_type type, const void *data, size_t index);

#endif
