/* Elements of any type: made up for the input, and read as doubles for the check. */
#ifndef BENCH_ELEMENTS_H
#define BENCH_ELEMENTS_H

#include <arm_compute/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same pseudo-random values on every call. Floats are multiples of 1/256 in [0, 1).
 * Those of a table suit a scale or a zero point: floats are from 1/2 on, and integers below 8. */
void elements_fill(ac_type type, void *data, size_t count, bool is_table);

double element_at(ac_type type, const void *data, size_t index);

#ifdef __cplusplus
}
#endif

#endif
