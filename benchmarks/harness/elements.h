/* Elements of any type: made up for the input, and read as doubles for the check. */
#ifndef BENCH_ELEMENTS_H
#define BENCH_ELEMENTS_H

#include <arm_compute/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Floats are in [0, 1), unless they are signed. */
typedef enum filling {
    FILL_COARSE, /* Multiples of 1/256. */
    FILL_FINE,   /* As many values as the type has room for, or an argmax would end too early. */
    FILL_SIGNED, /* As fine, in [-4, 4). */
    FILL_TABLE,  /* For a scale or a zero point: floats from 1/2 on, and integers below 8. */
} filling;

/* Pseudo-random values, which depend on the seed alone. */
void elements_fill(ac_type type, void *data, size_t count, uint32_t seed, filling kind);

/* Integers below `extent`, scattered over all of it. */
void elements_fill_indices(ac_type type, void *data, size_t count, size_t extent);

double element_at(ac_type type, const void *data, size_t index);

#ifdef __cplusplus
}
#endif

#endif
