/* Elements of any type: made up for the input, and read as doubles for the check. */
#ifndef BENCH_ELEMENTS_H
#define BENCH_ELEMENTS_H

#include <arm_compute/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Pseudo-random values, which depend on the seed alone. Floats are multiples of 1/256 in [0, 1).
 * Those of a table suit a scale or a zero point: floats are from 1/2 on, and integers below 8. */
void elements_fill(ac_type type, void *data, size_t count, uint32_t seed, bool is_table);

/* Integers below `extent`, scattered over all of it. */
void elements_fill_indices(ac_type type, void *data, size_t count, size_t extent);

double element_at(ac_type type, const void *data, size_t index);

#ifdef __cplusplus
}
#endif

#endif
